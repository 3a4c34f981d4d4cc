//! `cargo xtask test`: every check, the quick ones first.
//!
//! Compiling burn is most of a cold run. It happens once for the program and its tests, and once for the bundles that
//! run on the CPU; clippy only type-checks it. The WebGPU bundles need it again, so they have a scope of their own.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::bundle::Bundle;
use crate::setup::{self, Npm, WasmTools};
use crate::shell::{command, heading, run};
use crate::workspace::Workspace;
use crate::{install, package, site, wheel};

/// These are tested without optimisation, and so with overflow checks. The other crates' tests together turn on just
/// the features that `cargo build --release` does, so the two share their compiled libraries.
const LIGHT_CRATES: [&str; 6] =
    ["tapwright-adb", "tapwright-agent", "tapwright-data", "tapwright-screen", "tapwright-web", "xtask"];
const LIGHT_FEATURES: &str = "tapwright-data/native,tapwright-web/pruner,tapwright-web/phone";
/// All but WebGPU.
const LINTED_FEATURES: &str = "tapwright-web/pruner,tapwright-web/phone,tapwright-web/nano,tapwright-web/vlm";

/// The package, the scripts that compare Tapwright with other programs, and those that the docs tell to run.
const PYTHON_SOURCES: [&str; 7] = [
    "crates/python/python",
    "crates/bench/assets",
    "crates/pool/assets",
    "tests/android_world",
    "tests/data",
    "tests/pytorch",
    "docs",
];
/// Linted, but not type-checked.
const PYTHON_TESTS: [&str; 4] = ["tests/emulator/emulator.py", "tests/mcp", "tests/python", "tests/uiautomator2"];

/// In the names of the ignored tests that are quick and download nothing.
const ONLY_NEED_PYTHON: [&str; 4] = [
    "agree_with_transformers",
    "agree_with_the_official_client",
    "agree_with_uiautomator2",
    "the_wrapper_runs_on_a_stand_in",
];
/// In the names of the ignored tests that read `../shared`.
const NEED_SHARED: &str = "from_shared";
/// In the name of the ignored test that reads the checkout which `ANDROID_WORLD` names.
const NEEDS_ANDROID_WORLD: &str = "on_a_checkout_of_android_world";

/// Which checks to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Standard,
    /// The WebGPU bundles, which `Standard` leaves out.
    WebGpu,
    /// Both, and the tests that need large downloads or much time.
    Full,
}

/// Runs the checks, and stops at the first that fails.
pub fn run_scope(workspace: &Workspace, scope: Scope) -> Result<()> {
    let start = Instant::now();
    setup::linters()?;
    let npm = Npm::set_up(workspace)?;
    let (chromium, wasm) = (setup::chromium()?, WasmTools::set_up(workspace, &npm)?);
    let checks = Checks { workspace, npm, wasm, chromium, has_shared: workspace.root.join("../shared").is_dir() };
    checks.npm.install(&checks.browser_tests())?;

    if scope != Scope::WebGpu {
        checks.standard(scope == Scope::Full)?;
    }
    if scope != Scope::Standard {
        checks.webgpu()?;
    }
    if scope == Scope::Full {
        heading("Running SmolVLM in Chromium");
        run(checks.in_chromium("test:full").env("SMOLVLM", setup::smolvlm(workspace)?))?;
        install::check(workspace)?;
    }

    heading(&format!("All checks passed in {} s", start.elapsed().as_secs()));
    if scope != Scope::WebGpu && !checks.has_shared {
        eprintln!("Skipped: the tests named `{NEED_SHARED}`, since there is no ../shared.");
    }
    if scope == Scope::Standard {
        eprintln!("`cargo xtask test --webgpu` checks the WebGPU bundles.");
    }
    Ok(())
}

struct Checks<'a> {
    workspace: &'a Workspace,
    npm: Npm,
    wasm: WasmTools<'a>,
    chromium: PathBuf,
    has_shared: bool,
}

