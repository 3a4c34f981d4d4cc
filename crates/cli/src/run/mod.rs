//! `tapwright run`: one episode, shown step by step.

mod steps;
mod user;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use pollster::block_on;
use serde::Serialize;
use steps::Transcript;
use tapwright_agent::{Action, Decision, Ending, Environment, Episode, Run, Task};
use tapwright_served::Judge;
use tapwright_sim::{Seeds, SimPhone, Template, recognise};
use user::User;

use crate::episodes::EpisodeFlags;
use crate::farm::Plan;
use crate::player::Player;
use crate::usage::BadUsage;
use crate::{interrupt, note, served};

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
    /// `None` if the user or a fault broke it off.
    ended: Option<Ending>,
    cause: Option<String>,
    steps: Vec<&'a Decision>,
}

/// An episode, and why it stopped before its end, if it did.
type Played = (Episode, Result<()>);

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.text.trim().is_empty(), "the task is empty");
    let plan = args.episode.plan()?;
    let task = task_of(args, plan.as_ref())?;
    if let Some(path) = &args.out {
        args.episode.prepare(path)?;
    }
    let transcript = Transcript { is_shown: !args.json };
    let ((episode, status), shortfall) = block_on(play(args, plan, task.as_ref(), &transcript))?;
    shortfall.iter().for_each(|why| transcript.show(&format!("Cause: {why}")));
    let unfinished = episode.ended.and_then(Ending::cause).filter(|_| episode.success.is_some());
    let cause = shortfall.or(unfinished.map(str::to_owned));

    let steps = episode.steps.iter().map(|step| &step.decision).collect();
    let report = Report {
        instruction: &episode.instruction,
        task: task.as_ref(),
        success: episode.success,
        ended: episode.ended,
        cause,
        steps,
    };
    let json = serde_json::to_string(&report)?;
    if let Some(path) = &args.out {
        args.episode.save(episode, path)?;
    }
    let printed = if args.json { writeln!(io::stdout(), "{json}") } else { Ok(()) };
    status.and(Ok(printed?))
}

/// What the phone is reset to, if anything. On a real phone only a task's name does that, and words never do.
fn task_of(args: &Args, plan: Option<&Plan>) -> Result<Option<Task>> {
    let (text, is_judged) = (args.text.trim(), args.episode.judge.is_some());
    Ok(match plan.map(|plan| &plan.catalogue) {
        Some(Some(catalogue)) => {
            ensure!(
                catalogue.all.iter().any(|name| name == text),
                "there is no task {text:?}; there are {}",
                catalogue.all.join(", ")
            );
            Some(catalogue.task(text, Seeds::Test, args.seed))
        }
        Some(None) => {
            let template = Template::named(text);
            let is_a_name = text.trim_end_matches('.').contains('.')
                && text.chars().all(|c| c.is_ascii_lowercase() || "._".contains(c));
            ensure!(
                template.is_some() || !is_a_name,
                "there is no template {text}; say the task in words, or give --tasks FILE"
            );
            template.map(|template| Task::new(template.name(), args.seed))
        }
        None if is_judged => recognise(text, args.seed).ok(),
        None => {
            recognise(text, args.seed).inspect_err(|why| note(format!("warning: this task runs unscored: {why}"))).ok()
        }
    })
}

/// With what is wrong in the phone's state, which only the simulator knows.
async fn play(
    args: &Args,
    plan: Option<Plan>,
    task: Option<&Task>,
    transcript: &Transcript,
) -> Result<(Played, Option<String>)> {
    let player = args.episode.player.load()?;
    let Some(plan) = plan else {
        let mut phone = SimPhone::new(args.seed);
        let played = play_on(&mut phone, &player, args, task, None, transcript).await?;
        let shortfall = phone.shortfall().filter(|_| played.1.is_ok());
        return Ok((played, shortfall));
    };
    ensure!(plan.size() == 1, BadUsage("`run` takes one phone; `eval` and `train` take several"));
    interrupt::stop_first(Some(plan.adb.clone()), "Stopping after this step.")?;
    let farm = plan.start(&args.episode.phones, false)?;
    Ok((play_on(&mut farm.phone(), &player, args, task, Some(User::new(!args.yes)), transcript).await?, None))
}

async fn play_on(
    phone: &mut impl Environment,
    player: &Player,
    args: &Args,
    task: Option<&Task>,
    user: Option<User>,
    transcript: &Transcript,
) -> Result<Played> {
    let policy = player.policy_for(task)?;
    // A task with a name has a check of its own.
    let judge = args.episode.judge.as_deref().filter(|_| task.is_none()).map(served::judge).transpose()?;
    let mut settings = crate::episodes::settings(&policy, args.seed, args.episode.max_steps.into(), args.out.is_some());
    settings.picture_side = settings.picture_side.max(judge.as_ref().map(|_| Judge::PICTURE_SIDE));
    let mut run = match task {
        Some(task) => Run::start_task(phone, task, settings).await?,
        None => Run::start(phone, args.text.trim(), settings).await?,
    };
    let origin = task.map(|task| format!("  ({}, seed {})", task.template, task.seed));
    transcript.show(&format!("{}{}\n", run.turn().instruction, origin.unwrap_or_default()));

    let is_real = user.is_some();
    let played = steps::play(&mut run, phone, &policy, user, transcript).await;
    let mut episode = run.into_episode(None);
    let verdict = match (played, judge) {
        (Err(why), _) => Err(why),
        (Ok(()), None) if task.is_none() => Ok(None),
        _ if episode.ended != Some(Ending::Finished) => Ok(Some(false)),
        (Ok(()), Some(judge)) => judge.verdict(&episode).map(Some).map_err(Into::into),
        (Ok(()), None) => phone.score().await.map(Some).map_err(Into::into),
    };
    let status = verdict.and_then(|success| {
        episode.success = success;
        transcript.show(&steps::verdict(&episode));
        match (episode.steps.last().map(|step| &step.decision.action), episode.ended) {
            (Some(Action::Unreadable { cause }), _) => bail!("the model's reply names no action: {cause}"),
            (_, Some(Ending::Loop)) if is_real => {
                bail!("stopped in a loop: the same actions keep coming on the same screens")
            }
            (_, Some(Ending::GaveUp)) if is_real => {
                bail!("the model handed over to you, and nobody is there to answer")
            }
            _ => Ok(()),
        }
    });
    Ok((episode, status))
}
