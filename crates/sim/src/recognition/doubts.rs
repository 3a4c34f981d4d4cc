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
    let is_doubtful = |text: &str| {
        let is_prose = filling.iter().any(|(slot, words)| PROSE.contains(slot) && words == text);
        let mut sequels = instruction.match_indices(text).map(|(at, _)| &instruction[at + text.len()..]);
        match is_prose {
            // A full stop may be the message's or the instruction's, and "Text photos to Ann" spells no message out.
            true => sequels.any(|rest| rest.starts_with(['.', '。']) || rest.to_lowercase().starts_with(" to ")),
            false => text.ends_with(['!', '?', '！', '？']),
        }
    };
    let mut texts = instance.free_texts.iter().map(String::as_str);
    texts.find(|text| !is_clearly_delimited(instruction, text) || !is_quoted(instruction, text) && is_doubtful(text))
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
