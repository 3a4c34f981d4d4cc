//! A task's parameters. Each method draws one, and notes its words for the `{slot}` of the phrasings. Where a user
//! gave the instruction, it reads the parameter from their words instead, and gives `None` if they name none.

use std::cmp::Reverse;

use super::draw::Miss;
use super::free_text::Shape;
use super::numerals::{has_other_sign, meaning};
use super::words::{has_chinese, is_article};
use super::{Draw, phrasebook, times};
use crate::os::{dates, phone_number};
use crate::rng::{Rng, derive_seed};
use crate::varied;

impl Draw<'_> {
    /// One of `options`, in one of its English `wordings` or in the phrasebook's Chinese for them. No two different
    /// options may share a wording.
    pub fn pick<T>(
        &self,
        slot: &'static str,
        options: impl IntoIterator<Item = T>,
        wordings: impl Fn(&T) -> Vec<String>,
    ) -> Option<T> {
        let translate = |words: &String| phrasebook::chinese(slot, words, self.given.is_some());
        self.pick_in_both(slot, options, &wordings, |option| wordings(option).iter().flat_map(translate).collect())
    }

    /// Like [`pick`](Self::pick), for options whose Chinese is made and not looked up.
    pub fn pick_in_both<T>(
        &self,
        slot: &'static str,
        options: impl IntoIterator<Item = T>,
        english: impl Fn(&T) -> Vec<String>,
        chinese: impl Fn(&T) -> Vec<String>,
    ) -> Option<T> {
        let mut options: Vec<T> = options.into_iter().collect();
        let chinese = |option: &T| if self.language.is_english() { Vec::new() } else { chinese(option) };
        let (at, words) = if let Some(given) = self.given(slot) {
            let wordings = options.iter().map(|option| [chinese(option), english(option)].concat());
            (self.read(slot, given, &Vec::from_iter(wordings))?, given.to_owned())
        } else {
            let rng = self.rng(slot);
            let at = rng.randint(0..=options.len().checked_sub(1)?);
            let words = rng.choose(&english(&options[at]))?.clone();
            self.said_in_chinese.borrow_mut().extend(rng.choose(&chinese(&options[at])).map(|it| (slot, it.clone())));
            (at, words)
        };
        // The full name for a first name.
        let (wordings, lower) = (english(&options[at]), words.to_lowercase());
        let meant = wordings.iter().find(|it| it.to_lowercase().contains(&lower)).or(wordings.first())?;
        self.note(slot, words, meant.clone());
        Some(options.swap_remove(at))
    }

    /// Which of the options, each with its wordings, a user's words name.
    fn read(&self, slot: &'static str, given: &str, options: &[Vec<String>]) -> Option<usize> {
        let meanings = Vec::from_iter(options.iter().map(|it| Vec::from_iter(it.iter().map(|words| meaning(words)))));
        let find = |given: &str| {
            let given = meaning(given);
            meanings.iter().position(|meanings| meanings.contains(&given))
        };
        let without_article = || given.split_once(' ').filter(|(first, _)| is_article(&first.to_lowercase()));
        let as_time = || times::read(given).filter(|said| !said.is_ambiguous).map(|said| dates::time_label(said.time));
        let found = find(given).or_else(|| find(without_article()?.1)).or_else(|| find(&as_time()?));
        if found.is_none_or(|at| has_other_sign(given, &options[at])) {
            // Chinese has no spaces, so most ways to share it out among the slots give such words.
            let own = form(&meaning(given));
            let is_hopeless = !self.language.is_english()
                && (has_chinese(given) || own.is_empty())
                && as_time().is_none()
                && meanings.iter().flatten().all(|meaning| form(meaning) != own);
            return self.missed(Miss { nearest: nearest(given, options), is_hopeless, ..self.miss_of(slot) });
        }
        found
    }

    /// Fails the draw. Where a user gave the words of `slot`, they are told its `fault`.
    pub fn refuse<T>(&self, slot: &'static str, fault: &'static str) -> Option<T> {
        self.given(slot)?;
        self.missed(Miss { fault: Some(fault), ..self.miss_of(slot) })
    }

    pub(super) fn miss_of(&self, slot: &'static str) -> Miss {
        let (given, slots_read) = (self.given(slot).unwrap_or_default().to_owned(), self.said.borrow().len());
        Miss { slot, given, slots_read, nearest: Vec::new(), fault: None, is_hopeless: false }
    }

    /// Keeps the first miss.
    pub(super) fn missed<T>(&self, miss: Miss) -> Option<T> {
        self.miss.borrow_mut().get_or_insert(miss);
        None
    }

    pub(super) fn note(&self, slot: &'static str, said: String, meant: String) {
        self.said.borrow_mut().push((slot, said));
        self.meant.borrow_mut().push((slot, meant));
    }

    /// Says what the slot that was drawn last stands for.
    pub fn resolve(&self, meaning: String) {
        if let Some((_, meant)) = self.meant.borrow_mut().last_mut() {
            *meant = meaning;
        }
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
        let varied = || varied::text_for_slot(self.varied?, slot, self.language, &self.rng(slot));
        let text = self.given(slot).map(str::to_owned).or_else(varied).unwrap_or_else(|| make(&self.rng(slot)));
        self.free_texts.borrow_mut().push(text.clone());
        self.said_in_chinese.borrow_mut().push((slot, text.clone()));
        self.note(slot, text.clone(), text.clone());
        text
    }

    /// Text to type, of which a user's must have this shape. Any other fails the draw when it is over.
    pub fn shaped(&self, slot: &'static str, shape: Shape, make: impl FnOnce(&Rng) -> String) -> String {
        if self.given(slot).is_some_and(|text| !shape.fits(text)) {
            self.missed::<()>(Miss { fault: Some(shape.fault()), is_hopeless: true, ..self.miss_of(slot) });
        }
        self.text_with(slot, make)
    }

    /// An address to type for the person of this name, in the slot `email`.
    pub fn email(&self, name: &str) -> String {
        let user = name.to_lowercase().replace(' ', ".");
        self.shaped("email", Shape::Email, |rng| format!("{user}{}@example.com", rng.randint(2..=99)))
    }

    /// A phone number to type.
    pub fn phone(&self, slot: &'static str) -> String {
        self.shaped(slot, Shape::Phone, phone_number)
    }

    pub fn number(&self, slot: &'static str, numbers: impl IntoIterator<Item = i32>) -> Option<i32> {
        self.pick(slot, numbers, |number| vec![number.to_string()])
    }

    /// `on` or `off`.
    pub fn switch(&self, slot: &'static str) -> Option<bool> {
        self.one(slot, &["on", "off"]).map(|state| state == "on")
    }

    /// What a user may say, though it is never drawn.
    pub fn only_given<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().filter(|_| self.given.is_some())
    }

    pub(super) fn given(&self, slot: &str) -> Option<&str> {
        self.given?.iter().find(|(name, _)| *name == slot).map(|(_, words)| words.as_str())
    }

    /// Each slot has its own, so that one can be drawn again while the others stay.
    fn rng(&self, slot: &str) -> Rng {
        Rng::new(derive_seed(self.seed ^ u64::from(self.rerolled == Some(slot)), slot))
    }
}

/// A meaning without what differs from phone to phone: its numbers, and which weekday it is.
fn form(meaning: &str) -> String {
    let weekday = meaning.trim_start_matches(['这', '下']).strip_prefix('周');
    match weekday.filter(|day| day.chars().count() == 1) {
        Some(_) => "weekday".to_owned(),
        None => meaning.replace(|it: char| it.is_ascii_digit() || it == '#', ""),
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
