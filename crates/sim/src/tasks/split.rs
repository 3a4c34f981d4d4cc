//! The evaluation splits.

use std::fmt;
use std::str::FromStr;

/// How far an evaluation's tasks are from those of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// New seeds of the training templates.
    Instance,
    /// Unseen templates in seen apps.
    Template,
    /// Unseen apps.
    App,
}

/// A name that is no [`Split`]'s.
#[derive(Debug, thiserror::Error)]
#[error("there is no split \"{0}\": the splits are instance, template and app")]
pub struct UnknownSplit(String);

impl Split {
    /// Every split.
    pub const ALL: &[Self] = &[Self::Instance, Self::Template, Self::App];
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Instance => "instance",
            Self::Template => "template",
            Self::App => "app",
        })
    }
}

impl FromStr for Split {
    type Err = UnknownSplit;

    fn from_str(name: &str) -> Result<Self, UnknownSplit> {
        let mut splits = Self::ALL.iter().copied();
        splits.find(|split| split.to_string() == name).ok_or_else(|| UnknownSplit(name.to_owned()))
    }
}
