//! Finds out whether a model is asked in the right way, from a few simulator screens whose answers are known.
//!
//! `questions` makes the screens, and `trial` puts them to a model under one set of flags.

mod questions;
mod trial;

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::Result;
use tapwright_agent::{Coordinates, Profile};

use self::trial::Replies;
pub use self::trial::Trial;
use crate::hooks::Hooks;
use crate::policy::PolicyConfig;

/// What [`probe`] checks.
#[derive(Clone, Debug)]
pub struct ProbeConfig {
    /// The model, with the prompt that is to be checked.
    pub policy: PolicyConfig,
    /// For all trials together. Loading a model does not count.
    pub time_limit: Duration,
}

impl ProbeConfig {
    /// With a time limit that lets a whole check end within a minute.
    pub fn new(policy: PolicyConfig) -> Self {
        Self { policy, time_limit: Duration::from_secs(50) }
    }
}

/// What [`probe`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProbeReport {
    /// With the settings as they were given.
    pub given: Trial,
    /// Where that fails: the first other profile and coordinates with which the model, asked again, passed.
    pub better: Option<Trial>,
    /// Whether the time ran out before everything had been tried.
    pub is_cut_short: bool,
}

/// Asks the model to tap an element on each of a few screens. If a served model fails, this tries other coordinates and
/// profiles, starting with those that its replies point to.
///
/// ```
/// use tapwright_engine::probe::{ProbeConfig, probe};
/// use tapwright_engine::{Hooks, PolicyConfig};
///
/// let report = probe(&ProbeConfig::new(PolicyConfig::named("nano")), &Hooks::default())?;
/// assert!(report.given.passes());
/// # anyhow::Ok(())
/// ```
pub fn probe(config: &ProbeConfig, hooks: &Hooks) -> Result<ProbeReport> {
    let policy = config.policy.open_model(hooks)?;
    let deadline = Instant::now() + config.time_limit;
    let replies = Replies::ask(policy, deadline, hooks)?;
    let mut report = ProbeReport { given: replies.trial(), better: None, is_cut_short: false };
    // Another model would have to be loaded again, and its decoding keeps to any profile.
    if !report.given.passes() && config.policy.endpoint(hooks)?.is_some() {
        report.better = search(&config.policy, &replies, deadline, hooks)?;
    }
    report.is_cut_short = report.better.is_none() && Instant::now() >= deadline;
    Ok(report)
}

fn search(policy: &PolicyConfig, first: &Replies, deadline: Instant, hooks: &Hooks) -> Result<Option<Trial>> {
    let mut candidates = VecDeque::from_iter(leads(first).chain(Profile::ALL.iter().map(|&profile| (profile, None))));
    let mut tried: HashSet<_> = first.trial().flags.into_iter().collect();
    while let Some((profile, coordinates)) = candidates.pop_front().filter(|_| Instant::now() < deadline) {
        let mut policy = policy.clone();
        (policy.prompt.profile, policy.prompt.coordinates) = (Some(profile), coordinates);
        let policy = policy.open_model(hooks)?;
        if !policy.prompt().is_some_and(|prompt| tried.insert((profile, prompt.coordinates()))) {
            continue;
        }
        // A server may refuse one profile's requests, as for their larger images, and take the next one's.
        let replies = Replies::ask(policy, deadline, hooks);
        hooks.cancel.check()?;
        let Ok(replies) = replies else { continue };
        if replies.trial().passes() {
            return Ok(Some(replies.trial()));
        }
        candidates = leads(&replies).chain(candidates).collect();
    }
    Ok(None)
}

/// What failed replies point to: the coordinates in which they would have landed, and the profile that they look like.
fn leads(replies: &Replies) -> impl Iterator<Item = (Profile, Option<Coordinates>)> + use<> {
    let landing = replies.best_reading().filter(Trial::passes).and_then(|trial| trial.flags);
    let landing = landing.map(|(profile, coordinates)| (profile, Some(coordinates)));
    landing.into_iter().chain(replies.trial().looks_like.map(|profile| (profile, None)))
}
