//! What a recording achieved, as far as its screens show that.

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use tapwright_agent::{Action, Episode};
use tapwright_screen::Flag;

use super::screen::{Item, Screen, quoted};
use super::script::{Step, View};
use super::target::{Found, Renames, Target};
use crate::drive::is_loading;

static TIME_OF_DAY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)([0-9]{1,2}):([0-9]{2})(:[0-9]{2})?(\s?[AP]M\b)?").expect("it is valid"));

/// A recorded element with its label and its state.
#[derive(Clone)]
pub struct Fact(pub Target);

impl Fact {
    fn all_on(screen: &Rc<Screen>) -> impl Iterator<Item = Self> {
        let tells = |item: &Item| (item.is_labelled() || item.state().is_some()) && !item.is_list();
        screen.those(tells).into_iter().map(|at| Self(Target::new(screen, at)))
    }

    fn item(&self) -> &Item {
        self.0.item()
    }

    /// Its element on `screen`, in whichever state.
    pub fn counterpart<'a>(&self, screen: &'a Screen, renames: &Renames) -> Option<&'a Item> {
        if let Found::One(at) = self.0.find(screen, renames) { Some(&screen.items[at]) } else { None }
    }

    pub fn holds_on(&self, screen: &Screen, renames: &Renames) -> bool {
        match self.0.find(screen, renames) {
            Found::One(at) => {
                let now = &screen.items[at];
                // An element that stands for it may have another value.
                let is_same = |(old, new)| renames.is_same_text(old, new);
                let has_texts = self.item().parts().all(|old| now.parts().any(|new| is_same((old, new))));
                let has_value = now.has(Flag::Editable) && is_same((self.item().title(), now.title()));
                now.state() == self.item().state() && (has_texts || has_value)
            }
            Found::Several(_) => self.item().state().is_none(),
            Found::None => false,
        }
    }

    /// Whether `screen` has just this, and not something that it is a part of.
    pub fn is_left_on(&self, screen: &Screen, renames: &Renames) -> bool {
        let is_whole = |now: &Item| now.parts().count() == self.item().parts().count();
        self.counterpart(screen, renames).is_some_and(is_whole) && self.holds_on(screen, renames)
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0)?;
        self.item().state().map_or(Ok(()), |state| write!(f, " ({state})"))
    }
}

/// How a page differs after a step from when the recording last saw it.
#[derive(Clone, Default)]
pub struct Changes {
    /// What it no longer has.
    outdated: Vec<Fact>,
    /// Titles of touched rows that have left their place in a long list. They may have moved out of sight.
    displaced: Vec<String>,
    /// Typed texts that it has begun to show outside their fields.
    pub saved: Vec<String>,
    /// Pairs of titles whose second used to come first, as before the list was sorted.
    overtaken: Vec<[String; 2]>,
}

impl Changes {
    /// `views` are the screens so far, and `typed` the texts.
    pub fn new(views: &[View], after: &Rc<Screen>, typed: &[String]) -> Self {
        let is_new = |text: &&String| shows_text(after, text) && !views.iter().any(|it| shows_text(&it.screen, text));
        let saved = typed.iter().filter(is_new).cloned().collect();
        let is_on_page = |view: &View| view.screen.is_same_page(after);
        let Some(last) = views.iter().rposition(is_on_page).filter(|_| !is_loading(&after.observation.dump)) else {
            return Self { saved, ..Self::default() };
        };
        let (before, since) = (&views[last].screen, &views[last..]);
        let outdated = Fact::all_on(before).filter(|fact| is_outdated(fact, after)).collect();
        let touched = since.iter().flat_map(|view| &view.touched).map(|it| it.anchor().unwrap_or_else(|| it.clone()));
        let rows = touched.filter_map(|target| before.titled(target.item().title()));
        let rows = Vec::from_iter(rows.filter(|row| row.list.is_some() && !row.has(Flag::Editable)).map(Item::title));
        let is_still = !since.iter().any(|view| view.is_scroll);
        let is_displaced = |title: &&&str| is_still && after.has_list() && !after.titles().contains(**title);
        let is_at_top = is_still && !views.iter().any(|view| view.is_scroll && is_on_page(view));
        let displaced = Vec::from_iter(rows.iter().filter(is_displaced).map(|title| (*title).to_owned()));
        let overtaken = if is_at_top && displaced.is_empty() { overtaken(before, after) } else { Vec::new() };
        Self { outdated, displaced, saved, overtaken }
    }

