//! `tapwright run`: one episode, shown step by step.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use tapwright_agent::{Action, Decision, Environment, Episode, Run, Task};
use tapwright_screen::Size;
use tapwright_sim::{SimPhone, Template, recognise};

use crate::episodes::EpisodeFlags;
use crate::note;

/// Let a policy carry out a task on a phone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright run \"Set an alarm for 7:30 am\" --policy expert
  tapwright run contacts.add --seed 3 --policy expert --out episode.zip")]
pub struct Args {
    /// The task in words, or the name of a template from `tapwright tasks`
    text: String,
    /// The phone to use
    #[arg(long, value_enum, default_value_t)]
    phone: PhoneKind,
    #[command(flatten)]
    episode: EpisodeFlags,
    /// Decides a template's parameters and, together with the task, the phone and its luck
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Save the episode as a ZIP file, which the page replays
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the task, every decision and the verdict as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PhoneKind {
    /// The simulator
    #[default]
    Sim,
}

#[derive(Serialize)]
struct Report<'a> {
    instruction: &'a str,
    task: Option<&'a Task>,
    success: Option<bool>,
    steps: Vec<&'a Decision>,
}

pub fn run(args: &Args) -> Result<()> {
    let text = args.text.trim();
    ensure!(!text.is_empty(), "the task is empty");
    let task =
        recognise(text, args.seed).inspect_err(|why| note(format!("warning: this task runs unscored: {why}"))).ok();
    if let Some(path) = &args.out {
        args.episode.prepare(path)?;
    }

    // A reader that leaves early, such as `head`, must not cost the episode.
    let mut show = |line: String| {
        if !args.json {
            let _ = writeln!(io::stdout(), "{line}");
        }
    };
    let episode = pollster::block_on(play(args, text, task.as_ref(), &mut show))?;

    let steps = episode.steps.iter().map(|step| &step.decision).collect();
    let report = Report { instruction: &episode.instruction, task: task.as_ref(), success: episode.success, steps };
    let json = serde_json::to_string(&report)?;
    if let Some(path) = &args.out {
        args.episode.save(episode, path)?;
    }
    if args.json {
        writeln!(io::stdout(), "{json}")?;
    }
    Ok(())
}

async fn play(args: &Args, text: &str, task: Option<&Task>, show: &mut impl FnMut(String)) -> Result<Episode> {
    let player = args.episode.player.load()?;
    let policy = player.policy_for(task)?;
    let settings = args.episode.settings(&policy, args.seed, args.out.is_some());
    let mut phone = match args.phone {
        PhoneKind::Sim => SimPhone::new(args.seed),
    };
    let mut run = match task {
        Some(task) => Run::start_task(&mut phone, task, settings).await?,
        None => Run::start(&mut phone, text, settings).await?,
    };
    let origin = task.map(|task| format!("  ({}, seed {})", task.template, task.seed));
    show(format!("{}{}\n", run.turn().instruction, origin.unwrap_or_default()));

    while !run.is_over() {
        let (number, screen) = (run.turn().history.len() + 1, run.turn().observation.dump.screen());
        show(step_line(number, run.step(&mut phone, &policy).await?, screen));
    }
    let success = if task.is_some() { Some(phone.score().await?) } else { None };
    let episode = run.into_episode(success);
    show(verdict(&episode));
    phone.shortfall().into_iter().for_each(|why| show(format!("Cause: {why}")));
    Ok(episode)
}

fn step_line(number: usize, decision: &Decision, screen: Size) -> String {
    let call = decision.action.clone().map_areas(|area| area.to_relative(screen));
    format!("{number:>3}  {call}  {}", decision.label.as_deref().unwrap_or("")).trim_end().to_owned()
}

fn verdict(episode: &Episode) -> String {
    let verdict = match episode.success {
        Some(true) => "Success",
        Some(false) => "Failure",
        None => "Unscored",
    };
    let steps = episode.steps.len();
    let template = episode.task.as_ref().and_then(|task| Template::named(&task.template));
    let remark = match episode.steps.last().map(|step| &step.decision.action) {
        _ if template.is_some_and(|template| template.is_dead_end()) => "; this task is a dead end, and cannot be done",
        Some(Action::Finish { .. }) => "",
        _ => ", the limit of --max-steps",
    };
    format!("\n{verdict} after {steps} step{}{remark}", if steps == 1 { "" } else { "s" })
}
