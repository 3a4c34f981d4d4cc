//! The sizes in which checkpoints differ.
//!
//! New input features go at the end of their row, new symbols at the end of their table, and new layers at the end of
//! their stack. A checkpoint from before them reads only the start of each row.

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
    /// Layers over the instruction alone, after the first.
    pub context_layers: usize,
    pub joint_layers: usize,
}

impl Sizes {
    pub const FIRST: Self = Self {
        global_features: 377,
        word_features: 259,
        item_features: 606,
        symbols: 32,
        context_layers: 0,
        joint_layers: 2,
    };
    pub const LATEST: Self = Self {
        global_features: GLOBAL_FEATURES,
        word_features: WORD_FEATURES,
        item_features: ITEM_FEATURES,
        symbols: SYMBOLS,
        context_layers: 2,
        joint_layers: 4,
    };

    pub fn of_file(weights: &ModelFile) -> Result<Self, Error> {
        let rows = |name: &str, size: fn(Self) -> usize| {
            let rows = weights.tensor(name)?.shape().first().copied().unwrap_or(0);
            let known = size(Self::FIRST)..=size(Self::LATEST);
            known.contains(&rows).then_some(rows).ok_or_else(|| weights.damaged(format_args!("{name} has {rows} rows")))
        };
        let layers = |name: &str, size: fn(Self) -> usize| {
            let has = |layer: &usize| weights.has_tensor_under(&format!("encoder.{name}.{layer}."));
            (0..size(Self::LATEST)).take_while(has).count().max(size(Self::FIRST))
        };
        Ok(Self {
            context_layers: layers("context", |it| it.context_layers),
            joint_layers: layers("joint", |it| it.joint_layers),
            global_features: rows("encoder.situation.weight", |it| it.global_features)?,
            word_features: rows("encoder.word.weight", |it| it.word_features)?,
            item_features: rows("encoder.item.weight", |it| it.item_features)?,
            symbols: rows("decoder.symbols", |it| it.symbols)?,
        })
    }
}
