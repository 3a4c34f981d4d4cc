//! Which tasks are for training, and which for judging a policy.

use std::fmt;
use std::str::FromStr;

use tapwright_agent::Task;

use super::Template;
use crate::rng::{Rng, derive};

/// How far an evaluation's tasks are from those of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// New seeds of the training templates.
    Instance,
    /// Unseen templates in seen apps.
    Template,
    /// Unseen apps.
    App,
}

/// Three sets of task seeds, of which no two share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeds {
    /// For demonstrations and rollouts.
    Training,
    /// For choosing settings and checkpoints.
    Validation,
    /// For reported results.
    Test,
}

/// A name that is no [`Split`]'s.
#[derive(Debug, thiserror::Error)]
#[error("there is no split \"{0}\": the splits are instance, template and app")]
pub struct UnknownSplit(String);

impl Seeds {
    /// A seed's set stands above these bits. It stays below 2^53, so that JavaScript reads it exactly.
    const BITS: u32 = 48;

    /// The task of `template` that `number` draws from this set.
    pub fn task(self, template: &Template, number: u64) -> Task {
        Task::new(template.name(), (self as u64) << Self::BITS | derive(number, template.name()) >> (64 - Self::BITS))
    }

    /// Whether the task's seed is one of this set.
    pub fn contains(self, task: &Task) -> bool {
        task.seed >> Self::BITS == self as u64
    }
}

impl Split {
    /// Every split.
    pub const ALL: &[Self] = &[Self::Instance, Self::Template, Self::App];

    /// Its templates, without the dead ends.
    pub fn templates(self) -> Vec<Template> {
        Template::all().filter(|template| template.split() == self && !template.is_dead_end()).collect()
    }

    /// Tasks without end, spread evenly over its templates however many are taken.
    pub fn tasks(self, seeds: Seeds, seed: u64) -> impl Iterator<Item = Task> {
        let (rng, mut templates) = (Rng::new(seed), self.templates());
        rng.shuffle(&mut templates);
        templates.into_iter().cycle().map(move |template| seeds.task(&template, rng.seed()))
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Instance => "instance",
            Self::Template => "template",
            Self::App => "app",
        })
    }
}

impl FromStr for Split {
    type Err = UnknownSplit;

    fn from_str(name: &str) -> Result<Self, UnknownSplit> {
        let mut splits = Self::ALL.iter().copied();
        splits.find(|split| split.to_string() == name).ok_or_else(|| UnknownSplit(name.to_owned()))
    }
}
