//! Why a reply names no action.

/// Why a reply names no action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplyError {
    /// The reply stops inside its thought.
    #[error("the reply has <think> but no </think>; it may have run into the token limit")]
    UnfinishedThought,
    /// The answer is not written as a call.
    #[error("expected {expected}, found {found}")]
    Syntax {
        /// What the grammar allows there.
        expected: &'static str,
        /// The start of what stands there.
        found: String,
    },
    /// `do` names an action that no phone here carries out.
    #[error("there is no action {0:?}")]
    UnknownAction(String),
    /// The action lacks an argument that it needs.
    #[error("the call has no `{0}`")]
    MissingArgument(&'static str),
    /// An argument stands twice.
    #[error("the call gives `{0}` twice")]
    RepeatedArgument(String),
    /// An argument has a value that it cannot take.
    #[error("`{name}` must be {expected}")]
    BadArgument {
        /// The argument.
        name: &'static str,
        /// The values that it can take.
        expected: &'static str,
    },
    /// A touch, given in pixels, would miss the screen.
    #[error("`{0}` has a value over 999, so it is in pixels, but it lies outside the screen")]
    OffScreen(&'static str),
    /// The reply offers more than one call, and nothing tells which is meant.
    #[error("the reply has several calls, where one is allowed")]
    SeveralCalls,
}

impl ReplyError {
    /// `rest` stands where something else is `expected`.
    pub(super) fn syntax(expected: &'static str, rest: &str) -> Self {
        let start: String = rest.trim().chars().take(30).collect();
        let found = if start.is_empty() { "the end of the reply".to_owned() } else { format!("{start:?}") };
        Self::Syntax { expected, found }
    }
}
