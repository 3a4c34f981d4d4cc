//! A kind of task.

use tapwright_agent::Task;

use super::{Draw, Split};
use crate::described::{DescribedApp, Kind};

/// A kind of task, such as adding a contact. A seed makes a [`Task`] of it.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    name: &'static str,
    pub(crate) origin: Origin,
    split: Split,
    needs_pixels: bool,
    is_dead_end: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Coded { phrasings: &'static [&'static str], draw: fn(&Draw) -> Option<()> },
    Described { app: &'static DescribedApp, kind: Kind },
}

impl Template {
    /// In a phrasing, `{slot}` stands for a parameter and `[a/b]` for either text. `draw` gives `None` on a phone
    /// that lacks what the task needs, and another phone is tried.
    pub(crate) const fn new(
        name: &'static str,
        phrasings: &'static [&'static str],
        draw: fn(&Draw) -> Option<()>,
    ) -> Self {
        let origin = Origin::Coded { phrasings, draw };
        Self { name, origin, split: Split::Instance, needs_pixels: false, is_dead_end: false }
    }

    pub(crate) fn described(name: &'static str, app: &'static DescribedApp, kind: Kind) -> Self {
        let origin = Origin::Described { app, kind };
        Self { name, origin, split: app.split, needs_pixels: false, is_dead_end: false }
    }

    /// Those of a coded template, in English.
    pub(crate) fn phrasings(&self) -> &'static [&'static str] {
        if let Origin::Coded { phrasings, .. } = self.origin { phrasings } else { &[] }
    }

    /// Runs the function of a coded template.
    pub(crate) fn draw(&self, draw: &Draw) -> Option<()> {
        if let Origin::Coded { draw: function, .. } = self.origin { function(draw) } else { None }
    }

    /// The task that `seed` draws. If the app is a user's own, the task carries its file.
    pub fn task(&self, seed: u64) -> Task {
        let mut task = Task::new(self.name, seed);
        if let Origin::Described { app, .. } = self.origin {
            task.app_file.clone_from(&app.file);
        }
        task
    }

    /// Keeps it for the `template` split.
    pub(crate) const fn held_out(self) -> Self {
        Self { split: Split::Template, ..self }
    }

    /// Keeps it for the `app` split.
    pub const fn in_held_out_app(self) -> Self {
        Self { split: Split::App, ..self }
    }

    /// Marks it as one that the dump alone cannot solve.
    pub(crate) const fn in_pixels(self) -> Self {
        Self { needs_pixels: true, ..self }
    }

    /// Marks it as one whose goal no actions reach.
    pub(crate) const fn dead_end(self) -> Self {
        Self { is_dead_end: true, ..self }
    }

    /// Such as `contacts.add`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// [`Split::is_for_training`] says whether it may be trained on.
    pub fn split(&self) -> Split {
        self.split
    }

    /// How many times as often as most templates a varied run should draw it. People mostly add things, look for
    /// pages and flip the phone's switches, and there are few templates for that.
    pub fn popularity(&self) -> usize {
        match self.origin {
            Origin::Described { kind: Kind::OpenPage, .. } => 3,
            Origin::Described { kind: Kind::Add(_), .. } => 2,
            // It stands for twelve switches, each on its own path.
            _ if self.name() == "settings.switch" => 6,
            _ => 1,
        }
    }

    /// Whether it turns on something that only the screenshot shows.
    pub fn needs_pixels(&self) -> bool {
        self.needs_pixels
    }

    /// Whether it cannot be done. Training must learn to drop it, and evaluation leaves it out.
    pub fn is_dead_end(&self) -> bool {
        self.is_dead_end
    }
}
