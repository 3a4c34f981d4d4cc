//! The languages of screens and instructions.

use serde::Deserialize;

use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Zh,
    Es,
    De,
    Fr,
    Pt,
    Ru,
    Ar,
    Ja,
    Ko,
    Hi,
}

impl Language {
    /// The language of a screen, and that of its instruction.
    pub fn random_pair(rng: &Rng) -> (Self, Self) {
        use Language::*;
        let other = rng.pick(&[Es, De, Fr, Pt, Ru, Ar, Ar, Ja, Ko, Hi]);
        match rng.categorical(&[(64.0, En), (18.0, Zh), (18.0, other)]) {
            En if rng.bernoulli(0.025) => (En, rng.pick(&[Zh, other])),
            shown if rng.bernoulli(0.12) => (shown, En),
            shown => (shown, shown),
        }
    }

    /// That of the words which the phone and the engine add to an app's own.
    pub fn interface(self) -> tapwright_agent::Language {
        if self == Self::Zh { tapwright_agent::Language::Zh } else { tapwright_agent::Language::En }
    }
}
