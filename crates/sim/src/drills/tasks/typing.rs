//! Tasks that give text to enter. The answer is to type it, or first to tap the field that should get it.

use tapwright_agent::{Action, Cue};

use super::{Task, TaskBuilder, only};
use crate::drills::target::Target;
use crate::drills::widget::Widget;

impl<'a> TaskBuilder<'a> {
    pub(super) fn typing(&self) -> Option<Task> {
        let fields = || self.present().filter(|target| target.shape() == Widget::Field);
        let focused = fields().find(|field| field.focused);
        let field = focused
            .filter(|_| self.rng.bernoulli(0.7))
            .or_else(|| self.any(fields()))
            .filter(|field| field.tappable)?;
        let caption = field.owner.map_or(field, |owner| &self.scene.targets[owner]);
        let searching = caption.is("search");

        let text = self.text_for(caption, searching);
        let written = self.quoted(&text, 0.5);
        let (instruction, subject, cue) = if searching && self.rng.bernoulli(0.75) {
            only(self.present().filter(|other| other.is("search") && other.widget != Widget::Text))?;
            (self.say("type.search", &[("", &written)])?, None, Cue::Meant)
        } else if (field.focused || only(fields()).is_some()) && self.rng.bernoulli(0.45) {
            (self.say("type.plain", &[("", &written)])?, None, Cue::Meant)
        } else {
            let (name, cue) = self.field_name(caption)?;
            (self.say("type.into", &[("", &written), ("field", &name)])?, Some(name), cue)
        };
        Some(match field.focused {
            true => Task::new(instruction, text.clone(), Cue::FieldReady, Action::Type { text }),
            false => Task::tap(instruction, subject.unwrap_or(text), cue, field),
        })
    }

    fn text_for(&self, caption: &Target, searching: bool) -> String {
        let samples =
            caption.control.and_then(|control| control.wording(self.language)).map(|wording| &wording.details);
        match samples.and_then(|samples| self.rng.choose(samples)).filter(|_| self.rng.bernoulli(0.7)) {
            Some(sample) => sample.clone(),
            None => self.phrases.filler(self.rng, self.language, if searching { "query" } else { "typed" }, &[]),
        }
    }

    fn field_name(&self, caption: &'a Target<'a>) -> Option<(String, Cue)> {
        if self.rng.bernoulli(0.25) {
            let name = self.by_name(caption)?.subject;
            return Some((name.strip_prefix("the ").unwrap_or(&name).to_owned(), Cue::Meant));
        }
        Some((self.own_words(caption).filter(|_| caption.visible)?, Cue::Named))
    }
}
