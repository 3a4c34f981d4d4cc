//! Tasks that give a place: in a list, or on the screen.

use tapwright_agent::Cue;
use tapwright_screen::Rect;

use super::{Reference, TaskBuilder, only};
use crate::drills::target::Target;
use crate::drills::widget::Widget;

/// The parts of the screen that have names: a phrase key, and the point that it means, in shares of the screen.
pub const REGIONS: [(&str, Option<f32>, Option<f32>); 9] = [
    ("region.top_left", Some(0.0), Some(0.05)),
    ("region.top_right", Some(1.0), Some(0.05)),
    ("region.bottom_left", Some(0.0), Some(0.97)),
    ("region.bottom_right", Some(1.0), Some(0.97)),
    ("region.top", None, Some(0.05)),
    ("region.bottom", None, Some(0.97)),
    ("region.left", Some(0.0), None),
    ("region.right", Some(1.0), None),
    ("region.centre", Some(0.5), Some(0.5)),
];

impl<'a> TaskBuilder<'a> {
    /// "The third result", "the last switch", "the rightmost tab".
    pub(super) fn ordinal(&self) -> Option<Reference<'a>> {
        let (noun, members) = self.countable()?;
        let in_line = |edge: fn(&Target) -> i32| members.iter().all(|one| (edge(one) - edge(members[0])).abs() < 20);
        let (across, down) = (in_line(|one| one.bounds.centre().1), in_line(|one| one.bounds.centre().0));
        let last = members.len() - 1;
        let (left, right) = if self.scene.window.display.right_to_left { (last, 0) } else { (0, last) };
        let number = self.rng.categorical(&[(6.0, 0), (5.0, 1), (3.5, 2), (2.0, 3), (1.2, 4), (0.8, 5)]);
        let given = |condition: bool, weight: f32| if condition { weight } else { 0.0 };
        let (at, key) = self.rng.weighted([
            (12.0, (number, format!("ordinal.{}", number + 1))),
            (3.0, (last, "ordinal.last".into())),
            (given(last > 2, 0.8), (last - 1, "ordinal.second_last".into())),
            (given(across, 3.0), (left, "ordinal.leftmost".into())),
            (given(across, 3.0), (right, "ordinal.rightmost".into())),
            (given(down, 1.0), (0, "ordinal.top".into())),
            (given(down, 1.0), (last, "ordinal.bottom".into())),
            (given((across || down) && matches!(last, 2 | 4), 2.5), (last / 2, "ordinal.middle".into())),
        ])?;
        // Counting past a half-hidden row is a matter of opinion.
        let counted = if key.contains("last") || at == last { members.get(at..)? } else { members.get(..=at)? };
        let target = self.handle(members[at]).filter(|_| counted.iter().all(|one| one.visible))?;

