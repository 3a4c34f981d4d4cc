//! What can become of a node in pruning.

use serde::Serialize;

/// What a format did with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is printed.
    Kept {
        /// The index of its first line, from 0.
        line: usize,
    },
    /// Its label is printed as part of another node's.
    Merged {
        /// The index of that node, which is kept.
        into: usize,
    },
    /// It is left out. Its children have fates of their own.
    Removed(Reason),
}

/// A stage of pruning. Each format runs some of them, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Step {
    /// Drops nodes for where they are: the paper's step 1.
    Visibility,
    /// Drops nodes with nothing to read or use: the paper's step 2.
    Function,
    /// Moves labels into their controls.
    Merge,
    /// Drops the wrappers of `mobilerl` and the covered nodes of `androidlab`.
    Structure,
}

impl Step {
    /// The step's name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Visibility => "visibility",
            Self::Function => "function",
            Self::Merge => "merge",
            Self::Structure => "structure",
        }
    }
}

/// Why a node is left out. `Display` gives a phrase for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its case")]
pub enum Reason {
    #[error("it has no readable bounds")]
    NoBounds,
    #[error("its box is empty or inverted, as when scrolled out of view")]
    EmptyBounds,
    #[error("the dump marks it as not displayed")]
    NotDisplayed,
    #[error("it is off the screen")]
    OffScreen,
    #[error("it is not wholly inside the screen")]
    OutsideScreen,
    #[error("it is not wholly inside its parent")]
    OutsideParent,
    #[error("it is at most 0.5% as wide or as high as the largest node")]
    TooSmall,
    #[error("it has no true flag, text or description")]
    NoFlagOrText,
    #[error("it has nothing to read or use")]
    NothingToUse,
    #[error("it only wraps other nodes")]
    Wrapper,
    #[error("a later node overlaps it")]
    Overlapped,
}

impl Reason {
    /// The step that removes nodes for this reason.
    pub const fn step(self) -> Step {
        match self {
            Self::NoFlagOrText | Self::NothingToUse => Step::Function,
            Self::Wrapper | Self::Overlapped => Step::Structure,
            _ => Step::Visibility,
        }
    }
}
