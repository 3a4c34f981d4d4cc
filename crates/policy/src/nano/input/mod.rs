//! Turns a [`Turn`] into the numbers that the network reads: one token a word, and one an item.
//!
//! Items are the screen's elements, then the apps, the earlier actions and the bands of the screenshot.

mod instruction;
mod layout;
mod matching;
mod pixels;
mod shortlist;
mod text;

use std::ops::Range;

pub use instruction::WORD_FEATURES;
pub use layout::{RELATIONS, is_control};
pub use matching::WORD_SCORES;
use matching::{Likeness, SCORES, best};
pub use pixels::{CELL_FEATURES, CELLS, cell_bounds};
use pixels::{PIXEL_FEATURES, Picture};
use tapwright_agent::{Action, Decision, Turn};
use tapwright_screen::{Element, Flag, Rect, Size};
use text::Text;

use super::grammar::Verb;
use crate::Error;
use crate::embedding::{Embedding, WIDTH};

/// The longest side of the picture that the model reads. An icon is about 17 pixels across at this size.
pub const PICTURE_SIDE: u32 = 640;

const LONGEST_TASK: usize = 500;
const MOST_HISTORY: usize = 8;
const SCREEN_BANDS: i32 = 3;

const FLAGS: [Flag; 11] = [
    Flag::Clickable,
    Flag::LongClickable,
    Flag::Scrollable,
    Flag::Editable,
    Flag::Checkable,
    Flag::Checked,
    Flag::Unchecked,
    Flag::Selected,
    Flag::Password,
    Flag::Disabled,
    Flag::Focused,
];
const CLASS_WORDS: [&str; 12] =
    ["Button", "Image", "Edit", "Switch", "Check", "Radio", "Seek", "Text", "Layout", "Tab", "Spinner", "Web"];

/// What neighbours learn of an item: its kind, and how like the instruction it is. These features come first.
pub const SHARED_FEATURES: usize = 4 + 4;
const LABEL_FEATURES: usize = SHARED_FEATURES + 3 * SCORES + 2 + WIDTH;
const ELEMENT_FEATURES: usize = FLAGS.len() + CLASS_WORDS.len() + 5 + layout::RANK_FEATURES;
const HISTORY_FEATURES: usize = Verb::ALL.len() + MOST_HISTORY;
pub const ITEM_FEATURES: usize =
    LABEL_FEATURES + layout::BOX_FEATURES + 4 + PIXEL_FEATURES + ELEMENT_FEATURES + HISTORY_FEATURES;

pub struct Input {
    pub instruction: String,
    pub screen: Size,
    /// Where each word stands in the instruction.
    pub word_ranges: Vec<Range<usize>>,
    /// `[words, WORD_FEATURES]`
    pub words: Vec<f32>,
    pub elements: Vec<Element>,
    pub apps: Vec<String>,
    pub items: Vec<ItemInput>,
    pub has_picture: bool,
    /// `[CELLS, CELL_FEATURES]`; empty where the point head will not run.
    pub cells: Vec<f32>,
}

pub struct ItemInput {
    /// `[ITEM_FEATURES]`
    pub features: Vec<f32>,
    pub by_word: Vec<[f32; WORD_SCORES]>,
    pub neighbours: [Option<usize>; RELATIONS],
}

enum Item<'a> {
    Element(usize),
    App,
    Past { action: &'a Action, steps_ago: usize },
    Band(Rect),
}

impl Input {
    /// `may_point` says whether the point head may run. Its grid costs more than all other pixel features.
    pub fn new(turn: &Turn, may_point: bool, embedding: &Embedding) -> Result<Self, Error> {
        if turn.instruction.chars().nth(LONGEST_TASK).is_some() {
            return Err(Error::LongTask { limit: LONGEST_TASK });
        }
        let instruction = Text::read(&turn.instruction, LONGEST_TASK, embedding);
        if instruction.tokens.is_empty() {
            return Err(Error::EmptyTask);
        }
        let screen = turn.observation.dump.screen();
        let picture = turn.observation.screenshot.as_ref().map(|screenshot| Picture::new(screenshot, screen));

        let compare = |label: &str, name: &str| Likeness::new(&instruction, label, name, embedding);
        let elements = shortlist::without_wrappers(turn.observation.dump.elements());
        let elements = shortlist::likeliest(elements, |element| compare(&element.text, &element.name).overall());
        let mut items: Vec<Item> = (0..elements.len()).map(Item::Element).collect();
        let mut likenesses: Vec<Likeness> = elements.iter().map(|it| compare(&it.text, &it.name)).collect();
        let mut add = |item, label: &str| {
            items.push(item);
            likenesses.push(compare(label, ""));
        };
        turn.apps.iter().for_each(|app| add(Item::App, app));
        for (steps_ago, Decision { action, .. }) in turn.history.iter().rev().take(MOST_HISTORY).enumerate() {
            let (Action::Type { text } | Action::Launch { app: text }) = action else {
                add(Item::Past { action, steps_ago }, "");
                continue;
            };
            add(Item::Past { action, steps_ago }, text);
        }
        // The bands are there with no screenshot too, so that there is always an item.
        for band in 0..SCREEN_BANDS {
            let edge = |band: i32| (screen.height / SCREEN_BANDS as u32) as i32 * band;
            add(Item::Band(Rect::new(0, edge(band), screen.width as i32, edge(band + 1))), "");
        }

        let scene = Scene::new(screen, &elements, &likenesses, picture.as_ref());
        Ok(Self {
            instruction: turn.instruction.clone(),
            screen,
            word_ranges: instruction.tokens.iter().map(|token| token.word.range.clone()).collect(),
            words: instruction::describe(&turn.instruction, &instruction, &likenesses, embedding),
            items: items.iter().zip(&likenesses).map(|(item, likeness)| scene.describe(item, likeness)).collect(),
            apps: turn.apps.clone(),
            has_picture: picture.is_some(),
            cells: picture.as_ref().filter(|_| may_point).map_or_else(Vec::new, Picture::cells),
            elements,
        })
    }
}

