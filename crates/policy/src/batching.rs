//! Divides work into batches, and finds what need be done only once.

use std::collections::HashMap;
use std::ops::Range;

/// The things that differ, in the order in which they first come, and each thing's place among those.
pub fn distinct<T: Copy + Eq + std::hash::Hash>(things: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut distinct, mut places) = (Vec::new(), HashMap::new());
    let place = |thing: T| {
        *places.entry(thing).or_insert_with(|| {
            distinct.push(thing);
            distinct.len() - 1
        })
    };
    let places = things.map(place).collect();
    (distinct, places)
}

/// `all` in parts of like length, and of at most `longest`.
pub fn blocks(all: Range<usize>, longest: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let count = all.len().div_ceil(longest);
    (0..count).map(move |at| all.start + all.len() * at / count..all.start + all.len() * (at + 1) / count)
}
