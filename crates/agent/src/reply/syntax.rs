//! The languages that models answer in, and what a reply in any of them comes to.

use super::call::Call;
use super::space::Numbers;
use super::{ReplyError, arguments, frame, mobile_use, quoting, tool_call, ui_tars};
use crate::{Action, Profile};

/// A profile reads one of these, and refuses the others by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// MobileRL's `do(...)` and `finish(...)`.
    Do,
    /// A call of the tool `mobile_use`, in JSON or in XML.
    ToolCall,
    /// `click(...)` and the like.
    UiTars,
}

/// A reply in its parts. Its numbers are not yet checked against a screen.
pub struct Parsed<'a> {
    /// Still escaped.
    pub thought: String,
    /// The sentence after `Action:`, which some profiles keep of a step. Still escaped.
    pub summary: String,
    /// The call as it was written.
    pub source: &'a str,
    pub intent: Result<Intent, ReplyError>,
    /// Whether the call is the answer however the reply might have gone on, had it not been cut off.
    pub is_settled: bool,
    /// The profile whose models write like this.
    pub profile: Profile,
}

/// What a call asks for.
#[derive(Debug, PartialEq)]
pub struct Intent {
    pub action: Action<Numbers>,
    /// See [`Decision`](crate::Decision) for these.
    pub question: Option<String>,
    pub presses_enter: bool,
    pub no_effect: Option<String>,
}

impl From<Action<Numbers>> for Intent {
    fn from(action: Action<Numbers>) -> Self {
        Self { action, question: None, presses_enter: false, no_effect: None }
    }
}

impl Intent {
    fn of(call: &Call) -> Result<Self, ReplyError> {
        Ok(Self { question: arguments::question(call)?, ..arguments::action(call)?.into() })
    }

    /// A press of the key with this name. The models know keys that no phone here has, which then do nothing.
    pub fn key(name: &str) -> Self {
        match name.trim().to_lowercase().trim_start_matches("keycode_") {
            "back" => Action::Back.into(),
            "home" => Action::Home.into(),
            "enter" | "return" => Action::Enter.into(),
            _ => {
                let name: String = name.chars().take(40).collect();
                let why = format!("the key {name:?} cannot be pressed; the keys are Back, Home and Enter");
                Self { no_effect: Some(why.clone()), ..Action::Note { message: why }.into() }
            }
        }
    }
}

impl Syntax {
    /// Reads `reply`. If it is in another syntax, the error says which.
    pub fn read(self, reply: &str) -> Result<Parsed<'_>, ReplyError> {
        self.read_own(reply).map_err(|error| match error {
            ReplyError::Syntax { .. } => {
                let other = Self::ALL.into_iter().filter(|it| *it != self).find_map(|it| it.read_own(reply).ok());
                other.map_or(error, |other| other.refusal(self))
            }
            _ => error,
        })
    }

    /// Reads a reply that any policy may have given, in this syntax if it can.
    pub fn read_any(self, reply: &str) -> Option<Parsed<'_>> {
        let others = Self::ALL.into_iter().filter(|it| *it != self);
        [self].into_iter().chain(others).find_map(|it| it.read_own(reply).ok())
    }

    const ALL: [Self; 3] = [Self::Do, Self::ToolCall, Self::UiTars];

    fn read_own(self, reply: &str) -> Result<Parsed<'_>, ReplyError> {
        match self {
            Self::Do => frame::read(reply).map(|frame::SplitReply { thought, call, is_settled }| Parsed {
                thought,
                summary: String::new(),
                source: call.source,
                intent: Intent::of(&call),
                is_settled,
                profile: Profile::General,
            }),
            Self::ToolCall => tool_call::read(reply),
            Self::UiTars => ui_tars::read(reply),
        }
    }

    /// What a reply must hold, in words for a model.
    pub const fn calls(self) -> &'static str {
        match self {
            Self::Do => "a call, do(...) or finish(...)",
            Self::ToolCall => "a tool call of mobile_use",
            Self::UiTars => "`Action:` and a call such as click(...)",
        }
    }
}

impl Parsed<'_> {
    /// The thought as plain text, or failing that the summary.
    pub fn reasoning(&self) -> String {
        quoting::unescape_thought(if self.thought.trim().is_empty() && !self.summary.is_empty() {
            &self.summary
        } else {
            &self.thought
        })
    }

    fn refusal(&self, expected: Syntax) -> ReplyError {
        let function = self.source.split('(').next().unwrap_or_default().trim();
        let found = match (self.profile.syntax(), &self.intent) {
            (Syntax::Do, _) => format!("{function}(...) in the format of MobileRL"),
            (Syntax::ToolCall, Err(error @ ReplyError::UnknownTool(_))) => return error.clone(),
            (Syntax::ToolCall, _) => format!("a tool call of {:?}", mobile_use::NAME),
            (Syntax::UiTars, _) => format!("{function}(...) in the format of UI-TARS"),
        };
        ReplyError::OtherSyntax { expected: expected.calls(), found, profile: self.profile }
    }
}
