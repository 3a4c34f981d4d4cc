//! `tapwright bench`: the measurements behind the figures in the docs.

mod grounding;
mod prune;
mod screens;

use anyhow::Result;

/// Measure speed and quality on this machine
#[derive(clap::Subcommand)]
pub enum Command {
    Prune(prune::Args),
    Grounding(grounding::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Prune(args) => prune::run(args),
        Command::Grounding(args) => grounding::run(args),
    }
}
