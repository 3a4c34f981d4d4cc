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
  tapwright run \"Turn on Wi-Fi\" --say \"switch the wifi on please\"
  tapwright run \"Turn Bluetooth on\" --phone adb --policy openai:http://localhost:8000/v1#MODEL")]
pub struct Args {
    /// The task in words, or its name: a template of `tapwright tasks`, or a task of --tasks or of AndroidWorld
    text: String,
    /// Tell the policy these words. The task is still set up and judged as TEXT
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    say: Option<String>,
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
    task: Option<Task>,
    /// Of a typed task.
    reading: Option<String>,
    success: Option<bool>,
    /// Only where it is partial.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    /// `None` if the user or a fault broke it off.
    ended: Option<Ending>,
    cause: Option<&'a str>,
    /// Only on the simulator.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'a [String]>,
    steps: Vec<&'a Decision>,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let (json, console) = (args.json, hooks.clone());
    // A reader that leaves early, such as `head`, must not cost the episode.
    let show = move |line: String| _ = (!json).then(|| writeln!(io::stdout(), "{line}"));
    let on_event = move |event: Event| transcript::line(event).map_or_else(|| console.emit(event), show);
    let hooks = Hooks::new(on_event, hooks.cancel.clone());

    let (text, say, out) = (args.text.clone(), args.say.clone(), args.out.clone());
    let config = RunConfig { text, say, seed: args.seed, out, episode: args.episode.config() };
    let mut user = TerminalUser::new(!args.yes, hooks.cancel.clone());
    let RunReport { episode, reading, knows_changes, status, .. } = tapwright_engine::run(&config, &mut user, &hooks)?;
    transcript::findings(&episode, knows_changes).into_iter().for_each(show);
    let mut task = episode.task.clone();
    task.iter_mut().for_each(|task| task.app_file = None);
    let report = Report {
        instruction: &episode.instruction,
        task,
        reading,
        success: episode.success,
        score: episode.score().filter(|score| score.fract() != 0.0),
        ended: episode.ended,
        cause: episode.cause.as_deref(),
        changes: knows_changes.then_some(&episode.changes),
        steps: episode.steps.iter().map(|step| &step.decision).collect(),
    };
    let printed = if json { print(serde_json::to_string(&report)?) } else { Ok(()) };
    status.and(printed)
}
