//! One screen as a replay compares it: the app's elements, and the tree around them.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::iter::successors;

use regex::Regex;
use tapwright_agent::Observation;
use tapwright_screen::{Element, Flag, Format, Options, Rect, TracedNode};

/// Between the texts of one label.
const JOINT: &str = " | ";

pub struct Screen {
    pub observation: Observation,
    /// What a touch can reach, in the dump's order.
    pub items: Vec<Item>,
    pub package: Option<String>,
    nodes: OnceCell<Vec<TracedNode>>,
}

pub struct Item {
    pub element: Element,
    /// Its text, without what the user has asked to ignore.
    pub label: String,
    /// The last part of its resource id.
    pub id: String,
    /// The innermost list around it that can scroll, as an index of the items.
    pub list: Option<usize>,
    /// The labelled control that it lies in, such as the row of an icon.
    pub owner: Option<usize>,
}

impl Item {
    pub fn has(&self, flag: Flag) -> bool {
        self.element.flags.has(flag)
    }

    pub fn bounds(&self) -> Rect {
        self.element.bounds
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        // Unlike a `&str`, a vector can be read from either end.
        Vec::from_iter(self.label.split(JOINT)).into_iter()
    }

    /// Its first text. What follows is mostly a value or a summary.
    pub fn title(&self) -> &str {
        self.label.split(JOINT).next().unwrap_or_default()
    }

    pub fn is_labelled(&self) -> bool {
        !self.label.is_empty()
    }

    /// Labelled, and no control.
    pub fn is_text(&self) -> bool {
        self.is_labelled() && !self.element.is_control()
    }

    /// Whether the two differ at most in their labels and states.
    pub fn is_of_kind(&self, other: &Self) -> bool {
        (&self.element.class, &self.id) == (&other.element.class, &other.id)
            && self.element.is_control() == other.element.is_control()
            && self.owner.is_some() == other.owner.is_some()
    }

    pub fn is_slider(&self) -> bool {
        ["SeekBar", "RatingBar", "Slider"].iter().any(|class| self.element.class.ends_with(class))
    }

    /// A picker's wheel scrolls too, but that changes its value.
    pub fn is_list(&self) -> bool {
        self.has(Flag::Scrollable)
            && !self.element.class.ends_with("Picker")
            && !self.element.class.ends_with("Spinner")
    }

    /// In words; `None` if it is neither a toggle nor selected.
    pub fn state(&self) -> Option<&'static str> {
        let states = [(Flag::Checked, "on"), (Flag::Unchecked, "off"), (Flag::Selected, "selected")];
        states.into_iter().find(|(flag, _)| self.has(*flag)).map(|(_, word)| word)
    }
}

impl Screen {
    pub fn new(observation: Observation, ignored: &[Regex]) -> Self {
        let (dump, mut items) = (&observation.dump, Vec::<Item>::new());
        for element in dump.iter_app_elements() {
            let around = successors(element.parent, |&id| dump.as_elements()[id].parent);
            let mut around = around.filter_map(|id| items.binary_search_by_key(&id, |it| it.element.id).ok());
            let parent = around.clone().next();
            let mask = |text: String, pattern: &Regex| pattern.replace_all(&text, "…").into_owned();
            let item = Item {
                label: if element.text.is_empty() {
                    String::new()
                } else {
                    ignored.iter().fold(element.text.clone(), mask)
                },
                id: dump.resource_name(element),
                list: around.find(|&at| items[at].is_list()),
                owner: parent.filter(|&at| items[at].is_labelled() && !items[at].is_list()),
                element: element.clone(),
            };
            items.push(item);
        }
        Self { items, package: observation.foreground_app().package, nodes: OnceCell::new(), observation }
    }

    pub fn bounds(&self) -> Rect {
        self.observation.dump.screen().to_rect()
    }

    pub fn nodes(&self) -> &[TracedNode] {
        self.nodes.get_or_init(|| self.observation.dump.trace(Format::Compact, &Options::default()).nodes)
    }

