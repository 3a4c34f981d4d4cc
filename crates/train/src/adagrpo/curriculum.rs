//! FCF: tasks that keep failing are drawn less often, and then no more.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// Each task's history of failures. A task with no entry has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Curriculum {
    pub tasks: BTreeMap<String, History>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// Epochs in a row in which it was played and never solved.
    failed_epochs: u32,
    /// Epochs since its cooldown started.
    cooled_epochs: u32,
    state: Standing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    #[default]
    Active,
    Cooldown,
    Removed,
}

/// A task's episodes that got a verdict.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub episodes: usize,
    pub successes: usize,
}

impl Tally {
    pub fn add(&mut self, success: bool) {
        self.episodes += 1;
        self.successes += usize::from(success);
    }

    pub fn rate(&self) -> Option<f64> {
        (self.episodes > 0).then(|| self.successes as f64 / self.episodes as f64)
    }
}

impl Curriculum {
    pub fn standing(&self, task: &str) -> Standing {
        self.tasks.get(task).map_or(Standing::Active, |history| history.state)
    }

    /// The chance that a draw of the task is played.
    pub fn weight(&self, task: &str) -> f64 {
        match self.tasks.get(task) {
            Some(History { state: Standing::Removed, .. }) => 0.0,
            Some(History { state: Standing::Cooldown, failed_epochs, .. }) => (-f64::from(*failed_epochs)).exp(),
            _ => 1.0,
        }
    }

    /// The tasks of one epoch, in a random order.
    pub fn draw(&self, tasks: &[String], draws: usize, dice: &mut impl Rng) -> Vec<String> {
        let all = tasks.iter().flat_map(|task| std::iter::repeat_n(task, draws));
        let mut drawn: Vec<String> = all.filter(|task| dice.random_bool(self.weight(task))).cloned().collect();
        drawn.shuffle(dice);
        drawn
    }

    /// Any success clears a task's history. An epoch that did not play it is no failure, but runs its cooldown down.
    pub fn end_epoch(&mut self, task: &str, tally: Tally, failures: u32, cooldown: u32) {
        let history = self.tasks.entry(task.to_owned()).or_default();
        if tally.successes > 0 {
            *history = History::default();
            return;
        }
        history.failed_epochs += u32::from(tally.episodes > 0);
        match history.state {
            Standing::Active if history.failed_epochs >= failures => history.state = Standing::Cooldown,
            Standing::Cooldown => history.cooled_epochs += 1,
            Standing::Active | Standing::Removed => {}
        }
        if history.state == Standing::Cooldown && history.cooled_epochs >= cooldown {
            history.state = Standing::Removed;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Each letter is an epoch: `s` had a success, `f` only failures, and `-` did not play the task.
    fn after(epochs: &str) -> Curriculum {
        let mut curriculum = Curriculum::default();
        for epoch in epochs.chars() {
            let tally = Tally { episodes: if epoch == '-' { 0 } else { 16 }, successes: usize::from(epoch == 's') };
            curriculum.end_epoch("task", tally, 2, 3);
        }
        curriculum
    }

    #[test]
    fn failures_lead_through_a_cooldown_to_removal() {
        for (epochs, standing, weight) in [
            ("f", Standing::Active, 1.0),
            ("fsf", Standing::Active, 1.0),
            ("f---", Standing::Active, 1.0),
            ("ff", Standing::Cooldown, 0.135_335),
            ("fff", Standing::Cooldown, 0.049_787),
            ("ff-f", Standing::Cooldown, 0.049_787),
            ("ffff", Standing::Cooldown, 0.018_316),
            ("fffff", Standing::Removed, 0.0),
            ("ff---", Standing::Removed, 0.0),
            ("ff--s", Standing::Active, 1.0),
            ("ff--sff--", Standing::Cooldown, 0.135_335),
        ] {
            let curriculum = after(epochs);
            assert_eq!(curriculum.standing("task"), standing, "{epochs}");
            assert!((curriculum.weight("task") - weight).abs() < 1e-6, "{epochs}");
        }
    }

    #[test]
    fn tasks_are_drawn_by_their_weight() {
        let count = |epochs: &str, name: &str| {
            let tasks = ["task", "other"].map(String::from);
            let drawn = after(epochs).draw(&tasks, 10_000, &mut ChaCha8Rng::seed_from_u64(0));
            drawn.iter().filter(|task| *task == name).count()
        };
        assert!((1250..1450).contains(&count("ff", "task")));
        assert_eq!([count("fffff", "task"), count("fffff", "other"), count("f", "task")], [0, 10_000, 10_000]);
    }
}
