//! All templates, and the tasks that are drawn from them for training and for evaluation.

use tapwright_agent::Task;

use crate::apps;
use crate::rng::{Rng, derive_seed};
use crate::tasks::{Split, Template};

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

impl Seeds {
    /// A seed's set stands above these bits. It stays below 2^53, so that JavaScript reads it exactly.
    const BITS: u32 = 48;

    /// The task of `template` that `number` draws from this set.
    pub fn task(self, template: &Template, number: u64) -> Task {
        Task::new(
            template.name(),
            (self as u64) << Self::BITS | derive_seed(number, template.name()) >> (64 - Self::BITS),
        )
    }

    /// Whether the task's seed is one of this set.
    pub fn contains(self, task: &Task) -> bool {
        task.seed >> Self::BITS == self as u64
    }
}

impl Template {
    /// Every template, app by app.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_apps = apps::ALL
            .iter()
            .flat_map(|app| app.templates.iter().map(|&it| if app.info.held_out { it.in_held_out_app() } else { it }));
        of_apps.chain(apps::ACROSS.iter().copied())
    }

    /// The template called `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|template| template.name() == name)
    }
}

impl Split {
    /// Its templates, without the dead ends.
    pub fn templates(self) -> Vec<Template> {
        Template::all().filter(|template| template.split() == self && !template.is_dead_end()).collect()
    }

    /// Tasks without end, spread evenly over its templates however many are taken.
    pub fn tasks(self, seeds: Seeds, seed: u64) -> impl Iterator<Item = Task> {
        let (rng, mut templates) = (Rng::new(seed), self.templates());
        rng.shuffle(&mut templates);
        templates.into_iter().cycle().map(move |template| seeds.task(&template, rng.next_seed()))
    }
}
