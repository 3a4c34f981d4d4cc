//! Tasks that use an element's own words.

use tapwright_agent::{Action, Cue, Direction, Distance};

use super::wording::mentions;
use super::{Reference, Task, TaskBuilder};
use crate::drills::apps::App;
use crate::drills::language::Language;
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::tasks::words::words;

impl<'a> TaskBuilder<'a> {
    pub(super) fn named(&self) -> Option<Task> {
        let target = self.labelled()?;
        if target.widget.is_toggle() && self.rng.bernoulli(0.55) {
            let words = self.own_words(target)?;
            return self.toggling(target, &self.quoted(&words, 0.15), words, Cue::Named);
        }
        let mut task = self.tap(self.by_label(target)?)?;
        if self.rng.bernoulli(0.1) {
            task.instruction = self.with_purpose(target, &task.instruction).unwrap_or(task.instruction);
        }
        Some(task)
    }

    /// A touch on something of another app. It may be further down, and if the screen does not scroll it is not there.
    pub(super) fn absent(&self) -> Option<Task> {
        // The built-in apps are in two languages only.
        if !matches!(self.language, Language::En | Language::Zh) {
            return None;
        }
        let item = self.rng.choose(&App::built_in(self.rng, self.language).spec.items)?;
        let label = item.name.label(self.language.interface());
        let shown = Vec::from_iter(self.scene.elements.iter().flat_map(|it| words(&it.text)).map(|word| word.text));
        if words(label).iter().any(|word| shown.contains(&word.text)) {
            return None;
        }
        let subject = self.with_typos(label);
        let instruction = self.say("touch", &[("", &self.quoted(&subject, 0.3))])?;
        let (cue, action) = match self.scene.scroller().map(|scroller| scroller.bounds) {
            None => (Cue::Impossible, Action::give_up()),
            element => (Cue::Hidden, Action::Swipe { direction: Direction::Up, distance: Distance::Long, element }),
        };
        Some(Task::new(instruction, subject, cue, action))
    }

    /// "Turn on X", said of a toggle or its row.
    pub(super) fn toggling(&self, target: &'a Target<'a>, phrase: &str, subject: String, cue: Cue) -> Option<Task> {
        // People do not always know the state when they ask.
        let change = if target.on? == self.rng.bernoulli(0.85) { "off" } else { "on" };
        let instruction = self.say(&format!("toggle.{}_{change}", target.widget.key()), &[("", phrase)])?;
        Some(Task::tap(instruction, subject, cue, self.changer(target)?))
    }

    /// Where to tap to change what `target` sets. Only a switch or box can do something else than its row.
    pub(super) fn changer(&self, target: &'a Target<'a>) -> Option<&'a Target<'a>> {
        self.operated(target).filter(|_| target.widget != Widget::Radio).or(self.handle(target))
    }

    fn with_purpose(&self, target: &Target, instruction: &str) -> Option<String> {
        let ask = target.control.and_then(|control| self.rng.choose(&control.wording(self.language)?.asks));
        match ask.filter(|_| self.rng.bernoulli(0.6)) {
            Some(ask) => self.say("purpose.given", &[("", instruction), ("ask", ask)]),
            None => self.say("purpose.any", &[("", instruction)]),
        }
    }

    /// A random target that has words and can be tapped.
    pub(super) fn labelled(&self) -> Option<&'a Target<'a>> {
        self.any(self.present().filter(|target| !target.label.is_empty() && self.handle(target).is_some()))
    }

    pub(super) fn by_label(&self, target: &'a Target<'a>) -> Option<Reference<'a>> {
        let subject = self.own_words(target)?;
        let phrase = self.quoted(&subject, 0.2);
        // "The X switch" is the switch, where that takes taps apart from its row.
        let (phrase, answer) = match self.rng.bernoulli(0.4).then(|| self.with_noun(target, &phrase)).flatten() {
            Some(phrase) => (phrase, self.operated(target).or(self.handle(target))?),
            None => (phrase, self.handle(target)?),
        };
        Some(Reference { target: answer, phrase: self.located(answer, phrase), subject, cue: Cue::Named })
    }

    /// "The X button", "the X tab".
    pub(super) fn with_noun(&self, target: &Target, words: &str) -> Option<String> {
        match target
            .series
            .filter(|_| target.widget != Widget::Tab && !target.widget.is_toggle() && self.rng.bernoulli(0.5))
        {
            Some(series) => {
                let noun = self.record_noun(target).or_else(|| self.say(&format!("noun.{series}"), &[]))?;
                self.say("called.any", &[("", words), ("noun", &noun)])
            }
            None => self.say(&format!("called.{}", target.widget.key()), &[("", words)]),
        }
    }

    /// The target's label, its second line or a part of either, provided that no other control answers to them.
    pub(super) fn own_words(&self, target: &'a Target<'a>) -> Option<String> {
        let line = if !target.detail.is_empty() && self.rng.bernoulli(0.1) { &target.detail } else { &target.label };
        let long = line.len() > 28;
        let part = self.rng.bernoulli(if long { 0.6 } else { 0.12 }).then(|| self.part_of(line)).flatten();
        let words = part.as_ref().unwrap_or(line);
        let fits = |other: &Target| match *words == target.label {
            true => other.label.to_lowercase() == words.to_lowercase(),
            false => mentions(&other.label, words) || mentions(&other.detail, words) || mentions(words, &other.label),
        };
        let contested = self.rivals(target).any(|other| other.widget != Widget::Text && fits(other));
        (!words.is_empty() && !contested).then(|| self.with_typos(words))
    }

    /// A run of words long enough to mean something.
    fn part_of(&self, line: &str) -> Option<String> {
        let unspaced = !line.contains(' ') && line.chars().all(|letter| letter >= '\u{2e80}');
        let pieces: Vec<&str> = line.split_inclusive(|letter| unspaced || letter == ' ').collect();
        let length = self.rng.randint(pieces.len().div_ceil(3)..=pieces.len());
        let start = if self.rng.bernoulli(0.6) { 0 } else { self.rng.randint(0..=pieces.len() - length) };
        let part = pieces[start..start + length].concat();
        let part = part.trim_matches(|letter: char| !letter.is_alphanumeric());
        (part.len() >= 6).then(|| part.to_owned())
    }
}
