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
        if self.rng.bernoulli(0.3) {
            if target.widget == Widget::Switch && self.rng.bernoulli(0.5) {
                let name = self.by_name(target)?.subject;
                return self.toggling(target, &name, name.clone(), Cue::Meant);
            }
            return self.tap(self.by_name(target)?);
        }
        let is_goal = !wording.goals.is_empty() && self.rng.bernoulli(0.42);
        let request = self.rng.choose(if is_goal { &wording.goals } else { &wording.asks })?;
        let framed = self.rng.bernoulli(0.22).then(|| self.say(if is_goal { "goal" } else { "ask" }, &[("", request)]));
        let instruction = framed.flatten().unwrap_or_else(|| request.clone());
        let answer = self.changer(target)?;
        self.is_clear(target, request).then(|| Task::tap(instruction, request.clone(), Cue::Meant, answer))
    }

    /// A random target whose meaning the lexicon knows and the dump shows.
    pub(super) fn meaningful(&self) -> Option<&'a Target<'a>> {
        let weight = |target: &'a Target<'a>| {
            let control = target.control.filter(|control| control.wording(self.language).is_some())?;
            let repeated = self.rivals(target).any(|other| other.control.is_some_and(|it| std::ptr::eq(it, control)));
            self.handle(target).filter(|_| !target.is_mute() && !repeated)?;
            // Common controls are on every screen, and would otherwise crowd out the rest.
            Some((if control.common { 0.45 } else { 1.0 }, target))
        };
        self.rng.weighted(self.present().filter_map(weight))
    }

    /// By one of its other names, or by a label that another app would give it.
    pub(super) fn by_name(&self, target: &'a Target<'a>) -> Option<Reference<'a>> {
        let wording = target.control?.wording(self.language)?;
        let (subject, phrase) = match self.rng.choose(&wording.names).filter(|_| self.rng.bernoulli(0.6)) {
            Some(name) => (name.clone(), name.clone()),
            None => {
                let label = self.with_typos(self.rng.choose(&wording.labels).filter(|label| **label != target.label)?);
                let plain = target.operates.is_some() || self.rng.bernoulli(0.6);
                (label.clone(), if plain { label } else { self.with_noun(target, &label)? })
            }
        };
        let answer = self.handle(target).filter(|_| self.is_clear(target, &subject))?;
        Some(Reference { target: answer, phrase: self.located(answer, phrase), subject, cue: Cue::Meant })
    }

    /// A screen's controls were written to be told apart. Any other that the request names might fit it too.
    pub(super) fn is_clear(&self, target: &'a Target<'a>, request: &str) -> bool {
        let screen = |target: &Target| target.control.map(|control| control.screen);
        !self.rivals(target).filter(|other| other.widget != Widget::Text).any(|other| {
            other.label.eq_ignore_ascii_case(request)
                || screen(other) != screen(target) && mentions(request, &other.label)
        })
    }
}
