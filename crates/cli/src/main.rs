//! The `tapwright` program: flags in, one call of the engine, output.

mod act;
mod android_world;
mod bench;
mod capture;
mod compare;
mod completions;
mod console;
mod data;
mod doctor;
mod eval;
mod flags;
mod heap;
mod input;
mod interrupt;
mod mcp;
mod merge;
mod pretrain;
mod prune;
mod replay;
mod run;
mod sim;
mod status;
mod tasks;
mod train;
mod worker;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use console::note;
use tapwright_engine::{CancelToken, Event, Hooks, UsageError};

/// As clap has it for flags that it refuses itself.
const USAGE_EXIT_CODE: u8 = 2;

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
    Replay(replay::Args),
    Mcp(mcp::Args),
    Eval(eval::Args),
    Compare(compare::Args),
    Tasks(tasks::Args),
    Train(train::Args),
    Worker(worker::Args),
    Status(status::Args),
    #[command(subcommand)]
    Data(data::Command),
    Merge(merge::Args),
    Pretrain(pretrain::Args),
    #[command(subcommand)]
    Sim(sim::Command),
    AndroidWorld(android_world::Args),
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
    let hooks = &hooks();
    let result = match command {
        Command::Prune(args) => prune::run(&args, hooks),
        Command::Capture(args) => capture::run(&args, hooks),
        Command::Act(args) => act::run(&args, hooks),
        Command::Run(args) => run::run(&args, hooks),
        Command::Replay(args) => replay::run(&args, hooks),
        Command::Mcp(args) => mcp::run(&args, hooks),
        Command::Eval(args) => eval::run(&args, hooks),
        Command::Compare(args) => compare::run(&args, hooks),
        Command::Tasks(args) => tasks::run(&args),
        Command::Train(args) => train::run(&args, hooks),
        Command::Worker(args) => worker::run(&args, hooks),
        Command::Status(args) => status::run(&args, hooks),
        Command::Data(command) => data::run(&command, hooks),
        Command::Merge(args) => merge::run(&args, hooks),
        Command::Pretrain(args) => pretrain::run(&args, hooks),
        Command::Sim(command) => sim::run(&command, hooks),
        Command::AndroidWorld(args) => android_world::run(&args),
        Command::Doctor(args) => doctor::run(&args, hooks),
        Command::Bench(command) => bench::run(&command, hooks),
        Command::Completions(args) => completions::run(&args, Command::command()),
    };
    console::clear_bar();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as in `tapwright prune … | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            note(without_logins(format!("error: {}", interrupt::describe(&error))));
            if error.is::<UsageError>() { USAGE_EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

fn hooks() -> Hooks {
    let cancel = CancelToken::default();
    let token = cancel.clone();
    let on_event = move |event: Event| {
        if matches!(event, Event::UsingAdb(_)) {
            heap::expect_many_threads();
        }
        interrupt::follow(event, &token);
        console::show(event);
    };
    Hooks::new(on_event, cancel)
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

/// Only a bare write error counts: one with a context comes from a download or a file.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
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
