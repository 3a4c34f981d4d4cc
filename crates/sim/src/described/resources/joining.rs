//! Which row opens which screen. Only the app's code says so, but names and titles mostly agree with it.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::row::{Clues, Control, Row};
use super::screen::Screen;

/// Words that a class has and its file lacks, or the other way round. They are in the singular.
const NOISE: [&str; 10] =
    ["setting", "preference", "pref", "fragment", "activity", "screen", "dashboard", "action", "key", "and"];
const MAIN_NAMES: [&str; 7] = ["toplevel", "root", "main", "header", "", "application", "app"];

/// What a row must have in common with a screen.
type Rule = (fn(&Clues) -> Option<String>, fn(&Screen) -> Option<String>);

/// The surest first.
const RULES: [Rule; 7] = [
    (|row| Some(target(row)? + "/" + &title(row)?), |screen| Some(stem(screen)? + "/" + &title(&screen.clues)?)),
    (target, stem),
    (|row| row.target.as_ref().and_then(|_| title(row)), |screen| title(&screen.clues)),
    (title, |screen| title(&screen.clues)),
    (key, stem),
    (key, |screen| key(&screen.clues)),
    (|row| name(row.title.as_ref()?), stem),
];

/// The screens that no row opens.
pub struct Tops {
    /// The first page of the settings.
    pub main: Option<usize>,
    pub others: Vec<usize>,
}

/// Each screen is opened by at most one row, and never from inside itself.
pub fn join(screens: &mut [Screen]) -> Tops {
    let counts = Vec::from_iter(screens.iter_mut().map(|screen| {
        let mut count = 0;
        each_opener(&mut screen.rows, &mut |_| count += 1);
        count
    }));
    // A screen with many links is likelier to be on the main way, so it chooses first.
    let mut order = Vec::from_iter(0..screens.len());
    order.sort_by_key(|&at| Reverse((counts[at], screens[at].rows.len())));
    let names = Vec::from_iter(screens.iter().map(|screen| stem(screen).unwrap_or_default()));
    let main = MAIN_NAMES.iter().find_map(|main| order.iter().copied().find(|&at| names[at] == *main));
    order.sort_by_key(|&at| Some(at) != main);

    let mut trees = Trees(Vec::from_iter(0..screens.len()));
    for (of_row, of_screen) in RULES {
        let mut free: HashMap<String, Vec<usize>> = HashMap::new();
        for &at in order.iter().rev().filter(|&&at| trees.is_top(at) && Some(at) != main) {
            of_screen(&screens[at]).into_iter().for_each(|it| free.entry(it).or_default().push(at));
        }
        for &at in &order {
            let top = trees.top_of(at);
            each_opener(&mut screens[at].rows, &mut |row| {
                let Some(matches) = of_row(&row.clues).and_then(|it| free.get_mut(&it)) else { return };
                let Some(found) = matches.iter().rposition(|&other| other != top) else { return };
                let opened = matches.remove(found);
                (row.opens, trees.0[opened]) = (Some(opened), top);
            });
        }
    }
    let mut others = Vec::from_iter((0..screens.len()).filter(|&at| trees.is_top(at) && Some(at) != main));
    let main = main.or_else(|| if others.len() == 1 { others.pop() } else { None });
    Tops { main, others }
}

/// For each screen, one that it is reached from, or itself.
struct Trees(Vec<usize>);

impl Trees {
    fn is_top(&self, screen: usize) -> bool {
        self.0[screen] == screen
    }

    fn top_of(&mut self, mut screen: usize) -> usize {
        while !self.is_top(screen) {
            self.0[screen] = self.0[self.0[screen]];
            screen = self.0[screen];
        }
        screen
    }
}

/// The rows that could still open a screen. A switch with a fragment is one, as Wi-Fi's is.
fn each_opener(rows: &mut [Row], visit: &mut impl FnMut(&mut Row)) {
    for row in rows {
        let leads_on = row.control == Control::Link || row.control == Control::Switch && row.clues.target.is_some();
        if leads_on && row.opens.is_none() {
            visit(row);
        }
        each_opener(&mut row.rows, visit);
    }
}

fn target(clues: &Clues) -> Option<String> {
    name(clues.target.as_ref()?.rsplit(['.', '$']).next()?)
}

fn title(clues: &Clues) -> Option<String> {
    clues.title.as_deref().map(str::to_lowercase)
}

fn key(clues: &Clues) -> Option<String> {
    name(clues.key.as_ref()?)
}

fn stem(screen: &Screen) -> Option<String> {
    name(&screen.stem)
}

/// It is equal for `GestureSettingsFragment`, `prefs_gestures` and `Gestures`.
fn name(text: &str) -> Option<String> {
    let characters = Vec::from_iter(text.chars());
    let is_one_word = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = characters.chunk_by(is_one_word).filter(|word| word[0].is_alphanumeric());
    let words = words.map(|word| String::from_iter(word).to_lowercase().trim_end_matches('s').to_owned());
    Some(String::from_iter(words.filter(|word| !NOISE.contains(&word.as_str())))).filter(|name| !name.is_empty())
}
