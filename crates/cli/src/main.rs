//! The `tapwright` program: flags in, parts wired together, output.

mod act;
mod bench;
mod capture;
mod device;
mod doctor;
mod episodes;
mod eval;
mod farm;
mod files;
mod heap;
mod input;
mod interrupt;
mod merge;
mod phones;
mod player;
mod policy;
mod pretrain;
mod pretrained;
mod prompt;
mod prune;
mod run;
mod served;
mod sim;
mod tasks;
mod threads;
mod tokens;
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Shows what a phone agent sees, runs the agent and trains it.
#[derive(Parser)]
#[command(name = "tapwright", version)]
enum Command {
    Prune(prune::Args),
    Capture(capture::Args),
    Act(act::Args),
    Run(run::Args),
    Eval(eval::Args),
    Tasks(tasks::Args),
    Train(train::Args),
    Merge(merge::Args),
    Pretrain(pretrain::Args),
    #[command(subcommand)]
    Sim(sim::Command),
    Doctor(doctor::Args),
    #[command(subcommand)]
    Bench(bench::Command),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Prune(args) => prune::run(&args),
        Command::Capture(args) => capture::run(&args),
        Command::Act(args) => act::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Tasks(args) => tasks::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Pretrain(args) => pretrain::run(&args),
        Command::Sim(command) => sim::run(&command),
        Command::Doctor(args) => doctor::run(&args),
        Command::Bench(command) => bench::run(&command),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as in `tapwright prune … | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is a closed pipe.
fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Only a bare write error counts: one with a context comes from a download or a file.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
