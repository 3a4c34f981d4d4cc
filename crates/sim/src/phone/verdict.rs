//! What has happened on the phone, for people to read. It may give an answer away, so it is not for a policy.

use tapwright_agent::{CauseKind, Findings};

use super::SimPhone;
use crate::tasks::Goal;
use crate::tasks::differences::{Mismatch, changes};

/// A cause lists no more than this.
const MOST_MISMATCHES: usize = 3;

impl SimPhone {
    /// All that [`Episode::explain`](tapwright_agent::Episode::explain) records.
    pub fn findings(&self) -> Findings {
        let (start, now) = (&self.start, &self.device.system.world);
        let mismatches = self.goal.as_ref().map(|goal| goal.mismatches(start, now)).unwrap_or_default();
        Findings {
            changes: changes(start, now),
            has_damage: mismatches.iter().any(|mismatch| mismatch.kind == CauseKind::Damage),
            unmet_goal: self.goal.as_ref().and_then(|goal| self.cause(goal, mismatches)),
        }
    }

    /// Why the task would fail now: each record and field that is wrong, with what was found and what is wanted.
    pub fn unmet_goal(&self) -> Option<String> {
        self.findings().unmet_goal.map(|(_, cause)| cause)
    }

    /// Every change to the apps' data since the start, with or without a task.
    pub fn changes(&self) -> Vec<String> {
        self.findings().changes
    }

    /// Whether data has changed that the task leaves alone.
    pub fn has_damage(&self) -> bool {
        self.findings().has_damage
    }

    /// The gravest part comes first, and gives the kind.
    fn cause(&self, goal: &Goal, mut parts: Vec<Mismatch>) -> Option<(CauseKind, String)> {
        parts.sort_by_key(|part| part.kind);
        if let Some(&Mismatch { kind, .. }) = parts.get(MOST_MISMATCHES) {
            let rest = parts.drain(MOST_MISMATCHES..).count();
            parts.push(Mismatch { text: format!("and {rest} more"), kind });
        }
        match &goal.impossible {
            Some(_) if self.has_given_up => {}
            Some(why) => {
                let text = format!("the right end is Take Over, since {why}");
                parts.insert(0, Mismatch { text, kind: CauseKind::Impossible });
            }
            None => {
                let is_unanswered = goal.question.as_ref().is_some_and(|(_, answer)| !answer.accepts(&self.answer));
                let kind = if is_unanswered { CauseKind::WrongAnswer } else { CauseKind::WrongPage };
                parts.extend(
                    goal.unmet_besides_data(&self.device.system, &self.answer).map(|text| Mismatch { text, kind }),
                );
            }
        }
        Some((parts.first()?.kind, Vec::from_iter(parts.into_iter().map(|part| part.text)).join("; ")))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use pollster::block_on;
    use tapwright_agent::{Environment, Run, RunSettings};

    use super::*;
    use crate::{Expert, Random, Template};

    /// The expert leads into the forms, where random actions alone would seldom save anything.
    #[test]
    fn data_that_differs_is_always_named() {
        let (mut phone, mut changed_apps) = (SimPhone::new(0), BTreeSet::new());
        for (template, seed) in Template::coded().flat_map(|template| (0..3).map(move |seed| (template, seed))) {
            let (task, mut settings) = (template.task(seed), RunSettings::default());
            settings.seed = seed;
            let expert = Expert::new(&task).unwrap();
            let mut run = block_on(Run::start_task(&mut phone, &task, settings)).unwrap();
            let start = Goal::new(phone.start.clone());
            for step in 0..40 {
                match (step + seed) % 16 < 10 {
                    true => block_on(run.step(&mut phone, &expert)).unwrap(),
                    false => block_on(run.step(&mut phone, &Random)).unwrap(),
                };
                if step % 4 < 3 {
                    continue;
                }
                let (findings, now) = (phone.findings(), &phone.device.system.world);
                let (story, changed) = (format!("{task:?}: {findings:?}"), Vec::from_iter(start.apps_to_change(now)));
                assert_eq!(findings.changes.is_empty(), changed.is_empty(), "{story}");
                assert!(!story.contains("the order of its records"), "{story}");
                changed_apps.extend(changed.into_iter().map(|app| now.0[app].info.name));
                assert_eq!(findings.unmet_goal.is_none(), block_on(phone.score()).unwrap() == 1.0, "{story}");
            }
        }
        assert_eq!(changed_apps.len(), 12, "{changed_apps:?}");
    }
}
