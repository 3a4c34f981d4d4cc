//! Which elements of one screen are still there on the next. In doubt, an element counts as a new one.

use std::collections::HashMap;
use std::hash::Hash;

use tapwright_screen::Flag;

use super::entry::Entry;

/// For each of `after`, its index in `before`.
pub fn pairs(before: &[Entry], after: &[Entry]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; after.len()];
    let screens = [before, after];
    pair_equal(&mut pairs, screens.map(|it| it.iter().map(|entry| Some(identity(entry))).collect()), 1);
    // Each row of a list may have the same button, and after a deletion the next row's is in its very place.
    pair_equal(
        &mut pairs,
        screens.map(|it| it.iter().map(identity).zip(neighbours(it)).map(Some).collect()),
        usize::MAX,
    );
    pair_equal(&mut pairs, screens.map(|it| it.iter().map(field_in_use).collect()), 1);
    pairs
}

/// For each entry, the nearest labels before and after it that no other entry has.
pub fn neighbours(entries: &[Entry]) -> Vec<[&str; 2]> {
    let mut counts = HashMap::<&str, usize>::new();
    entries.iter().for_each(|entry| *counts.entry(&entry.element.text).or_default() += 1);
    let labels = || entries.iter().map(|entry| entry.element.text.as_str());
    let mut neighbours = vec![[""; 2]; entries.len()];
    let mut nearest = [""; 2];
    for (at, (label, from_end)) in labels().zip(labels().rev()).enumerate() {
        for (side, at, label) in [(0, at, label), (1, entries.len() - 1 - at, from_end)] {
            neighbours[at][side] = nearest[side];
            if !label.is_empty() && counts[label] == 1 {
                nearest[side] = label;
            }
        }
    }
    neighbours
}

/// Whether two texts differ in their digits at most, as those of a running clock do.
pub fn is_same_but_for_digits(one: &str, other: &str) -> bool {
    one.replace(char::is_numeric, "") == other.replace(char::is_numeric, "")
}

fn identity(entry: &Entry) -> [&str; 3] {
    [&entry.element.class, &entry.resource, &entry.element.text]
}

/// Typing changes a field's label, and may make it taller.
fn field_in_use(Entry { element, resource, .. }: &Entry) -> Option<(&str, i32, i32)> {
    let is_in_use = element.flags.has(Flag::Editable) && element.flags.has(Flag::Focused);
    is_in_use.then_some((resource, element.bounds.left, element.bounds.top))
}

/// Pairs, in their order, the unpaired entries that have one key, if both screens have as many and at most `most`.
fn pair_equal<Key: Hash + Eq>(pairs: &mut [Option<usize>], keys: [Vec<Option<Key>>; 2], most: usize) {
    let mut is_paired = [vec![false; keys[0].len()], pairs.iter().map(Option::is_some).collect()];
    pairs.iter().flatten().for_each(|&old| is_paired[0][old] = true);
    let mut groups = HashMap::<Key, [Vec<usize>; 2]>::new();
    for (side, keys) in keys.into_iter().enumerate() {
        for (at, key) in keys.into_iter().enumerate().filter(|(at, _)| !is_paired[side][*at]) {
            key.into_iter().for_each(|key| groups.entry(key).or_default()[side].push(at));
        }
    }
    for [old, new] in groups.into_values().filter(|[old, new]| old.len() == new.len() && old.len() <= most) {
        old.into_iter().zip(new).for_each(|(old, new)| pairs[new] = Some(old));
    }
}
