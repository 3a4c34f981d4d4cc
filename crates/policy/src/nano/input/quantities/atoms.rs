//! A text cut as finely as its quantities need: Chinese into characters, and each spelt number into one piece.

use std::ops::Range;

use tapwright_agent::numerals::{chinese_number, is_numeral, spelt_number};

use super::Mention;
use crate::embedding::{Script, Word};

pub struct Atom<'a> {
    text: &'a str,
    /// Its value, if it is a number that is written in words.
    spelt: Option<u32>,
    is_digits: bool,
    /// Whether no space stands before it.
    is_attached: bool,
    words: Range<usize>,
}

/// Each reader takes the index of an atom, and gives the value that starts there and the index after it.
pub struct Atoms<'a>(pub Vec<Atom<'a>>);

impl<'a> Atoms<'a> {
    pub fn of(words: &[&'a Word]) -> Self {
        let mut atoms = Vec::with_capacity(words.len());
        for (index, word) in words.iter().enumerate() {
            let is_attached = index > 0 && words[index - 1].range.end == word.range.start;
            let is_digits = word.script == Script::Digits;
            let atom = |text| Atom { text, spelt: None, is_digits, is_attached, words: index..index + 1 };
            match word.script {
                Script::Unspaced => atoms.extend(word.text.split_inclusive(|_| true).map(atom)),
                _ => atoms.push(atom(&word.text)),
            }
        }
        let (mut atoms, mut i) = (Self(atoms), 0);
        while i < atoms.0.len() {
            if let Some((value, end)) = atoms.spelt_in_english(i).or_else(|| atoms.spelt_in_chinese(i)) {
                (atoms.0[i].spelt, atoms.0[i].words.end) = (Some(value), atoms.0[end - 1].words.end);
                atoms.0.drain(i + 1..end);
            }
            i += 1;
        }
        atoms
    }

    fn spelt_in_english(&self, i: usize) -> Option<(u32, usize)> {
        let (first, _) = spelt_number(self.text(i)).filter(|(_, rest)| rest.is_empty())?;
        let next = i + 1 + usize::from(self.text(i + 1) == "-");
        Some(match spelt_number(self.text(next)) {
            Some((ones @ 1..10, "")) if first >= 20 => ((first + ones) as u32, next + 1),
            _ => (first as u32, i + 1),
        })
    }

    fn spelt_in_chinese(&self, i: usize) -> Option<(u32, usize)> {
        // The 五 of 周五十点 is the weekday.
        if ["周", "期", "拜"].contains(&self.text(i.wrapping_sub(1))) || self.after(i, "百 分").is_some() {
            return None;
        }
        let numerals = self.0[i..].iter().take_while(|atom| atom.text.starts_with(is_numeral));
        let numeral = String::from_iter(numerals.map(|atom| atom.text));
        let end = Some(i + numeral.chars().count()).filter(|&end| end > i)?;
        Some((chinese_number(&numeral)?.parse().ok()?, end))
    }

    /// Adds a value that was read from `start` to `list`, and gives the index after it.
    pub fn keep<T>(&self, start: usize, (value, end): (T, usize), list: &mut Vec<Mention<T>>) -> usize {
        list.push(Mention { value, words: self.0[start].words.start..self.0[end - 1].words.end });
        end
    }

    /// Empty past the end.
    pub fn text(&self, i: usize) -> &str {
        self.0.get(i).map_or("", |atom| atom.text)
    }

    /// The index after `phrase`, which has a space between its atoms, if that starts at `i`.
    pub fn after(&self, i: usize, phrase: &str) -> Option<usize> {
        phrase.split(' ').try_fold(i, |i, text| (self.text(i) == text).then_some(i + 1))
    }

    /// The value of the first phrase of `table` that starts at `i`.
    pub fn look_up<T: Copy>(&self, i: usize, table: &[(&str, T)]) -> Option<(T, usize)> {
        let first = Some(self.text(i)).filter(|text| !text.is_empty())?;
        let mut likely = table.iter().filter(|(phrase, _)| phrase.starts_with(first));
        likely.find_map(|&(phrase, value)| Some((value, self.after(i, phrase)?)))
    }

    pub fn spelt(&self, i: usize) -> Option<u32> {
        self.0.get(i)?.spelt
    }

    /// In digits or in words.
    pub fn whole(&self, i: usize) -> Option<u32> {
        let atom = self.0.get(i)?;
        if atom.is_digits { atom.text.parse().ok() } else { atom.spelt }
    }

    /// The digits after the atom at `i` and `sign`, with no space between the three.
    pub fn joined(&self, i: usize, sign: &str) -> Option<&str> {
        let [middle, last] = self.0.get(i + 1..i + 3)? else { return None };
        (middle.is_attached && last.is_attached && middle.text == sign && last.is_digits).then_some(last.text)
    }
}
