//! `tapwright bench`: the measurements behind the figures in the docs.

mod clock;
mod grounding;
mod groups;
mod peer;
mod pool;
mod prune;
mod queue;
mod screens;
mod sim;
mod steps;
mod train;
mod vlm;

use anyhow::Result;

/// Measure speed and quality on this machine
#[derive(clap::Subcommand)]
pub enum Command {
    Prune(prune::Args),
    Grounding(grounding::Args),
    Sim(sim::Args),
    Train(train::Args),
    Pool(pool::Args),
    Queue(queue::Args),
    Steps(steps::Args),
    Vlm(vlm::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Prune(args) => prune::run(args),
        Command::Grounding(args) => grounding::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Train(args) => train::run(args),
        Command::Pool(args) => pool::run(args),
        Command::Queue(args) => queue::run(args),
        Command::Steps(args) => steps::run(args),
        Command::Vlm(args) => vlm::run(args),
    }
}
