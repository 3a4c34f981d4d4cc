//! The ways in which people say a date or a time.

use tapwright_agent::Language;

use crate::os::dates::{self, Date, Time};

/// `September 10`, `10 Sep` or `9月10日`.
pub fn calendar_date(date: Date, language: Language) -> Vec<String> {
    let ending = match date.day() {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    let english = ["%B %-d", "%-d %B", "%b %-d", "%-d %b", &format!("%B %-d{ending}")];
    let forms: &[&str] = language.pick(&english, &["%-m月%-d日", "%-m月%-d号"]);
    forms.iter().map(|form| date.strftime(form).to_string()).collect()
}

/// `tomorrow`, `in 3 days` or `this Friday`. There are none for a date that is far off.
pub fn relative_date(date: Date, today: Date, language: Language) -> Vec<String> {
    let days = (date - today).get_days();
    let named: &[&str] = match days {
        0 => language.pick(&["today"], &["今天"]),
        1 => language.pick(&["tomorrow"], &["明天"]),
        2 => language.pick(&["the day after tomorrow"], &["后天"]),
        7 => language.pick(&["a week from today"], &["一周后"]),
        _ => &[],
    };
    let counted =
        (2..=10).contains(&days).then(|| language.pick(format!("{days} days from now"), format!("{days}天后")));
    // A Chinese week begins on Monday.
    let is_this_week = date.weekday().to_monday_zero_offset() > today.weekday().to_monday_zero_offset();
    let weekday = (1..7).contains(&days).then(|| {
        let week = if is_this_week { "这" } else { "下" };
        language.pick(date.strftime("this coming %A").to_string(), format!("{week}{}", dates::chinese_weekday(date)))
    });
    named.iter().map(|&words| words.to_owned()).chain(counted).chain(weekday).collect()
}

/// `Sep 10 to Sep 12`, and within one month also `10 to 12 September` or `9月10日到12日`.
pub fn date_span(first: Date, last: Date, language: Language) -> Vec<String> {
    let in_full: &[&str] = language.pick(&["%B %-d", "%-d %B", "%b %-d"], &["%-m月%-d日", "%-m月%-d号"]);
    let english = [("%-d", "%-d %B"), ("%B %-d", "%-d"), ("%-d", "%-d %b"), ("%b %-d", "%-d")];
    let short: &[_] = language.pick(&english, &[("%-m月%-d日", "%-d日"), ("%-m月%-d号", "%-d号")]);
    let short = short.iter().copied().filter(|_| first.month() == last.month());
    let (forms, to) = (in_full.iter().map(|&form| (form, form)).chain(short), language.pick(" to ", "到"));
    forms.map(|(start, end)| format!("{}{to}{}", first.strftime(start), last.strftime(end))).collect()
}

/// `3 pm`, `3:05 PM`, `15:05` or `下午3点半`.
pub fn time(time: Time, language: Language) -> Vec<String> {
    if language.is_english() {
        let round = (time.minute() == 0).then_some(["%-I %P"; 2]).into_iter().flatten();
        return round.chain(["%-I:%M %p", "%-I:%M %P", "%H:%M"]).map(|form| time.strftime(form).to_string()).collect();
    }
    let part_of_day = match time.hour() {
        0..=5 => "凌晨",
        6..=8 => "早上",
        9..=11 => "上午",
        12 => "中午",
        13..=17 => "下午",
        _ => "晚上",
    };
    let minutes = match time.minute() {
        0 => String::new(),
        30 => "半".to_owned(),
        minute => format!("{minute:02}分"),
    };
    let spoken = format!("{part_of_day}{}点{minutes}", time.strftime("%-I"));
    let written = format!("{part_of_day}{}", time.strftime("%-I:%M"));
    vec![spoken.clone(), spoken, written, time.strftime("%H:%M").to_string()]
}
