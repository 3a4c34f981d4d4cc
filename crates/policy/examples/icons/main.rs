//! Trains `nano`'s icon reader on icon fonts, and reports how well it reads a font that it has not seen.
//!
//! ```sh
//! python docs/icon_fonts.py target/icon-fonts
//! cargo run --release -p tapwright-policy --features native --example icons -- \
//!     target/icon-fonts crates/policy/assets/icons.safetensors
//! ```

mod drawing;
mod fonts;

use std::path::PathBuf;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tapwright_policy::{IconExample, train_icon_reader};

use crate::drawing::{Subject, draw};
use crate::fonts::{Glyph, Icons};

const EXAMPLES: usize = 2_500_000;
const TESTS: usize = 10_000;
const HELD_OUT_FONT: &str = "ionicons";

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (folder, out) = paths.next().zip(paths.next()).context("give the folder of fonts, and the file to write")?;
    let (training, held_out) =
        (Icons::read(&folder, |it| it != HELD_OUT_FONT)?, Icons::read(&folder, |it| it == HELD_OUT_FONT)?);
    let tests = Vec::from_iter((EXAMPLES..EXAMPLES + TESTS).map(|seed| example(&held_out, seed)));
    let labels = Vec::from_iter(training.labels.iter().map(String::as_str));
    let (file, read) = train_icon_reader(&labels, (EXAMPLES, |seed| example(&training, seed)), &tests, |done, loss| {
        if done.is_multiple_of(1 << 18) {
            eprintln!("{done} of {EXAMPLES} examples: loss {loss:.3}");
        }
    });
    std::fs::write(&out, file).with_context(|| out.display().to_string())?;

    for (what, is_known) in [("known icons", true), ("other pictures", false)] {
        let pairs = Vec::from_iter(tests.iter().zip(&read).filter(|(test, _)| test.label.is_some() == is_known));
        let named =
            pairs.iter().filter_map(|(test, read)| Some(test.label.map(|it| labels[it]) == Some(read.as_ref()?)));
        let [right, wrong] = [true, false].map(|it| named.clone().filter(|&is_right| is_right == it).count());
        println!("{HELD_OUT_FONT}, {} {what}: {right} named rightly, {wrong} wrongly", pairs.len());
    }
    Ok(())
}

fn example(icons: &Icons, seed: usize) -> IconExample {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed as u64);
    let glyph = |Glyph { font, id }: Glyph| Subject::Glyph(&icons.fonts[font], id);
    let (label, glyphs) = icons.classes.choose(rng).expect("the fonts have icons");
    let (subject, label) = match rng.random_range(0..100) {
        0..76 => (glyph(glyphs[rng.random_range(0..glyphs.len())]), Some(*label)),
        76..88 => (glyph(icons.others[rng.random_range(0..icons.others.len())]), None),
        88..94 => (Subject::Text, None),
        _ => (Subject::Picture, None),
    };
    IconExample { image: draw(subject, rng), label }
}
