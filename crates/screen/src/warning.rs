//! What a reader should know about a dump that could be read.

use serde::{Serialize, Serializer};

use crate::Size;

/// A reason why the output may not be the screen that the user means. As JSON it is its message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The text holds U+FFFD, which a decoder puts for bytes that are not valid in its encoding.
    #[error(
        "some characters show as \u{fffd}, the mark of a wrong encoding; save the dump as UTF-8, or use `adb pull`"
    )]
    Encoding,
    /// The input holds this many dumps.
    #[error("the input holds more than one dump ({0}); the last is used")]
    SeveralDumps(usize),
    /// The dump covers this many displays.
    #[error("the dump covers {0} displays; the first is used")]
    SeveralDisplays(usize),
    /// This message, beside the dump, says that dumping failed.
    #[error("the input also says \"{0}\", so the dump may be a stale one from an earlier screen; dump again")]
    Stale(String),
    /// The input is one node and its children, without `<hierarchy>`.
    #[error("there is no <hierarchy> around the nodes, so this may be only part of a screen")]
    Fragment,
    /// This many nodes have a label or a use, and a `bounds` attribute that is missing or unreadable.
    #[error("{0} node(s) with text or an action have no readable bounds, so their place on the screen is unknown")]
    UnplacedNodes(usize),
    /// No node has a label or a use.
    #[error("no node has text or an action; the app is still loading, or draws everything itself as a game does")]
    NothingDescribed,
    /// The dump holds only a dialog or a menu, so this size is a lower bound.
    #[error("no window covers the screen, so its size is taken as {0}; give the true size for exact 0-999 boxes")]
    ScreenGuessed(Size),
    /// The size that was given leaves out much of the dump, whose windows span this one.
    #[error(
        "the dump spans {0}, more than the given size, so part of it is cut off; give the size in the dump's pixels"
    )]
    ScreenTooSmall(Size),
    /// Every window lies off the screen, so nothing shows and the windows do not tell the size.
    #[error("every window lies off the screen, as during an animation; wait a moment, then dump again")]
    OffScreen,
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
