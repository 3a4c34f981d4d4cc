//! Chat messages, in no server's format.

use crate::Screenshot;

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
