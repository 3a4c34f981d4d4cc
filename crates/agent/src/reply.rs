//! A model's reply in MobileRL's grammar: a thought, then one call.
//!
//! Reading goes from the outside in: `frame` takes off the tags, `call` reads the call's Python syntax, and `meaning`
//! makes an action of it. Nothing is ever evaluated. `print` goes the other way, and `quoting` keeps free text from
//! being taken for structure in either direction.

mod call;
mod error;
mod frame;
mod meaning;
mod print;
mod quoting;
#[cfg(test)]
mod tests;

use tapwright_screen::{RelativeRect, Size};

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
    /// Reads a reply, with the liberties that released checkpoints take: missing or short tags, code fences,
    /// box tokens, points for boxes, and bare quotes or line breaks in a text.
    ///
    /// Coordinates are 0-999. If one of an action's is larger, all of them are taken as pixels of `screen`.
    pub fn parse(text: &str, screen: Size) -> Result<Self, ReplyError> {
        let (thought, call) = frame::read(text)?;
        Ok(Self { thought: quoting::unescape_thought(thought), action: meaning::action(&call, screen)? })
    }
}
