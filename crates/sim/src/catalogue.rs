//! All templates, and the tasks that are drawn from them for training and for evaluation.

use tapwright_agent::Task;

use crate::apps;
use crate::described::{BUILT_IN, BuiltIn, DescribedApp};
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
        template.task((self as u64) << Self::BITS | derive_seed(number, template.name()) >> (64 - Self::BITS))
    }

    /// Whether the task's seed is one of this set.
    pub fn contains(self, task: &Task) -> bool {
        task.seed >> Self::BITS == self as u64
    }
}

impl Template {
    /// Every built-in template, app by app.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::coded().chain(DescribedApp::built_in().flat_map(DescribedApp::templates))
    }

    /// The templates of the apps that are written in Rust.
    pub fn coded() -> impl Iterator<Item = Self> {
        let of_apps = apps::ALL
            .iter()
            .flat_map(|app| app.templates.iter().map(|&it| if app.info.held_out { it.in_held_out_app() } else { it }));
        of_apps.chain(apps::ACROSS.iter().copied())
    }

    /// The built-in template called `name`.
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |template: &Self| template.name() == name;
        Self::coded().find(is_it).or_else(|| BuiltIn::named(name.split_once('.')?.0)?.app().templates().find(is_it))
    }

    /// The template of `task`, which may be one of a user's own app.
    pub fn of(task: &Task) -> Option<Self> {
        let Some(file) = &task.app_file else { return Self::named(&task.template) };
        let app = DescribedApp::load(task.template.split_once('.')?.0, file).ok()?;
        app.templates().find(|template| template.name() == task.template)
    }
}

impl Split {
    /// The held-out split that the app with this package belongs to, if any.
    pub fn holding_out(package: &str) -> Option<Self> {
        let is_coded = apps::ALL.iter().any(|app| app.info.held_out && app.info.package == package);
        let is_it = |app: &BuiltIn| app.split == Self::DescribedApp && app.app().spec.package == package;
        is_coded.then_some(Self::App).or_else(|| BUILT_IN.iter().any(is_it).then_some(Self::DescribedApp))
    }

    /// Its templates, without the dead ends.
    pub fn templates(self) -> Vec<Template> {
        let described = BUILT_IN.iter().filter(|it| it.split == self).flat_map(|it| it.app().templates());
        Template::coded().filter(|it| it.split() == self && !it.is_dead_end()).chain(described).collect()
    }

    /// Tasks without end, spread evenly over its templates however many are taken.
    pub fn tasks(self, seeds: Seeds, seed: u64) -> impl Iterator<Item = Task> {
        let (rng, mut templates) = (Rng::new(seed), self.templates());
        rng.shuffle(&mut templates);
        templates.into_iter().cycle().map(move |template| seeds.task(&template, rng.next_seed()))
    }
}
