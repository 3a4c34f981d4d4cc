//! Readings that fit a sentence, and yet may not be what was meant.

use crate::instance::Instance;
use crate::tasks::free_text::is_quoted;
use crate::tasks::phrasing::{Filling, is_clearly_delimited};
use crate::tasks::words::{is_spaced_letter, words};

/// The slots that hold sentences, and not names or titles.
const PROSE: [&str; 3] = ["text", "memo", "description"];
/// Words that begin messages, and are nobody's surname.
const OPENERS: &str = "i we you hi hello hey are is can could do did have happy good see call come let just sorry \
    running almost be ok okay yes no congrats congratulations what how why dinner lunch";

/// A text to type of which more or less may be meant.
pub fn unclear_text<'a>(instance: &'a Instance, filling: &Filling) -> Option<&'a str> {
    let instruction = instance.instruction.as_str();
    // A full stop after a message may be its own or the instruction's.
    let may_have_stop = |text: &str| {
        filling.iter().any(|(slot, words)| PROSE.contains(slot) && words == text)
            && !is_quoted(instruction, text)
            && instruction.match_indices(text).any(|(at, _)| instruction[at + text.len()..].starts_with(['.', '。']))
    };
    let mut texts = instance.free_texts.iter().map(String::as_str);
    texts.find(|text| !is_clearly_delimited(instruction, text) || may_have_stop(text))
}

/// Whether a message runs on from a first name, so that it may begin with the surname: "Text Ann Smith hello".
pub fn may_cut_a_name(instruction: &str, filling: &Filling) -> bool {
    filling.windows(2).any(|pair| {
        let [("name", name), ("text", text)] = pair else { return false };
        let runs_on = |(at, _)| {
            let after = &instruction[at + name.len()..];
            after.starts_with(char::is_whitespace) && after.trim_start().starts_with(text.as_str())
        };
        let is_opener = |word: &str| OPENERS.split_whitespace().any(|opener| opener == word);
        !name.contains(' ')
            && text.starts_with(is_spaced_letter)
            && instruction.match_indices(name.as_str()).any(runs_on)
            && !words(text).first().is_some_and(|word| is_opener(&word.text))
    })
}