/// What an item's features depend on besides the item.
struct Scene<'a> {
    screen: Size,
    elements: &'a [Element],
    likenesses: &'a [Likeness],
    picture: Option<&'a Picture<'a>>,
    best_of_all: [f32; SCORES],
    best_of_controls: [f32; SCORES],
}

impl<'a> Scene<'a> {
    fn new(screen: Size, elements: &'a [Element], likenesses: &'a [Likeness], picture: Option<&'a Picture>) -> Self {
        let best_of = |counts: fn(&Element) -> bool| {
            let counted = || elements.iter().zip(likenesses).filter(|(element, _)| counts(element));
            std::array::from_fn(|score| best(counted().map(|(_, likeness)| likeness.scores[score])))
        };
        let (best_of_all, best_of_controls) = (best_of(|_| true), best_of(is_control));
        Self { screen, elements, likenesses, picture, best_of_all, best_of_controls }
    }

    fn describe(&self, item: &Item, likeness: &Likeness) -> ItemInput {
        let mut features = Features::default();
        if let Item::Element(index) = *item {
            let Element { flags, bounds, .. } = self.elements[index];
            features.flag(is_control(&self.elements[index]));
            features.extend([Flag::Editable, Flag::Checkable].map(|flag| 2.0 * f32::from(flags.has(flag))));
            features.flag(bounds.width() < bounds.height().saturating_mul(2));
        } else {
            features.skip(4);
        }
        self.describe_label(likeness, &mut features);
        let (kind, bounds) = match *item {
            Item::Element(index) => (0, Some(self.elements[index].bounds)),
            Item::App => (1, None),
            Item::Past { action, .. } => (2, action.area().copied()),
            Item::Band(bounds) => (3, Some(bounds)),
        };
        features.one_hot(kind, 4);
        match bounds {
            Some(bounds) => layout::describe_box(bounds, self.screen, &mut features),
            None => features.skip(layout::BOX_FEATURES),
        }
        match (item, self.picture) {
            (&Item::Element(index), Some(picture)) => {
                picture.describe_element(self.elements[index].bounds, &mut features);
            }
            (&Item::Band(bounds), Some(picture)) => picture.describe_area(bounds, &mut features),
            _ => features.skip(PIXEL_FEATURES),
        }
        let mut neighbours = [None; RELATIONS];
        if let Item::Element(index) = *item {
            self.describe_element(index, &mut features);
            neighbours = layout::neighbours(index, self.elements);
        } else {
            features.skip(ELEMENT_FEATURES);
        }
        if let Item::Past { action, steps_ago } = *item {
            features.one_hot(Verb::of(action).map_or(usize::MAX, |verb| verb as usize), Verb::ALL.len());
            features.one_hot(steps_ago, MOST_HISTORY);
        } else {
            features.skip(HISTORY_FEATURES);
        }
        assert_eq!(features.0.len(), ITEM_FEATURES);
        ItemInput { features: features.0, by_word: likeness.by_word.clone(), neighbours }
    }

    fn describe_label(&self, likeness: &Likeness, features: &mut Features) {
        let scores = likeness.scores;
        // Whether a score is the screen's best says more than its size does.
        let nearly_best = |at: usize, best: f32| (8.0 * (scores[at] - best).min(0.0)).exp() * (4.0 * best).min(1.0);
        let shared = [likeness.overall(), scores[2], scores[7], nearly_best(3, self.best_of_all[3])];
        features.extend(shared.into_iter().chain(scores).map(|score| 2.0 * score));
        for best in [self.best_of_all, self.best_of_controls] {
            features.extend((0..SCORES).map(|at| 1.5 * nearly_best(at, best[at])));
        }
        features.extend([likeness.part_count, likeness.word_count].map(|count| (count as f32).ln_1p() / 2.0));
        features.extend(likeness.vector.map(|value| value * 2.0));
    }

    fn describe_element(&self, index: usize, features: &mut Features) {
        let element = &self.elements[index];
        FLAGS.iter().for_each(|&flag| features.flag(element.flags.has(flag)));
        CLASS_WORDS.iter().for_each(|word| features.flag(element.class.contains(word)));
        features.flag(element.text.is_empty());
        features.flag(!element.name.is_empty());
        // A row's words may stand in any element near its button: in line, under one parent, or inside it.
        let related: [&dyn Fn(&Element) -> bool; 3] = [
            &|other| layout::same_row(element.bounds, other.bounds),
            &|other| other.parent == element.parent,
            &|other| other.parent == Some(element.id),
        ];
        features.extend(related.map(|is_related| {
            let others = self.elements.iter().zip(self.likenesses).filter(|(other, _)| other.id != element.id);
            2.0 * best(others.filter(|(other, _)| is_related(other)).map(|(_, likeness)| likeness.overall()))
        }));
        layout::describe_ranks(index, self.elements, self.screen, features);
    }
}

/// A row of numbers being written.
#[derive(Default)]
struct Features(Vec<f32>);

impl Features {
    fn extend(&mut self, values: impl IntoIterator<Item = f32>) {
        self.0.extend(values);
    }

    fn flag(&mut self, is_set: bool) {
        self.0.push(f32::from(is_set));
    }

    /// `count` flags, of which none is set if `index` is past them.
    fn one_hot(&mut self, index: usize, count: usize) {
        (0..count).for_each(|at| self.flag(at == index));
    }

    fn skip(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0.0);
    }
}
