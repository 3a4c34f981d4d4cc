//! The five output formats.

mod androidlab;
mod compact;
mod json;
mod mobilerl;
mod options;
mod output;
mod overlaps;
mod paper;
mod upstream;

use std::fmt;
use std::str::FromStr;

pub use options::Options;
pub(crate) use output::Output;

use crate::{Dump, Step};

/// A way to print a pruned screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The three steps published in the MobileRL paper.
    #[default]
    Paper,
    /// One short line for everything that a person could see and use.
    Compact,
    /// The input of the released MobileRL checkpoints, byte for byte.
    MobileRl,
    /// The input of the released Android-Lab checkpoints, byte for byte.
    AndroidLab,
    /// The elements of `Compact`, with boxes in pixels.
    Json,
}

/// A name that is not a [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown format `{0}`; choose paper, compact, mobilerl, androidlab or json")]
pub struct UnknownFormat(String);

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Paper, Self::Compact, Self::MobileRl, Self::AndroidLab, Self::Json];

    /// The name that `--format` takes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Compact => "compact",
            Self::MobileRl => "mobilerl",
            Self::AndroidLab => "androidlab",
            Self::Json => "json",
        }
    }

    pub(crate) const fn steps(self) -> &'static [Step] {
        use Step::{Function, Merge, Structure, Visibility};
        match self {
            Self::Paper => &[Visibility, Function],
            Self::Compact | Self::Json => &[Visibility, Function, Merge],
            Self::MobileRl => &[Visibility, Function, Merge, Structure],
            Self::AndroidLab => &[Visibility, Function, Structure],
        }
    }

    pub(crate) fn print(self, dump: &Dump, options: &Options) -> Output {
        let (tree, screen) = (&*dump.tree, dump.screen());
        match self {
            Self::Paper => paper::print(tree, screen, options),
            Self::Compact => compact::print(&dump.selection(options), screen, options),
            Self::MobileRl => mobilerl::print(tree, screen),
            Self::AndroidLab => androidlab::print(tree),
            Self::Json => json::print(&dump.selection(options), screen, dump.warnings()),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
