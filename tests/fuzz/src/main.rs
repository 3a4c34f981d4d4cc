//! One program for all targets. `TARGET` chooses one, and its seeds are written into the folder `SEEDS` first.
//!
//! No input may make a parser panic, hang or take gigabytes. Each target also asserts what must hold of an input that
//! is accepted.

#![no_main]

mod adb;
mod dump;
mod reply;
mod stored;
mod tfrecord;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    run: fn(&[u8]),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match &*env::var("TARGET").unwrap_or_default() {
    "dump" => Target { seeds: dump::seeds, run: dump::run },
    "reply" => Target { seeds: reply::seeds, run: reply::run },
    "adb" => Target { seeds: adb::seeds, run: adb::run },
    "tfrecord" => Target { seeds: tfrecord::seeds, run: tfrecord::run },
    "stored" => Target { seeds: stored::seeds, run: stored::run },
    other => panic!("there is no target {other:?}"),
});

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));

fn write_seeds() {
    let Some(folder) = env::var_os("SEEDS").map(PathBuf::from) else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
