//! `tapwright bench grounding`: how often a policy taps the right element of real screens.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Observation, Turn};
use tapwright_screen::Rect;

use crate::input::read_dump;
use crate::player::Player;
use crate::policy::{PolicyFlag, read_screenshot};

/// Count how often a policy taps the right element, on a file of labelled tasks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench grounding tasks.jsonl --dumps screens --policy runs/first")]
pub struct Args {
    /// One JSON object a line: dump, screenshot (or null), task, kind, and target as [x1,y1,x2,y2] in pixels
    tasks: PathBuf,
    /// The folder that the tasks' paths start from
    #[arg(long, value_name = "DIR")]
    dumps: PathBuf,
    #[command(flatten)]
    policy: PolicyFlag,
    /// Leave the screenshots out
    #[arg(long)]
    no_screenshots: bool,
    /// Print the scores, and every miss, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Task {
    dump: PathBuf,
    screenshot: Option<PathBuf>,
    task: String,
    kind: String,
    target: [i32; 4],
}

#[derive(Default, Serialize)]
struct Score {
    tasks: usize,
    right: usize,
}

#[derive(Serialize)]
struct Miss {
    dump: PathBuf,
    task: String,
    reply: String,
    label: Option<String>,
}

#[derive(Default, Serialize)]
struct Scores {
    #[serde(flatten)]
    all: Score,
    kinds: BTreeMap<String, Score>,
    misses: Vec<Miss>,
}

pub fn run(args: &Args) -> Result<()> {
    let tasks = read_tasks(&args.tasks).with_context(|| args.tasks.display().to_string())?;
    let player = args.policy.load()?;
    let bar = crate::progress::counting(tasks.len(), "tasks");
    let misses = tasks.par_iter().map(|task| attempt(&player, task, args)).inspect(|_| bar.inc(1));
    let misses: Vec<Option<Miss>> = misses.collect::<Result<_>>()?;
    bar.finish_and_clear();

    let mut scores = Scores::default();
    for (task, miss) in tasks.into_iter().zip(misses) {
        for score in [&mut scores.all, scores.kinds.entry(task.kind).or_default()] {
            score.tasks += 1;
            score.right += usize::from(miss.is_none());
        }
        scores.misses.extend(miss);
    }
    let mut out = std::io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&scores)?)?);
    }
    let kinds = scores.kinds.iter().map(|(kind, score)| (kind.as_str(), score));
    for (kind, Score { tasks, right }) in kinds.chain([("all", &scores.all)]) {
        writeln!(out, "{kind:<12}{right:>4} of {tasks:<4}{:>6.1}%", 100.0 * *right as f64 / *tasks as f64)?;
    }
    Ok(())
}

fn read_tasks(path: &Path) -> Result<Vec<Task>> {
    let text = crate::input::read_text(path)?;
    let tasks: Vec<Task> = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?;
    ensure!(!tasks.is_empty(), "it holds no tasks");
    Ok(tasks)
}

/// A task is done right by a tap that lands inside its target.
fn attempt(player: &Player, task: &Task, args: &Args) -> Result<Option<Miss>> {
    let dump = read_dump(&args.dumps.join(&task.dump), None)?;
    let screenshot = task.screenshot.as_ref().filter(|_| !args.no_screenshots);
    let screenshot = screenshot.map(|path| read_screenshot(&args.dumps.join(path))).transpose()?;
    let turn = Turn::new(&task.task, Observation::new(dump, screenshot));
    let decision = player.decide(&turn, &|_| {}).with_context(|| format!("the task \"{}\"", task.task))?;
    let [left, top, right, bottom] = task.target;
    let target = Rect::new(left, top, right, bottom);
    let is_right = matches!(decision.action, Action::Tap { element } if target.holds(element.centre()));
    let miss = Miss { dump: task.dump.clone(), task: task.task.clone(), reply: decision.reply, label: decision.label };
    Ok((!is_right).then_some(miss))
}
