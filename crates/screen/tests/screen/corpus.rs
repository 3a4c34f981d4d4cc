//! Real dumps, and the released compressors' output for them. They lie in `../shared`, beside the repository.

use std::fs;
use std::path::{Path, PathBuf};

use tapwright_screen::{Dump, Format, Options, Size};

use crate::support::{assert_nothing_usable_is_lost, assert_traces_agree, mask_ids};

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared")
}

/// Each dump's name, its contents and the screen size that its expected output was made with.
fn corpus() -> Vec<(String, Dump, Size)> {
    let index = fs::read_to_string(shared().join("expected/INDEX.tsv")).expect("../shared has the real dumps");
    let read = |row: &str| {
        let fields: Vec<_> = row.split('\t').collect();
        let dump = Dump::from_bytes(&fs::read(shared().join("dumps").join(fields[0])).unwrap()).expect(fields[0]);
        (fields[0].to_owned(), dump, fields[1].parse().unwrap())
    };
    let corpus = Vec::from_iter(index.lines().skip(1).map(read));
    assert!(!corpus.is_empty());
    corpus
}

#[test]
#[ignore = "needs ../shared"]
fn compact_loses_nothing_on_real_dumps_from_shared() {
    for (name, dump, _) in corpus() {
        println!("{name}");
        assert_nothing_usable_is_lost(&dump);
        assert_traces_agree(&dump, &Options::default());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn mobilerl_and_androidlab_match_the_released_outputs_from_shared() {
    let mut compared = 0;
    for (name, dump, screen) in corpus() {
        let dump = dump.with_screen(screen);
        for format in [Format::MobileRl, Format::AndroidLab] {
            let path = shared().join("expected").join(&name).with_extension(format!("{format}.txt"));
            let Ok(expected) = fs::read_to_string(path) else { continue };
            let output = dump.render(format, &Options::default());
            assert_eq!(if format == Format::AndroidLab { mask_ids(&output) } else { output }, expected, "{name}");
            compared += 1;
        }
    }
    assert!(compared > 0);
}
