//! `cargo xtask fuzz`: libFuzzer on the targets of `tests/fuzz`.

use std::fs;

use anyhow::{Context, Result};

use crate::shell::{heading, run};
use crate::workspace::Workspace;

pub const TARGETS: [&str; 5] = ["dump", "reply", "adb", "tfrecord", "stored"];

/// Runs each of `targets` for so many minutes, and stops at the first input that fails. The corpora stay in the build
/// folder, so a later run goes on from them.
pub fn run_all(workspace: &Workspace, targets: &[String], minutes: u32) -> Result<()> {
    heading("Building the fuzz targets");
    // With the program's package, the dependencies have the features that they were compiled with for it.
    let packages = ["--package", "tapwright", "--package", "tapwright-fuzz", "--features", "tapwright-fuzz/libfuzzer"];
    run(workspace
        .command("cargo")
        .args(["build", "--release", "--bin", "fuzz"])
        .args(packages)
        .env("RUSTC_WORKSPACE_WRAPPER", workspace.root.join("tests/fuzz/instrument.sh")))?;

    for target in TARGETS.iter().filter(|&target| targets.is_empty() || targets.iter().any(|it| it == target)) {
        heading(&format!("Fuzzing `{target}`"));
        let folder = workspace.target.join("fuzz").join(target);
        fs::create_dir_all(folder.join("corpus"))?;
        let mut fuzz = workspace.command(workspace.target.join("release/fuzz"));
        fuzz.current_dir(&folder).env("TARGET", target).env("SEEDS", "corpus").env("RAYON_NUM_THREADS", "1");
        fuzz.args(["corpus", "-timeout=20", "-print_final_stats=1", &format!("-max_total_time={}", 60 * minutes)]);
        run(&mut fuzz).with_context(|| format!("the input is in {}", folder.display()))?;
    }
    Ok(())
}
