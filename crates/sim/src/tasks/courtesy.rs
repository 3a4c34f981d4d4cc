//! The polite words around a wish, which change nothing about it.

use super::words::{Word, words};

/// Spelt without spaces.
#[rustfmt::skip]
const HEADS: [&str; 27] = [
    "please", "pls", "canyou", "couldyou", "wouldyou", "hey", "hi", "ok", "helpme", "iwantto", "ineedto", "idliketo",
    "请问", "请你", "请", "麻烦你", "麻烦", "能不能", "能", "可以", "帮我", "帮忙", "给我", "我想", "我要", "我想要", "你好",
];
const TAILS: [&str; 12] =
    ["please", "pls", "thanks", "thankyou", "thx", "forme", "谢谢你", "谢谢", "好吗", "可以吗", "吗", "吧"];
/// No polite phrase has more words.
const LONGEST: usize = 4;

/// Whether `start`, in lower case, begins a wish that is put as a question.
pub fn is_asked(start: &str) -> bool {
    ["can you", "could you", "would you", "能不能", "能帮", "可以"].iter().any(|words| start.contains(words))
        || start.trim_start().starts_with('能')
}

pub fn begins_with_tail(said: &[Word]) -> bool {
    (1..=LONGEST.min(said.len())).any(|count| spells(&said[..count], &TAILS))
}

/// Where the first word after the polite ones begins.
pub fn wish_start(text: &str) -> usize {
    let said = words(text);
    said.get(heads(&said)[0]).map_or(0, |word| word.range.start)
}

/// The numbers of words at the start that may be mere courtesy, from the most down to 0.
pub fn heads(said: &[Word]) -> Vec<usize> {
    cuts(said.len(), |from, to| spells(&said[from..to], &HEADS))
}

/// The same at the end.
pub fn tails(said: &[Word]) -> Vec<usize> {
    cuts(said.len(), |from, to| spells(&said[said.len() - to..said.len() - from], &TAILS))
}

fn cuts(length: usize, is_polite: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let next = |&from: &usize| (from + 1..=(from + LONGEST).min(length)).rev().find(|&to| is_polite(from, to));
    let mut cuts = Vec::from_iter(std::iter::successors(Some(0), next).take(4));
    cuts.reverse();
    cuts
}

fn spells(words: &[Word], phrases: &[&str]) -> bool {
    let is_it = |phrase: &&str| words.iter().try_fold(*phrase, |rest, word| rest.strip_prefix(&word.text)) == Some("");
    phrases.iter().any(is_it)
}
