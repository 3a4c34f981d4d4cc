//! `tapwright data`: sets of demonstrations, in and out.

mod export;
mod import;
mod progress;
mod stats;

use anyhow::Result;
use tapwright_engine::Hooks;

/// Import, export, summarise and check sets of demonstrations
#[derive(clap::Subcommand)]
pub enum Command {
    Import(import::Args),
    Export(export::Args),
    /// Count a set's episodes, steps, actions and apps
    #[command(after_help = "Example:\n  tapwright data stats sets/androidcontrol")]
    Stats(stats::Args),
    /// Read every file of a set to its end, and name what is damaged or doubtful
    #[command(after_help = "Example:\n  tapwright data check sets/androidcontrol")]
    Check(stats::Args),
}

pub fn run(command: &Command, hooks: &Hooks) -> Result<()> {
    match command {
        Command::Import(args) => import::run(args, hooks),
        Command::Export(args) => export::run(args, hooks),
        Command::Stats(args) => stats::stats(args, hooks),
        Command::Check(args) => stats::check(args, hooks),
    }
}
