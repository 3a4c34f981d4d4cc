//! A screen's elements with ids. An element keeps its id while it stays on its page, and no id is ever given twice.

use std::collections::HashSet;

use tapwright_agent::Observation;

use super::entry::{Entry, quoted};
use super::matching::{is_same_but_for_digits, pairs};

/// The default stands before the first screen.
#[derive(Clone, Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// The highest id that has been given so far.
    pub last_id: usize,
    app: String,
    /// Counts the pages, from 1.
    page: usize,
}

impl Listing {
    /// The listing of the screen that follows this one.
    pub fn next(&self, screen: &Observation) -> Self {
        let in_front = screen.foreground_app();
        let app = in_front.name.or(in_front.package).unwrap_or_default();
        let mut next = Self { entries: Entry::all(&screen.dump), app, last_id: self.last_id, page: self.page };
        let pairs = pairs(&self.entries, &next.entries);
        // Every page has its "Save" or "OK", and an id must not lead from one to another's.
        let is_same_page = self.page > 0
            && next.app == self.app
            && is_same_but_for_digits(self.title(), next.title())
            && 2 * pairs.iter().flatten().count() >= self.entries.len().min(next.entries.len());
        next.page += usize::from(!is_same_page);
        for (entry, pair) in next.entries.iter_mut().zip(pairs) {
            let kept = pair.filter(|_| is_same_page);
            next.last_id += usize::from(kept.is_none());
            entry.id = kept.map_or(next.last_id, |at| self.entries[at].id);
        }
        next
    }

    /// Makes every listing count as another page than this one.
    pub fn forget_page(&mut self) {
        self.page = 0;
    }

    pub fn position(&self, id: usize) -> Option<usize> {
        self.entries.iter().position(|entry| entry.id == id)
    }

    pub fn get(&self, id: usize) -> Option<&Entry> {
        self.position(id).map(|at| &self.entries[at])
    }

    /// The entry of one of the dump's elements, by its index.
    pub fn of_element(&self, index: usize) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.element.id == index)
    }

    /// Every element, indented by its depth.
    pub fn whole(&self) -> String {
        let lines = self.entries.iter().map(|entry| format!("{}{entry}\n", " ".repeat(entry.depth)));
        format!("<screen app={}>\n{}</screen>", quoted(&self.app), String::from_iter(lines))
    }

    /// What a reader of `shown` must know to have this screen: the changes, or the whole where that is shorter.
    /// `None` if the two read alike.
    pub fn since(&self, shown: &Self) -> Option<String> {
        let kept = |one: &Self, other: &Self| {
            let others: HashSet<_> = other.ids().collect();
            Vec::from_iter(one.ids().filter(|id| others.contains(id)))
        };
        if self.page != shown.page || kept(self, shown) != kept(shown, self) {
            return Some(self.whole());
        }
        let mut lines = Vec::from_iter(ranges(shown.ids().filter(|&id| self.get(id).is_none()).collect()));
        // The unchanged element above, which tells where new ones stand.
        let mut above = None;
        for entry in &self.entries {
            match shown.get(entry.id) {
                Some(old) if old.description == entry.description => above = Some(entry.id),
                Some(_) => {
                    above = None;
                    lines.push(format!("~ {entry}"));
                }
                None => {
                    lines.extend(above.take().map(|id| format!("after @{id}:")));
                    lines.push(format!("+ {entry}"));
                }
            }
        }
        let (changes, whole) = (format!("<changes>\n{}\n</changes>", lines.join("\n")), self.whole());
        (!lines.is_empty()).then_some(if changes.len() < whole.len() { changes } else { whole })
    }

    /// Whether an element is in another place than on `shown`.
    pub fn has_moved_since(&self, shown: &Self) -> bool {
        self.entries.iter().any(|it| shown.get(it.id).is_some_and(|old| old.element.bounds != it.element.bounds))
    }

    fn ids(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.id)
    }

    /// The first text that is no control.
    fn title(&self) -> &str {
        let mut elements = self.entries.iter().map(|entry| &entry.element);
        elements.find(|it| !it.is_control() && !it.text.is_empty()).map_or("", |it| &it.text)
    }
}

/// `- @3..@7 @9`
fn ranges(mut ids: Vec<usize>) -> Option<String> {
    ids.sort_unstable();
    let range = |run: &[usize]| match run {
        [first, .., last] => format!(" @{first}..@{last}"),
        _ => format!(" @{}", run[0]),
    };
    (!ids.is_empty()).then(|| format!("-{}", String::from_iter(ids.chunk_by(|a, b| a + 1 == *b).map(range))))
}
