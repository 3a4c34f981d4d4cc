//! What an episode has done so far: which words of the instruction are used up, which elements were touched, and
//! what the last action changed.
//!
//! These are the same on any app, and so they tell the model what is left to do on a task that it has not seen.

use std::collections::HashSet;
use std::sync::Arc;

use tapwright_agent::{Action, Turn};
use tapwright_screen::Element;

use super::features::FeatureBuffer;
use super::label::{Label, parts, title};
use super::matcher::{Matcher, Task};
use super::similarity::{Similarity, best};
use crate::embedding::Script;
use crate::nano::verb::{DIRECTIONS, Verb};

/// Actions further back than this are forgotten.
const MAX_HISTORY: usize = 50;

pub const WORD_PROGRESS: usize = 8;
pub const ELEMENT_PROGRESS: usize = 14;
pub const ACTION_FEATURES: usize = Verb::BASIC.len() + DIRECTIONS.len();
pub const OVERALL_PROGRESS: usize = 2 * ACTION_FEATURES + Verb::BASIC.len() + 4 + 7 + 9;

/// An earlier action.
pub struct PastAction<'a> {
    pub action: &'a Action,
    /// What it typed or launched, or the label of what it touched.
    pub label: &'a str,
    pub similarity: Arc<Similarity>,
}

pub struct Progress<'a> {
    /// Newest first.
    pub past: Vec<PastAction<'a>>,
    /// For each word of the instruction, how many steps ago it was typed.
    pub typed: Vec<Option<usize>>,
    /// Each word's weight, as far as no action has used it.
    pub pending: Vec<f32>,
    pending_share: f32,
    /// What a keypad needs next to spell a number of the instruction.
    next_digits: Vec<char>,
    /// The elements of the screen before, where that is known.
    before: Option<Vec<Element>>,
}

impl PastAction<'_> {
    pub fn is_touch(&self) -> bool {
        matches!(self.action, Action::Tap { .. } | Action::LongPress { .. } | Action::DoubleTap { .. })
    }

    fn typed(&self) -> Option<&str> {
        (matches!(self.action, Action::Type { .. }) && !self.label.is_empty()).then_some(self.label)
    }
}

impl<'a> Progress<'a> {
    pub fn new(turn: &'a Turn, task: &Task, matcher: &Matcher) -> Self {
        let past = turn.history.iter().rev().take(MAX_HISTORY).map(|decision| {
            let label = match &decision.action {
                Action::Type { text } | Action::Launch { app: text } => text,
                Action::Swipe { .. } => "",
                _ => decision.label.as_deref().unwrap_or(""),
            };
            PastAction { action: &decision.action, label, similarity: matcher.compare(task, label, "") }
        });
        let mut past: Vec<PastAction> = past.collect();
        let before = turn.previous.as_ref().map(|previous| previous.dump.app_elements());
        if let (Some(last), Some(previous), Some(before)) = (past.first_mut(), &turn.previous, &before)
            && let Some(label) = Label::of_touched_icon(last.action, previous, before)
        {
            last.similarity = matcher.compare(task, &label.text, "");
        }
        let words = &task.text.words;
        let mut typed = vec![None; words.len()];
        for (steps_ago, text) in past.iter().enumerate().rev().filter_map(|(i, past)| Some((i, past.typed()?))) {
            let Some(start) = turn.instruction.find(text) else { continue };
            let inside = words.iter().map(|token| (start..start + text.len()).contains(&token.word.range.start));
            typed.iter_mut().zip(inside).filter(|it| it.1).for_each(|(typed, _)| *typed = Some(steps_ago));
        }
        let touched =
            |word: usize| best(past.iter().filter(|it| it.is_touch()).map(|it| it.similarity.by_word[word][0]));
        let left = |word: usize| if typed[word].is_some() { 0.0 } else { 1.0 - touched(word) };
        let pending: Vec<f32> = words.iter().enumerate().map(|(word, token)| token.weight * left(word)).collect();
        let whole: f32 = words.iter().map(|token| token.weight).sum();
        let pending_share = pending.iter().sum::<f32>() / whole.max(1e-3);
        let keys: Vec<char> = past.iter().map_while(|past| digit(past.label).filter(|_| past.is_touch())).collect();
        let keyed: String = keys.iter().rev().collect();
        let written = words.iter().filter(|token| token.word.script == Script::Digits).map(|it| it.word.text.clone());
        let numbers = written.chain(task.text.quantities.numbers.iter().map(|number| number.value.0.to_string()));
        let next_digits = numbers.filter_map(|number| number.strip_prefix(&keyed)?.chars().next()).collect();
        Self { past, typed, pending, pending_share, next_digits, before }
    }

