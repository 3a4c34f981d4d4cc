//! `tapwright bench`: the measurements behind the figures in the docs.

mod prune;
mod screens;

use anyhow::Result;

/// Measure speed and quality on this machine
#[derive(clap::Subcommand)]
pub enum Command {
    Prune(prune::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Prune(args) => prune::run(args),
    }
}
