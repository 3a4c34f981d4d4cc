//! What a language model is shown of a turn: messages of text and pictures, in no server's format.
//!
//! `general` lays out one message. `conversation` lays out the whole episode as the released checkpoints know it, with
//! the app names of `apps`. `wording` holds what is said in our own voice, and `text` keeps everyone else's words from
//! being taken for structure. `fitting` shortens a prompt that is too long.

mod apps;
mod conversation;
mod fitting;
mod general;
mod profile;
#[cfg(test)]
mod tests;
mod text;
mod wording;

use self::fitting::Cuts;
pub use self::profile::{Profile, UnknownProfile};
pub use self::text::as_text;
pub(crate) use self::text::restore;
use crate::{Decision, Observation, Screenshot, Turn};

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
    /// A picture, at the size that the model is to get.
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
    /// A text, after a picture if there is one.
    pub fn new(role: Role, picture: Option<Screenshot>, text: impl Into<String>) -> Self {
        Self { role, parts: picture.map(Part::Image).into_iter().chain([Part::Text(text.into())]).collect() }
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
    /// Takes the place of the profile's system prompt, word for word.
    pub system: Option<String>,
    /// Leaves out all pictures.
    pub text_only: bool,
    /// The most pixels of one picture; `None` for the profile's bound.
    pub max_pixels: Option<u32>,
    /// Today's date in words, which the system prompt of [`Profile::AutoGlm`] states if it is given.
    pub today: Option<String>,
}

impl Prompt {
    /// The messages that ask for the action of `turn`. After an unreadable reply they say what was wrong with it.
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
        conversation::reply(self.profile, decision, turn.observation.dump.screen())
    }

    /// The longer side of the screenshots that a phone should take; `None` if no picture is shown.
    pub fn picture_side(&self) -> Option<u32> {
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
    pub fn picture(&self, observation: &Observation) -> Option<Screenshot> {
        let screenshot = observation.screenshot.as_ref().filter(|_| !self.text_only)?;
        Some(screenshot.within(self.pixel_bound().unwrap_or(u32::MAX)))
    }
}

/// No screen is longer.
const FULL_SIZE: u32 = 8192;
