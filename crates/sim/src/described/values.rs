//! The values of settings and fields: drawing one, showing it, and saying it.

use tapwright_agent::Language;

use super::spec::{Item, ItemKind};
use crate::os::dates::{self, Date, time};
use crate::os::{Person, phone_number};
use crate::rng::Rng;
use crate::tasks::wordings;
use crate::ui::Value;

/// What values depend on besides the spec.
#[derive(Clone, Copy, Debug)]
pub struct Locale {
    pub language: Language,
    pub today: Date,
}

impl Locale {
    pub fn draw(self, item: &Item, rng: &Rng) -> Value {
        match &item.kind {
            ItemKind::Group | ItemKind::Link => Value::Nothing,
            ItemKind::Button => false.into(),
            ItemKind::Switch => rng.bernoulli(0.5).into(),
            ItemKind::Choice(all) | ItemKind::Text(all) => {
                all[rng.randint(0..=all.len() - 1)].label(self.language).into()
            }
            ItemKind::Number { range, .. } => {
                let number = rng.randint(*range.start() as usize..=*range.end() as usize) as i32;
                // People choose round numbers.
                let step = if range.end() - range.start() > 500 && item.is_editable() { 10 } else { 1 };
                (number / step * step).max(*range.start()).into()
            }
            ItemKind::Date => {
                let horizon = rng.pick(&[7, 7, 40]);
                dates::after(self.today, rng.randint(0..=horizon) as i32).into()
            }
            ItemKind::Time => {
                time(rng.randint(6..=22) as i8, rng.pick(&[0, 0, 0, 30, 30, 15, 45, 10, 50]), 0, 0).into()
            }
            ItemKind::Person => Person::name(rng, self.language).into(),
            ItemKind::Phone => phone_number(rng).into(),
            ItemKind::Email => {
                let user = Person::name(rng, Language::En).to_lowercase().replace(' ', rng.pick(&[".", "", "_"]));
                format!("{user}@example.{}", rng.pick(&["com", "org", "net"])).into()
            }
        }
    }

    /// Every item that has a value can have two.
    pub fn draw_other_than(self, item: &Item, other: &Value, rng: &Rng) -> Value {
        match item.kind {
            ItemKind::Button => false.into(),
            _ => std::iter::repeat_with(|| self.draw(item, rng)).find(|value| value != other).expect("it has no end"),
        }
    }

    /// What a new record has.
    pub fn default(self, item: &Item) -> Value {
        match &item.kind {
            ItemKind::Choice(options) => options[0].label(self.language).into(),
            ItemKind::Number { range, .. } => (*range.start()).into(),
            ItemKind::Date => self.today.into(),
            ItemKind::Time => time(9, 0, 0, 0).into(),
            _ => "".into(),
        }
    }

    /// As the app prints it.
    pub fn show(self, item: &Item, value: &Value) -> String {
        match (&item.kind, value) {
            (ItemKind::Number { decimals, unit, .. }, &Value::Number(number)) => {
                let digits = digits(number, *decimals);
                unit.as_ref().map_or(digits.clone(), |unit| unit.label(self.language).replace("{}", &digits))
            }
            (_, &Value::Date(date)) => dates::local_day_label(date, self.language),
            (_, &Value::Time(time)) => dates::local_time_label(time, self.language),
            (_, &Value::Flag(on)) => self.language.pick(["Off", "On"], ["关", "开"])[usize::from(on)].to_owned(),
            (_, other) => other.to_string(),
        }
    }

    /// The ways in which a request may put it.
    pub fn wordings(self, item: &Item, value: &Value) -> Vec<String> {
        let language = self.language;
        match (&item.kind, value) {
            (ItemKind::Choice(options), Value::Text(label)) => {
                let own = options.iter().filter(|option| option.label(language) == label);
                let is_shared = |words: &&String| {
                    let mut others = options.iter().filter(|option| option.label(language) != label);
                    others.any(|other| other.all(language).iter().any(|it| it.eq_ignore_ascii_case(words)))
                };
                let synonyms = own.flat_map(|option| &option.all(language)[1..]).filter(|words| !is_shared(words));
                [label].into_iter().chain(synonyms).cloned().collect()
            }
            (_, &Value::Date(date)) => {
                let relative = wordings::relative_date(date, self.today, language);
                [relative.clone(), relative, wordings::calendar_date(date, language)].concat()
            }
            (_, &Value::Time(time)) => wordings::time(time, language),
            _ => vec![value.to_string(), self.show(item, value)],
        }
    }
}

pub fn digits(number: i32, decimals: u8) -> String {
    let scale = 10_i32.pow(decimals.into());
    if decimals == 0 {
        number.to_string()
    } else {
        format!("{}.{:02$}", number / scale, number % scale, decimals.into())
    }
}