        let slots = [("nth", &*self.say(&key, &[])?), ("noun", &*noun)];
        let frame = match key.ends_with(|letter: char| letter.is_ascii_digit()) && self.rng.bernoulli(0.2) {
            true if across && left == 0 => "nth.from_left",
            true if down => "nth.from_top",
            _ => "nth.plain",
        };
        Some(Reference::new(target, self.say(frame, &slots)?, Cue::Placed))
    }

    /// A noun, and the two or more things that it covers, in reading order.
    fn countable(&self) -> Option<(String, Vec<&'a Target<'a>>)> {
        use Widget::*;
        let sample = self.any(self.present().filter(|target| self.handle(target).is_some()))?;
        let (noun, mut members): (String, Vec<_>) = match sample.series {
            Some(series) if sample.operates.is_none() || sample.tappable || sample.widget == Radio => {
                let members = Vec::from_iter(self.present().filter(|other| other.series == Some(series)));
                let are_records = members.iter().all(|member| self.record_noun(member).is_some());
                let noun = self.record_noun(sample).filter(|_| are_records && self.rng.bernoulli(0.7));
                (noun.or_else(|| self.say(&format!("noun.{}", self.series_noun(sample, series)?), &[]))?, members)
            }
            // "The second Delete button".
            _ if sample.owner.is_some() && !sample.label.is_empty() => {
                let name = self.what_it_does(sample)?;
                let members = self.present().filter(|other| other.label == sample.label).collect();
                (name.strip_prefix("the ").unwrap_or(&name).to_owned(), members)
            }
            _ if matches!(sample.shape(), Switch | Checkbox | Radio | Button | Field | Slider) => {
                (self.noun(sample)?, self.present().filter(|other| other.shape() == sample.shape()).collect())
            }
            _ => return None,
        };
        let direction = if self.scene.window.display.right_to_left { -1 } else { 1 };
        members.sort_by_key(|member| (member.bounds.top, direction * member.bounds.left));
        (members.len() > 1).then_some((noun, members))
    }

    /// A series' own noun, or a more general one where no other series could claim that.
    fn series_noun(&self, sample: &Target, series: &'static str) -> Option<&'static str> {
        let is_list = |target: &Target| !matches!(target.widget, Widget::Tab | Widget::Chip | Widget::Icon);
        let rivals = || self.present().filter(|other| other.series.is_some_and(|other| other != series));
        let contested = match sample.widget {
            Widget::Tab => rivals().any(|other| other.widget == Widget::Tab),
            _ => rivals().any(is_list),
        };
        match series {
            "tab" if contested => Some("top_tab"),
            "bottom_tab" if !contested && self.rng.bernoulli(0.3) => Some("tab"),
            "item" | "tile" if contested => None,
            _ if is_list(sample) && !contested && self.rng.bernoulli(0.45) => Some("entry"),
            _ => Some(series),
        }
    }

    /// How far a box's centre is from a region's point, in shares of the screen across and down.
    pub(super) fn offset(&self, bounds: Rect, across: Option<f32>, down: Option<f32>) -> (f32, f32) {
        let (size, (x, y)) = (self.scene.window.display.size, bounds.centre());
        let gap =
            |wanted: Option<f32>, at: i32, side: u32| wanted.map_or(0.0, |it| (at as f32 / side as f32 - it).abs());
        (gap(across, x, size.width), gap(down, y, size.height))
    }

    fn lies_in(&self, target: &Target, across: Option<f32>, down: Option<f32>) -> bool {
        let offset = self.offset(target.bounds, across, down);
        offset.0 < if down.is_none() { 0.4 } else { 0.25 } && offset.1 < 0.17
    }

    /// "The icon in the top right corner", "the button at the bottom".
    pub(super) fn region(&self) -> Option<Reference<'a>> {
        let (key, across, down) = REGIONS[self.rng.pick(&[0, 0, 1, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 8])];
        let inside = || self.tappable().filter(|target| self.lies_in(target, across, down));
        let target = if across.is_some() && down.is_some() && key != "region.centre" {
            // A corner means whatever is clearly nearest to it.
            let distance = |target: &Target| {
                let offset = self.offset(target.bounds, across, down);
                offset.0 + 2.0 * offset.1
            };
            let nearest = inside().min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
            only(inside().filter(|other| distance(other) < distance(nearest) + 0.06))?
        } else {
            let sample = self.any(inside())?;
            let everywhere = down.is_none();
            // "The left button" only makes sense beside another.
            let has_peer =
                self.rivals(sample).any(|other| is_alike(sample, other) && other.bounds.top == sample.bounds.top);
            only(inside().filter(|other| is_alike(sample, other))).filter(|_| has_peer || !everywhere)?
        };
        let slots = [("noun", &*self.noun(target)?), ("region", &*self.say(key, &[])?)];
        let short = self.rng.bernoulli(0.3).then(|| self.say(&key.replace("region", "region_of"), &slots)).flatten();
        Some(Reference::new(target, short.or_else(|| self.say("in_region", &slots))?, Cue::Placed))
    }

    pub(super) fn noun(&self, target: &Target) -> Option<String> {
        self.say(&format!("noun.{}", target.shape().key()), &[])
    }

    /// What its app calls a record, if `target` is one: "song", "recipe".
    pub(super) fn record_noun(&self, target: &Target) -> Option<String> {
        self.rng.choose(&target.control?.wording(self.language)?.nouns).cloned()
    }

    /// Now and then adds where the target is, as people do even when it is not needed.
    pub(super) fn located(&self, target: &Target, phrase: String) -> String {
        let regions = Vec::from_iter(REGIONS[..6].iter().filter(|region| self.lies_in(target, region.1, region.2)));
        let region = self.rng.choose(&regions).filter(|_| self.rng.bernoulli(0.15));
        let located =
            region.and_then(|region| self.say("located", &[("", &phrase), ("region", &self.say(region.0, &[])?)]));
        located.unwrap_or(phrase)
    }
}

/// Whether one noun could mean both: people call icons buttons.
pub fn is_alike(one: &Target, other: &Target) -> bool {
    let is_button = |target: &Target| matches!(target.shape(), Widget::Button | Widget::Icon | Widget::Fab);
    one.shape() == other.shape() || is_button(one) && is_button(other)
}
