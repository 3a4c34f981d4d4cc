//! A task's parameters. Each method draws one, and notes its words for the `{slot}` of the phrasings. Where a user
//! gave the instruction, it reads the parameter from their words instead, and gives `None` if they name none.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use tapwright_agent::Language;

use super::draw::Miss;
use super::words::{is_article, spelling};
use super::{Draw, wordings};
use crate::os::dates::{self, Date, Time, time};
use crate::rng::{Rng, derive_seed};

impl Draw<'_> {
    /// One of `options`, in one of its `wordings`. No two different options may share a wording.
    pub fn pick<T>(
        &self,
        slot: &'static str,
        options: impl IntoIterator<Item = T>,
        wordings: impl Fn(&T) -> Vec<String>,
    ) -> Option<T> {
        let mut options: Vec<T> = options.into_iter().collect();
        let (at, words) = if let Some(given) = self.given(slot) {
            (self.read(slot, given, &Vec::from_iter(options.iter().map(wordings)))?, given.to_owned())
        } else {
            let rng = self.rng(slot);
            let at = rng.randint(0..=options.len().checked_sub(1)?);
            (at, rng.choose(&wordings(&options[at]))?.clone())
        };
        self.said.borrow_mut().push((slot, words));
        Some(options.swap_remove(at))
    }

    /// Which of the options, each with its wordings, a user's words name.
    fn read(&self, slot: &'static str, given: &str, options: &[Vec<String>]) -> Option<usize> {
        let find = |given| {
            let given = spelling(given);
            options.iter().position(|wordings| wordings.iter().any(|words| spelling(words) == given))
        };
        let without_article = || given.split_once(' ').filter(|(first, _)| is_article(&first.to_lowercase()));
        let found = find(given).or_else(|| find(without_article()?.1));
        if found.is_none() {
            let (slots_read, nearest) = (self.said.borrow().len(), nearest(given, options));
            self.miss.replace(Some(Miss { slot, given: given.to_owned(), slots_read, nearest }));
        }
        found
    }

    /// One of some fixed words.
    pub fn one(&self, slot: &'static str, options: &[&'static str]) -> Option<&'static str> {
        self.pick(slot, options.iter().copied(), |option| vec![(*option).to_owned()])
    }

    /// One of `things` whose name no other one has.
    pub fn named<T, S: ToString>(
        &self,
        slot: &'static str,
        things: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> S,
    ) -> Option<T> {
        let things: Vec<(String, T)> = things.into_iter().map(|thing| (name(&thing).to_string(), thing)).collect();
        let names: Vec<String> = things.iter().map(|(name, _)| name.clone()).collect();
        let unique = things.into_iter().filter(|(name, _)| names.iter().filter(|other| *other == name).count() == 1);
        self.pick(slot, unique, |(name, _)| vec![name.clone()]).map(|(_, thing)| thing)
    }

    /// Text to type: one of `examples`, or anything that a user wrote.
    pub fn text(&self, slot: &'static str, examples: &[&str]) -> String {
        self.text_with(slot, |rng| rng.pick(examples).to_owned())
    }

    /// Text to type: what `make` gives, or anything that a user wrote.
    pub fn text_with(&self, slot: &'static str, make: impl FnOnce(&Rng) -> String) -> String {
        let text = self.given(slot).map_or_else(|| make(&self.rng(slot)), str::to_owned);
        self.free_texts.borrow_mut().push(text.clone());
        self.said.borrow_mut().push((slot, text.clone()));
        text
    }

    /// An address to type for the person of this name, in the slot `email`.
    pub fn email(&self, name: &str) -> String {
        let user = name.to_lowercase().replace(' ', ".");
        self.text_with("email", |rng| format!("{user}{}@example.com", rng.randint(2..=99)))
    }

    pub fn number(&self, slot: &'static str, numbers: impl IntoIterator<Item = i32>) -> Option<i32> {
        self.pick(slot, numbers, |number| vec![number.to_string()])
    }

    /// `on` or `off`.
    pub fn switch(&self, slot: &'static str) -> Option<bool> {
        self.one(slot, &["on", "off"]).map(|state| state == "on")
    }

    /// A date so many days from today, as `September 10` or `10 Sep`.
    pub fn date(&self, slot: &'static str, days: RangeInclusive<i32>) -> Option<Date> {
        self.pick(slot, days.map(|days| dates::after(self.today, days)), |&date| {
            wordings::calendar_date(date, Language::En)
        })
    }

    /// A day of the coming week: `today`, `tomorrow`, `on Friday` or `on September 10`.
    pub fn day(&self, slot: &'static str) -> Option<Date> {
        // Too few phones have a given date in their coming week, so a user may name a later one.
        let days = [0, 1, 1, 2, 3, 4, 5, 6].into_iter().chain(self.only_given(7..=60));
        self.pick(slot, days.map(|days| (days, dates::after(self.today, days))), |(days, date)| {
            let named = match days {
                0 => "today".to_owned(),
                1 => "tomorrow".to_owned(),
                _ => date.strftime("on %A").to_string(),
            };
            let dated = wordings::calendar_date(*date, Language::En).into_iter().map(|words| format!("on {words}"));
            let also = self.only_given(["%A", "this %A"].into_iter().filter(|_| (1..7).contains(days)));
            let also = also.map(|form| date.strftime(form).to_string());
            std::iter::repeat_n(named, if *days < 7 { 12 } else { 0 }).chain(dated).chain(also).collect()
        })
        .map(|(_, date)| date)
    }

    /// A time within these hours that the dial can set, most often a round one: `3 pm`, `3:05 PM` or `15:05`.
    pub fn time(&self, slot: &'static str, hours: RangeInclusive<i8>) -> Option<Time> {
        let hours = if self.given.is_some() { 0..=23 } else { hours };
        let minutes = || (0..60).step_by(5).chain([0; 9]).chain([30; 4]).chain([15, 45]);
        let times = hours.flat_map(|hour| minutes().map(move |minute| time(hour, minute, 0, 0)));
        self.pick(slot, times, |time| {
            let round = (time.minute() == 0).then_some(["%-I %P"; 2]).into_iter().flatten();
            let named = [(0, "midnight"), (12, "noon")]
                .into_iter()
                .filter(|(hour, _)| (*hour, 0) == (time.hour(), time.minute()));
            let named = self.only_given(named.map(|(_, name)| name));
            round
                .chain(["%-I:%M %p", "%-I:%M %P", "%H:%M"])
                .chain(named)
                .map(|form| time.strftime(form).to_string())
                .collect()
        })
    }

    /// What a user may say, though it is never drawn.
    fn only_given<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().filter(|_| self.given.is_some())
    }

    fn given(&self, slot: &str) -> Option<&str> {
        self.given?.iter().find(|(name, _)| *name == slot).map(|(_, words)| words.as_str())
    }

    /// Each slot has its own, so that one can be drawn again while the others stay.
    fn rng(&self, slot: &str) -> Rng {
        Rng::new(derive_seed(self.seed ^ u64::from(self.rerolled == Some(slot)), slot))
    }
}

/// Two of the options, each in the wording that begins most like `given`.
pub fn nearest(given: &str, options: &[Vec<String>]) -> Vec<String> {
    let unlikeness = |words: &&String| {
        Reverse(words.chars().zip(given.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count())
    };
    let mut best: Vec<&String> = options.iter().filter_map(|wordings| wordings.iter().min_by_key(unlikeness)).collect();
    best.sort_by_key(unlikeness);
    best.dedup();
    best.into_iter().take(2).cloned().collect()
}
