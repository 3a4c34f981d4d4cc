//! The value that some words give a setting or a field. No sign, symbol or unit in them is passed over.

use super::{Cause, Reader, only};
use crate::described::spec::{Item, ItemKind};
use crate::described::values::Locale;
use crate::os::dates::{self, Date, Time};
use crate::tasks::free_text::{Shape, is_clearly_delimited, is_quoted};
use crate::tasks::numerals::{by_signs, meaning, whole_number};
use crate::tasks::times;
use crate::tasks::units::{folded, synonyms};
use crate::ui::Value;

/// How far ahead a date may be.
const MOST_DAYS: i32 = 180;
/// A message lists no more options.
const MOST_LISTED: usize = 8;

impl Reader<'_> {
    pub(super) fn free_text(&self, said: &str) -> Option<String> {
        let is_clear = self.whole.contains(said) && is_clearly_delimited(self.whole, said);
        if is_clear { Some(said.trim().to_owned()) } else { self.unclear(said) }
    }

    pub(super) fn unclear(&self, said: &str) -> Option<String> {
        // Without the quotes that it had, it is not what the user wrote.
        let said = Some(said).filter(|said| self.whole.contains(said))?;
        self.miss(Cause::UnclearText, said, "may not be the very text to type; put the text in quotes")
    }

    pub(super) fn value(&self, item: &Item, said: &str) -> Option<Value> {
        let (locale, name) = (self.locale, item.name.label(self.locale.language));
        let found = match &item.kind {
            ItemKind::Choice(options) => option(item, said, locale).ok_or_else(|| {
                let labels = Vec::from_iter(options.iter().take(MOST_LISTED).map(|it| it.label(locale.language)));
                let more = if options.len() > MOST_LISTED { " and others" } else { "" };
                format!("is not one of the options of \"{name}\": {}{more}", labels.join(", "))
            }),
            ItemKind::Number { range, unit, .. } => {
                let units = unit.iter().flat_map(|it| it.all(locale.language)).map(String::as_str);
                let [low, high] = [range.start(), range.end()].map(|&it| locale.show(item, &it.into()));
                match units.chain(["{}"]).find_map(|unit| quantity(said, unit)) {
                    Some(number) if range.contains(&number) => Ok(number.into()),
                    Some(_) => Err(format!("is out of range: \"{name}\" goes from {low} to {high}")),
                    None => Err(format!("is no value of \"{name}\", which takes whole numbers from {low} to {high}")),
                }
            }
            ItemKind::Date => date(item, said, locale).map(Value::from).ok_or_else(|| {
                format!("is no date within the next {MOST_DAYS} days, such as \"tomorrow\" or a month and a day")
            }),
            ItemKind::Time => time(said).map(Value::from).map_err(str::to_owned),
            ItemKind::Phone | ItemKind::Email if !is_quoted(self.whole, said) => {
                let shape = if matches!(item.kind, ItemKind::Phone) { Shape::Phone } else { Shape::Email };
                if shape.fits(said) { Ok(Value::Text(self.free_text(said)?)) } else { Err(shape.fault().to_owned()) }
            }
            _ => Ok(Value::Text(self.free_text(said)?)),
        };
        found.map_or_else(|fault| self.miss(Cause::BadValue, said, fault), Some)
    }
}

/// The option that `said` is, if `item` is a choice.
pub fn option(item: &Item, said: &str, locale: Locale) -> Option<Value> {
    let ItemKind::Choice(options) = &item.kind else { return None };
    let values = Vec::from_iter(options.iter().map(|it| Value::from(it.label(locale.language))));
    let wordings = Vec::from_iter(values.iter().map(|value| locale.wordings(item, value)));
    // "30 minutes" for "30 min".
    let is_same_quantity = |words: &String| {
        let start = words.find(|it: char| it.is_ascii_digit())?;
        let (number, after) = times::digits(&words[start..]);
        (quantity(said, &format!("{}{{}}{after}", &words[..start]))? == number.parse::<i32>().ok()?).then_some(())
    };
    let by_quantity =
        || only((0..values.len()).filter(|&at| wordings[at].iter().any(|it| is_same_quantity(it).is_some())));
    Some(values[worded(said, &wordings).or_else(by_quantity)?].clone())
}

/// The one thing that has `said` among its wordings.
fn worded(said: &str, wordings: &[Vec<String>]) -> Option<usize> {
    let meant = meaning(said);
    let all = wordings.iter().enumerate().flat_map(|(at, all)| all.iter().map(move |it| (at, it.as_str())));
    only(by_signs(said, all.filter(|(_, words)| meaning(words) == meant)))
}

/// The number that `said` gives in `unit`, which has `{}` where the number goes.
fn quantity(said: &str, unit: &str) -> Option<i32> {
    let (said, unit) = (folded(said), folded(unit));
    let said = said.trim_end_matches(['!', '?']).trim();
    let (before, after) = unit.split_once("{}").map(|(before, after)| (before.trim(), after.trim()))?;
    let mut forms = vec![(before, after)];
    if before.is_empty() || after.is_empty() {
        for name in synonyms(if before.is_empty() { after } else { before }) {
            forms.push(("", name));
            forms.extend(["$", "€", "£", "¥"].contains(&name).then_some((name, "")));
            forms.extend((name == "%").then_some(("百分之", "")));
        }
    }
    forms.into_iter().find_map(|(before, after)| whole_number(said.strip_prefix(before)?.strip_suffix(after)?.trim()))
}

fn date(item: &Item, said: &str, locale: Locale) -> Option<Date> {
    let wordings = |days| {
        let date = dates::after(locale.today, days);
        let weekday = date.strftime("%A").to_string();
        let weekdays = locale
            .language
            .pick(vec![format!("this {weekday}"), weekday], vec![dates::chinese_weekday(date).to_owned()]);
        [locale.wordings(item, &date.into()), if (1..7).contains(&days) { weekdays } else { Vec::new() }].concat()
    };
    let days = worded(said, &Vec::from_iter((0..=MOST_DAYS).map(wordings)))?;
    Some(dates::after(locale.today, days as i32))
}

fn time(said: &str) -> Result<Time, &'static str> {
    let read = times::read(said).ok_or("is no time, such as 3:05 PM")?;
    // Unlike 09:30 and 13:30, a bare 10:30 is also on the 12-hour clock.
    let is_bare = !said.contains(char::is_alphabetic) && (10..=12).contains(&read.time.hour());
    match read.time {
        _ if read.is_ambiguous || is_bare => Err("may be before or after noon"),
        time if time.minute() % 5 != 0 => Err("is not on the dial, which has steps of five minutes"),
        time => Ok(time),
    }
}
