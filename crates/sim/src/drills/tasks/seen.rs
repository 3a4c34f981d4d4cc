//! Tasks about what things look like.

use tapwright_agent::Cue;

use super::{Reference, Task, TaskBuilder, only};
use crate::drills::target::Target;
use crate::drills::widget::Widget;

impl<'a> TaskBuilder<'a> {
    /// A well-known icon, by its shape or by its meaning.
    pub(super) fn icon(&self) -> Option<Task> {
        // Mostly icons with no label, but people also call labelled ones by their shape.
        let mute = self.rng.bernoulli(0.8);
        let sample = self.any(self.tappable().filter(|one| one.icon.is_some() && one.is_mute() == mute))?;
        let icon = sample.icon.filter(|_| matches!(sample.widget, Widget::Icon | Widget::Fab | Widget::Tab))?;
        let target = only(self.present().filter(|other| other.icon.is_some_and(|other| std::ptr::eq(other, icon))))?;
        let wording = icon.wording(self.language)?;

        let words = match self.rng.randint(0..=9) {
            _ if !mute => self.rng.choose(&wording.looks),
            0..=3 => self.rng.choose(&wording.looks),
            4..=6 => self.rng.choose(&wording.labels),
            _ => {
                let control = target.control.and_then(|control| control.wording(self.language)).unwrap_or(wording);
                let ask = self.rng.choose(&control.asks).filter(|ask| self.is_clear(target, ask))?;
                return Some(Task::tap(ask.clone(), ask.clone(), Cue::Seen, target));
            }
        };
        let subject = words.filter(|words| self.is_clear(target, words))?.to_lowercase();
        let phrase = self.located(target, self.say("pictured", &[("", &subject)])?);
        let task = self.tap(Reference { target, phrase, subject, cue: Cue::Seen })?;
        // A label such as "Search" is enough to find the magnifying glass.
        Some(Task { needs_image: mute, ..task })
    }

    /// The button, or the marker on a canvas, that alone has its colour.
    pub(super) fn by_colour(&self, marker: bool) -> Option<Reference<'a>> {
        let eligible = |target: &&Target| {
            target.colour.is_some()
                && if marker { target.widget == Widget::Marker && target.visible } else { target.tappable }
        };
        let colour = self.any(self.present().filter(eligible))?.colour?;
        let target = only(self.present().filter(|other| other.colour == Some(colour)))?;
        let slots = [("colour", &*self.say(colour, &[])?), ("noun", &*self.noun(target)?)];
        Some(Reference::new(target, self.say("coloured", &slots)?, Cue::Seen))
    }
}
