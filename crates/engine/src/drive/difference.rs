//! The difference between any two screens, for people to read.

use std::collections::HashSet;

use tapwright_screen::Dump;

use super::entry::Entry;
use super::matching::pairs;

/// One line for each element that has gone (`-`), changed its state or value (`~`), or come (`+`).
///
/// Places do not count, nor do the system's bars. The text is empty if nothing else differs.
pub fn difference(before: &Dump, after: &Dump) -> String {
    let (before, after) = (Entry::all(before), Entry::all(after));
    let pairs = pairs(&before, &after);
    let kept: HashSet<_> = pairs.iter().flatten().collect();
    let gone = before.iter().enumerate().filter(|(at, _)| !kept.contains(at));
    let rest = after.iter().zip(&pairs).filter_map(|(Entry { description, .. }, pair)| {
        let Some(old) = pair.map(|at| &before[at].description) else { return Some(format!("+ {description}\n")) };
        (old != description).then(|| format!("~ {description} (was: {old})\n"))
    });
    gone.map(|(_, entry)| format!("- {}\n", entry.description)).chain(rest).collect()
}
