//! Tasks that point at any leaf, a picture or a caption too, as one would for someone who sits beside the screen.

use tapwright_agent::{Action, Cue};

use super::beside::gap;
use super::placed::REGIONS;
use super::wording::mentions;
use super::{Task, TaskBuilder, only};
use crate::drills::leaves::{Leaf, Look};
use crate::navigation::subject;

/// A noun phrase, and the leaf that it means.
type Pointer<'a> = (String, &'a Leaf);

impl<'a> TaskBuilder<'a> {
    pub(super) fn pointed(&self) -> Option<Task> {
        let ((phrase, leaf), cue) = match self.rng.randint(0..=19) {
            0..=3 => (self.by_own_words(self.rng.choose(&self.scene.leaves)?)?, Cue::Named),
            4..=6 => (self.by_caption()?, Cue::Beside),
            7..=13 => (self.by_landmark()?, Cue::Beside),
            14..=17 => (self.by_count()?, Cue::Placed),
            _ => (self.by_region()?, Cue::Placed),
        };
        let instruction = self.say("tap", &[("", &phrase)])?;
        let (subject, cue) = match subject::find(&phrase, &leaf.label) {
            Some(words) if cue == Cue::Named && leaf.icon.is_none() => (words.to_owned(), cue),
            _ if cue == Cue::Named => (phrase, Cue::Meant),
            _ => (phrase, cue),
        };
        Some(Task::new(instruction, subject, cue, Action::Tap { element: leaf.bounds }))
    }

    /// A noun for some leaf, and all that it covers. Texts are many and seldom pointed at.
    fn some_leaves(&self) -> Option<(String, Vec<&'a Leaf>)> {
        let weight = |leaf: &Leaf| if leaf.look == Look::Text { 0.25 } else { 1.0 };
        let look = self.rng.weighted(self.scene.leaves.iter().map(|leaf| (weight(leaf), leaf.look)))?;
        // People call an icon an image or a button too.
        let (key, looks): (_, &[_]) = match look {
            Look::Icon => self.rng.categorical(&[
                (4.0, ("icon", &[Look::Icon][..])),
                (1.0, ("image", &[Look::Icon, Look::Image])),
                (1.0, ("button", &[Look::Icon, Look::Button])),
            ]),
            Look::Image => ("image", &[Look::Image]),
            Look::Text => ("text", &[Look::Text]),
            Look::Button => ("button", &[Look::Button]),
            Look::Field => ("field", &[Look::Field]),
            Look::Toggle => ("toggle", &[Look::Toggle]),
        };
        let covered = self.scene.leaves.iter().filter(|leaf| looks.contains(&leaf.look)).collect();
        Some((self.say(&format!("leaf.{key}"), &[])?, covered))
    }

    fn by_own_words(&self, leaf: &'a Leaf) -> Option<Pointer<'a>> {
        let others = || self.scene.leaves.iter().filter(|other| !std::ptr::eq(*other, leaf));
        if let Some(icon) = leaf.icon.filter(|&icon| others().all(|it| it.icon.is_none_or(|it| it.id != icon.id))) {
            let wording = icon.wording(self.language)?;
            let words = self.rng.choose(if self.rng.bernoulli(0.3) { &wording.looks } else { &wording.labels })?;
            return Some((self.say("pictured", &[("", &words.to_lowercase())])?, leaf));
        }
        let is_unique = only(self.scene.elements.iter().filter(|other| mentions(&other.text, &leaf.label))).is_some();
        let words = Some(self.with_typos(&leaf.label)).filter(|it| is_unique && (1..40).contains(&it.len()))?;
        Some((if self.rng.bernoulli(0.6) { words } else { self.say("leaf.worded", &[("", &words)])? }, leaf))
    }

    /// "The Wi-Fi icon": the one that stands with these words.
    fn by_caption(&self) -> Option<Pointer<'a>> {
        let ((noun, members), leaves) = (self.some_leaves()?, &self.scene.leaves);
        let leaf = *self.rng.choose(&members).filter(|leaf| leaf.label.is_empty())?;
        let distance = |one: &Leaf, other: &Leaf| {
            let sides = [("left", 1), ("right", 1), ("below", 8)].into_iter();
            sides.filter_map(|(side, weight)| Some(gap(one.bounds, other.bounds, side)? * weight)).min()
        };
        let texts = leaves.iter().filter(|other| other.look == Look::Text);
        let (nearest, caption) = texts.filter_map(|text| Some((distance(leaf, text)?, text))).min_by_key(|it| it.0)?;
        only(members.iter().filter(|member| distance(member, caption).is_some_and(|own| own <= 20 * nearest)))?;
        self.by_own_words(caption)?;
        Some((self.say("leaf.captioned", &[("", &self.with_typos(&caption.label)), ("noun", &noun)])?, leaf))
    }

