//! Tasks about what things look like.

use tapwright_agent::Cue;

use super::placed::is_alike;
use super::{Reference, Task, TaskBuilder, only};
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::Colour;

/// The hues that everyone calls by one name, in degrees, whatever shade of them a theme has.
const HUES: [(&str, f32); 4] =
    [("colour.red", 0.0), ("colour.green", 120.0), ("colour.blue", 220.0), ("colour.purple", 275.0)];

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

    /// The control or the app that alone has its colour, among others that have one too.
    pub(super) fn by_colour(&self) -> Option<Reference<'a>> {
        let is_coloured = |it: &&Target| it.colour.is_some() && !it.widget.is_toggle();
        let is_near = |target: &Target, hue, limit| target.colour.is_some_and(|it| degrees_between(it, hue) < limit);
        let (key, hue) = self.rng.pick(&HUES);
        let sample = self.any(self.tappable().filter(is_coloured).filter(|it| is_near(it, hue, 16.0)))?;
        self.tappable().filter(is_coloured).filter(|other| is_alike(sample, other)).nth(1)?;
        // Pale red is pink.
        sample.colour.filter(|colour| key != "colour.red" || colour.0[1] < 100)?;
        let target = only(self.present().filter(|other| is_alike(sample, other) && is_near(other, hue, 55.0)))?;
        let noun = if target.series == Some("app") { self.say("noun.app", &[]) } else { self.noun(target) }?;
        let phrase = self.say("coloured", &[("colour", &self.say(key, &[])?), ("noun", &noun)])?;
        Some(Reference::new(target, phrase, Cue::Seen))
    }
}

/// How far the hue of `colour`, which is not grey, lies from `hue` on the colour wheel.
fn degrees_between(colour: Colour, hue: f32) -> f32 {
    let [red, green, blue] = colour.0.map(f32::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let (start, lean) = match most {
        _ if most == red => (0.0, green - blue),
        _ if most == green => (120.0, blue - red),
        _ => (240.0, red - green),
    };
    ((start + 60.0 * lean / (most - least) - hue + 180.0).rem_euclid(360.0) - 180.0).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_are_compared_around_the_wheel() {
        for (own, other, expected) in [(350.0, 10.0, 20.0), (130.0, 120.0, 10.0), (220.0, 275.0, 55.0)] {
            assert!((degrees_between(Colour::hsv(own, 0.85, 0.62), other) - expected).abs() < 1.0, "{own}");
        }
    }
}
