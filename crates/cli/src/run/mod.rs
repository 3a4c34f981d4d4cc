//! `tapwright run`: one episode, shown step by step.

mod transcript;
mod user;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tapwright_agent::{Decision, Ending, Task};
use tapwright_engine::{Event, Hooks, RunConfig, RunReport};
use user::TerminalUser;

use crate::console::print;
use crate::flags::EpisodeFlags;

/// Let a policy carry out a task on a phone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright run \"Set an alarm for 7:30 am\" --policy expert
  tapwright run contacts.add --seed 3 --policy expert --out episode.zip
  tapwright run \"Turn Bluetooth on\" --phone adb --policy openai:http://localhost:8000/v1#MODEL")]
pub struct Args {
    /// The task in words, or its name: a template of `tapwright tasks`, or a task of --tasks or of AndroidWorld
    text: String,
    /// Decides a template's parameters and, together with the task, the phone and its luck
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Act on a real phone without asking first
    #[arg(long, short)]
    yes: bool,
    /// Save the episode as a ZIP file, which the page replays
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the task, every decision and the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    episode: EpisodeFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    instruction: &'a str,
    task: Option<&'a Task>,
    success: Option<bool>,
    /// Only where it is partial.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    /// `None` if the user or a fault broke it off.
    ended: Option<Ending>,
    cause: Option<String>,
    steps: Vec<&'a Decision>,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let (json, console) = (args.json, hooks.clone());
    // A reader that leaves early, such as `head`, must not cost the episode.
    let show = move |line: String| _ = (!json).then(|| writeln!(io::stdout(), "{line}"));
    let on_event = move |event: Event| transcript::line(event).map_or_else(|| console.emit(event), show);
    let hooks = Hooks::new(on_event, hooks.cancel.clone());

    let config =
        RunConfig { text: args.text.clone(), seed: args.seed, out: args.out.clone(), episode: args.episode.config() };
    let mut user = TerminalUser::new(!args.yes, hooks.cancel.clone());
    let RunReport { episode, unmet_goal, status, .. } = tapwright_engine::run(&config, &mut user, &hooks)?;
    unmet_goal.iter().for_each(|why| show(format!("Cause: {why}")));
    let report = Report {
        instruction: &episode.instruction,
        task: episode.task.as_ref(),
        success: episode.success,
        score: episode.score().filter(|score| score.fract() != 0.0),
        ended: episode.ended,
        cause: episode.failure_cause(unmet_goal),
        steps: episode.steps.iter().map(|step| &step.decision).collect(),
    };
    let printed = if json { print(serde_json::to_string(&report)?) } else { Ok(()) };
    status.and(printed)
}
