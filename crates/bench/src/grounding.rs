//! `tapwright bench grounding`: how often a policy taps the right element of real screens.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Observation, Turn};
use tapwright_engine::files::{read_dump, read_screenshot};
use tapwright_engine::{Hooks, LoadedPolicy, PolicyConfig};
use tapwright_screen::Rect;

use crate::figures::Figures;
use crate::json_lines;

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

/// Scores a policy on the file `tasks`, whose paths start from the folder `dumps`.
pub fn run(
    tasks: &Path,
    dumps: &Path,
    policy: &PolicyConfig,
    with_screenshots: bool,
    hooks: &Hooks,
) -> Result<Figures> {
    let tasks: Vec<Task> = json_lines::read(tasks, "tasks")?;
    let policy = policy.open_model(hooks)?;
    let progress = hooks.counter("tasks", tasks.len());
    let misses =
        tasks.par_iter().map(|task| attempt(&policy, task, dumps, with_screenshots)).inspect(|_| progress.add(1));
    let misses: Vec<Option<Miss>> = misses.collect::<Result<_>>()?;

    let mut scores = Scores::default();
    for (task, miss) in tasks.into_iter().zip(misses) {
        for score in [&mut scores.all, scores.kinds.entry(task.kind).or_default()] {
            score.tasks += 1;
            score.right += usize::from(miss.is_none());
        }
        scores.misses.extend(miss);
    }
    Figures::new(&scores, table)
}

fn table(scores: &Scores) -> String {
    let row = |(kind, &Score { tasks, right }): (&str, &Score)| {
        format!("{kind:<12}{right:>4} of {tasks:<4}{:>6.1}%", 100.0 * right as f64 / tasks as f64)
    };
    let kinds = scores.kinds.iter().map(|(kind, score)| (kind.as_str(), score));
    Vec::from_iter(kinds.chain([("all", &scores.all)]).map(row)).join("\n")
}

/// A task is done right by a tap that lands inside its target.
fn attempt(policy: &LoadedPolicy, task: &Task, dumps: &Path, with_screenshot: bool) -> Result<Option<Miss>> {
    let dump = read_dump(&dumps.join(&task.dump), None)?;
    let screenshot = task.screenshot.as_ref().filter(|_| with_screenshot);
    let screenshot = screenshot.map(|path| read_screenshot(&dumps.join(path))).transpose()?;
    let turn = Turn::new(&task.task, Observation::new(dump, screenshot));
    let decision = policy.decide(&turn, &Hooks::default()).with_context(|| format!("the task \"{}\"", task.task))?;
    let [left, top, right, bottom] = task.target;
    let target = Rect::new(left, top, right, bottom);
    let is_right = matches!(decision.action, Action::Tap { element } if target.holds(element.centre()));
    let miss = Miss { dump: task.dump.clone(), task: task.task.clone(), reply: decision.reply, label: decision.label };
    Ok((!is_right).then_some(miss))
}
