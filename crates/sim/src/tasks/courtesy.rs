//! The polite words around a wish, which change nothing about it.

use super::words::Word;

/// Spelt without spaces, each before those that it begins or ends with.
#[rustfmt::skip]
const HEADS: [&str; 16] = [
    "please", "canyou", "couldyou", "wouldyou", "请问", "请你", "请", "麻烦你", "麻烦", "能不能", "能", "可以", "帮我", "帮忙",
    "我想", "我要",
];
const TAILS: [&str; 12] =
    ["please", "pls", "thanks", "thankyou", "thx", "forme", "谢谢你", "谢谢", "好吗", "可以吗", "吗", "吧"];
/// No polite phrase has more words.
const LONGEST: usize = 3;

/// Whether these words, run together, are nothing but polite endings.
pub fn is_tail(words: &str) -> bool {
    TAILS.iter().any(|tail| words.strip_prefix(tail).is_some_and(|rest| rest.is_empty() || is_tail(rest)))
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
