//! `cargo xtask test`: every check, the quick ones first.
//!
//! Compiling burn is most of a cold run, so it happens four times and no more: for clippy, for the native tests,
//! and for each of the two model bundles.

use std::time::Instant;

use anyhow::Result;

use crate::bundle::Bundle;
use crate::setup::{self, WasmTools};
use crate::shell::{heading, run};
use crate::site::Site;
use crate::workspace::Workspace;

/// Runs the checks, and stops at the first that fails.
pub fn run_all(workspace: &Workspace, full: bool) -> Result<()> {
    let start = Instant::now();
    setup::linters()?;
    let chromium = setup::chromium()?;
    let site = Site::set_up(workspace)?;
    let browser_tests = workspace.root.join("tests/browser");

    heading("Checking formatting");
    run(workspace.command("cargo").args(["fmt", "--all", "--check"]))?;

    heading("Linting and type-checking the page and its tests");
    let www = workspace.root.join("www");
    site.npm.install(&www)?;
    site.npm.install(&browser_tests)?;
    run(site.npm.command(&www).args(["run", "lint"]))?;
    run(site.npm.command(&www).args(["run", "typecheck"]))?;
    run(site.npm.command(&browser_tests).args(["run", "lint", "--if-present"]))?;

    heading("Linting the Rust code");
    run(workspace
        .command("cargo")
        .args([
            "clippy",
            "--locked",
            "--workspace",
            "--all-targets",
            "--features",
            "tapwright-web/pruner,tapwright-web/nano",
        ])
        .args(["--", "--deny", "warnings"]))?;

    test_rust(workspace, full)?;

    site.clear()?;
    site.assemble(&Bundle::all(workspace)?)?;
    check_wasm(workspace, &site.wasm)?;

    heading("Testing the page in Chromium");
    run(site
        .npm
        .command(&browser_tests)
        .arg("test")
        .env("DIST", workspace.dist())
        .env("TAPWRIGHT", workspace.target.join("release/tapwright"))
        .env("CHROMIUM", chromium))?;

    heading(&format!("All checks passed in {} s", start.elapsed().as_secs()));
    Ok(())
}

fn test_rust(workspace: &Workspace, full: bool) -> Result<()> {
    heading("Testing the parsers with overflow checks");
    run(workspace.command("cargo").args([
        "test",
        "--lib",
        "--package",
        "tapwright-screen",
        "--package",
        "tapwright-agent",
    ]))?;

    heading("Testing the Rust code");
    // With `--tests` the program gets the same features as the tests below, and shares their dependencies.
    run(workspace.command("cargo").args(["build", "--workspace", "--release", "--bins", "--tests"]))?;
    run(workspace.command("cargo").args(["test", "--workspace", "--release", "--no-fail-fast"]))?;
    if full {
        // `--tests` leaves out doc examples, where `ignore` means "not for compiling".
        run(workspace.command("cargo").args(["test", "--workspace", "--release", "--tests", "--", "--ignored"]))?;
    }
    Ok(())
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
    // Apart from the bundle: the simulator's dependencies would change the features of burn's.
    run(tools.cargo().args(["check", "--target", WasmTools::TARGET, "--package", "tapwright-sim"]))?;

    heading("Linting the WebGPU code");
    // `cargo clippy` shares nothing with a build, and would go through all of burn's GPU code again.
    run(cargo_as("rustc", "nano-webgpu")?
        .args(["--crate-type", "rlib", "--", "--deny", "warnings"])
        .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"))
}
