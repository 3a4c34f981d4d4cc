//! The families of models, by how they expect to be asked.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A layout of messages, with its picture size and its coordinates.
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
    const ALL: [Self; 3] = [Self::General, Self::MobileRl, Self::AutoGlm];

    const fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::MobileRl => "mobilerl",
            Self::AutoGlm => "autoglm",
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
        let found = Self::ALL.into_iter().find(|profile| profile.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownProfile(name.to_owned()))
    }
}
