//! `cargo xtask test`: every check, the quick ones first.
//!
//! Compiling burn is most of a cold run, so it happens four times and no more: for clippy, for the native tests,
//! and for each of the page's two back ends, whose bundles share it.

use std::process::Command;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::bundle::Bundle;
use crate::setup::{self, Npm, WasmTools};
use crate::shell::{command, heading, run};
use crate::workspace::Workspace;
use crate::{install, package};

/// The crates whose tests are too slow without optimisation, or whose libraries are too slow to build twice. Together they turn on just the features that
/// `cargo build --release` does, so the two share one compiled burn.
const OPTIMISED: [&str; 7] = [
    "tapwright",
    "tapwright-adbd",
    "tapwright-policy",
    "tapwright-pool",
    "tapwright-served",
    "tapwright-sim",
    "tapwright-train",
];

/// The scripts that compare Tapwright with other programs, and the one that runs the ablation.
const PYTHON_SCRIPTS: [&str; 4] = ["crates/cli/assets", "tests/data", "tests/pytorch", "docs/ablation.py"];
/// Linted, but not type-checked.
const PYTHON_TESTS: &str = "tests/emulator/emulator.py";

/// In the names of the ignored tests that are quick and download nothing.
const ONLY_NEED_PYTHON: &str = "agree_with_transformers";

/// Runs the checks, and stops at the first that fails.
pub fn run_all(workspace: &Workspace, full: bool) -> Result<()> {
    let start = Instant::now();
    setup::linters()?;
    let chromium = setup::chromium()?;
    setup::adb()?;
    setup::redis()?;
    let npm = Npm::set_up(workspace)?;
    let browser_tests = workspace.root.join("tests/browser");

    heading("Checking formatting");
    run(workspace.command("cargo").args(["fmt", "--all", "--check"]))?;

    heading("Linting and type-checking the page and its tests");
    let www = workspace.root.join("www");
    npm.install(&www)?;
    npm.install(&browser_tests)?;
    run(npm.command(&www).args(["run", "lint"]))?;
    run(npm.command(&www).args(["run", "typecheck"]))?;
    run(npm.command(&browser_tests).args(["run", "lint", "--if-present"]))?;
    package::check(workspace, &npm)?;

    heading("Linting and type-checking the Python scripts");
    check_python(workspace)?;

    heading("Linting the Rust code");
    run(workspace
        .command("cargo")
        .args([
            "clippy",
            "--locked",
            "--workspace",
            "--all-targets",
            "--features",
            "tapwright-web/pruner,tapwright-web/phone,tapwright-web/nano,tapwright-web/vlm",
        ])
        .args(["--", "--deny", "warnings"]))?;

    while_building_site(|| test_rust(workspace, full))?;
    check_wasm(workspace, &WasmTools::set_up(workspace, &npm)?)?;
    package::pack(workspace, &npm)?;

    heading("Testing the page in Chromium");
    let in_chromium = |script: &str| {
        let mut npm = npm.command(&browser_tests);
        npm.args(["run", script]).env("DIST", workspace.dist()).env("CHROMIUM", &chromium);
        npm.env("TAPWRIGHT", workspace.target.join("release/tapwright"));
        npm
    };
    run(&mut in_chromium("test"))?;
    if full {
        heading("Running SmolVLM in Chromium");
        run(in_chromium("test:full").env("SMOLVLM", setup::smolvlm(workspace)?))?;
        install::check(workspace)?;
    }

    heading(&format!("All checks passed in {} s", start.elapsed().as_secs()));
    Ok(())
}

fn check_python(workspace: &Workspace) -> Result<()> {
    let python = setup::python_linters(workspace)?;
    let check =
        |tool: &[&str]| run(command(&python).current_dir(&workspace.root).arg("-m").args(tool).args(PYTHON_SCRIPTS));
    check(&["ruff", "check", "--no-cache", "--line-length=120", "--extend-select=B,I,UP", PYTHON_TESTS])?;
    check(&["ruff", "format", "--no-cache", "--line-length=120", "--check", PYTHON_TESTS])?;
    check(&["mypy", "--strict", "--ignore-missing-imports", "--cache-dir=/dev/null"])
}

/// Runs `cargo xtask dist` beside `work`, since each has long stretches that use a single core. Its output is kept
/// until both are done.
fn while_building_site(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut dist = Command::new(env::current_exe()?);
    let (built, worked) = thread::scope(|scope| {
        let building = scope.spawn(|| dist.arg("dist").output());
        let worked = work();
        heading("Waiting for the bundles and the page");
        (building.join().expect("running a program does not panic"), worked)
    });
    worked?;
    let built = built.context("cannot start `cargo xtask dist`")?;
    eprint!("{}", String::from_utf8_lossy(&built.stderr));
    ensure!(built.status.success(), "`cargo xtask dist` failed ({})", built.status);
    Ok(())
}

fn test_rust(workspace: &Workspace, full: bool) -> Result<()> {
    let mut pythons = vec![("PYTHON", setup::pytorch(workspace)?)];
    if full {
        pythons.push(("TENSORFLOW_PYTHON", setup::tensorflow(workspace)?));
        pythons.push(("LLAMAFACTORY_PYTHON", setup::llamafactory(workspace)?));
    }
    let test = |selection: &[&str]| -> Result<()> {
        let cargo_test = || {
            let mut cargo = workspace.command("cargo");
            cargo.args(["test", "--no-fail-fast"]).args(selection);
            cargo
        };
        run(&mut cargo_test())?;
        // `--tests` leaves out doc examples, where `ignore` means "not for compiling".
        let ignored = ["--tests", "--", "--ignored"];
        run(cargo_test().args(ignored).args((!full).then_some(ONLY_NEED_PYTHON)).envs(pythons.iter().cloned()))
    };

    heading("Testing the light crates, with overflow checks");
    let features = "tapwright-data/native,tapwright-web/pruner,tapwright-web/phone";
    let others = OPTIMISED.iter().chain(&["tapwright-fuzz"]).flat_map(|&package| ["--exclude", package]);
    test(&Vec::from_iter(["--workspace", "--features", features].into_iter().chain(others)))?;

    if full {
        heading("Training on wgpu");
        setup::vulkan_driver()?;
        run(workspace.command("cargo").args(["test", "--release", "--features", "wgpu", "--test", "cli", "wgpu"]))?;
    }

    heading("Testing the program and the model, optimised");
    run(workspace.command("cargo").args(["build", "--release"]))?;
    test(&Vec::from_iter(["--release"].into_iter().chain(OPTIMISED.iter().flat_map(|&package| ["--package", package]))))
}

/// What the bundles leave unproved. Each step reuses a bundle's compiled burn.
fn check_wasm(workspace: &Workspace, tools: &WasmTools) -> Result<()> {
    let cargo_as = |subcommand: &str, bundle: &str| -> Result<_> {
        let bundle = Bundle::named(workspace, bundle)?;
        let mut cargo = tools.cargo();
        cargo.args([subcommand, "--lib", "--target", WasmTools::TARGET, "--profile", &bundle.profile]);
        cargo.args(["--package", "tapwright-web", "--features", &bundle.features.join(",")]);
        Ok(cargo)
    };

    heading("Compiling the other library crates for WebAssembly");
    run(cargo_as("build", "nano-cpu")?.args(["--package", "tapwright-train"]))?;

    heading("Linting the WebGPU code");
    // `cargo clippy` shares nothing with a build, and would go through all of burn's GPU code again.
    run(cargo_as("rustc", "nano-webgpu")?
        .args(["--crate-type", "rlib", "--", "--deny", "warnings"])
        .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"))
}
