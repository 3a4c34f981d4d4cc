//! The sizes in which checkpoints differ.
//!
//! New input features go at the end of their row, and new symbols at the end of their table. A checkpoint from before
//! them reads only the start of each row, and so acts exactly as it did.

use super::grammar::SYMBOLS;
use super::input::{GLOBAL_FEATURES, ITEM_FEATURES, WORD_FEATURES};
use crate::Error;
use crate::checkpoint::ModelFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub global_features: usize,
    pub word_features: usize,
    pub item_features: usize,
    pub symbols: usize,
}

impl Sizes {
    pub const FIRST: Self = Self { global_features: 377, word_features: 259, item_features: 606, symbols: 32 };
    pub const LATEST: Self = Self {
        global_features: GLOBAL_FEATURES,
        word_features: WORD_FEATURES,
        item_features: ITEM_FEATURES,
        symbols: SYMBOLS,
    };

    pub fn of_file(weights: &ModelFile) -> Result<Self, Error> {
        let rows = |name: &str, size: fn(Self) -> usize| {
            let rows = weights.tensor(name)?.shape().first().copied().unwrap_or(0);
            let known = size(Self::FIRST)..=size(Self::LATEST);
            known.contains(&rows).then_some(rows).ok_or_else(|| weights.damaged(format_args!("{name} has {rows} rows")))
        };
        Ok(Self {
            global_features: rows("encoder.situation.weight", |it| it.global_features)?,
            word_features: rows("encoder.word.weight", |it| it.word_features)?,
            item_features: rows("encoder.item.weight", |it| it.item_features)?,
            symbols: rows("decoder.symbols", |it| it.symbols)?,
        })
    }
}