    /// The node itself, and then those around it.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.nodes()[node].parent)
    }

    /// The same, short of the first list that scrolls.
    pub fn ancestry_in_row(&self, item: &Item) -> impl Iterator<Item = usize> {
        let list = item.list.map(|list| self.items[list].element.node);
        self.ancestry(item.element.node).take_while(move |&node| Some(node) != list)
    }

    /// Those of the `items` that lie in `node`.
    pub fn among(&self, items: &[usize], node: usize) -> Vec<usize> {
        let is_inside = |&at: &usize| self.ancestry(self.items[at].element.node).any(|around| around == node);
        items.iter().copied().filter(is_inside).collect()
    }

    /// The items that `fits`, with their indices.
    pub fn those(&self, fits: impl Fn(&Item) -> bool) -> Vec<usize> {
        (0..self.items.len()).filter(|&at| fits(&self.items[at])).collect()
    }

    pub fn labelled(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_labelled())
    }

    pub fn titles(&self) -> HashSet<&str> {
        self.labelled().map(Item::title).collect()
    }

    /// The item with this title, unless there are none or several.
    pub fn titled(&self, title: &str) -> Option<&Item> {
        let mut found = self.labelled().filter(|item| item.title() == title);
        found.next().filter(|_| found.next().is_none())
    }

    /// Those whose title names them alone.
    pub fn distinct(&self) -> Vec<&Item> {
        self.labelled().filter(|item| self.titled(item.title()).is_some()).collect()
    }

    /// The title before the row with this one, which is empty for the first. `None` if there is no such row.
    pub fn title_above(&self, title: &str) -> Option<&str> {
        let rows = self.distinct();
        let at = rows.iter().position(|row| row.title() == title)?;
        Some(rows[..at].iter().rfind(|row| row.owner.is_none()).map_or("", |row| row.title()))
    }

    /// Whether the item is on, if it is a switch or a check box, or a row that has one. A radio button cannot be undone.
    pub fn is_on(&self, at: usize) -> Option<bool> {
        let is_toggle = |item: &Item| item.has(Flag::Checkable) && !item.element.class.ends_with("RadioButton");
        // One that takes its own taps is not worked by its row.
        let is_inside = |item: &&Item| item.owner == Some(at) && !item.has(Flag::Clickable);
        let mut items = [&self.items[at]].into_iter().chain(self.items.iter().filter(is_inside));
        items.find(|item| is_toggle(item)).map(|toggle| toggle.has(Flag::Checked))
    }

    pub fn has_list(&self) -> bool {
        self.items.iter().any(Item::is_list)
    }

    /// Whether the item touches its list's upper and lower edge, beyond which some of its texts may lie.
    pub fn clipping(&self, item: &Item) -> (bool, bool) {
        let Some(list) = item.list.map(|list| self.items[list].bounds()) else { return (false, false) };
        (item.bounds().top <= list.top, item.bounds().bottom >= list.bottom)
    }

    /// Whether the list at this index is a strip of chips or cards. A sideways swipe on any other may delete a row.
    pub fn scrolls_sideways(&self, list: usize) -> bool {
        let (own, entries) = (&self.items[list], self.those(|it| it.list == Some(list) && it.owner.is_none()));
        let is_beside = |pair: &[usize]| self.items[pair[0]].bounds().right <= self.items[pair[1]].bounds().left;
        let is_strip = entries.len() > 1 && own.bounds().height() < self.bounds().height() / 5;
        own.element.class.starts_with("Horizontal") || (is_strip && entries.windows(2).all(is_beside))
    }

    /// Whether the app's window is smaller than the screen, as that of a dialog or a menu is.
    pub fn is_dialog(&self) -> bool {
        let window = self.items.first().and_then(|item| self.ancestry(item.element.node).last());
        window.and_then(|root| self.nodes()[root].bounds).is_some_and(|it| it.width() < self.bounds().width())
    }

    /// The text in the app bar, or at the head of a dialog.
    pub fn heading(&self) -> Option<&Item> {
        let first = self.items.iter().find(|item| item.is_text() && item.list.is_none())?;
        (first.bounds().top < self.bounds().height() / 6 || self.is_dialog()).then_some(first)
    }

    pub fn is_launcher(&self) -> bool {
        self.package.as_ref().is_some_and(|package| package.contains("launcher") || package.ends_with(".home"))
    }

    /// A debug build's package has a suffix, and each maker has a launcher of its own.
    pub fn is_in_app_of(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.package, &other.package) else { return true };
        let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
        own == theirs || extends(own, theirs) || extends(theirs, own) || (self.is_launcher() && other.is_launcher())
    }

    /// How many titles both have, and how many the one with fewer has.
    pub fn overlap(&self, other: &Self) -> (usize, usize) {
        let (own, theirs) = (self.titles(), other.titles());
        (own.intersection(&theirs).count(), own.len().min(theirs.len()))
    }

    /// For two screens of one phone.
    pub fn is_same_page(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|screen| screen.heading().map(Item::title));
        let (shared, fewest) = self.overlap(other);
        self.package == other.package
            && self.is_dialog() == other.is_dialog()
            && own == theirs
            && (own.is_some() || (shared >= 2 && 2 * shared > fewest))
    }

    /// Whether this may be the `recorded` page on another phone, where other rows are in sight.
    pub fn resembles(&self, recorded: &Self) -> bool {
        let (shared, fewest) = self.overlap(recorded);
        let has_heading = recorded.heading().is_some_and(|heading| self.titles().contains(heading.title()));
        let is_bare = self.titles().is_empty() && recorded.titles().is_empty();
        self.is_in_app_of(recorded) && (has_heading || is_bare || (shared > 0 && 3 * shared >= fewest))
    }

    /// Whether both have the same elements in the same states, wherever those are.
    pub fn shows_the_same(&self, other: &Self) -> bool {
        self.agrees_with(other, |own, theirs| own == theirs)
    }

    /// Whether digits are all that differs, as when a clock has ticked.
    pub fn differs_in_digits(&self, other: &Self) -> bool {
        let letters = |label: &str| label.replace(|c: char| c.is_ascii_digit(), "");
        !self.shows_the_same(other) && self.agrees_with(other, |own, theirs| letters(own) == letters(theirs))
    }

    /// Whether every element is where it was.
    pub fn is_unmoved(&self, other: &Self) -> bool {
        let is_in_place = |(own, theirs): (&Item, &Item)| own.bounds() == theirs.bounds();
        self.items.len() == other.items.len() && self.items.iter().zip(&other.items).all(is_in_place)
    }

    fn agrees_with(&self, other: &Self, is_same: impl Fn(&str, &str) -> bool) -> bool {
        let agree = |(own, theirs): (&Item, &Item)| {
            own.element.flags == theirs.element.flags && own.id == theirs.id && is_same(&own.label, &theirs.label)
        };
        self.items.len() == other.items.len() && self.items.iter().zip(&other.items).all(agree)
    }

    pub fn focused_field(&self) -> Option<usize> {
        self.items.iter().position(|item| item.has(Flag::Editable) && item.has(Flag::Focused))
    }
}

/// A label as a message quotes it. It is short, and has no control characters.
pub fn quoted(label: &str) -> String {
    format!("\"{}\"", tapwright_agent::no_effect::excerpt(label))
}
