//! Set-up, bundles, serving and the test command. See `docs/building.md`.

mod bindgen;
mod bundle;
mod checks;
mod fuzz;
mod install;
mod package;
mod serve;
mod setup;
mod shell;
mod site;
mod wheel;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::checks::Scope;
use crate::workspace::Workspace;

/// Builds, serves and tests Tapwright. Each command first installs what it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the page and serve it on loopback
    Serve {
        /// The port to listen on; 0 takes any free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Build the page as a static folder, target/dist
    Dist {
        /// Build the page and these bundles of wasm-pack.toml, and leave the other bundles as they are
        #[arg(long, value_name = "BUNDLE", num_args = 1..)]
        only: Vec<String>,
    },
    /// Build the npm package as a tarball in target/npm
    Package,
    /// Build the Python package as a wheel in target/wheels
    Wheel,
    /// Lint, type-check and run the tests
    Test {
        /// Check the WebGPU bundles instead, for which burn is compiled once more
        #[arg(long, conflicts_with = "full")]
        webgpu: bool,
        /// Also check the WebGPU bundles, and run the tests that need large downloads or much time
        #[arg(long)]
        full: bool,
    },
    /// Test the Python package alone; `test` does that too
    TestWheel {
        /// Also test it with TRL, verl and OpenEnv
        #[arg(long)]
        full: bool,
    },
    /// Install the program and the Python package in each way that users do, and try them; `test --full` does that too
    TestInstall,
    /// Fuzz the parsers, until an input fails or the time is up
    Fuzz {
        /// [default: all]
        #[arg(value_parser = fuzz::TARGETS)]
        targets: Vec<String>,
        /// For each target
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        minutes: u32,
    },
}

fn main() -> ExitCode {
    let outcome = if bindgen::is_called() { bindgen::run() } else { run(Task::parse()) };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::open()?;
    match task {
        Task::Serve { port } => serve::serve(&workspace, port),
        Task::Dist { only } => {
            site::build(&workspace, &only)?;
            println!("{}", workspace.dist().display());
            Ok(())
        }
        Task::Package => {
            println!("{}", package::build(&workspace)?.display());
            Ok(())
        }
        Task::Wheel => {
            println!("{}", wheel::build(&workspace)?.display());
            Ok(())
        }
        Task::TestWheel { full } => {
            shell::run(workspace.command("cargo").args(["build", "--release"]))?;
            wheel::check(&workspace, full)
        }
        Task::Test { webgpu: true, .. } => checks::run_scope(&workspace, Scope::WebGpu),
        Task::Test { full, .. } => checks::run_scope(&workspace, if full { Scope::Full } else { Scope::Standard }),
        Task::TestInstall => install::check(&workspace),
        Task::Fuzz { targets, minutes } => fuzz::run_all(&workspace, &targets, minutes),
    }
}
