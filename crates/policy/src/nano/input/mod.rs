//! Turns a [`Turn`] into the numbers that the network reads: one global token, like a `[CLS]` token, and one
//! token for each word of the instruction and for each item.
//!
//! Items are the screen's elements, then the apps, the latest actions and the bands of the screenshot.

mod cells;
mod comparison;
mod context;
mod features;
mod global;
mod instruction;
mod items;
mod label;
mod landmarks;
mod layout;
mod matcher;
mod memory;
mod pixels;
mod progress;
mod prompt;
mod quantities;
mod shortlist;
mod similarity;
mod text;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use cells::{CELL_FEATURES, CELLS, button_at, cell_bounds};
use context::TurnContext;
use features::FeatureBuffer;
pub use global::GLOBAL_FEATURES;
pub use instruction::WORD_FEATURES;
pub use items::{ITEM_FEATURES, SHARED_FEATURES};
pub use label::value_of;
pub use layout::RELATIONS;
pub use matcher::Matcher;
#[cfg(feature = "native")]
pub use pixels::ScreenImage;
pub use pixels::{GLYPH_PIXELS, IMAGE_SIDE};
pub use prompt::{Affordances, F16Vec, PromptFeatures};
pub use similarity::WORD_SCORES;
use tapwright_agent::{Action, Turn};
use tapwright_screen::{Element, Flag};

use super::sizes::Sizes;
use crate::Error;

/// A turn's features, with the words and elements that they stand for.
pub struct Input<'a> {
    pub prompt: Arc<PromptFeatures>,
    context: TurnContext<'a>,
    cells: OnceLock<Arc<F16Vec>>,
}

impl<'a> Input<'a> {
    pub fn new(turn: &'a Turn, matcher: &Matcher, sizes: Sizes) -> Result<Self, Error> {
        let context = TurnContext::new(turn, matcher)?;
        let items = items::list(&context);
        let word_count = context.task.text.words.len();
        let mut by_word = FeatureBuffer::default();
        for (item, score) in items.iter().flat_map(|item| (0..WORD_SCORES).map(move |score| (item, score))) {
            by_word.extend(item.similarity.by_word.iter().map(|scores| scores[score]));
        }
        let neighbours = (0..items.len()).map(|index| match index < context.elements.len() {
            true => layout::neighbours(index, &context.elements).map(|neighbour| neighbour.map(|it| it as u16)),
            false => [None; RELATIONS],
        });
        let words = instruction::featurize(&context, &matcher.embedding);
        let prompt = PromptFeatures {
            global: F16Vec::new(&global::featurize(&context).narrow(GLOBAL_FEATURES, sizes.global_features).0),
            words: F16Vec::new(&words.narrow(WORD_FEATURES, sizes.word_features).0),
            items: F16Vec::new(&items::featurize(&items, &context).narrow(ITEM_FEATURES, sizes.item_features).0),
            by_word: F16Vec::new(&by_word.0),
            neighbours: neighbours.collect(),
            affordances: context.elements.iter().map(affordances).collect(),
            word_count,
            app_count: turn.apps.len(),
            symbol_count: sizes.symbols,
            has_image: context.image.is_some(),
            fingerprint: 0,
        };
        Ok(Self { prompt: Arc::new(prompt.with_fingerprint()), context, cells: OnceLock::new() })
    }

    pub fn turn(&self) -> &'a Turn {
        self.context.turn
    }

    /// The elements that are input tokens.
    pub fn elements(&self) -> &[Element] {
        &self.context.elements
    }

    /// How often the episode has taken `action` on a screen just like this one.
    pub fn times_tried(&self, action: &Action) -> usize {
        self.context.memory.times_tried(action, &self.context.progress)
    }

    /// Where each word stands in the instruction.
    pub fn word_ranges(&self) -> impl DoubleEndedIterator<Item = &Range<usize>> + ExactSizeIterator {
        self.context.task.text.words.iter().map(|token| &token.word.range)
    }

    /// `[CELLS, CELL_FEATURES]`, for the point head. They cost more than all other pixel features, and so are only
    /// worked out when asked for.
    pub fn cells(&self) -> &Arc<F16Vec> {
        self.cells.get_or_init(|| Arc::new(F16Vec::new(&cells::featurize(&self.context).0)))
    }
}

fn affordances(element: &Element) -> Affordances {
    let scrolls = element.flags.has(Flag::Scrollable);
    // Plain text takes one: in lists and web pages, what takes the touch is often missing from the dump.
    Affordances {
        takes_touch: element.is_control() || !scrolls,
        has_text: !element.text.is_empty(),
        has_value: value_of(&element.text).is_some(),
        scrolls,
    }
}