    /// A row that should have left its place, and is still where it was on the phone's `earlier` screens.
    pub fn unmoved_on(&self, screen: &Screen, earlier: &[Rc<Screen>]) -> Option<String> {
        let is_unmoved = |title: &&String| {
            let views = earlier.iter().rev().filter(|view| view.is_same_page(screen));
            let then = views.filter_map(|view| view.title_above(title)).next();
            then.is_some() && then == screen.title_above(title)
        };
        self.displaced.iter().find(is_unmoved).map(|title| format!("{} is still there", quoted(title)))
    }

    /// What `screen` still shows as it was before the step.
    pub fn missed_on(&self, screen: &Screen, renames: &Renames) -> Option<String> {
        let left = self.outdated.iter().find(|fact| fact.is_left_on(screen, renames));
        let rows = screen.distinct();
        let place = |title: &str| rows.iter().position(|row| row.title() == title);
        let mut pairs = self.overtaken.iter();
        let unsorted = pairs.find(|[first, second]| place(first).zip(place(second)).is_some_and(|(a, b)| a > b));
        left.map(|fact| format!("{} is still {}", fact.0, fact.item().state().unwrap_or("there"))).or_else(|| {
            unsorted.map(|[first, second]| format!("{} should come before {}", quoted(first), quoted(second)))
        })
    }

    fn is_empty(&self) -> bool {
        self.outdated.is_empty() && self.overtaken.is_empty()
    }
}

pub fn shows_text(screen: &Screen, text: &str) -> bool {
    screen.labelled().any(|item| !item.has(Flag::Editable) && item.parts().any(|part| part == text.trim()))
}

/// Whether `fact` has changed or gone by `after`, and is not just out of sight.
fn is_outdated(fact: &Fact, after: &Screen) -> bool {
    let (item, before) = (fact.item(), &fact.0.screen);
    if let Some(now) = fact.counterpart(after, &Renames::default()) {
        return now.state() != item.state();
    }
    if item.has(Flag::Editable) || before.clipping(item).1 || before.titled(item.title()).is_none() {
        return false;
    }
    if after.titles().contains(item.title()) {
        // A row at the edge loses some of its texts.
        let is_cut = |now: &Item| {
            let (is_at_top, is_at_bottom) = after.clipping(now);
            is_at_bottom || (is_at_top && item.label.ends_with(&now.label))
        };
        let has_changed = |now: &Item| {
            now.parts().count() != item.parts().count() || !item.parts().all(|it| now.parts().any(|new| new == it))
        };
        return after.titled(item.title()).is_some_and(|now| has_changed(now) && !is_cut(now));
    }
    // Unless something has come to lie over it.
    !after.has_list() && !after.observation.dump.as_elements().iter().any(|element| element.text == item.element.text)
}

/// Both screens show the start of their list.
fn overtaken(before: &Screen, after: &Screen) -> Vec<[String; 2]> {
    let [mut old, mut new] = [before, after].map(|screen| {
        let is_row = |item: &&Item| item.owner.is_none() && (item.list.is_some() || !screen.has_list());
        let is_chip = |item: &Item| item.bounds().width() < screen.bounds().width() / 3;
        let rows = screen.distinct().into_iter().filter(is_row).filter(|item| !item.has(Flag::Editable));
        Vec::from_iter(rows.filter(|item| item.element.is_control() && !is_chip(item)).map(Item::title))
    });
    // Such as an advert, which keeps its place whatever the order.
    let fixed = Vec::from_iter(old.iter().zip(&new).filter(|(old, new)| old == new).map(|(title, _)| *title));
    for titles in [&mut old, &mut new] {
        titles.retain(|title| !fixed.contains(title));
    }
    let shared = old.iter().filter(|title| new.contains(title)).count();
    if shared == 1 {
        // Two tabs with the same advert.
        return Vec::new();
    }
    let is_replaced = before.has_list() && after.has_list() && fixed.len() < 2 && shared == 0;
    let mut pairs = Vec::new();
    for (at, first) in new.iter().enumerate() {
        let were_before = old.iter().take_while(|title| *title != first);
        let now_after = were_before.filter(|title| is_replaced || new[at..].contains(title));
        // A row that has not been seen was further down. Where nothing scrolls, it is new.
        let has_moved = old.contains(first) || before.has_list();
        pairs.extend(now_after.filter(|_| has_moved).map(|second| [first, second].map(|title| (*title).to_owned())));
    }
    pairs
}

