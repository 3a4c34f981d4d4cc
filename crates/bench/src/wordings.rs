//! `tapwright bench wordings`: how often a policy does the simulator's tasks when it is asked in other words.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pollster::block_on;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, Run, RunSettings, Task};
use tapwright_data::{Evaluation, FailureCounts, Metrics, Outcome};
use tapwright_engine::{Hooks, LoadedPolicy, PolicyConfig};
use tapwright_sim::{SimPhone, recognise};

use crate::figures::Figures;
use crate::json_lines;

/// The arguments of one `tapwright run TASK --say SAY --seed SEED`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    task: String,
    say: String,
    #[serde(default)]
    seed: u64,
    /// Figures are given for each.
    group: String,
}

#[derive(Serialize)]
struct Scores {
    groups: BTreeMap<String, Group>,
    misses: Vec<Miss>,
}

#[derive(Serialize)]
struct Group {
    #[serde(flatten)]
    metrics: Metrics,
    #[serde(flatten)]
    failures: FailureCounts,
}

#[derive(Serialize)]
struct Miss {
    task: String,
    say: String,
    seed: u64,
    cause: Option<String>,
}

/// Scores a policy on the JSON lines of `file`.
pub fn run(file: &Path, policy: &PolicyConfig, hooks: &Hooks) -> Result<Figures> {
    let wordings = with_tasks(json_lines::read(file, "wordings")?).with_context(|| file.display().to_string())?;
    let (policy, progress) = (policy.open(hooks)?, hooks.counter("episodes", wordings.len()));
    let episodes = wordings.par_iter().map(|(wording, task)| play(&policy, wording, task)).inspect(|_| progress.add(1));
    let episodes: Vec<Episode> = episodes.collect::<Result<_>>()?;

    let (mut outcomes, mut failures, mut misses) = (Vec::new(), BTreeMap::<_, FailureCounts>::new(), Vec::new());
    for ((Wording { task, say, seed, group }, _), episode) in wordings.into_iter().zip(episodes) {
        let (success, ended) = (episode.success == Some(true), episode.ended.expect("it was played to its end"));
        failures.entry(group.clone()).or_default().add(ended, episode.cause_kind, episode.has_damage);
        outcomes.push(Outcome { template: group, success, steps: episode.steps.len() });
        misses.extend((!success).then_some(Miss { task, say, seed, cause: episode.cause }));
    }
    let groups = Evaluation::of(&outcomes).templates.into_iter().zip(failures.into_values());
    let groups = groups.map(|((name, metrics), failures)| (name, Group { metrics, failures })).collect();
    Figures::new(&Scores { groups, misses }, table)
}

fn table(scores: &Scores) -> String {
    let rows = scores
        .groups
        .iter()
        .map(|(name, it)| format!("{name}\n  {}\n  {}", it.metrics.summary(), it.failures.summary()));
    Vec::from_iter(rows).join("\n")
}

fn with_tasks(wordings: Vec<Wording>) -> Result<Vec<(Wording, Task)>> {
    let with_task = |wording: Wording| {
        let about = || format!("the task {:?}", wording.task);
        ensure!(!wording.say.trim().is_empty(), "{} has an empty `say`", about());
        let task = recognise(wording.task.trim(), wording.seed).with_context(about)?;
        Ok((wording, task))
    };
    wordings.into_iter().map(with_task).collect()
}

fn play(policy: &LoadedPolicy, wording: &Wording, task: &Task) -> Result<Episode> {
    let (policy, mut phone) = (policy.for_episode(Some(task))?, SimPhone::new(0));
    let mut settings = RunSettings::for_policy(&policy, wording.seed);
    settings.keeps_screens = false;
    let mut run = block_on(Run::start_task(&mut phone, task, settings))?;
    run.reword(wording.say.trim());
    let mut episode =
        block_on(run.play(&mut phone, &policy)).with_context(|| format!("the wording {:?}", wording.say))?;
    episode.explain(phone.findings());
    Ok(episode)
}
