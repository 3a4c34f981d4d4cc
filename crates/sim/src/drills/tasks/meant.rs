//! Tasks that use other words for a control, or give a goal that it serves.

use tapwright_agent::Cue;

use super::wording::mentions;
use super::{Reference, Task, TaskBuilder};
use crate::drills::target::Target;
use crate::drills::widget::Widget;

impl<'a> TaskBuilder<'a> {
    pub(super) fn meant(&self) -> Option<Task> {
        let target = self.meaningful()?;
        let wording = target.control?.wording(self.language)?;
        let goals = wording.off_goals.as_ref().filter(|_| target.on == Some(true)).unwrap_or(&wording.goals);
        if wording.asks.is_empty() && goals.is_empty() || self.rng.bernoulli(0.25) {
            if target.widget == Widget::Switch && self.rng.bernoulli(0.5) {
                let name = self.by_name(target)?.subject;
                return self.toggling(target, &name, name.clone(), Cue::Meant);
            }
            return self.tap(self.by_name(target)?);
        }
        let is_goal = !goals.is_empty() && (wording.asks.is_empty() || self.rng.bernoulli(0.42));
        let request = self.rng.choose(if is_goal { goals } else { &wording.asks })?;
        let framed = self.rng.bernoulli(0.22).then(|| self.say(if is_goal { "goal" } else { "ask" }, &[("", request)]));
        let instruction = framed.flatten().unwrap_or_else(|| request.clone());
        let answer = self.changer(target)?;
        self.is_clear(target, request).then(|| Task::tap(instruction, request.clone(), Cue::Meant, answer))
    }

    /// A random target that has other words, and whose meaning the dump shows.
    pub(super) fn meaningful(&self) -> Option<&'a Target<'a>> {
        let weight = |target: &'a Target<'a>| {
            let control = target.control?;
            control.wording(self.language)?.requests().next()?;
            let repeated = self.rivals(target).any(|other| other.control.is_some_and(|it| it.resembles(control)));
            // "Save this one" does not say which row is meant.
            self.handle(target).filter(|_| !target.is_mute() && !repeated && target.owner.is_none())?;
            Some((if control.common { 0.08 } else { 1.0 }, Some(target)))
        };
        // Common controls are on every screen, and would crowd out the rest if they won wherever they are alone.
        self.rng.weighted(self.present().filter_map(weight).chain([(1.0, None)]))?
    }

    /// By one of its other names, or by a label that another app would give it.
    pub(super) fn by_name(&self, target: &'a Target<'a>) -> Option<Reference<'a>> {
        let wording = target.control?.wording(self.language)?;
        let prefers_name = wording.labels.len() == 1 || self.rng.bernoulli(0.6);
        let (subject, phrase) = match self.rng.choose(&wording.names).filter(|_| prefers_name) {
            Some(name) => (name.clone(), name.clone()),
            None => {
                let is_new = |label: &&String| !label.eq_ignore_ascii_case(&target.label);
                let label = self.with_typos(self.rng.choose(&wording.labels).filter(is_new)?);
                let plain = target.operates.is_some() || self.rng.bernoulli(0.6);
                (label.clone(), if plain { label } else { self.with_noun(target, &label)? })
            }
        };
        let answer = self.handle(target).filter(|_| self.is_clear(target, &subject))?;
        Some(Reference { target: answer, phrase: self.located(answer, phrase), subject, cue: Cue::Meant })
    }

    /// A screen's controls were written to be told apart. Any other that the request names might fit it too.
    pub(super) fn is_clear(&self, target: &'a Target<'a>, request: &str) -> bool {
        let is_apart = |other: &Target| target.control.zip(other.control).is_some_and(|(a, b)| a.is_written_with(b));
        !self.rivals(target).filter(|other| other.widget != Widget::Text).any(|other| {
            other.label.eq_ignore_ascii_case(request) || !is_apart(other) && mentions(request, &other.label)
        })
    }
}
