//! What an evaluation found.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;
use tapwright_agent::{CauseKind, Ending, Fault, Task};
use tapwright_data::{Evaluation, FailureCounts, Metrics, Outcome};

use super::selection::Selection;
use crate::catalogue::app_of;
use crate::episode::{EpisodeResult, UnreadableReplies};
use crate::error::Cancelled;

/// What became of an episode. `None` if the evaluation stopped before it.
pub type Attempted = Option<Result<EpisodeResult, Fault>>;

/// Why an evaluation starts no further episode.
#[derive(Debug)]
pub enum Stop {
    Cancelled,
    Failed(String),
}

/// The result of [`evaluate`](crate::evaluate). It serialises as `tapwright eval --json` prints it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct EvalReport {
    /// The success rate, overall and for each template.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The figures of each app, by its id. Only a described split or several of a user's apps have them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub apps: BTreeMap<String, Metrics>,
    /// False finishes, damage, loops and giving up, and the failures by their cause.
    #[serde(flatten)]
    pub failures: FailureCounts,
    /// How many episodes ended in each way.
    pub endings: BTreeMap<Ending, usize>,
    /// How many replies named no action.
    #[serde(flatten)]
    pub unreadable: UnreadableReplies,
    /// The templates that were not played, because there are fewer episodes than templates.
    pub templates_left_out: Vec<String>,
    /// How many attempts a phone, the policy or a judge cut short. None of them is in the figures.
    pub faults: usize,
    /// Tasks that could not be set up, or were solved from the start.
    pub skipped: Vec<UnscoredEpisode>,
    /// Episodes without a score, because every attempt ended in a fault.
    pub lost: Vec<UnscoredEpisode>,
    /// How many episodes were not played, because the evaluation stopped early.
    pub unplayed: usize,
    /// Every episode that is in the figures.
    pub results: Vec<ScoredEpisode>,
    #[serde(skip)]
    stopped: Option<Stop>,
}

/// An episode that was played to its end.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ScoredEpisode {
    /// Its template and seed, without the file of a user's app.
    #[serde(flatten)]
    pub task: Task,
    /// Whether it got the full score.
    pub success: bool,
    /// Its score if that is neither 0 nor 1. [`score`](Self::score) gives it in every case.
    #[serde(rename = "score", skip_serializing_if = "Option::is_none")]
    pub partial_score: Option<f32>,
    /// How it ended.
    pub ended: Ending,
    /// How many steps it took.
    pub steps: usize,
    /// Why it failed, where that is known.
    pub cause: Option<String>,
    /// The category of the failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause_kind: Option<CauseKind>,
    /// Whether it changed data that its task leaves alone.
    #[serde(rename = "damage", skip_serializing_if = "std::ops::Not::not")]
    pub has_damage: bool,
}

/// An episode that counts neither as a success nor as a failure.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct UnscoredEpisode {
    /// Its template and seed.
    #[serde(flatten)]
    pub task: Task,
    /// Why it has no score.
    pub cause: String,
}

impl ScoredEpisode {
    /// From 0 to 1, with partial credit.
    pub fn score(&self) -> f32 {
        self.partial_score.unwrap_or(self.success.into())
    }
}

impl EvalReport {
    /// `attempts` has one for each task.
    pub(super) fn new(selection: &Selection, attempts: Vec<Attempted>, faults: usize, stopped: Option<Stop>) -> Self {
        let (mut results, mut replies, mut endings, mut skipped, mut lost) =
            <(Vec<_>, Vec<_>, BTreeMap<_, _>, Vec<_>, Vec<_>)>::default();
        let unplayed = attempts.iter().filter(|attempted| attempted.is_none()).count();
        let mut failures = FailureCounts::default();
        for (mut task, attempted) in selection.tasks.iter().cloned().zip(attempts) {
            task.app_file = None;
            match attempted {
                Some(Ok(EpisodeResult {
                    success,
                    partial_score,
                    ended,
                    steps,
                    cause,
                    cause_kind,
                    has_damage,
                    unreadable,
                    ..
                })) => {
                    // An earlier release stored no kind.
                    let cause_kind = (!success).then(|| cause_kind.unwrap_or(CauseKind::of(Some(ended), None)));
                    failures.add(ended, cause_kind, has_damage);
                    *endings.entry(ended).or_default() += 1;
                    replies.push(unreadable);
                    results.push(ScoredEpisode {
                        task,
                        success,
                        partial_score,
                        ended,
                        steps,
                        cause,
                        cause_kind,
                        has_damage,
                    });
                }
                Some(Err(Fault::Task(cause))) => skipped.push(UnscoredEpisode { task, cause }),
                Some(Err(fault)) => lost.push(UnscoredEpisode { task, cause: fault.to_string() }),
                None => {}
            }
        }
        let evaluation = figures(&results, |template| template);
        let apps = if selection.is_by_app { figures(&results, app_of).templates } else { BTreeMap::new() };
        let (unreadable, templates_left_out) = (replies.into_iter().sum(), selection.left_out.clone());
        Self {
            evaluation,
            apps,
            failures,
            endings,
            unreadable,
            templates_left_out,
            faults,
            skipped,
            lost,
            unplayed,
            results,
            stopped,
        }
    }

    /// The rows for a table of results, after the heading of its first column: `app` or `template`.
    pub fn rows(&self) -> (&'static str, &BTreeMap<String, Metrics>) {
        if self.apps.is_empty() { ("template", &self.evaluation.templates) } else { ("app", &self.apps) }
    }

    /// Caveats to show beside the success rate: unreadable replies, and templates or episodes that it leaves out.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let left_out = self.templates_left_out.len();
        let all = left_out + self.results.len() + self.skipped.len() + self.lost.len() + self.unplayed;
        let left_out = (left_out > 0).then(|| {
            format!("{left_out} of {all} templates are left out, since there are fewer episodes than templates; --episodes {all} plays each once")
        });
        self.unreadable.warning().into_iter().chain(left_out).chain(self.not_counted())
    }

    fn not_counted(&self) -> Option<String> {
        let (skipped, lost, faults) = (self.skipped.len(), self.lost.len() + self.unplayed, self.faults);
        (skipped + lost + faults > 0).then(|| {
            format!(
                "Not counted: {skipped} skipped, {lost} without a verdict, and {faults} attempt(s) cut short by faults"
            )
        })
    }

    /// Fails if an episode was lost or left unplayed, or if every task was skipped. After a cancellation, the error is
    /// [`Cancelled`].
    pub fn ensure_complete(&self) -> Result<()> {
        let left = self.unplayed + self.lost.len();
        match &self.stopped {
            Some(Stop::Cancelled) => bail!(Cancelled::EpisodesLeft(left)),
            Some(Stop::Failed(why)) => {
                bail!("{why}; {left} episode(s) are left, which --resume plays where --out was given")
            }
            None => {}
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

/// `row` gives the name that a template's episodes are counted under.
fn figures(results: &[ScoredEpisode], row: fn(&str) -> &str) -> Evaluation {
    let outcome = |it: &ScoredEpisode| Outcome {
        template: row(&it.task.template).to_owned(),
        success: it.success,
        steps: it.steps,
    };
    let scores = results.iter().map(ScoredEpisode::score);
    Evaluation::with_scores(Vec::from_iter(results.iter().map(outcome)).iter().zip(scores))
}
