//! Turns a [`Turn`] into the numbers that the network reads: one token for the situation, one a word, and one an
//! item.
//!
//! Items are the screen's elements, then the apps, the latest actions and the bands of the screenshot.

mod cells;
mod comparison;
mod features;
mod instruction;
mod items;
mod layout;
mod matching;
mod pixels;
mod progress;
mod quantities;
mod reader;
mod scene;
mod shortlist;
mod situation;
mod text;
mod tokens;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use cells::{CELL_FEATURES, CELLS, button_at, cell_bounds};
use features::Features;
pub use instruction::WORD_FEATURES;
pub use items::{ITEM_FEATURES, SHARED_FEATURES};
pub use layout::RELATIONS;
pub use matching::WORD_SCORES;
pub use reader::Reader;
use scene::Scene;
pub use situation::SITUATION_FEATURES;
use tapwright_agent::Turn;
use tapwright_screen::{Element, Flag};
pub use tokens::{Halves, Role, Tokens};

use crate::Error;

/// The longest side of the picture that the model reads. An icon is about 17 pixels across at this size.
pub const IMAGE_SIDE: u32 = 640;

/// A turn's tokens, and what they stand for.
pub struct Input<'a> {
    pub tokens: Arc<Tokens>,
    scene: Scene<'a>,
    cells: OnceLock<Arc<Halves>>,
}

impl<'a> Input<'a> {
    pub fn new(turn: &'a Turn, reader: &Reader) -> Result<Self, Error> {
        let scene = Scene::new(turn, reader)?;
        let items = items::list(&scene);
        let word_count = scene.task.text.tokens.len();
        let mut by_word = Features::default();
        for (item, score) in items.iter().flat_map(|item| (0..WORD_SCORES).map(move |score| (item, score))) {
            by_word.extend(item.likeness.by_word.iter().map(|scores| scores[score]));
        }
        let neighbours = (0..items.len()).map(|index| match index < scene.elements.len() {
            true => layout::neighbours(index, &scene.elements).map(|neighbour| neighbour.map(|it| it as u16)),
            false => [None; RELATIONS],
        });
        let tokens = Tokens {
            situation: Halves::new(&situation::describe(&scene).0),
            words: Halves::new(&instruction::describe(&scene, &reader.embedding).0),
            items: Halves::new(&items::describe(&items, &scene).0),
            by_word: Halves::new(&by_word.0),
            neighbours: neighbours.collect(),
            roles: scene.elements.iter().map(role).collect(),
            word_count,
            app_count: turn.apps.len(),
            has_picture: scene.picture.is_some(),
            fingerprint: 0,
        };
        Ok(Self { tokens: Arc::new(tokens.with_fingerprint()), scene, cells: OnceLock::new() })
    }

    pub fn turn(&self) -> &'a Turn {
        self.scene.turn
    }

    /// Those that are tokens.
    pub fn elements(&self) -> &[Element] {
        &self.scene.elements
    }

    /// Where each word stands in the instruction.
    pub fn word_ranges(&self) -> impl DoubleEndedIterator<Item = &Range<usize>> + ExactSizeIterator {
        self.scene.task.text.tokens.iter().map(|token| &token.word.range)
    }

    /// `[CELLS, CELL_FEATURES]`, for the point head. They cost more than all other pixel features, and so are only
    /// worked out when asked for.
    pub fn cells(&self) -> &Arc<Halves> {
        self.cells.get_or_init(|| Arc::new(Halves::new(&cells::describe(&self.scene).0)))
    }
}

fn role(element: &Element) -> Role {
    let scrolls = element.flags.has(Flag::Scrollable);
    // Plain text takes one: in lists and web pages, what takes the touch is often missing from the dump.
    Role { takes_touch: layout::is_control(element) || !scrolls, has_text: !element.text.is_empty(), scrolls }
}
