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
    /// New seeds of the described apps that may be trained on.
    Described,
    /// The described apps that are held out.
    DescribedApp,
    /// The apps that a user has loaded.
    Custom,
}

/// A name that is no [`Split`]'s.
#[derive(Debug, thiserror::Error)]
#[error("there is no split \"{0}\": the splits are instance, template, app, described and described-app")]
pub struct UnknownSplit(String);

impl Split {
    /// Every split that has built-in templates.
    pub const ALL: &[Self] = &[Self::Instance, Self::Template, Self::App, Self::Described, Self::DescribedApp];

    /// Whether its templates may be trained on.
    pub fn is_for_training(self) -> bool {
        matches!(self, Self::Instance | Self::Described | Self::Custom)
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Instance => "instance",
            Self::Template => "template",
            Self::App => "app",
            Self::Described => "described",
            Self::DescribedApp => "described-app",
            Self::Custom => "custom",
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
