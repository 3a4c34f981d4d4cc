//! Why a reply names no action.

use crate::{Coordinates, Profile};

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
    /// The call names an action that no phone here carries out.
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
    /// A box or a point lies outside the declared coordinates.
    #[error(
        "`{name}` lies outside [0,0] to [{},{}], the screen in {coordinates}; for a model that counts otherwise, set \
         --coordinates", limits[0], limits[1]
    )]
    OutsideSpace {
        /// The argument.
        name: &'static str,
        /// What the reply was read in.
        coordinates: Coordinates,
        /// The largest x and y.
        limits: [u32; 2],
    },
    /// A box or a point is given from 0 to 1.
    #[error("`{name}` is in fractions of the screen, and --coordinates is {coordinates}")]
    Fractions {
        /// The argument.
        name: &'static str,
        /// What the reply was read in.
        coordinates: Coordinates,
    },
    /// The call is only spoken of, as in "I must not do(...)".
    #[error("the call stands in mid-sentence, so it is no action; it needs a line of its own")]
    MidSentence,
    /// The model called a tool that it does not have.
    #[error("the reply is a tool call of {0:?}, and there is no such tool")]
    UnknownTool(String),
    /// The reply is in the form of another profile.
    #[error("expected {expected}, found {found}, which --profile {profile} reads")]
    OtherSyntax {
        /// What this profile reads.
        expected: &'static str,
        /// What the reply is.
        found: String,
        /// The profile that it looks like.
        profile: Profile,
    },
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
