//! What the features of a turn are worked out from.

use std::sync::Arc;

use tapwright_agent::Turn;
use tapwright_screen::{Element, Flag, Size};

use super::label::Label;
use super::layout::same_row;
use super::matcher::{Matcher, Task};
use super::memory::ScreenMemory;
use super::pixels::{Appearance, ScreenImage};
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
    pub memory: ScreenMemory<'a>,
    /// Every element of the app that a touch can reach.
    pub all_elements: Vec<Element>,
    /// Those that become tokens.
    pub elements: Vec<Element>,
    /// This and the next two are for each of `elements`.
    pub appearances: Vec<Option<Appearance>>,
    /// How sure the icon reader is of the words that it gave the element; 0 if it gave none.
    pub icon_probabilities: Vec<f32>,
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
        let (dump, screen) = (&turn.observation.dump, turn.observation.dump.screen());
        let compare = |element: &Element| matcher.compare(&task, &element.text, &element.name);
        let compare_text = |text: &str| matcher.compare(&task, text, "");
        // The clock would be taken for the page's title, and the keys for its buttons. Back and Home are actions.
        let is_asked_for = |element: &Element| {
            let has_action = ["back", "home"].contains(&&*dump.resource_name(element));
            element.is_control() && !has_action && compare(element).is_quoted()
        };
        let mut all_elements = dump.elements();
        let elements = shortlist::usable(all_elements.clone(), |it| dump.is_system_ui(it) && !is_asked_for(it));
        let elements = shortlist::top_k(elements, |it| compare(it).overall());
        all_elements.retain(|it| it.is_reachable() && !dump.is_system_ui(it));

        let image = turn.observation.screenshot.as_ref().map(|screenshot| ScreenImage::new(screenshot, screen));
        let appearances = Vec::from_iter(elements.iter().map(|it| Some(image.as_ref()?.appearance(it.bounds))));
        let read = |(element, appearance): (&Element, &Option<Appearance>)| {
            let label = Label::of(element, &elements, dump, appearance.as_ref());
            (compare_text(&label.text), label.icon_probability)
        };
        let (similarities, icon_probabilities): (Vec<_>, _) = elements.iter().zip(&appearances).map(read).unzip();
        let best_of = |include: fn(&Element) -> bool| {
            let counted = || elements.iter().zip(&similarities).filter(|(element, _)| include(element));
            std::array::from_fn(|score| best(counted().map(|(_, similarity)| similarity.scores[score])))
        };
        let progress = Progress::new(turn, &task, matcher);
        Ok(Self {
            turn,
            screen,
            image,
            appearances,
            icon_probabilities,
            memory: ScreenMemory::new(turn, &all_elements, &progress, &task, matcher),
            progress,
            toggled: elements.iter().map(|element| toggled(element, &elements)).collect(),
            apps: turn.apps.iter().map(|app| compare_text(app)).collect(),
            app: compare_text(turn.observation.app.as_deref().unwrap_or("")),
            blank: compare_text(""),
            best_of_all: best_of(|_| true),
            best_of_controls: best_of(Element::is_control),
            all_elements,
            elements,
            similarities,
            task,
        })
    }

    /// The index of the first plain text, which is usually the name of the page.
    pub fn title(&self) -> Option<usize> {
        self.elements.iter().position(|element| !element.is_control() && !element.text.is_empty())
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
