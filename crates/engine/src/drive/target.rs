//! Finds the one element that an id or a label names. Anything less certain is an error with the candidates.

use tapwright_screen::{Dump, Flag, Rect};

use super::entry::{Entry, quoted};
use super::listing::Listing;
use super::matching::{is_same_but_for_digits, neighbours};

/// Names the whole screen.
pub const SCREEN: &str = "@0";
/// From 0 to 1. A label that is less like the given one is no candidate.
const LEAST_SIMILARITY: f64 = 0.6;

/// A request that was not carried out, because the caller must choose.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    message: String,
    /// Without any, the whole screen is what the caller can choose from.
    pub has_candidates: bool,
}

/// What an element is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Touch,
    Type,
    Swipe,
}

/// The screen now, and as the caller last read it.
pub struct Finder<'a> {
    pub dump: &'a Dump,
    pub now: &'a Listing,
    pub shown: &'a Listing,
}

impl Refusal {
    pub fn new<'a>(reason: impl Into<String>, candidates: impl IntoIterator<Item = &'a Entry>) -> Self {
        let lines: String = candidates.into_iter().map(|entry| format!("{entry}\n")).collect();
        let (mut message, has_candidates) = (reason.into(), !lines.is_empty());
        if has_candidates {
            message += &format!("\n<candidates>\n{lines}</candidates>");
        }
        Self { message, has_candidates }
    }
}

