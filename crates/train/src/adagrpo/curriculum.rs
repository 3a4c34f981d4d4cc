//! Failure curriculum filtering (FCF): tasks that keep failing are sampled less often, and then removed.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// Each task's history of failures. A task with no entry has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Curriculum {
    pub(crate) tasks: BTreeMap<String, FailureHistory>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FailureHistory {
    /// Consecutive epochs in which it was played and never solved.
    failed_epochs: u32,
    /// Epochs since its cooldown started.
    #[serde(rename = "cooled_epochs")]
    cooldown_epochs: u32,
    #[serde(rename = "state")]
    status: TaskStatus,
}

/// How often a task is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    /// Always.
    #[default]
    Active,
    /// Less often with each failed epoch.
    Cooldown,
    /// Never.
    Removed,
}

/// Counts scored episodes; those that a fault cut short are left out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SuccessCount {
    /// All of them.
    pub episodes: usize,
    /// Those with the full score.
    pub successes: usize,
}

impl SuccessCount {
    /// Counts one episode.
    pub fn add(&mut self, success: bool) {
        self.episodes += 1;
        self.successes += usize::from(success);
    }

    /// `None` without episodes.
    pub fn rate(&self) -> Option<f64> {
        (self.episodes > 0).then(|| self.successes as f64 / self.episodes as f64)
    }
}

impl Curriculum {
    /// A task that it has never met is active.
    pub fn status(&self, task: &str) -> TaskStatus {
        self.tasks.get(task).map_or(TaskStatus::Active, |history| history.status)
    }

    /// The probability that a draw of the task is kept.
    pub fn weight(&self, task: &str) -> f64 {
        match self.tasks.get(task) {
            Some(FailureHistory { status: TaskStatus::Removed, .. }) => 0.0,
            Some(FailureHistory { status: TaskStatus::Cooldown, failed_epochs, .. }) => {
                (-f64::from(*failed_epochs)).exp()
            }
            _ => 1.0,
        }
    }

    /// One epoch: up to `draws` copies of each task, shuffled.
    pub fn sample_epoch(&self, tasks: &[String], draws: usize, rng: &mut impl Rng) -> Vec<String> {
        let all = tasks.iter().flat_map(|task| std::iter::repeat_n(task, draws));
        let mut drawn: Vec<String> = all.filter(|task| rng.random_bool(self.weight(task))).cloned().collect();
        drawn.shuffle(rng);
        drawn
    }

    /// Any success clears the task's history. An epoch that did not play it is not a failure, but counts towards its
    /// cooldown.
    pub fn end_epoch(&mut self, task: &str, count: SuccessCount, patience: u32, cooldown: u32) {
        let history = self.tasks.entry(task.to_owned()).or_default();
        if count.successes > 0 {
            *history = FailureHistory::default();
            return;
        }
        history.failed_epochs += u32::from(count.episodes > 0);
        match history.status {
            TaskStatus::Active if history.failed_epochs >= patience => history.status = TaskStatus::Cooldown,
            TaskStatus::Cooldown => history.cooldown_epochs += 1,
            TaskStatus::Active | TaskStatus::Removed => {}
        }
        if history.status == TaskStatus::Cooldown && history.cooldown_epochs >= cooldown {
            history.status = TaskStatus::Removed;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Each letter is an epoch: `s` had a success, `f` only failures, and `-` did not play the task.
    fn after_epochs(epochs: &str) -> Curriculum {
        let mut curriculum = Curriculum::default();
        for epoch in epochs.chars() {
            let count =
                SuccessCount { episodes: if epoch == '-' { 0 } else { 16 }, successes: usize::from(epoch == 's') };
            curriculum.end_epoch("task", count, 2, 3);
        }
        curriculum
    }

    #[test]
    fn failures_lead_through_a_cooldown_to_removal() {
        for (epochs, status, weight) in [
            ("f", TaskStatus::Active, 1.0),
            ("fsf", TaskStatus::Active, 1.0),
            ("f---", TaskStatus::Active, 1.0),
            ("ff", TaskStatus::Cooldown, 0.135_335),
            ("fff", TaskStatus::Cooldown, 0.049_787),
            ("ff-f", TaskStatus::Cooldown, 0.049_787),
            ("ffff", TaskStatus::Cooldown, 0.018_316),
            ("fffff", TaskStatus::Removed, 0.0),
            ("ff---", TaskStatus::Removed, 0.0),
            ("ff--s", TaskStatus::Active, 1.0),
            ("ff--sff--", TaskStatus::Cooldown, 0.135_335),
        ] {
            let curriculum = after_epochs(epochs);
            assert_eq!(curriculum.status("task"), status, "{epochs}");
            assert!((curriculum.weight("task") - weight).abs() < 1e-6, "{epochs}");
        }
    }

    #[test]
    fn tasks_are_sampled_by_their_weight() {
        let count = |epochs: &str, name: &str| {
            let tasks = ["task", "other"].map(String::from);
            let drawn = after_epochs(epochs).sample_epoch(&tasks, 10_000, &mut ChaCha8Rng::seed_from_u64(0));
            drawn.iter().filter(|task| *task == name).count()
        };
        assert!((1250..1450).contains(&count("ff", "task")));
        assert_eq!([count("fffff", "task"), count("fffff", "other"), count("f", "task")], [0, 10_000, 10_000]);
    }
}
