//! What an episode has seen and tried on which screen, and what came of it.
//!
//! A page is one place in an app, however far it is scrolled. A view is the part of a page that is in sight.

use std::collections::HashSet;

use tapwright_agent::{Action, ScreenSummary, Turn};
use tapwright_screen::Element;

use super::features::FeatureBuffer;
use super::label::title;
use super::matcher::{Matcher, Task};
use super::progress::{ACTION_FEATURES, PastAction, Progress, featurize_action};
use super::similarity::best;
use crate::nano::verb::DIRECTIONS;

/// The share of their labels that two screens have in common, if they are one view.
const SAME_VIEW: f32 = 0.75;
/// And if they are one page with no title, or one whose title changes.
const SAME_PAGE: f32 = 0.5;

pub const OUTCOME_FEATURES: usize = 6;
pub const WORD_MEMORY: usize = 9;
pub const ELEMENT_MEMORY: usize = 8;
pub const OVERALL_MEMORY: usize = OUTCOME_FEATURES + 2 * ACTION_FEATURES + DIRECTIONS.len() + 8 + 10;

/// What an action did to the screen.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Nothing,
    /// As when a switch is flipped, a text is typed or a list is scrolled.
    SamePage,
    OtherPage,
}

/// An earlier action whose screen is known.
struct Attempt {
    outcome: Outcome,
    is_on_this_page: bool,
    is_in_this_view: bool,
    is_in_this_state: bool,
}

#[derive(Default)]
pub struct ScreenMemory<'a> {
    /// Newest first, like [`Progress::past`], of which the oldest may be missing.
    attempts: Vec<Attempt>,
    /// The titles of all labels on earlier screens.
    seen: HashSet<&'a str>,
    /// For each word of the instruction, its best spelling and meaning among those labels.
    seen_words: Vec<[f32; 2]>,
    best_seen: f32,
    novelty: f32,
    page_count: usize,
    steps_since_news: usize,
}

struct Screen<'a> {
    summary: &'a ScreenSummary,
    /// A row keeps its title when its value changes.
    titles: HashSet<&'a str>,
}

impl<'a> Screen<'a> {
    fn new(summary: &'a ScreenSummary) -> Self {
        Self { summary, titles: summary.labels.iter().map(|label| title(label)).collect() }
    }

    fn overlap(&self, other: &Self) -> f32 {
        let common = self.titles.intersection(&other.titles).count();
        (common + 1) as f32 / (self.titles.len() + other.titles.len() - common + 1) as f32
    }

    fn is_same_page(&self, other: &Self) -> bool {
        let title = &self.summary.title;
        (!title.is_empty() && *title == other.summary.title) || self.overlap(other) >= SAME_PAGE
    }

    fn outcome(&self, after: &Self) -> Outcome {
        match self.is_same_page(after) {
            _ if self.summary.state == after.summary.state => Outcome::Nothing,
            true => Outcome::SamePage,
            false => Outcome::OtherPage,
        }
    }
}

impl<'a> ScreenMemory<'a> {
    /// `elements` are the app's on the screen now.
    pub fn new(turn: &'a Turn, elements: &[Element], progress: &Progress, task: &Task, matcher: &Matcher) -> Self {
        let summary = ScreenSummary::of_elements(elements.iter());
        let known = &turn.earlier_screens[turn.earlier_screens.len().saturating_sub(progress.past.len())..];
        let screens = Vec::from_iter(known.iter().map(|it| &**it).chain([&summary]).map(Screen::new));
        let now = &screens[known.len()];
        let attempt = |pair: &[Screen]| Attempt {
            outcome: pair[0].outcome(&pair[1]),
            is_on_this_page: pair[0].is_same_page(now),
            is_in_this_view: pair[0].overlap(now) >= SAME_VIEW,
            is_in_this_state: pair[0].summary.state == now.summary.state,
        };
        let mut memory = Self {
            attempts: screens.windows(2).rev().map(attempt).collect(),
            seen_words: vec![[0.0; 2]; task.text.words.len()],
            ..Self::default()
        };
        for screen in known {
            memory.steps_since_news += 1;
            for label in &screen.labels {
                if memory.seen.insert(title(label)) {
                    memory.steps_since_news = 1;
                    let similarity = matcher.compare(task, label, "");
                    memory.best_seen = memory.best_seen.max(similarity.overall());
                    for (seen, scores) in memory.seen_words.iter_mut().zip(&similarity.by_word) {
                        *seen = [seen[0].max(scores[0]), seen[1].max(scores[1])];
                    }
                }
            }
        }
        let new_titles = now.titles.iter().filter(|title| !memory.seen.contains(**title)).count();
        memory.novelty = new_titles as f32 / now.titles.len().max(1) as f32;
        memory.steps_since_news *= usize::from(new_titles == 0);
        let is_first_visit = |&index: &usize| !screens[..index].iter().any(|it| it.is_same_page(&screens[index]));
        memory.page_count = (0..screens.len()).filter(is_first_visit).count();
        memory
    }