    /// "The image below X", "the second icon right of the search icon".
    fn by_landmark(&self) -> Option<Pointer<'a>> {
        let ((noun, members), (anchor, landmark)) =
            (self.some_leaves()?, self.by_own_words(self.rng.choose(&self.scene.leaves)?)?);
        let on = |side| {
            let others = members.iter().filter(|leaf| !std::ptr::eq(**leaf, landmark));
            let mut found = Vec::from_iter(others.filter_map(|it| Some((gap(landmark.bounds, it.bounds, side)?, *it))));
            found.sort_by_key(|it| it.0);
            found
        };
        let mut sides = ["left", "right", "above", "below"];
        self.rng.shuffle(&mut sides);
        let (side, found) = sides.into_iter().map(|side| (side, on(side))).find(|(_, found)| !found.is_empty())?;
        let at = self.rng.categorical(&[(8.0, 0), (1.0, 1), (0.4, 2)]);
        let (distance, leaf) = *found.get(at)?;
        only(found.iter().filter(|other| (other.0 - distance).abs() < 16))?;
        let thing = match at > 0 || self.rng.bernoulli(0.1) {
            true => self.nth(at, &noun)?,
            false => self.say("the", &[("", &noun)])?,
        };
        let is_only_side = matches!(side, "left" | "right") && (on("left").is_empty() || on("right").is_empty());
        let relation = if is_only_side && at == 0 && self.rng.bernoulli(0.45) { "next" } else { side };
        Some((self.say(&format!("beside.{relation}"), &[("", &thing), ("anchor", &anchor)])?, leaf))
    }

    fn nth(&self, at: usize, noun: &str) -> Option<String> {
        self.say("nth.plain", &[("nth", &self.say(&format!("ordinal.{}", at + 1), &[])?), ("noun", noun)])
    }

    /// "The third image", "the second icon from the bottom", "the first icon in the second row".
    fn by_count(&self) -> Option<Pointer<'a>> {
        let (noun, mut members) = self.some_leaves().filter(|(_, members)| members[0].look != Look::Text)?;
        // People count what is alike in size, and pass over the rest.
        let size = self.rng.choose(&members)?.bounds.width();
        members.retain(|it| (it.bounds.width() - size).abs() <= size / 8);
        let at = self.rng.categorical(&[(6.0, 0), (5.0, 1), (3.5, 2), (2.0, 3), (1.5, 4), (1.0, 5)]);
        let ordinal = |at: usize| self.say(&format!("ordinal.{}", at + 1), &[]);
        let rows = Vec::from_iter(members.chunk_by(|a, b| (a.bounds.top - b.bounds.top).abs() < 16));
        Some(match self.rng.randint(0..=9) {
            _ if members.len() < 3 => return None,
            0..=4 if rows.len() > 1 && rows.iter().all(|row| row.len() > 1) => {
                let row = self.rng.randint(0..=rows.len().min(6) - 1);
                let slots = [("nth", &*ordinal(at)?), ("noun", &noun), ("row", &ordinal(row)?)];
                (self.say("nth.in_row", &slots)?, *rows[row].get(at)?)
            }
            5 if at < 3 => {
                (self.say("nth.from_end", &[("nth", &ordinal(at)?), ("noun", &noun)])?, members[members.len() - 1 - at])
            }
            6 => (self.say("nth.plain", &[("nth", &self.say("ordinal.last", &[])?), ("noun", &noun)])?, members.pop()?),
            _ => (self.nth(at, &noun)?, *members.get(at)?),
        })
    }

    /// "The image at the bottom left".
    fn by_region(&self) -> Option<Pointer<'a>> {
        let ((noun, members), (key, across, down)) = (self.some_leaves()?, self.rng.pick(&REGIONS[..6]));
        let distance = |leaf: &Leaf| {
            let offset = self.offset(leaf.bounds, across, down);
            offset.0 + 2.0 * offset.1
        };
        let nearest = members.iter().map(|leaf| distance(leaf)).min_by(f32::total_cmp).filter(|&it| it < 0.45)?;
        let leaf = only(members.into_iter().filter(|leaf| distance(leaf) < nearest + 0.06))?;
        Some((self.say("in_region", &[("noun", &noun), ("region", &self.say(key, &[])?)])?, leaf))
    }
}
