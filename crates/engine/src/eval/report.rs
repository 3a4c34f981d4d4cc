//! What an evaluation found.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;
use tapwright_agent::{Ending, Fault, Task};
use tapwright_data::{Evaluation, Outcome};

use super::selection::Selection;
use crate::episode::{EpisodeResult, UnreadableReplies};

/// What became of an episode. `None` if the evaluation stopped before it.
pub type Attempted = Option<Result<EpisodeResult, Fault>>;

/// The result of [`evaluate`](crate::evaluate). It serialises as `tapwright eval --json` prints it.
#[derive(Serialize)]
#[non_exhaustive]
pub struct EvalReport {
    /// The success rate, overall and for each template.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// How many episodes ended in each way.
    pub endings: BTreeMap<Ending, usize>,
    /// How many replies named no action.
    #[serde(flatten)]
    pub unreadable: UnreadableReplies,
    /// Those that have no episode, since there are fewer episodes than templates.
    pub templates_left_out: Vec<String>,
    /// How many attempts a phone, the policy or a judge cut short. None of them is in the figures.
    pub faults: usize,
    /// Tasks that could not be set up, or were solved from the start.
    pub skipped: Vec<UnscoredEpisode>,
    /// Episodes that no attempt brought to a score.
    pub lost: Vec<UnscoredEpisode>,
    /// How many episodes were not played, because the evaluation stopped early.
    pub unplayed: usize,
    /// Every episode that is in the figures.
    pub results: Vec<ScoredEpisode>,
    #[serde(skip)]
    stopped: Option<String>,
}

/// An episode that was played to its end.
#[derive(Serialize)]
#[non_exhaustive]
pub struct ScoredEpisode {
    /// Its template and seed.
    #[serde(flatten)]
    pub task: Task,
    /// Whether it got the full score.
    pub success: bool,
    /// Its score, where that is neither 0 nor 1.
    #[serde(rename = "score", skip_serializing_if = "Option::is_none")]
    pub partial_score: Option<f32>,
    /// How it ended.
    pub ended: Ending,
    /// How many steps it took.
    pub steps: usize,
    /// Why it failed, where that is known.
    pub cause: Option<String>,
}

/// An episode that counts neither as a success nor as a failure.
#[derive(Serialize)]
#[non_exhaustive]
pub struct UnscoredEpisode {
    /// Its template and seed.
    #[serde(flatten)]
    pub task: Task,
    /// Why it has no score.
    pub cause: String,
}

impl EvalReport {
    /// `attempts` has one for each task.
    pub(super) fn new(selection: &Selection, attempts: Vec<Attempted>, faults: usize, stopped: Option<String>) -> Self {
        let (mut results, mut replies, mut endings, mut skipped, mut lost) =
            <(Vec<_>, Vec<_>, BTreeMap<_, _>, Vec<_>, Vec<_>)>::default();
        let unplayed = attempts.iter().filter(|attempted| attempted.is_none()).count();
        for (task, attempted) in selection.tasks.iter().cloned().zip(attempts) {
            match attempted {
                Some(Ok(EpisodeResult { success, partial_score, ended, steps, cause, unreadable, .. })) => {
                    *endings.entry(ended).or_default() += 1;
                    replies.push(unreadable);
                    results.push(ScoredEpisode { task, success, partial_score, ended, steps, cause });
                }
                Some(Err(Fault::Task(cause))) => skipped.push(UnscoredEpisode { task, cause }),
                Some(Err(fault)) => lost.push(UnscoredEpisode { task, cause: fault.to_string() }),
                None => {}
            }
        }
        let outcome =
            |it: &ScoredEpisode| Outcome { template: it.task.template.clone(), success: it.success, steps: it.steps };
        let outcomes = Vec::from_iter(results.iter().map(outcome));
        let scores = results.iter().map(|it| it.partial_score.unwrap_or(it.success.into()));
        let evaluation = Evaluation::with_scores(outcomes.iter().zip(scores));
        let (unreadable, templates_left_out) = (replies.into_iter().sum(), selection.left_out.clone());
        Self { evaluation, endings, unreadable, templates_left_out, faults, skipped, lost, unplayed, results, stopped }
    }

    /// What the success rate must not be read without.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let left_out = self.templates_left_out.len();
        let all = left_out + self.results.len() + self.skipped.len() + self.lost.len() + self.unplayed;
        let left_out = (left_out > 0).then(|| {
            format!("{left_out} of {all} templates are left out, since there are fewer episodes than templates; --episodes {all} plays each once")
        });
        self.unreadable.warning().into_iter().chain(left_out)
    }

    /// An error if the figures are not those of all tasks that can be played.
    pub fn ensure_complete(&self) -> Result<()> {
        if let Some(why) = &self.stopped {
            let left = self.unplayed + self.lost.len();
            bail!("{why}; {left} episode(s) are left, which --resume plays where --out was given");
        }
        match (self.lost.first(), self.skipped.first()) {
            (Some(UnscoredEpisode { task, cause }), _) => {
                bail!(
                    "{} episode(s) have no verdict; {} with seed {}: {cause}",
                    self.lost.len(),
                    task.template,
                    task.seed
                )
            }
            (None, Some(first)) if self.evaluation.overall.episodes == 0 => {
                bail!("every task was skipped: {}", first.cause)
            }
            _ => Ok(()),
        }
    }
}
