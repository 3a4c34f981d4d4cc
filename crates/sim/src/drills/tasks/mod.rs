//! Generates a task on a scene. Each kind gives up, with `None`, unless its answer is the only sensible one.

mod beside;
mod gesture;
mod meant;
mod named;
mod placed;
mod pointed;
mod seen;
mod typing;
mod wording;

use tapwright_agent::{Action, Cue, Rationale};

use super::language::Language;
use super::phrases::Phrases;
use super::scene::{Need, Scene};
use super::target::Target;
use crate::rng::Rng;

pub struct Task {
    pub instruction: String,
    pub rationale: Rationale,
    pub action: Action,
    /// Whether the dump alone is not enough.
    pub needs_image: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Named,
    Meant,
    Ordinal,
    Region,
    OfRow,
    Neighbour,
    State,
    Icon,
    Colour,
    LongPress,
    Typing,
    Swipe,
    Back,
    Confirm,
    Pointed,
    Absent,
}

impl Kind {
    pub fn random(rng: &Rng) -> Self {
        rng.categorical(&[
            (19.0, Self::Named),
            (30.0, Self::Meant),
            (8.0, Self::Ordinal),
            (4.5, Self::Region),
            (5.0, Self::OfRow),
            (8.0, Self::Neighbour),
            (0.8, Self::State),
            (6.0, Self::Icon),
            (8.0, Self::Colour),
            (4.0, Self::LongPress),
            (9.0, Self::Typing),
            (5.0, Self::Swipe),
            (2.0, Self::Back),
            (2.5, Self::Confirm),
            (34.0, Self::Pointed),
            (2.0, Self::Absent),
        ])
    }

    pub fn need(self) -> Need {
        match self {
            Self::Meant => Need::Meanings,
            Self::Typing | Self::Confirm => Need::Field,
            Self::Pointed => Need::Leaves,
            Self::Colour => Need::Colours,
            _ => Need::Anything,
        }
    }

    pub fn generate(self, scene: &Scene, phrases: &Phrases, rng: &Rng, language: Language) -> Option<Task> {
        let builder = TaskBuilder { scene, phrases, rng, language };
        // Another try on the same scene is far cheaper than another scene.
        let task = (0..if self == Self::Pointed { 12 } else { 3 }).find_map(|_| match self {
            Self::Named => builder.named(),
            Self::Meant => builder.meant(),
            Self::Ordinal => builder.tap(builder.ordinal()?),
            Self::Region => builder.tap(builder.region()?),
            Self::OfRow if rng.bernoulli(0.2) => builder.acting_on_row(),
            Self::OfRow => builder.tap(builder.of_row()?),
            Self::Neighbour => builder.tap(builder.neighbour()?),
            Self::State => builder.tap(builder.by_state()?),
            Self::Icon => builder.icon(),
            Self::Colour => builder.tap(builder.by_colour()?),
            Self::LongPress => builder.long_press(),
            Self::Typing => builder.typing(),
            Self::Swipe => builder.swipe(),
            Self::Back => builder.back(),
            Self::Confirm => builder.confirm(),
            Self::Pointed => builder.pointed(),
            Self::Absent => builder.absent(),
        })?;
        Some(builder.with_noise(task))
    }
}

/// Poses tasks on one scene. Its methods are spread over this module's files.
struct TaskBuilder<'a> {
    scene: &'a Scene,
    phrases: &'a Phrases,
    rng: &'a Rng,
    /// Of the instruction.
    language: Language,
}

/// A noun phrase that picks out one target.
struct Reference<'a> {
    target: &'a Target<'a>,
    phrase: String,
    /// The part of the phrase that matters.
    subject: String,
    cue: Cue,
}

impl<'a> Reference<'a> {
    fn new(target: &'a Target<'a>, phrase: String, cue: Cue) -> Self {
        Self { target, subject: phrase.clone(), phrase, cue }
    }
}

impl Task {
    fn new(instruction: String, subject: String, cue: Cue, action: Action) -> Self {
        Self { instruction, rationale: Rationale { subject, cue }, action, needs_image: cue == Cue::Seen }
    }

    fn tap(instruction: String, subject: String, cue: Cue, target: &Target) -> Self {
        Self::new(instruction, subject, cue, Action::Tap { element: target.bounds })
    }
}

impl<'a> TaskBuilder<'a> {
    fn say(&self, key: &str, slots: &[(&str, &str)]) -> Option<String> {
        self.phrases.say(self.rng, self.language, key, slots)
    }

    /// Everything that is at least partly on screen, and so could be taken for the answer.
    fn present(&self) -> impl Iterator<Item = &'a Target<'a>> + use<'a> {
        self.scene.targets.iter()
    }

    fn tappable(&self) -> impl Iterator<Item = &'a Target<'a>> + use<'a> {
        self.present().filter(|target| target.tappable)
    }

    fn rivals(&self, target: &'a Target<'a>) -> impl Iterator<Item = &'a Target<'a>> + use<'a> {
        self.present().filter(move |other| !std::ptr::eq(*other, target))
    }

    fn any(&self, targets: impl Iterator<Item = &'a Target<'a>>) -> Option<&'a Target<'a>> {
        self.rng.choose(&Vec::from_iter(targets)).copied()
    }

    /// The switch or field that a row or caption names, if it is an element of its own.
    fn operated(&self, target: &Target) -> Option<&'a Target<'a>> {
        Some(&self.scene.targets[target.operates?]).filter(|part| part.tappable && target.visible)
    }

    /// Where to tap for `target`: itself, or else what it is the caption of.
    fn handle(&self, target: &'a Target<'a>) -> Option<&'a Target<'a>> {
        if target.tappable { Some(target) } else { self.operated(target) }
    }

    fn tap(&self, reference: Reference<'a>) -> Option<Task> {
        let slots = [("", &*reference.phrase)];
        let is_app = reference.target.series == Some("app");
        let specific = format!("tap_on.{}", if is_app { "app".to_owned() } else { reference.target.shape().key() });
        let specific = self.rng.bernoulli(0.35).then(|| self.say(&specific, &slots)).flatten();
        let instruction = specific.or_else(|| self.say("tap", &slots))?;
        Some(Task::tap(instruction, reference.subject, reference.cue, reference.target))
    }

    fn long_press(&self) -> Option<Task> {
        let reference = match self.rng.randint(0..=9) {
            0..=5 => self.by_label(self.labelled()?),
            6 => self.by_name(self.meaningful()?),
            7..=8 => self.ordinal(),
            _ => self.neighbour(),
        }?;
        let action = Action::LongPress { element: reference.target.bounds };
        Some(Task::new(self.say("hold", &[("", &reference.phrase)])?, reference.subject, reference.cue, action))
    }
}

/// The one item of `items`, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