    pub fn featurize_word(&self, word: usize, features: &mut FeatureBuffer) {
        features.extend([self.typed[word].is_some(), self.typed[word] == Some(0)].map(|is| 2.0 * f32::from(is)));
        // Each over all touches, over the recent ones, and for the last action alone.
        for score in [0, 1] {
            features.extend([1.0_f32, 0.7, 0.0].map(|decay| {
                let touches = self.past.iter().zip(0..).filter(|(past, _)| past.is_touch());
                2.0 * best(touches.map(|(past, ago)| decay.powi(ago) * past.similarity.by_word[word][score]))
            }));
        }
    }

    /// Whether the screen before had nothing like it.
    pub fn is_new(&self, element: &Element) -> bool {
        let is_like = |other: &Element| other.text == element.text && other.class == element.class;
        self.before.as_ref().is_some_and(|before| !before.iter().any(is_like))
    }

    pub fn featurize_element(&self, element: &Element, features: &mut FeatureBuffer) {
        let label = [&element.text, &element.name, &element.class].into_iter().find(|words| !words.is_empty());
        let label = label.map_or("", String::as_str);
        let is_here = |past: &PastAction| past.is_touch() && past.action.area() == Some(&element.bounds);
        // Unlabelled controls differ by their place alone.
        let is_it =
            |past: &PastAction| past.is_touch() && past.label == label && (!element.text.is_empty() || is_here(past));
        let signs: [&dyn Fn(&PastAction) -> bool; 4] = [
            &is_it,
            // A row keeps its title when its value changes.
            &|past| past.is_touch() && !element.text.is_empty() && title(past.label) == title(label),
            // What was chosen shows up as a page's title or as a row's value.
            &|past| past.is_touch() && past.label != label && parts(label).any(|it| it == title(past.label)),
            &|past| past.typed().is_some_and(|text| label.contains(text)),
        ];
        let mut flags = Vec::with_capacity(ELEMENT_PROGRESS);
        for sign in signs {
            flags.extend([self.past.iter().any(sign), self.past.first().is_some_and(sign)]);
        }
        let times = self.past.iter().filter(|past| is_it(past)).count();
        let mut earlier =
            self.before.iter().flatten().filter(|it| it.bounds == element.bounds && it.class == element.class);
        let has_changed_state = earlier.any(|old| old.text == element.text && old.flags != element.flags);
        flags.extend([times > 1, times > 2, self.past.first().is_some_and(is_here)]);
        flags.extend([
            self.is_new(element),
            has_changed_state,
            digit(label).is_some_and(|it| self.next_digits.contains(&it)),
        ]);
        features.extend(flags.into_iter().map(|flag| 2.0 * f32::from(flag)));
    }

    /// `now` is all elements of the screen.
    pub fn featurize_overall(&self, now: &[Element], features: &mut FeatureBuffer) {
        (0..2).for_each(|ago| featurize_action(self.past.get(ago).map(|past| past.action), features));
        let verbs = || self.past.iter().map(|past| Verb::of(past.action));
        Verb::BASIC.into_iter().for_each(|verb| features.flag(verbs().any(|done| done == Some(verb))));

        let last = self.past.first();
        let is_last = |past: &&PastAction| last.is_some_and(|last| last.action == past.action);
        features.one_hot(self.past.iter().take_while(is_last).count().min(4).wrapping_sub(1), 4);
        features.one_hot([1, 2, 3, 5, 9, 16].iter().filter(|&&steps| self.past.len() >= steps).count(), 7);
        features.flag(self.past.get(2).is_some_and(|past| is_last(&past)));
        let swipes_in_a_row = verbs().take_while(|verb| *verb == Some(Verb::Swipe)).count();
        let typed = self.past.iter().filter_map(PastAction::typed).count();
        let counts = [self.past.iter().filter(is_last).count(), swipes_in_a_row, typed];
        features.extend(counts.map(|count| (count as f32).ln_1p()));
        features.extend([2.0 * (1.0 - self.pending_share)]);

        let before = self.before.as_deref().unwrap_or(now);
        let texts = |elements: &'_ [Element]| elements.iter().map(|it| it.text.clone()).collect::<HashSet<_>>();
        let (old, new) = (texts(before), texts(now));
        features
            .extend([(&new, &old), (&old, &new)].map(|(a, b)| a.difference(b).count() as f32 / a.len().max(1) as f32));
        features.extend([before == now, old == new].map(|is_same| 2.0 * f32::from(is_same && self.before.is_some())));
    }
}

pub fn featurize_action(action: Option<&Action>, features: &mut FeatureBuffer) {
    features.one_hot(action.and_then(Verb::of).map_or(usize::MAX, |verb| verb as usize), Verb::BASIC.len());
    for way in DIRECTIONS {
        features.flag(matches!(action, Some(&Action::Swipe { direction, .. }) if direction == way));
    }
}

/// That of a key of a keypad.
fn digit(label: &str) -> Option<char> {
    title(label).parse().ok().filter(char::is_ascii_digit)
}
