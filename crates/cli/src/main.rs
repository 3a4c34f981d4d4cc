//! The `tapwright` program: flags in, parts wired together, output.

mod act;
mod bench;
mod capture;
mod completions;
mod data;
mod device;
mod doctor;
mod episodes;
mod eval;
mod farm;
mod files;
mod heap;
mod input;
mod interrupt;
mod job;
mod merge;
mod phones;
mod player;
mod policy;
mod pretrain;
mod pretrained;
mod progress;
mod prompt;
mod prune;
mod queue;
mod run;
mod served;
mod sim;
mod tasks;
mod threads;
mod tokens;
mod train;
mod usage;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use usage::BadUsage;

/// Shows what a phone agent sees, runs the agent and trains it.
#[derive(Parser)]
#[command(
    name = "tapwright",
    version,
    after_help = "Examples:
  tapwright prune screen.xml --format compact
  tapwright run \"Set an alarm for 7:30 am\"
  tapwright train --out runs/first"
)]
enum Command {
    Prune(prune::Args),
    Capture(capture::Args),
    Act(act::Args),
    Run(run::Args),
    Eval(eval::Args),
    Tasks(tasks::Args),
    Train(train::Args),
    Worker(queue::worker::Args),
    Status(queue::status::Args),
    #[command(subcommand)]
    Data(data::Command),
    Merge(merge::Args),
    Pretrain(pretrain::Args),
    #[command(subcommand)]
    Sim(sim::Command),
    Doctor(doctor::Args),
    #[command(subcommand)]
    Bench(bench::Command),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(error) => return refuse(&error),
    };
    let result = match command {
        Command::Prune(args) => prune::run(&args),
        Command::Capture(args) => capture::run(&args),
        Command::Act(args) => act::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Tasks(args) => tasks::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Worker(args) => queue::worker::run(&args),
        Command::Status(args) => queue::status::run(&args),
        Command::Data(command) => data::run(&command),
        Command::Merge(args) => merge::run(&args),
        Command::Pretrain(args) => pretrain::run(&args),
        Command::Sim(command) => sim::run(&command),
        Command::Doctor(args) => doctor::run(&args),
        Command::Bench(command) => bench::run(&command),
        Command::Completions(args) => completions::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as in `tapwright prune … | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            note(without_logins(format!("error: {error:#}")));
            if error.is::<BadUsage>() { BadUsage::EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// Prints what is wrong with the flags, or the help.
fn refuse(error: &clap::Error) -> ExitCode {
    let (text, code) = (error.to_string(), ExitCode::from(error.exit_code() as u8));
    match without_logins(text.clone()) {
        same if same == text => drop(error.print()),
        hidden => note(hidden.trim_end()),
    }
    code
}

/// An address in the wrong place is quoted back by whoever finds no such flag or file, password and all.
fn without_logins(text: String) -> String {
    let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let logins = arguments.filter_map(|it| Some(it.split_once("://")?.1.rsplit_once('@')?.0.to_owned()));
    logins.fold(text, |text, login| text.replace(&format!("{login}@"), "***@"))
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check_examples(command: &clap::Command, path: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<&str> = help
            .lines()
            .filter_map(|line| line.find("tapwright ").filter(|_| line.starts_with("  ")).map(|at| &line[at..]))
            .collect();
        assert!(command.has_subcommands() || examples.iter().any(|it| it.starts_with(path)), "`{path}` has no example");
        for example in examples {
            let words =
                shlex::split(example).unwrap().into_iter().take_while(|word| ![">", "|", "&"].contains(&word.as_str()));
            if let Err(error) = Command::try_parse_from(words) {
                panic!("{example}\n{error}");
            }
        }
        command.get_subcommands().for_each(|inner| check_examples(inner, &format!("{path} {}", inner.get_name())));
    }

    #[test]
    fn every_command_has_an_example_whose_flags_exist() {
        Command::command().debug_assert();
        check_examples(&Command::command(), "tapwright");
    }
}