    fn with_actions<'b>(&'b self, progress: &'b Progress) -> impl Iterator<Item = (&'b Attempt, &'b PastAction<'b>)> {
        self.attempts.iter().zip(&progress.past)
    }

    pub fn times_tried(&self, action: &Action, progress: &Progress) -> usize {
        self.with_actions(progress).filter(|(it, past)| it.is_in_this_state && action.matches(past.action)).count()
    }

    /// What came of the action `steps_ago`, and where it was taken.
    pub fn featurize_outcome(&self, steps_ago: usize, progress: &Progress, features: &mut FeatureBuffer) {
        let attempt = self.attempts.get(steps_ago);
        features.one_hot(attempt.map_or(usize::MAX, |it| it.outcome as usize), 3);
        features.flag(attempt.is_some_and(|it| it.is_on_this_page));
        features.flag(attempt.is_some_and(|it| it.is_in_this_view));
        features.flag(progress.past.get(steps_ago).is_some_and(|it| *it.action == Action::Enter));
    }

    /// Whether the word has been seen, and whether its part of the task looks done.
    pub fn featurize_word(&self, word: usize, progress: &Progress, features: &mut FeatureBuffer) {
        features.extend(self.seen_words[word].map(|score| 2.0 * score));
        for outcome in [Outcome::SamePage, Outcome::OtherPage] {
            let touches = || self.with_actions(progress).filter(|(it, past)| past.is_touch() && it.outcome == outcome);
            features.extend([0, 1].map(|score| 2.0 * best(touches().map(|it| it.1.similarity.by_word[word][score]))));
        }
        let since_typed = || self.with_actions(progress).take(progress.typed[word].unwrap_or(0));
        let flags = [
            since_typed().any(|(_, past)| *past.action == Action::Enter),
            since_typed().any(|(it, past)| past.is_touch() && it.outcome == Outcome::OtherPage),
            since_typed().any(|(_, past)| *past.action == Action::Back),
        ];
        features.extend(flags.map(|flag| 2.0 * f32::from(flag)));
    }

    pub fn featurize_element(&self, element: &Element, progress: &Progress, features: &mut FeatureBuffer) {
        let is_it = |past: &PastAction| match element.text.is_empty() {
            true => past.action.area() == Some(&element.bounds),
            false => title(past.label) == title(&element.text),
        };
        let tries =
            self.with_actions(progress).filter(|(it, past)| it.is_on_this_page && past.is_touch() && is_it(past));
        let tries = Vec::from_iter(tries);
        let count = |outcome| tries.iter().filter(|(it, _)| it.outcome == outcome).count();
        let flags = [
            count(Outcome::Nothing) > 0,
            count(Outcome::SamePage) > 0,
            count(Outcome::SamePage) % 2 == 1,
            count(Outcome::OtherPage) > 0,
            count(Outcome::OtherPage) > 1,
            tries.iter().any(|(it, _)| it.is_in_this_view),
            tries.iter().any(|(_, past)| matches!(past.action, Action::LongPress { .. })),
            self.seen.contains(title(&element.text)),
        ];
        features.extend(flags.map(|flag| 2.0 * f32::from(flag)));
    }

    pub fn featurize_overall(&self, progress: &Progress, features: &mut FeatureBuffer) {
        self.featurize_outcome(0, progress, features);
        let all = || self.with_actions(progress);
        let places: [fn(&Attempt) -> bool; 2] = [|it| it.is_on_this_page, |it| it.is_in_this_view];
        for is_here in places {
            let mut tried = [0.0_f32; ACTION_FEATURES];
            for (_, past) in all().filter(|(it, _)| is_here(it)) {
                let mut one = FeatureBuffer::default();
                featurize_action(Some(past.action), &mut one);
                tried.iter_mut().zip(one.0).for_each(|(tried, flag)| *tried += flag);
            }
            features.extend(tried.map(f32::ln_1p));
            // A visit ends with an action that leaves the page.
            let visits = all().filter(|(it, _)| is_here(it) && it.outcome == Outcome::OtherPage).count();
            features.one_hot(visits.min(3), 4);
        }
        let in_vain = || all().filter(|(it, _)| it.is_on_this_page && it.outcome == Outcome::Nothing);
        DIRECTIONS
            .iter()
            .for_each(|&way| features.flag(in_vain().any(|(_, past)| past.action.direction() == Some(way))));

        let backs = progress.past.iter().filter(|past| *past.action == Action::Back).count();
        let changes = all().filter(|(it, past)| past.is_touch() && it.outcome == Outcome::SamePage).count();
        let steps_here = all().take_while(|(it, _)| it.is_on_this_page).count();
        let counts = [self.page_count, self.steps_since_news, backs, changes, steps_here, in_vain().count()];
        features.extend(counts.map(|count| (count as f32).ln_1p()));
        features.extend([2.0 * self.novelty, 2.0 * self.best_seen]);
        features.flag(all().any(|(it, past)| it.is_on_this_page && *past.action == Action::Enter));
        features.flag(progress.past.iter().any(|past| *past.action == Action::Enter));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(labels: &str, state: u32) -> ScreenSummary {
        let labels = Vec::from_iter(labels.split(',').map(str::to_owned));
        ScreenSummary { title: labels[0].clone(), labels, state }
    }

    #[test]
    fn an_action_changes_nothing_the_page_or_which_page_is_open() {
        let before = summary("Display,Theme | Light,Font size,Brightness", 0);
        for (labels, state, expected) in [
            ("Display,Theme | Light,Font size,Brightness", 0, Outcome::Nothing),
            ("Display,Theme | Dark,Font size,Brightness", 1, Outcome::SamePage),
            ("Display,Timeout,Rotation,Colours", 1, Outcome::SamePage),
            ("Display (1 selected),Theme | Light,Font size,Brightness", 1, Outcome::SamePage),
            ("Theme,Light,Dark", 1, Outcome::OtherPage),
        ] {
            assert!(Screen::new(&before).outcome(&Screen::new(&summary(labels, state))) == expected, "{labels}");
        }
    }
}
