//! What the features of a turn are worked out from.

use std::sync::Arc;

use tapwright_agent::Turn;
use tapwright_screen::{Element, Flag, Size};

use super::layout::{is_control, same_row};
use super::matcher::{Matcher, Task};
use super::memory::Memory;
use super::pixels::ScreenImage;
use super::progress::Progress;
use super::shortlist;
use super::similarity::{SCORES, Similarity, best};
use crate::Error;

/// A phone has some hundred apps, and each is a token.
const MAX_APPS: usize = 512;

pub struct TurnContext<'a> {
    pub turn: &'a Turn,
    pub task: Arc<Task>,
    pub screen: Size,
    pub image: Option<ScreenImage>,
    pub progress: Progress<'a>,
    pub memory: Memory<'a>,
    /// Every element of the screen that a touch can reach.
    pub all_elements: Vec<Element>,
    /// Those that become tokens.
    pub elements: Vec<Element>,
    /// For each of `elements`.
    pub similarities: Vec<Arc<Similarity>>,
    /// For each of `elements`: whether it is on, or the unlabelled toggle of its row is.
    pub toggled: Vec<Option<bool>>,
    /// For each of the turn's apps.
    pub apps: Vec<Arc<Similarity>>,
    /// Of the app in front.
    pub app: Arc<Similarity>,
    /// Of the empty label.
    pub blank: Arc<Similarity>,
    pub best_of_all: [f32; SCORES],
    pub best_of_controls: [f32; SCORES],
}

impl<'a> TurnContext<'a> {
    pub fn new(turn: &'a Turn, matcher: &Matcher) -> Result<Self, Error> {
        if turn.apps.len() > MAX_APPS {
            return Err(Error::ManyApps { limit: MAX_APPS });
        }
        let task = matcher.task(&turn.instruction)?;
        let screen = turn.observation.dump.screen();
        let compare = |element: &Element| matcher.compare(&task, &element.text, &element.name);
        let compare_text = |text: &str| matcher.compare(&task, text, "");
        let mut all_elements = turn.observation.dump.elements();
        let elements = shortlist::top_k(shortlist::usable(all_elements.clone()), |it| compare(it).overall());
        all_elements.retain(shortlist::is_reachable);
        let similarities: Vec<_> = elements.iter().map(compare).collect();
        let best_of = |include: fn(&Element) -> bool| {
            let counted = || elements.iter().zip(&similarities).filter(|(element, _)| include(element));
            std::array::from_fn(|score| best(counted().map(|(_, similarity)| similarity.scores[score])))
        };
        let progress = Progress::new(turn, &task, matcher);
        Ok(Self {
            turn,
            screen,
            image: turn.observation.screenshot.as_ref().map(|screenshot| ScreenImage::new(screenshot, screen)),
            memory: Memory::new(turn, &all_elements, &progress, &task, matcher),
            progress,
            toggled: elements.iter().map(|element| toggled(element, &elements)).collect(),
            apps: turn.apps.iter().map(|app| compare_text(app)).collect(),
            app: compare_text(turn.observation.app.as_deref().unwrap_or("")),
            blank: compare_text(""),
            best_of_all: best_of(|_| true),
            best_of_controls: best_of(is_control),
            all_elements,
            elements,
            similarities,
            task,
        })
    }

    /// The index of the first plain text, which is usually the name of the page.
    pub fn title(&self) -> Option<usize> {
        self.elements.iter().position(|element| !is_control(element) && !element.text.is_empty())
    }

    pub fn is_likeliest_app(&self, similarity: &Similarity) -> bool {
        self.apps.iter().all(|other| other.overall() <= similarity.overall())
    }

    /// The similarities of the elements for which `include` holds, given an element and its index.
    pub fn similarities_where(&self, include: impl Fn(&Element, usize) -> bool) -> Vec<&Similarity> {
        let counted = (0..self.elements.len()).filter(|&index| include(&self.elements[index], index));
        counted.map(|index| &*self.similarities[index]).collect()
    }
}

fn toggled(element: &Element, elements: &[Element]) -> Option<bool> {
    let is_its_toggle = |other: &&Element| {
        other.flags.has(Flag::Checkable)
            && (other.id == element.id || other.text.is_empty() && same_row(element.bounds, other.bounds))
    };

    [element].into_iter().chain(elements).find(is_its_toggle).map(|toggle| toggle.flags.has(Flag::Checked))
}
