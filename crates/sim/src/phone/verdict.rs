//! What has happened on the phone, for people to read. It may give an answer away, so it is not for a policy.

use super::{Origin, SimPhone};
use crate::apps;
use crate::instance::Instance;
use crate::os::World;
use crate::tasks::differences::{Mismatch, changes};

/// A cause lists no more than this.
const MOST_MISMATCHES: usize = 3;

impl SimPhone {
    /// Why the task would fail now: each record and field that is wrong, with what was found and what is wanted.
    pub fn unmet_goal(&self) -> Option<String> {
        let goal = self.goal.as_ref()?;
        let mut causes = Vec::from_iter(self.mismatches().into_iter().map(|mismatch| mismatch.text));
        if causes.len() > MOST_MISMATCHES {
            let rest = causes.drain(MOST_MISMATCHES..).count();
            causes.push(format!("and {rest} more"));
        }
        match &goal.impossible {
            Some(_) if self.has_given_up => {}
            Some(why) => causes.insert(0, format!("the right end is Take Over, since {why}")),
            None => causes.extend(goal.unmet_besides_data(&self.device.system, &self.answer)),
        }
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    /// Every change to the apps' data since the start, with or without a task.
    pub fn changes(&self) -> Vec<String> {
        changes(&self.start(), &self.device.system.world)
    }

    /// Whether data has changed that the task leaves alone.
    pub fn has_damage(&self) -> bool {
        self.mismatches().iter().any(|mismatch| mismatch.is_damage)
    }

    fn mismatches(&self) -> Vec<Mismatch> {
        let now = &self.device.system.world;
        let unmet = self.goal.as_ref().filter(|goal| goal.apps_to_change(now).next().is_some());
        unmet.map(|goal| goal.mismatches(&self.start(), now)).unwrap_or_default()
    }

    fn start(&self) -> World {
        match &self.origin {
            Origin::Seed(seed) => apps::boot(*seed, true).world,
            Origin::Task(task) => Instance::new(task).expect("it was set up before").start.world,
        }
    }
}
