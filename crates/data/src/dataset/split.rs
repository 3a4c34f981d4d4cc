//! The train, validation and test splits of a data set.

use serde::Serialize;

/// What an episode is for. The later ones are further from training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DataSplit {
    /// Nothing says. It is trained on.
    Unassigned,
    /// To be trained on.
    Train,
    /// For choosing settings.
    Validation,
    /// Never trained on.
    Test,
}

impl DataSplit {
    pub(super) const NAMED: [Self; 3] = [Self::Train, Self::Validation, Self::Test];

    /// Its folder's name. That of `Unassigned` is empty, since those episodes lie in the data set's own folder.
    pub fn name(self) -> &'static str {
        ["", "train", "validation", "test"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        match &*name.to_lowercase() {
            "train" => Some(Self::Train),
            "validation" | "valid" | "val" | "dev" => Some(Self::Validation),
            "test" => Some(Self::Test),
            _ => None,
        }
    }
}
