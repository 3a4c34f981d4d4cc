//! A model's reply in MobileRL's grammar: a thought, then one call.
//!
//! Reading goes from the outside in: `frame` parts the reply at its `marks`, `call` reads the Python syntax of each
//! call, `choice` says which is the answer, and `meaning` makes an action of it. Nothing is ever evaluated. `print`
//! goes the other way, and `quoting` keeps free text from being taken for structure in either direction.

mod call;
mod choice;
mod completion;
mod error;
mod frame;
pub(crate) mod marks;
mod meaning;
mod print;
mod quoting;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_prose;

use tapwright_screen::{RelativeRect, Size};

pub use self::completion::Completion;
pub use self::error::ReplyError;
use crate::Action;

/// What a policy says at one step. It prints as MobileRL's models write it, and parses back to the same value.
///
/// ```
/// use tapwright_agent::{Action, Reply};
/// use tapwright_screen::Size;
///
/// let reply = Reply { thought: "Wrong page.".into(), action: Action::Back };
/// let text = "<think>\nWrong page.\n</think>\n<answer>\ndo(action=\"Back\")\n</answer>";
/// assert_eq!(reply.to_string(), text);
/// assert_eq!(Reply::parse(text, Size { width: 1080, height: 2400 }), Ok(reply));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The reasoning; empty if there was none.
    pub thought: String,
    /// What to do, with boxes in 0-999.
    pub action: Action<RelativeRect>,
}

impl Reply {
    /// Reads a reply, with the liberties that models take: missing or short tags, code fences, special tokens, prose
    /// around the call, points for boxes, and bare quotes or line breaks in a text.
    ///
    /// A call inside a think block is never the action. Without such a block, the prose before the call is the thought.
    /// Coordinates are 0-999. If one of an action's is larger, all of them are taken as pixels of `screen`.
    ///
    /// A touch whose `message` asks for the user's consent reads as the plain touch. To act on a model's reply, use
    /// [`Completion::decision`], which keeps the question.
    pub fn parse(text: &str, screen: Size) -> Result<Self, ReplyError> {
        let frame::Framed { thought, call, .. } = frame::read(text)?;
        Ok(Self { thought: quoting::unescape_thought(&thought), action: meaning::action(&call, screen)? })
    }
}

/// The thought and the call of a reply, both as they were written.
pub(crate) fn thought_and_call(reply: &str) -> Option<(String, &str)> {
    frame::read(reply).ok().map(|framed| (framed.thought, framed.call.source))
}