impl Checks<'_> {
    fn standard(&self, full: bool) -> Result<()> {
        let workspace = self.workspace;
        setup::adb()?;
        setup::redis()?;

        heading("Checking formatting");
        run(workspace.command("cargo").args(["fmt", "--all", "--check"]))?;
        self.lint_scripts()?;

        while_building_site(workspace, || {
            heading("Linting the Rust code");
            // With `--release` it shares the macros and build scripts that the program needs anyway.
            let lint =
                ["clippy", "--release", "--locked", "--workspace", "--all-targets", "--features", LINTED_FEATURES];
            run(workspace.command("cargo").args(lint).args(["--", "--deny", "warnings"]))?;
            self.test_rust(full)?;
            wheel::check(workspace, full)
        })?;

        heading("Compiling the trainer for WebAssembly");
        run(self.cargo_as("build", "nano-cpu")?.args(["--package", "tapwright-train"]))?;

        package::pack(workspace, &self.npm)?;
        heading("Testing the page in Chromium");
        run(&mut self.in_chromium("test"))
    }

    fn webgpu(&self) -> Result<()> {
        // The tests compare with the program, and open the whole site.
        heading("Building the program");
        run(self.workspace.command("cargo").args(["build", "--release"]))?;
        site::build(self.workspace, &[])?;

        heading("Linting the WebGPU code");
        // `cargo clippy` shares nothing with a build, and would go through all of burn's GPU code again.
        run(self
            .cargo_as("rustc", "nano-webgpu")?
            .args(["--crate-type", "rlib", "--", "--deny", "warnings"])
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"))?;

        heading("Testing WebGPU in Chromium");
        run(&mut self.in_chromium("test:webgpu"))
    }

    fn lint_scripts(&self) -> Result<()> {
        let (workspace, npm) = (self.workspace, &self.npm);
        heading("Linting and type-checking the page and its tests");
        let www = workspace.root.join("www");
        npm.install(&www)?;
        run(npm.command(&www).args(["run", "lint"]))?;
        run(npm.command(&www).args(["run", "typecheck"]))?;
        run(npm.command(&self.browser_tests()).args(["run", "lint"]))?;
        package::check(workspace, npm)?;

        heading("Linting and type-checking the Python code");
        let python = setup::python_linters(workspace)?;
        let check = |tool: &[&str]| {
            run(command(&python).current_dir(&workspace.root).arg("-m").args(tool).args(PYTHON_SOURCES))
        };
        check(&[&["ruff", "check", "--no-cache"][..], &PYTHON_TESTS].concat())?;
        check(&[&["ruff", "format", "--no-cache", "--check"][..], &PYTHON_TESTS].concat())?;
        check(&["mypy", "--cache-dir=/dev/null"])
    }

    fn test_rust(&self, full: bool) -> Result<()> {
        let workspace = self.workspace;
        let mut pythons = vec![
            ("PYTHON", setup::pytorch(workspace)?),
            ("FASTAPI_PYTHON", setup::fastapi(workspace)?),
            ("MCP_PYTHON", setup::mcp_client(workspace)?),
            ("UIAUTOMATOR2_PYTHON", setup::uiautomator2(workspace)?),
        ];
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
            let (ignored, filter) = (["--tests", "--", "--ignored"], ignored_filter(full, self.has_shared));
            run(cargo_test().args(ignored).args(filter).envs(pythons.iter().cloned()))
        };

        heading("Testing the light crates, with overflow checks");
        test(&[LIGHT_CRATES.map(|name| ["--package", name]).as_flattened(), &["--features", LIGHT_FEATURES]].concat())?;

        if full {
            heading("Training on wgpu");
            setup::vulkan_driver()?;
            run(workspace.command("cargo").args(["test", "--release", "--features", "wgpu", "--test", "cli", "wgpu"]))?;
        }

        heading("Testing the program and the model, optimised");
        run(workspace.command("cargo").args(["build", "--release"]))?;
        let others = ["--release", "--workspace", "--exclude", "tapwright-fuzz", "--exclude", "tapwright-python"];
        test(&[&others, LIGHT_CRATES.map(|name| ["--exclude", name]).as_flattened()].concat())
    }

    /// Cargo with a bundle's profile and features, so that it reuses the bundle's compiled dependencies.
    fn cargo_as(&self, subcommand: &str, bundle: &str) -> Result<Command> {
        let bundle = Bundle::named(self.workspace, bundle)?;
        let mut cargo = self.wasm.cargo();
        cargo.args([subcommand, "--lib", "--target", WasmTools::TARGET, "--profile", &bundle.profile]);
        cargo.args(["--package", "tapwright-web", "--features", &bundle.features.join(",")]);
        Ok(cargo)
    }

    fn browser_tests(&self) -> PathBuf {
        self.workspace.root.join("tests/browser")
    }

    /// A script of the browser tests' package.
    fn in_chromium(&self, script: &str) -> Command {
        let mut npm = self.npm.command(&self.browser_tests());
        npm.args(["run", script]).env("DIST", self.workspace.dist()).env("CHROMIUM", &self.chromium);
        npm.env("TAPWRIGHT", self.workspace.target.join("release/tapwright"));
        npm
    }
}

/// The test harness's arguments that choose among the ignored tests.
fn ignored_filter(full: bool, has_shared: bool) -> Vec<&'static str> {
    let mut filter = if full { Vec::new() } else { [&ONLY_NEED_PYTHON[..], &[NEED_SHARED]].concat() };
    for (name, can_run) in [(NEED_SHARED, has_shared), (NEEDS_ANDROID_WORLD, env::var_os("ANDROID_WORLD").is_some())] {
        if !can_run {
            filter.extend(["--skip", name]);
        }
    }
    filter
}

/// Builds the site without its WebGPU bundles beside `work`, since each has long stretches that use a single core.
/// The build's output is kept until both are done.
fn while_building_site(workspace: &Workspace, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let bundles = Bundle::all(workspace)?.into_iter().filter(|bundle| !bundle.is_webgpu());
    let mut dist = Command::new(env::current_exe()?);
    dist.args(["dist", "--only"]).args(bundles.map(|bundle| bundle.name));
    let (built, worked) = thread::scope(|scope| {
        let building = scope.spawn(|| dist.output());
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