/// What the last screen must hold.
pub struct Outcome {
    pub screen: Rc<Screen>,
    /// What the episode put there. On a page that it only opened, that is all but the buttons.
    pub facts: Vec<Fact>,
    /// The last that it made to that page.
    pub changes: Changes,
    /// The numbers of the instruction, the answer, and all that was typed or touched.
    entered: HashSet<u64>,
}

impl Outcome {
    pub fn new(episode: &Episode, steps: &[Step], views: &[View], screen: Rc<Screen>) -> Self {
        let written = Vec::from_iter(episode.steps.iter().filter_map(|step| match &step.decision.action {
            Action::Type { text } | Action::Finish { message: Some(text) } => Some(text.trim()),
            _ => None,
        }));
        let is_written = |item: &Item| {
            let mut texts = written.iter().filter(|text| !text.is_empty());
            texts.any(|text| item.label.contains(text) || item.parts().any(|it| !it.is_empty() && text.contains(it)))
        };
        let is_button = |item: &Item| {
            let is_narrow = 5 * item.bounds().width() < 3 * screen.bounds().width();
            let is_plain = item.element.is_control() && item.state().is_none() && !item.has(Flag::Editable);
            item.has(Flag::Empty) || (is_plain && (is_narrow || item.element.class.ends_with("Button")))
        };
        // Scrolling about at the end does not make a page one that was there before.
        let acted_on = views.iter().rposition(|view| !view.is_scroll).map_or(0, |last| last + 1);
        let first = views[..acted_on].iter().find(|view| view.screen.is_same_page(&screen));
        let touched = steps.iter().filter_map(|step| step.aim.target()).flat_map(|it| [Some(it.clone()), it.anchor()]);
        let touched = Vec::from_iter(touched.flatten());
        let is_scrolled = views.iter().any(|view| view.is_scroll && view.screen.is_same_page(&screen));
        // Only a part of it shows, and it has nothing to do with the episode.
        let is_at_edge = |item: &Item| {
            let row = item.owner.map_or(item, |owner| &screen.items[owner]);
            let (is_at_top, is_at_bottom) = screen.clipping(row);
            (is_at_bottom || (is_at_top && is_scrolled)) && !touched.iter().any(|it| it.item().title() == row.title())
        };
        let is_result = |fact: &Fact| match first {
            _ if is_written(fact.item()) => true,
            _ if is_at_edge(fact.item()) => false,
            Some(first) => !fact.is_left_on(&first.screen, &Renames::default()),
            None => !is_button(fact.item()),
        };
        let facts = Fact::all_on(&screen).filter(is_result).collect();

        let on_page = steps.iter().rev().filter(|step| step.after.is_same_page(&screen));
        let mut changes = on_page.map(|step| &step.changes).find(|it| !it.is_empty()).cloned().unwrap_or_default();
        changes.outdated.retain(|fact| !fact.is_left_on(&screen, &Renames::default()));

        let texts = touched.iter().map(|it| it.item().title()).chain(written).chain([episode.instruction.as_str()]);
        let entered = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_digit())).filter_map(|it| it.parse().ok());
        Self { entered: entered.collect(), facts, changes, screen }
    }

    /// Whether the rest of the list has to be looked at, to be sure that something is gone.
    pub fn needs_whole_list(&self) -> bool {
        !self.changes.is_empty()
    }

    /// As [`Fact::holds_on`], but a time of day may differ unless the episode has entered it.
    pub fn holds(&self, fact: &Fact, screen: &Screen, renames: &Renames) -> bool {
        let (item, masked) = (fact.item(), |label: &str| TIME_OF_DAY.replace_all(label, ":").into_owned());
        let is_entered = |time: regex::Captures| {
            [&time[1], &time[2]].iter().any(|number| number.parse().is_ok_and(|it| self.entered.contains(&it)))
        };
        let has_clock = TIME_OF_DAY.is_match(&item.label) && !TIME_OF_DAY.captures_iter(&item.label).any(is_entered);
        let is_later = |now: &Item| now.state() == item.state() && masked(&now.label) == masked(&item.label);
        fact.holds_on(screen, renames) || (has_clock && screen.items.iter().any(is_later))
    }
}
