//! `tapwright data`: sets of demonstrations, in and out.

mod export;
mod import;
mod survey;

use anyhow::Result;
use tapwright_agent::Episode;
use tapwright_data::sets::News;
use tapwright_sim::{Seeds, Split, Template};

use crate::note;
use crate::progress::Logged;

/// Import, export, summarise and check sets of demonstrations
#[derive(clap::Subcommand)]
pub enum Command {
    Import(import::Args),
    Export(export::Args),
    /// Count a set's episodes, steps, actions and apps
    #[command(after_help = "Example:\n  tapwright data stats sets/androidcontrol")]
    Stats(survey::Args),
    /// Read every file of a set to its end, and name what is damaged or doubtful
    #[command(after_help = "Example:\n  tapwright data check sets/androidcontrol")]
    Check(survey::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Import(args) => import::run(args),
        Command::Export(args) => export::run(args),
        Command::Stats(args) => survey::stats(args),
        Command::Check(args) => survey::check(args),
    }
}

/// Why training on `episode` would spoil `eval` on the simulator, if it would.
pub fn held_out(episode: &Episode) -> Option<String> {
    let task = episode.task.as_ref()?;
    let template = Template::named(&task.template)?;
    let (name, split) = (template.name(), template.split());
    if split != Split::Instance {
        return Some(format!("it shows {name}, which is held out for the split `{split}`"));
    }
    (Seeds::Validation.contains(task) || Seeds::Test.contains(task)).then(|| {
        format!("it has a seed that is held out for `eval`; record with `tapwright run {name} --seed N --out FILE`")
    })
}

fn show(progress: &Logged, news: News) {
    match news {
        News::Advanced(amount) => progress.inc(amount),
        News::Skipped(damage) => progress.bar.suspend(|| note(format_args!("damaged: {damage}"))),
        _ => {}
    }
}
