//! One episode of an evaluation, as this machine or a worker plays it.

use pollster::block_on;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{CauseKind, Ending, Environment, Episode, Fault, Findings, Task, play};
use tapwright_data::{EpisodeSummary, Provenance, write_evaluated};
use tapwright_sim::SimPhone;

use super::config::run_settings;
use super::findings::findings_from_outside;
use super::unreadable::UnreadableReplies;
use crate::policy::{BlankScreenshots, LoadedPolicy};

/// One episode to play and score.
#[derive(Serialize, Deserialize)]
pub struct EpisodeRequest {
    pub(crate) task: Task,
    pub(crate) max_steps: usize,
    #[serde(default)]
    pub(crate) uses_step_budget: bool,
    #[serde(rename = "is_blindfolded")]
    pub(crate) blank_screenshots: bool,
    /// The policy's name in the episode's file. `None` if no file is wanted.
    pub(crate) saved_as: Option<String>,
    /// For that file.
    #[serde(default, rename = "job")]
    pub(crate) provenance: Provenance,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EpisodeResult {
    pub success: bool,
    /// Only where it is neither 0 nor 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial_score: Option<f32>,
    pub ended: Ending,
    pub steps: usize,
    /// Of a failure, where it is known.
    pub cause: Option<String>,
    pub cause_kind: Option<CauseKind>,
    #[serde(default)]
    pub has_damage: bool,
    pub unreadable: UnreadableReplies,
    pub file: Option<ByteBuf>,
}

impl EpisodeRequest {
    pub(crate) fn play_on_simulator(&self, policy: &LoadedPolicy) -> Result<EpisodeResult, Fault> {
        self.attempt(policy, SimPhone::new(0), |phone, _| phone.findings())
    }

    pub(crate) fn play_on(&self, phone: impl Environment, policy: &LoadedPolicy) -> Result<EpisodeResult, Fault> {
        self.attempt(policy, phone, |phone, episode| findings_from_outside(phone, episode).unwrap_or_default())
    }

    fn attempt<P: Environment>(
        &self,
        policy: &LoadedPolicy,
        mut phone: P,
        findings: impl Fn(&P, &Episode) -> Findings,
    ) -> Result<EpisodeResult, Fault> {
        let Self { task, max_steps, uses_step_budget, blank_screenshots, saved_as, provenance } = self;
        let policy = policy.for_episode(Some(task)).map_err(|error| Fault::Policy(format!("{error:#}")))?;
        let mut settings = run_settings(&policy, task.seed, *max_steps, saved_as.is_some());
        (settings.uses_step_budget, settings.keeps_screens) = (*uses_step_budget, saved_as.is_some());
        let mut episode = match blank_screenshots {
            true => block_on(play(&mut phone, &BlankScreenshots(policy), task, settings)),
            false => block_on(play(&mut phone, &policy, task, settings)),
        }?;
        episode.played_by.clone_from(saved_as);
        let ended = episode.ended.expect("it was played to its end");
        episode.explain(findings(&phone, &episode));
        Ok(EpisodeResult {
            success: episode.success == Some(true),
            partial_score: episode.score().filter(is_partial),
            ended,
            steps: episode.steps.len(),
            unreadable: UnreadableReplies::among(episode.steps.iter().map(|step| &step.decision.action)),
            file: saved_as.is_some().then(|| write_evaluated(&episode, provenance).into()),
            cause_kind: episode.cause_kind,
            has_damage: episode.has_damage,
            cause: episode.cause,
        })
    }
}

fn is_partial(score: &f32) -> bool {
    score.fract() != 0.0
}

impl EpisodeResult {
    /// `None` unless an evaluation saved it, for `task`.
    pub fn of_saved(summary: &EpisodeSummary, task: &Task) -> Option<Self> {
        let ended = summary.ended.filter(|_| summary.provenance.is_some() && summary.task.as_ref() == Some(task))?;
        Some(Self {
            success: summary.score()? >= 1.0,
            partial_score: summary.score().filter(is_partial),
            ended,
            steps: summary.actions().count(),
            cause: summary.cause.clone(),
            cause_kind: summary.cause_kind,
            has_damage: summary.has_damage,
            unreadable: UnreadableReplies::among(summary.actions()),
            file: None,
        })
    }
}