impl<'a> Finder<'a> {
    /// The element that `name` names, if it can be used for `purpose` now.
    pub fn element(&self, name: &str, purpose: Purpose) -> Result<&'a Entry, Refusal> {
        let name = name.trim();
        let id = name.strip_prefix('@').and_then(|number| number.parse().ok());
        let entry = id.map_or_else(|| self.by_label(name, purpose), |id| self.by_id(id))?;
        let element = &entry.element;
        if element.flags.has(Flag::Covered) {
            let cover = element.covered_by.and_then(|index| self.now.of_element(index));
            let what = cover.map_or("covered, or scrolled out of sight".to_owned(), |it| format!("covered by {it}"));
            let reason = format!("{entry} is {what}. Close what lies on top, or scroll. These can be reached:");
            return Err(Refusal::new(reason, self.usable(Purpose::Touch)));
        }
        let unfit = match purpose {
            _ if element.bounds.is_empty() => "has no place on the screen",
            _ if element.flags.has(Flag::Disabled) => "is disabled",
            Purpose::Type if !element.flags.has(Flag::Editable) => "is no text field",
            _ => return Ok(entry),
        };
        Err(Refusal::new(format!("{entry} {unfit}."), self.usable(purpose)))
    }

    /// The box to touch, and its words. `at` is a place in the element, in percent of its width and height.
    pub fn area(&self, name: &str, at: Option<[f32; 2]>) -> Result<(Rect, String), Refusal> {
        let entry = (name.trim() != SCREEN).then(|| self.element(name, Purpose::Touch)).transpose()?;
        let (bounds, words) = entry.map_or_else(
            || (self.dump.screen().to_rect(), "the screen".to_owned()),
            |entry| (entry.element.bounds, format!("@{}", entry.id)),
        );
        let Some([across, down]) = at else {
            let reason = || Refusal::new(format!("{SCREEN} is the whole screen, so it needs `at`."), []);
            return entry.map(|_| (bounds, words)).ok_or_else(reason);
        };
        let along = |start: i32, length: i32, percent: f32| start + ((length - 1) as f32 * percent / 100.0) as i32;
        let (x, y) = (along(bounds.left, bounds.width(), across), along(bounds.top, bounds.height(), down));
        if let Some((entry, top)) = entry.zip(self.dump.element_at((x, y)))
            && !self.lies_in(top.id, entry.element.id)
            && !self.lies_in(entry.element.id, top.id)
        {
            return Err(Refusal::new(format!("That place of {entry} is covered."), self.now.of_element(top.id)));
        }
        Ok((Rect::new(x, y, x + 1, y + 1), format!("{words} at {across}%, {down}%")))
    }

    /// The elements that suit `purpose` and can be reached.
    pub fn usable(&self, purpose: Purpose) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let is_usable = |entry: &&Entry| entry.element.is_reachable() && !entry.element.flags.has(Flag::Disabled);
        self.now.entries.iter().filter(is_usable).filter(move |entry| suits(entry, purpose))
    }

    fn lies_in(&self, inner: usize, outer: usize) -> bool {
        std::iter::successors(Some(inner), |&at| self.dump.as_elements()[at].parent).any(|at| at == outer)
    }

    fn by_id(&self, id: usize) -> Result<&'a Entry, Refusal> {
        let (now, shown) = (self.now, self.shown);
        match (shown.position(id), now.position(id)) {
            (Some(was), Some(is)) => {
                // A row may have been replaced since the caller read it, and its button with it.
                let (old, new) = (neighbours(&shown.entries)[was], neighbours(&now.entries)[is]);
                if old.iter().zip(new).all(|(old, new)| is_same_but_for_digits(old, new)) {
                    return Ok(&now.entries[is]);
                }
                let reason = format!("The screen has changed around @{id}. Call again if it is still the one.");
                Err(Refusal::new(reason, now.get(id)))
            }
            (Some(was), None) => {
                let old = &shown.entries[was];
                let is_alike = |it: &&Entry| it.element.text == old.element.text && it.resource == old.resource;
                let reason = format!("{old} is from an older screen: the screen has changed since you read it.");
                Err(Refusal::new(reason, now.entries.iter().filter(is_alike)))
            }
            _ if (1..=shown.last_id).contains(&id) => Err(Refusal::new(format!("@{id} is from an older screen."), [])),
            _ => Err(Refusal::new(format!("No element that you were shown has the id @{id}."), [])),
        }
    }

    fn by_label(&self, name: &str, purpose: Purpose) -> Result<&'a Entry, Refusal> {
        // It may have been copied with its quotes, which is also how a label like an id is named.
        let spellings = [Some(name.to_owned()), serde_json::from_str(name).ok()];
        let wanted = Vec::from_iter(spellings.iter().flatten().map(|it| folded(it)).filter(|it| !it.is_empty()));
        let entries = || self.now.entries.iter();
        let mut found = Vec::from_iter(entries().filter(|entry| names(entry).any(|it| wanted.contains(&it))));
        // A page's title often repeats the label of its control, and a dialog's button that of one behind it.
        narrow(&mut found, |entry| suits(entry, purpose));
        narrow(&mut found, |entry| entry.element.is_reachable());
        let label = quoted(name);
        match found[..] {
            [only] => Ok(only),
            [first, ..] if !first.element.is_reachable() => Ok(first),
            [_, ..] => {
                Err(Refusal::new(format!("{} elements have the label {label}. Give an id.", found.len()), found))
            }
            [] => {
                let is_near = |own: &str, it: &String| {
                    own.contains(it.as_str()) || strsim::normalized_levenshtein(own, it) >= LEAST_SIMILARITY
                };
                let is_candidate = |entry: &&Entry| {
                    name.parse() == Ok(entry.id) || names(entry).any(|own| wanted.iter().any(|it| is_near(&own, it)))
                };
                let reason = format!("No element has the label {label}. It may be out of sight. An id starts with @.");
                Err(Refusal::new(reason, entries().filter(is_candidate)))
            }
        }
    }
}

/// In lower case, and with single plain spaces: Android writes a narrow one before "PM".
pub fn folded(text: &str) -> String {
    Vec::from_iter(text.to_lowercase().replace('\u{2011}', "-").replace('’', "'").split_whitespace()).join(" ")
}

/// Its whole label, each of the texts that make it up, and the resource name of one without a label.
fn names(Entry { element, .. }: &Entry) -> impl Iterator<Item = String> {
    let as_listed = (!element.name.is_empty()).then(|| format!("#{}", folded(&element.name)));
    let texts = [element.text.as_str(), &element.name].into_iter().chain(element.text.split(" | "));
    texts.chain(element.value.as_deref()).map(folded).chain(as_listed)
}

fn suits(Entry { element, .. }: &Entry, purpose: Purpose) -> bool {
    match purpose {
        Purpose::Touch => element.is_control(),
        Purpose::Type => element.flags.has(Flag::Editable),
        Purpose::Swipe => element.flags.has(Flag::Scrollable) || element.is_control(),
    }
}

/// Keeps the preferred entries, if there are any.
fn narrow(entries: &mut Vec<&Entry>, is_preferred: impl Fn(&Entry) -> bool) {
    if entries.iter().any(|entry| is_preferred(entry)) {
        entries.retain(|entry| is_preferred(entry));
    }
}
