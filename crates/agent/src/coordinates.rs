//! What the numbers of a reply count. That is declared, since below 1000 the numbers cannot tell.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The coordinate space of a model's prompts and replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Coordinates {
    /// From 0 to 999 across and down the screen. 1000 is the far edge too.
    Thousandths,
    /// Pixels of the screenshot as the model sees it, or of the screen where it sees none.
    ImagePixels,
    /// Pixels of the screen.
    ScreenPixels,
}

/// A name that is not one of [`Coordinates`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown coordinates `{0}`; choose thousandths, image-pixels or screen-pixels")]
pub struct UnknownCoordinates(String);

impl Coordinates {
    /// Every space.
    pub const ALL: &[Self] = &[Self::Thousandths, Self::ImagePixels, Self::ScreenPixels];

    /// The name that `--coordinates` takes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Thousandths => "thousandths",
            Self::ImagePixels => "image-pixels",
            Self::ScreenPixels => "screen-pixels",
        }
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Coordinates {
    type Err = UnknownCoordinates;

    fn from_str(name: &str) -> Result<Self, UnknownCoordinates> {
        let spelt = name.to_ascii_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|it| it.name() == spelt).ok_or_else(|| UnknownCoordinates(name.to_owned()))
    }
}
