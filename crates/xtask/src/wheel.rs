//! The Python package: its wheel in `target/wheels`, and its tests in an environment that has nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::setup;
use crate::shell::{command, heading, run};
use crate::workspace::Workspace;

const LARGEST_WHEEL: u64 = 40_000_000;
const TESTS: &str = "tests/python";
/// They need the optional extras.
const TRAINER_TESTS: &str = "tests/python/trainers";

/// Builds the wheel with the release profile, and so from the program's compiled dependencies. Returns its path.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    let python = setup::maturin(workspace)?;
    heading("Building the wheel");
    // Beside the site, wherever cargo builds.
    let (fresh, folder) = (tempfile::tempdir()?, workspace.dist().with_file_name("wheels"));
    run(workspace.command(python).args(["-m", "maturin", "build", "--release", "--out"]).arg(fresh.path()))?;
    let built = fs::read_dir(&fresh)?.next().context("maturin has built no wheel")??;
    let wheel = folder.join(built.file_name());
    fs::create_dir_all(&folder)?;
    let bytes = fs::copy(built.path(), &wheel).with_context(|| format!("cannot write {}", wheel.display()))?;
    ensure!(bytes <= LARGEST_WHEEL, "the wheel has {bytes} bytes, and its budget is {LARGEST_WHEEL}");
    Ok(wheel)
}

/// Builds the wheel, and tests it far from the checkout's sources. The program must be built.
pub fn check(workspace: &Workspace, with_trainers: bool) -> Result<()> {
    let (wheel, folder) = (build(workspace)?, tempfile::tempdir()?);
    let install = |python: &Path| {
        let mut pip = command(python);
        pip.args(["-m", "pip", "install", "--quiet"]);
        pip
    };
    let pytest = |python: &Path, tests: &str| {
        let mut pytest = command(python);
        pytest.args(["-m", "pytest", "--quiet", "-p", "no:cacheprovider"]).arg(workspace.root.join(tests));
        pytest.current_dir(&folder).env("TAPWRIGHT", workspace.target.join("release/tapwright"));
        pytest
    };

    heading("Testing the wheel in an empty environment");
    let python = folder.path().join("venv/bin/python");
    run(command("python3").args(["-m", "venv"]).arg(folder.path().join("venv")))?;
    run(install(&python).arg(&wheel).args(["pytest", "mypy", "websockets"]))?;
    run(pytest(&python, TESTS).arg("--ignore").arg(workspace.root.join(TRAINER_TESTS)))?;

    if with_trainers {
        let python = setup::trainers(workspace)?;
        heading("Testing the wheel with TRL, verl and OpenEnv");
        // The last wheel has the same version, so pip would keep it.
        run(install(&python).args(["--force-reinstall", "--no-deps"]).arg(&wheel))?;
        run(install(&python).arg(format!("{}[openenv,trl,verl]", wheel.display())).arg("pytest"))?;
        run(&mut pytest(&python, TRAINER_TESTS))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use crate::shell::{command, read};

    /// The sets of features that each dependency is compiled with, which may differ between macros and the program.
    fn features(package: &str) -> BTreeMap<String, BTreeSet<String>> {
        let mut cargo = command("cargo");
        cargo.args([
            "tree",
            "--edges",
            "normal,build",
            "--prefix",
            "none",
            "--format",
            "{p}|{f}",
            "--package",
            package,
        ]);
        let mut all = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, features) in read(&mut cargo).unwrap().lines().filter_map(|line| line.split_once('|')) {
            all.entry(name.to_owned()).or_default().insert(features.trim_end_matches(" (*)").to_owned());
        }
        all
    }

    /// One other feature in a crate below burn compiles burn again. The allocator has nothing above it.
    #[test]
    fn the_wheel_and_the_program_turn_on_the_same_features() {
        let (program, wheel) = (features("tapwright"), features("tapwright-python"));
        let shared = Vec::from_iter(wheel.iter().filter(|(name, _)| program.contains_key(*name)));
        assert!(shared.iter().any(|(name, _)| name.starts_with("burn ")));
        for (name, features) in shared.into_iter().filter(|(name, _)| !name.contains("mimalloc")) {
            assert_eq!(features, &program[name], "{name}");
        }
    }
}
