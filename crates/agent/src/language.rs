//! The languages in which tasks are given.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The language of a task's instruction, and of the apps that have an interface in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

/// A code that is no [`Language`]'s.
#[derive(Debug, thiserror::Error)]
#[error("there is no language \"{0}\": the languages are en and zh")]
pub struct UnknownLanguage(String);

impl Language {
    /// Every language.
    pub const ALL: [Self; 2] = [Self::En, Self::Zh];

    /// The one of the two that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self.is_english() { english } else { chinese }
    }

    /// Whether it is the default.
    pub fn is_english(&self) -> bool {
        *self == Self::En
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("en", "zh"))
    }
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(code: &str) -> Result<Self, UnknownLanguage> {
        let is_it = |language: &Self| language.to_string().eq_ignore_ascii_case(code);
        Self::ALL.into_iter().find(is_it).ok_or_else(|| UnknownLanguage(code.to_owned()))
    }
}
