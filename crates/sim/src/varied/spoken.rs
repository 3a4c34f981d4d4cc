//! Times, days and numbers as people say them, beyond the forms that ordinary tasks have.

use tapwright_agent::Language;
use tapwright_agent::numerals::spell;

use crate::os::dates::Time;
use crate::rng::Rng;
use crate::tasks::times;

/// Other words for what a slot says, if that is a time, a day or a small number.
pub fn reword(words: &str, language: Language, rng: &Rng) -> Option<String> {
    if let Some(said) = times::read(words).filter(|said| !said.is_ambiguous) {
        return Some(language.pick(english_time as fn(_, _) -> _, chinese_time)(said.time, rng));
    }
    if let Ok(number @ 2..100) = words.parse() {
        return rng.bernoulli(0.35).then(|| spell(number, language));
    }
    match (words.strip_prefix("on "), words.strip_prefix("这周")) {
        (Some(day), _) if day.ends_with("day") => Some(format!("{}{day}", rng.pick(&["", "this "]))),
        (_, Some(day)) => Some(format!("{}{day}", rng.pick(&["周", "周", "星期", "礼拜", "本周"]))),
        _ => None,
    }
}

fn english_time(time: Time, rng: &Rng) -> String {
    let twelve = |hour: i8| (hour as usize + 11) % 12 + 1;
    let (hour, minute, is_spelt) = (twelve(time.hour()), time.minute() as usize, rng.bernoulli(0.3));
    let say = |number: usize| if is_spelt { spell(number, Language::En) } else { number.to_string() };
    let clock = match minute {
        0 if time.hour() == 12 && rng.bernoulli(0.4) => return rng.pick(&["noon", "midday"]).to_owned(),
        0 => say(hour) + rng.pick(&["", "", "", " o'clock"]),
        15 if rng.bernoulli(0.4) => format!("quarter past {}", say(hour)),
        30 if rng.bernoulli(0.4) => format!("half {}{}", rng.pick(&["past ", "past ", ""]), say(hour)),
        45 if time.hour() % 12 != 11 && rng.bernoulli(0.4) => format!("quarter to {}", say(twelve(time.hour() + 1))),
        10.. if is_spelt => format!("{} {}", say(hour), say(minute)),
        _ => format!("{hour}{}{minute:02}", rng.pick(&[":", ":", ":", "."])),
    };
    let halves = match time.hour() {
        0..12 => ["am", " am", " a.m.", " in the morning"],
        12..18 => ["pm", " pm", " p.m.", " in the afternoon"],
        _ => ["pm", " pm", " at night", " in the evening"],
    };
    let is_attachable = clock.ends_with(|it: char| it.is_ascii_digit());
    clock + rng.pick(&halves[usize::from(!is_attachable)..])
}

fn chinese_time(time: Time, rng: &Rng) -> String {
    let parts: &[&str] = match time.hour() {
        0..6 => &["凌晨", "早上"],
        6..12 => &["早上", "早上", "上午", "早晨"],
        12 => &["中午"],
        13..18 => &["下午"],
        _ => &["晚上", "晚上", "晚"],
    };
    let is_spelt = rng.bernoulli(0.7);
    let say = |number: usize| if is_spelt { spell(number, Language::Zh) } else { number.to_string() };
    let minutes = match time.minute() as usize {
        0 => rng.pick(&["", "", "", "整", "钟"]).to_owned(),
        30 if rng.bernoulli(0.8) => "半".to_owned(),
        15 if rng.bernoulli(0.4) => "一刻".to_owned(),
        minute @ ..10 => format!("{}{}分", if is_spelt { "零" } else { "0" }, say(minute)),
        minute => say(minute) + rng.pick(&["", "分"]),
    };
    format!("{}{}点{minutes}", rng.pick(parts), say((time.hour() as usize + 11) % 12 + 1))
}
