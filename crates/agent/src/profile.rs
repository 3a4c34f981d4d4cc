//! The families of models, by how they expect to be asked.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Coordinates;

/// A layout of messages, with its image size and its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Profile {
    /// For any instruction-tuned model: the `compact` list, one screenshot, the apps and the steps so far.
    #[default]
    General,
    /// For MobileRL-9B: the `mobilerl` tree, two screenshots and all earlier replies; boxes in 0-999.
    MobileRl,
    /// For AutoGLM-Phone: one screenshot and all earlier replies; points in thousandths.
    AutoGlm,
}

/// A name that is not a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown profile `{0}`; choose general, mobilerl or autoglm")]
pub struct UnknownProfile(String);

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[Self::General, Self::MobileRl, Self::AutoGlm];

    /// The name that `--profile` takes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::MobileRl => "mobilerl",
            Self::AutoGlm => "autoglm",
        }
    }

    /// What its prompts and replies count in, unless a [`Prompt`](super::Prompt) says otherwise.
    pub const fn coordinates(self) -> Coordinates {
        match self {
            Self::General | Self::MobileRl | Self::AutoGlm => Coordinates::Thousandths,
        }
    }

    pub(super) const fn max_pixels(self) -> Option<u32> {
        match self {
            Self::General => Some(1_000_000),
            // As in MobileRL's released configurations.
            Self::MobileRl => Some(500_000),
            Self::AutoGlm => None,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        let found = Self::ALL.iter().copied().find(|profile| profile.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownProfile(name.to_owned()))
    }
}
