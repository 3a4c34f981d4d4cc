//! Prints drills, and saves their screenshots if given a folder.
//!
//! `cargo run --release -p tapwright-sim --example drills -- FIRST_SEED COUNT [FOLDER]`

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use tapwright_sim::drills::Drills;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [first, count, folder @ ..] = &arguments[..] else { return Err("usage: FIRST_SEED COUNT [FOLDER]".into()) };
    let (first, count): (u64, u32) = (first.parse()?, count.parse()?);

    let drills = Drills::new();
    let mut spent = Duration::ZERO;
    for seed in (first..).take(count as usize) {
        let start = Instant::now();
        let example = drills.example(seed, 640);
        spent += start.elapsed();

        let observation = &example.turn.observation;
        let elements = observation.dump.elements();
        let answer = elements.iter().rfind(|element| Some(&element.bounds) == example.action.area());
        println!(
            "{seed}\t{}\t{:?}\t{}\t{:?}\t{:?}",
            elements.len(),
            example.rationale.cue,
            example.turn.instruction,
            answer.map(|element| (&element.class, &element.text, &element.name)),
            example.action,
        );
        if let (Some(folder), Some(screenshot)) = (folder.first(), &observation.screenshot) {
            std::fs::write(Path::new(folder).join(format!("{seed}.png")), screenshot.to_png())?;
        }
    }
    eprintln!("{:.2?} an example", spent / count.max(1));
    Ok(())
}
