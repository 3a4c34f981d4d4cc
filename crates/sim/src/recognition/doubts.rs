//! Readings that fit a sentence, and yet may not be what was meant.

use crate::instance::Instance;
use crate::tasks::free_text::{is_clearly_delimited, is_quoted};
use crate::tasks::phrasing::Filling;
use crate::tasks::words::{is_listed, narrow, words};

/// The slots that hold sentences, and not names or titles.
const PROSE: [&str; 3] = ["text", "memo", "description"];
/// What follows these is the message itself.
const INTRODUCTIONS: [&str; 5] = [":", "saying", "says", "是", "为"];
/// Words that begin messages. They are nobody's surname, and do not describe a message as "directions" does.
const OPENERS: &str = "i we you hi hello hey are is can could do did have happy good goodnight see call come let love \
    miss sorry running almost be ok okay yes congrats congratulations what where how why";
const CHINESE_OPENERS: &str = "我 你 您 好的 收到 晚安 早安 生日快乐 新年 恭喜 对不起 抱歉 马上";
/// In "saying I love her", the message may be "I love you".
const THIRD_PERSONS: &str = "he him his she her they them their";

/// A text to type of which more or less may be meant.
pub fn unclear_text<'a>(instance: &'a Instance, filling: &Filling) -> Option<&'a str> {
    let instruction = instance.instruction.as_str();
    let is_doubtful = |text: &str| match filling.iter().find(|(_, words)| words == text) {
        Some((slot, _)) if PROSE.contains(slot) => {
            let around = |(at, _)| (&instruction[..at], &instruction[at + text.len()..]);
            !instruction.match_indices(text).map(around).all(|(before, after)| is_message(before, text, after))
        }
        Some(("password", _)) if text.contains(' ') => true,
        _ => text.ends_with(['!', '?', '！', '？']),
    };
    let mut texts = instance.free_texts.iter().map(String::as_str);
    texts.find(|text| !is_clearly_delimited(instruction, text) || !is_quoted(instruction, text) && is_doubtful(text))
}

/// Whether `text`, which has no quotes, is a message word for word.
fn is_message(before: &str, text: &str, after: &str) -> bool {
    let (before, said) = (String::from_iter(before.trim_end().chars().map(narrow)).to_lowercase(), words(text));
    let has_opener = said.first().is_some_and(|word| is_listed(OPENERS, &word.text))
        || CHINESE_OPENERS.split_whitespace().any(|word| text.starts_with(word));
    // "The message I wrote" refers to one.
    let may_refer = ["the message", "the text", "the words"].iter().any(|words| before.ends_with(words));
    let has_start = INTRODUCTIONS.iter().any(|words| before.ends_with(words)) || has_opener && !may_refer;
    // A mark may be the message's or the instruction's, and "Text photos to Ann" spells no message out.
    let has_end = !after.starts_with(['.', '。', '?', '？']) && !after.to_lowercase().starts_with(" to ");
    has_start && has_end && !said.iter().any(|word| is_listed(THIRD_PERSONS, &word.text))
}
