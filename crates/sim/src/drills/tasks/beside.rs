//! Tasks that find an element by a neighbour, or by its state.

use tapwright_agent::Cue;
use tapwright_screen::Rect;

use super::placed::is_alike;
use super::{Reference, Task, TaskBuilder, only};
use crate::drills::target::Target;
use crate::drills::widget::Widget;

impl<'a> TaskBuilder<'a> {
    /// "The switch next to X", "the delete button of X", "the field under X".
    pub(super) fn of_row(&self) -> Option<Reference<'a>> {
        let part = self.any(self.tappable().filter(|target| target.owner.is_some()))?;
        let owner = Some(&self.scene.targets[part.owner?]).filter(|owner| owner.visible)?;
        let alone = only(self.present().filter(|other| other.owner == part.owner && is_alike(part, other))).is_some();
        let (anchor, words) = self.row_name(owner)?;

        let mut cue = Cue::Beside;
        let thing = if matches!(part.widget, Widget::Icon | Widget::Button) && (!alone || self.rng.bernoulli(0.8)) {
            if part.is_mute() {
                cue = Cue::Seen;
            }
            self.what_it_does(part)?
        } else {
            self.say("the", &[("", &self.noun(part)?)])?
        };
        let is_under = part.bounds.top >= owner.bounds.bottom;
        let key = if is_under && self.rng.bernoulli(0.6) { "beside.below" } else { "beside.of" };
        let phrase = self.say(key, &[("", &thing), ("anchor", &anchor)])?;
        Some(Reference { target: part, phrase, subject: words, cue })
    }

    /// "Save X for later", "follow X": the request for a row's button, with the row as its object.
    pub(super) fn acting_on_row(&self) -> Option<Task> {
        let acts = |part: &'a Target<'a>| self.rng.choose(&part.control?.wording(self.language)?.acts);
        let part = self.any(self.tappable().filter(|part| part.owner.is_some() && acts(part).is_some()))?;
        let (anchor, words) = self.row_name(Some(&self.scene.targets[part.owner?]).filter(|owner| owner.visible)?)?;
        Some(Task::tap(acts(part)?.replace("{}", &anchor), words, Cue::Beside, part))
    }

    /// A row by its words or by its number: the phrase, and the part of it that matters.
    fn row_name(&self, row: &'a Target<'a>) -> Option<(String, String)> {
        if row.series.is_some() && self.rng.bernoulli(0.15) {
            let reference = (0..12).filter_map(|_| self.ordinal()).find(|found| std::ptr::eq(found.target, row))?;
            return Some((reference.phrase, reference.subject));
        }
        let words = self.own_words(row)?;
        Some((self.quoted(&words, 0.2), words))
    }

    /// "The delete button", "the bin icon".
    pub(super) fn what_it_does(&self, part: &Target) -> Option<String> {
        let known = part.icon.or(part.control).and_then(|control| control.wording(self.language));
        let words = match known {
            Some(known) if part.icon.is_some() && self.rng.bernoulli(0.25) => self.rng.choose(&known.looks),
            Some(known) if part.label.is_empty() || self.rng.bernoulli(0.3) => self.rng.choose(&known.labels),
            _ => Some(&part.label).filter(|label| !label.is_empty()),
        };
        let words = self.with_typos(words?);
        if self.rng.bernoulli(0.25) { Some(words) } else { self.with_noun(part, &words) }
    }

    /// "The icon left of X", "the row below X".
    pub(super) fn neighbour(&self) -> Option<Reference<'a>> {
        // The only text field of a screen needs no name.
        let field = only(self.present().filter(|one| one.shape() == Widget::Field)).filter(|_| self.rng.bernoulli(0.3));
        let named = || self.any(self.present().filter(|one| !one.label.is_empty() && one.owner.is_none()));
        let anchor = field.or_else(named).filter(|anchor| anchor.visible)?;
        let side = self.rng.pick(&["left", "right", "right", "above", "below", "below"]);
        let distance = |other: &Target| {
            gap(anchor.bounds, other.bounds, side).filter(|_| other.owner.is_none() || other.widget == Widget::Field)
        };
        let nearest = self.rivals(anchor).filter_map(distance).min()?;
        let reach =
            (self.scene.window.display.density * if matches!(side, "left" | "right") { 300.0 } else { 90.0 }) as i32;
        let target = only(self.rivals(anchor).filter(|other| distance(other).is_some_and(|gap| gap < nearest + 20)));
        let target = target.filter(|target| target.tappable && nearest < reach)?;

        let words = match field {
            Some(field) => self.noun(field)?,
            None => self.unique_words(anchor)?,
        };
        let landmark = match field {
            Some(_) => self.say("the", &[("", &words)])?,
            None if anchor.tappable && self.rng.bernoulli(0.25) => self.with_noun(anchor, &words)?,
            None => self.quoted(&words, 0.2),
        };
        let in_order =
            anchor.series.is_some() && anchor.series == target.series && !self.scene.window.display.right_to_left;
        let opposite = if side == "left" { "right" } else { "left" };
        let flanked = self
            .rivals(anchor)
            .any(|other| is_alike(target, other) && gap(anchor.bounds, other.bounds, opposite).is_some());
        let columns = target.widget == Widget::Tile || target.widget == Widget::Key;
        let relation = match side {
            "left" | "right" if !flanked && self.rng.bernoulli(0.5) => "next",
            "above" | "below" if columns => side,
            "right" | "below" if in_order && self.rng.bernoulli(0.3) => "after",
            "left" | "above" if in_order && self.rng.bernoulli(0.3) => "before",
            _ => side,
        };
        let thing = self.say("the", &[("", &self.noun(target)?)])?;
        let between = self.rng.bernoulli(0.15).then(|| {
            let beyond = self.rivals(target).filter_map(|other| Some((gap(target.bounds, other.bounds, side)?, other)));
            let (_, far) = beyond.min_by_key(|&(gap, _)| gap).filter(|&(gap, _)| gap < reach)?;
            self.say("beside.between", &[("", &thing), ("anchor", &landmark), ("other", &self.unique_words(far)?)])
        });
        let on_a_side = || self.say(&format!("beside.{relation}"), &[("", &thing), ("anchor", &landmark)]);
        Some(Reference { target, phrase: between.flatten().or_else(on_a_side)?, subject: words, cue: Cue::Beside })
    }

    /// Words for a landmark, unless it has no label or shares it.
    fn unique_words(&self, landmark: &'a Target<'a>) -> Option<String> {
        let is_ambiguous = self.rivals(landmark).any(|other| other.label.eq_ignore_ascii_case(&landmark.label));
        (!is_ambiguous && !landmark.label.is_empty()).then(|| self.own_words(landmark))?
    }

    /// "The selected tab", "the switch that is off".
    pub(super) fn by_state(&self) -> Option<Reference<'a>> {
        let sample = self.any(self.tappable().filter(|target| target.on.is_some() && target.operates.is_none()))?;
        let peers = || self.present().filter(|other| other.shape() == sample.shape());
        let target = only(peers().filter(|other| other.on == sample.on)).filter(|_| peers().count() > 1)?;
        let state = match (target.widget, target.on?) {
            (Widget::Switch, true) => "state.on",
            (Widget::Switch, false) => "state.off",
            (Widget::Checkbox, true) => "state.checked",
            (Widget::Checkbox, false) => "state.unchecked",
            (_, true) => "state.selected",
            (_, false) => "state.unselected",
        };
        Some(Reference::new(target, self.say(state, &[("noun", &self.noun(target)?)])?, Cue::Beside))
    }
}

/// The space between two boxes, if `other` lies squarely on that side of `anchor`.
pub fn gap(anchor: Rect, other: Rect, side: &str) -> Option<i32> {
    let level = |one: Rect, two: Rect| (two.top..two.bottom).contains(&one.centre().1);
    let plumb = |one: Rect, two: Rect| (two.left..two.right).contains(&one.centre().0);
    let (level, plumb) = (level(anchor, other) || level(other, anchor), plumb(anchor, other) || plumb(other, anchor));
    let (gap, aligned) = match side {
        "left" => (anchor.left - other.right, level),
        "right" => (other.left - anchor.right, level),
        "above" => (anchor.top - other.bottom, plumb),
        _ => (other.top - anchor.bottom, plumb),
    };
    (aligned && gap >= -1).then_some(gap)
}
