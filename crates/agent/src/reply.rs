//! A model's reply: a thought, then one call.
//!
//! `syntax` chooses among three readers. `tool_call` reads tool calls, whose arguments `mobile_use` knows, and `ui_tars`
//! reads that model's calls; both part the reply at its `labels`.
//!
//! MobileRL's grammar is read from the outside in: `frame` parts the reply at its `tags`, `call` reads the Python syntax of each
//! call, `candidates` and `prose` say which is the answer, `arguments` makes an action of it, and `space` pixels of its
//! numbers. Nothing is ever evaluated. `print` goes the other way, and `quoting` keeps free text from
//! being taken for structure in either direction.

pub(crate) mod arguments;
mod call;
mod candidates;
mod error;
mod frame;
pub(crate) mod labels;
pub(crate) mod mobile_use;
mod print;
mod prose;
pub(crate) mod quoting;
pub(crate) mod space;
mod syntax;
pub(crate) mod tags;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_coordinates;
#[cfg(test)]
mod tests_of_prose;
#[cfg(test)]
mod tests_of_syntax;
pub(crate) mod tool_call;
pub(crate) mod ui_tars;

use tapwright_screen::{RelativeRect, Size};

pub(crate) use self::arguments::areas;
pub use self::error::ReplyError;
pub(crate) use self::print::tagged;
use self::space::Space;
pub(crate) use self::syntax::{Intent, Parsed, Syntax};
use crate::{Action, Profile};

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
    /// A call inside a think block or in mid-sentence is never the action. Without a think block, the prose before the
    /// call is the thought. Coordinates are [thousandths](crate::Coordinates::Thousandths) of `screen`; others are an
    /// error.
    ///
    /// A touch whose `message` asks for the user's consent reads as the plain touch. To act on a model's reply, use
    /// [`Completion::decision`](crate::Completion::decision), which keeps the question.
    pub fn parse(text: &str, screen: Size) -> Result<Self, ReplyError> {
        let Parsed { thought, intent, .. } = Syntax::Do.read(text)?;
        let action = intent?.action;
        areas(&action).try_for_each(|(name, numbers)| Space::relative(screen).check(name, *numbers))?;
        let action = action.map_areas(|numbers| RelativeRect(numbers.map(|number| (number.round() as u16).min(999))));
        Ok(Self { thought: quoting::unescape_thought(&thought), action })
    }

    /// The reasoning of a reply that has a call, whatever profile and coordinates that is in.
    pub fn thought_of(text: &str) -> Option<String> {
        Syntax::Do.read_any(text).map(|parsed| parsed.reasoning())
    }

    /// The profile whose models write a reply like this one; `None` if it has no call. Every `do(...)` counts as
    /// [`Profile::General`].
    pub fn profile_of(text: &str) -> Option<Profile> {
        Syntax::Do.read_any(text).map(|parsed| parsed.profile)
    }
}
