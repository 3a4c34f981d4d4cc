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
    let mut gone = Vec::from_iter((0..before.len()).filter(|at| !kept.contains(at)).map(|at| &before[at].description));
    let mut rest = String::new();
    for (Entry { description, .. }, pair) in after.iter().zip(&pairs) {
        match (pair.map(|at| &before[at].description), gone.iter().position(|old| *old == description)) {
            (Some(old), _) if old == description => {}
            (Some(old), _) => rest += &format!("~ {description} (was: {old})\n"),
            // Which of several look-alikes it is does not matter to a reader.
            (None, Some(at)) => _ = gone.remove(at),
            (None, None) => rest += &format!("+ {description}\n"),
        }
    }
    gone.iter().map(|description| format!("- {description}\n")).chain([rest]).collect()
}
