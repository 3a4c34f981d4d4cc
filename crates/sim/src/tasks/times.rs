//! Reads a time of day in English or Chinese.

use super::numerals::with_digits;
use crate::os::dates::Time;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaidTime {
    /// On the 24-hour clock, where no part of the day is named.
    pub time: Time,
    /// Whether it may just as well be twelve hours later, as `3:00` and `10点` may.
    pub is_ambiguous: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Morning,
    Midday,
    Afternoon,
    Night,
}
use Part::{Afternoon, Midday, Morning, Night};

#[rustfmt::skip]
const BEFORE: [(&str, Part); 13] = [
    ("凌晨", Morning), ("清晨", Morning), ("早上", Morning), ("早晨", Morning), ("上午", Morning), ("早", Morning),
    ("中午", Midday), ("下午", Afternoon), ("傍晚", Afternoon),
    ("晚上", Night), ("晚间", Night), ("夜里", Night), ("晚", Night),
];
#[rustfmt::skip]
const AFTER: [(&str, Part); 11] = [
    ("a.m.", Morning), ("a.m", Morning), ("am", Morning), ("in the morning", Morning), ("noon", Midday),
    ("p.m.", Afternoon), ("p.m", Afternoon), ("pm", Afternoon), ("in the afternoon", Afternoon),
    ("in the evening", Night), ("at night", Night),
];
const NAMED: [(&str, i8); 6] = [("noon", 12), ("midday", 12), ("midnight", 0), ("中午", 12), ("正午", 12), ("午夜", 0)];
const FRACTIONS: [(&str, i8); 5] = [("半", 30), ("1刻", 15), ("3刻", 45), ("整", 0), ("钟", 0)];

/// The time that all of `text` is.
pub fn read(text: &str) -> Option<SaidTime> {
    let text = with_digits(text, |_| true).to_lowercase();
    let (time, rest) = at_start(text.trim())?;
    rest.chars().all(|it| "?!.".contains(it)).then_some(time)
}

/// The time that `text` begins with, and what follows it. `text` is in lower case, with ASCII digits.
pub fn at_start(text: &str) -> Option<(SaidTime, &str)> {
    in_digits(text).or_else(|| {
        let (hour, rest) = strip(text, &NAMED)?;
        Some((SaidTime { time: Time::new(hour, 0, 0, 0).ok()?, is_ambiguous: false }, rest))
    })
}

fn in_digits(text: &str) -> Option<(SaidTime, &str)> {
    let before = BEFORE.iter().find_map(|&(word, part)| Some((part, text.strip_prefix(word)?.trim_start())));
    let (hour_digits, rest) = digits(before.map_or(text, |(_, rest)| rest));
    let hour: i8 = hour_digits.parse().ok().filter(|_| hour_digits.len() <= 2)?;
    let (has_colon, has_point) = (rest.starts_with(':'), rest.starts_with('.'));
    let (minute, rest, is_marked) = match digits(rest.get(1..).unwrap_or_default()) {
        (minute, rest) if (has_colon || has_point) && minute.len() == 2 => (minute.parse().ok()?, rest, has_colon),
        _ => spoken_minutes(rest).map_or((0, rest, false), |(minute, rest)| (minute, rest, true)),
    };
    if rest.strip_prefix(':').is_some_and(|seconds| !digits(seconds).0.is_empty()) {
        return None;
    }
    let after = strip(rest.trim_start(), &AFTER);
    let part = after.or(before).map(|(part, _)| part);
    let is_24_hour = hour > 12 || hour == 0 || (has_colon && hour_digits.len() == 2);
    let hour = match (part, hour) {
        (None, _) if !is_marked => return None,
        (None, _) | (Some(Midday), 11..=14) | (Some(Afternoon | Night), 13..) | (Some(Night), 0..=4) => hour,
        (Some(Morning), 0..=12) | (Some(Night), 12) => hour % 12,
        (Some(Afternoon | Night), 1..) | (Some(Midday), 1..=2) => hour % 12 + 12,
        _ => return None,
    };
    let time = SaidTime { time: Time::new(hour, minute, 0, 0).ok()?, is_ambiguous: part.is_none() && !is_24_hour };
    Some((time, after.map_or(rest, |(_, rest)| rest)))
}

/// What follows the hour in `3 o'clock`, `3点半` or `3点05分`.
fn spoken_minutes(text: &str) -> Option<(i8, &str)> {
    let text = text.trim_start();
    if let Some(found) = strip(text, &[("o'clock", 0), ("o’clock", 0)]) {
        return Some(found);
    }
    let text = text.strip_prefix(['点', '时'])?;
    let counted = || {
        let (minute, rest) = digits(text.trim_start());
        let rest = rest.trim_start().strip_prefix('分').or((minute.len() == 2).then_some(rest))?;
        Some((minute.parse().ok()?, rest))
    };
    let fraction = FRACTIONS.iter().find_map(|&(word, minute)| Some((minute, text.strip_prefix(word)?)));
    fraction.or_else(counted).or(Some((0, text)))
}

/// Splits the digits off the start.
pub fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The value of the whole word that `text` begins with, and the rest.
fn strip<'a, T: Copy>(text: &'a str, words: &[(&str, T)]) -> Option<(T, &'a str)> {
    let is_whole = |rest: &&str| !rest.starts_with(|it: char| it.is_ascii_alphabetic());
    words.iter().find_map(|&(word, value)| Some((value, text.strip_prefix(word).filter(is_whole)?)))
}

#[cfg(test)]
mod tests {
    use tapwright_agent::Language;

    use super::*;
    use crate::os::dates::{local_time_label, time};
    use crate::tasks::wordings;

    #[test]
    fn every_wording_of_a_time_is_read_back() {
        for time in (0..24).flat_map(|hour| [0, 5, 30].map(|minute| time(hour, minute, 0, 0))) {
            for language in Language::ALL {
                for words in wordings::time(time, language).into_iter().chain([local_time_label(time, language)]) {
                    assert_eq!(read(&words), Some(SaidTime { time, is_ambiguous: false }), "{words}");
                }
            }
        }
    }

    #[test]
    fn other_forms_are_read_and_other_things_are_not() {
        for words in ["9.15 p.m.", "9:15 in the evening", "晚上九点一刻", "２１：１５", "晚9点15", "二十一点十五分"]
        {
            assert_eq!(read(words), Some(SaidTime { time: time(21, 15, 0, 0), is_ambiguous: false }), "{words}");
        }
        assert!(["3:00", "10点", "7 o'clock"].iter().all(|words| read(words).unwrap().is_ambiguous));
        assert_eq!(["9", "9.15", "15 am", "25:00", "9:75", "1:02:03", "5 amps", "3点5"].map(read), [None; 8]);
    }
}
