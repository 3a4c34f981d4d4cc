//! What a language model is shown of a turn: messages of text and images, in no server's format.
//!
//! `general` lays out one message. `conversation` lays out the whole episode as the released checkpoints know it, with
//! the app names of `apps`. `list` gives the screen's elements and `answers` the replies, both in the prompt's
//! coordinates. `wording` holds what is said in our own voice, and `text` keeps everyone else's words from being taken
//! for structure. `fitting` shortens a prompt that is too long.

mod answers;
mod apps;
mod conversation;
mod fitting;
mod general;
mod grid;
mod list;
mod profile;
#[cfg(test)]
mod tests;
mod text;
mod wording;

use self::fitting::Cuts;
pub use self::grid::PatchGrid;
pub(crate) use self::list::copied;
pub use self::profile::{Profile, UnknownProfile};
pub use self::text::escape_special_tokens;
pub(crate) use self::text::restore;
use crate::reply::space::Space;
use crate::{Action, Completion, Coordinates, Decision, Observation, Reply, Screenshot, Turn};

/// Who says a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The standing instructions.
    System,
    /// The task and the screens.
    User,
    /// The model.
    Assistant,
}

impl Role {
    /// As chat formats write it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// A piece of a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Words.
    Text(String),
    /// An image, at the size that the model is to get.
    Image(Screenshot),
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Who says it.
    pub role: Role,
    /// In reading order.
    pub parts: Vec<Part>,
}

impl Message {
    /// A text, after an image if there is one.
    pub fn new(role: Role, image: Option<Screenshot>, text: impl Into<String>) -> Self {
        Self { role, parts: image.map(Part::Image).into_iter().chain([Part::Text(text.into())]).collect() }
    }
}

/// How turns are put to a model.
///
/// ```
/// use tapwright_agent::{Observation, Prompt, Role, Turn};
/// use tapwright_screen::Dump;
///
/// let dump = Dump::parse(r#"<hierarchy><node text="Wi-Fi" bounds="[0,0][1080,2400]"/></hierarchy>"#)?;
/// let messages = Prompt::default().messages(&Turn::new("Turn on Wi-Fi", Observation::new(dump, None)));
/// assert_eq!(messages.iter().map(|message| message.role).collect::<Vec<_>>(), [Role::System, Role::User]);
/// # Ok::<(), tapwright_screen::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// The layout.
    pub profile: Profile,
    /// What boxes and points count, in the prompt and in replies; `None` for the profile's.
    pub coordinates: Option<Coordinates>,
    /// Takes the place of the profile's system prompt, word for word.
    pub system: Option<String>,
    /// Leaves out all images.
    pub text_only: bool,
    /// The most pixels of one image; `None` for the profile's bound.
    pub max_pixels: Option<u32>,
    /// Today's date in words, which the system prompt of [`Profile::AutoGlm`] states if it is given.
    pub today: Option<String>,
    /// How the model resizes the images that it is given, where that is known.
    pub grid: Option<PatchGrid>,
}

impl Prompt {
    /// The messages that ask for the action of `turn`. After a step that did nothing they say why.
    pub fn messages(&self, turn: &Turn) -> Vec<Message> {
        self.messages_with(turn, Cuts::default())
    }

    fn messages_with(&self, turn: &Turn, cuts: Cuts) -> Vec<Message> {
        let system = self.system.clone().unwrap_or_else(|| wording::system(self));
        let mut messages = vec![Message::new(Role::System, None, system)];
        match self.profile {
            Profile::General => messages.push(general::message(self, turn, cuts)),
            Profile::MobileRl | Profile::AutoGlm => messages.extend(conversation::messages(self, turn, cuts)),
        }
        messages
    }

    /// How a model that is asked in this way should answer `turn`, if it is to make `decision`.
    pub fn answer(&self, turn: &Turn, decision: &Decision) -> String {
        answers::exemplary(decision, self.space(&turn.observation), true)
    }

    /// What a model is trained on, if it is to make `decision`: the turn to ask it with, and the answer. `None` for an
    /// unreadable reply.
    ///
    /// The turn's earlier replies take the answer's form, as they will have when the model plays. So they lose their
    /// reasoning if the answer has none.
    pub fn example(&self, turn: &Turn, decision: &Decision) -> Option<(Turn, String)> {
        let is_readable = |decision: &Decision| !matches!(decision.action, Action::Unreadable { .. });
        let with_thought = Reply::thought_of(&decision.reply).is_some_and(|thought| !thought.is_empty());
        let (space, mut turn) = (self.space(&turn.observation), turn.clone());
        for earlier in turn.history.iter_mut().filter(|earlier| is_readable(earlier)) {
            earlier.reply = answers::exemplary(earlier, space, with_thought);
        }
        is_readable(decision).then(|| (turn, answers::exemplary(decision, space, true)))
    }

    /// What a model that was asked in this way about `observation` has decided. See [`Completion::decision`].
    pub fn decision(&self, completion: &Completion, observation: &Observation) -> Decision {
        completion.decision_in(self.space(observation), &observation.dump)
    }

    /// Those that are set, or else the profile's.
    pub fn coordinates(&self) -> Coordinates {
        self.coordinates.unwrap_or(self.profile.coordinates())
    }

    /// The largest x and y that the model is asked for on this screen.
    pub fn max_coordinates(&self, observation: &Observation) -> [u32; 2] {
        self.space(observation).largest()
    }

    fn space(&self, observation: &Observation) -> Space {
        self.space_with(observation, || self.image(observation))
    }

    fn space_with(&self, observation: &Observation, image: impl FnOnce() -> Option<Screenshot>) -> Space {
        let seen = |image: Screenshot| self.grid.map_or(image.size(), |grid| grid.smart_resize(image.size()));
        Space::new(self.profile, self.coordinates(), observation.dump.screen(), || image().map(seen))
    }

    /// The longer side of the screenshots that a phone should take; `None` if no image is shown.
    pub fn image_side(&self) -> Option<u32> {
        (!self.text_only).then(|| match self.pixel_bound() {
            // Enough for a screen four times as long as it is wide.
            Some(pixels) if self.profile == Profile::General => (2 * pixels.isqrt()).min(FULL_SIZE),
            _ => FULL_SIZE,
        })
    }

    fn pixel_bound(&self) -> Option<u32> {
        self.max_pixels.or(self.profile.max_pixels())
    }

    /// The screenshot of `observation`, as the model gets it.
    pub fn image(&self, observation: &Observation) -> Option<Screenshot> {
        let screenshot = observation.screenshot.as_ref().filter(|_| !self.text_only)?;
        Some(screenshot.with_max_pixels(self.pixel_bound().unwrap_or(u32::MAX)))
    }
}

/// No screen is longer.
const FULL_SIZE: u32 = 8192;
