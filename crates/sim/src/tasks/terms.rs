//! An answer as what it means: its words, numbers, times and dates, each in one form for both languages.

use super::free_text::Shape;
use tapwright_agent::numerals::spelt_number;

use super::numerals::with_digits;
use super::times::{self, digits};
use super::words::{is_cjk, is_spaced_letter};
use crate::os::dates::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// In lower case. An email address is one word, and so is a Chinese character.
    Word(String),
    /// With its unit of time, if it has one.
    Number(String, Option<&'static str>),
    Time(Time),
    /// A month and a day.
    Date(u8, u8),
    Year(String),
    Weekday(usize),
}

impl Term {
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }

    pub fn is_chinese(&self) -> bool {
        self.word().starts_with(is_cjk)
    }
}

#[derive(Default)]
pub struct Terms {
    pub all: Vec<Term>,
    /// The clause of each term.
    pub clauses: Vec<usize>,
}

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const CHINESE_WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日"];
/// What may follow a number. Those without a unit add nothing to it.
const UNITS: [(Option<&str>, &str); 8] = [
    (Some("second"), "seconds second secs sec 秒钟 秒"),
    (Some("minute"), "minutes minute mins min 分钟"),
    (Some("hour"), "hours hour hrs hr h 个小时 小时"),
    (Some("day"), "days day 天"),
    (Some("week"), "weeks week 个周 周"),
    (Some("month"), "months month 个月"),
    (Some("year"), "years year 年"),
    (None, "st nd rd th dollars dollar yuan 美元 元 块钱 块 个 件 条 次"),
];
/// Before these, a numeral is a number. Elsewhere it may be part of a word, as in 一共 and 张三.
const COUNTED: &str = "点时分刻秒小天日号周月年个件条次元块美人位";

impl Terms {
    pub fn of(text: &str) -> Self {
        let counts = |after: &str| after.chars().next().is_some_and(|it| COUNTED.contains(it));
        // All of an answer may be a numeral, and so may the minutes of a time.
        let bare = with_digits(text.trim_end_matches(['。', '.']), |_| true);
        let is_bare = bare.bytes().all(|it| it.is_ascii_digit()) || times::read(&bare).is_some();
        let text = if is_bare { bare } else { with_digits(text, counts) };
        let text = text.to_lowercase().replace('’', "'").replace("n't", " not").replace("cannot", "ca not");

        let (mut terms, mut clause, mut rest) = (Self::default(), 0, text.as_str());
        while let Some(first) = rest.chars().next() {
            let follows_word = text[..text.len() - rest.len()].ends_with(is_spaced_letter);
            if let Some((term, after)) = next(rest, follows_word) {
                terms.push(term, clause);
                rest = after;
            } else {
                clause += usize::from(".,;!?。\n".contains(first));
                rest = &rest[first.len_utf8()..];
            }
        }
        terms
    }

    /// Adds a term, and joins it with the last ones where they are a date or a weekday together.
    fn push(&mut self, term: Term, clause: usize) {
        use Term::{Date, Number, Word, Year};
        self.all.push(term);
        self.clauses.push(clause);
        let month = |word: &str| position(&MONTHS, word).map(|at| at as u8 + 1);
        let date = |month: Option<u8>, day: &str| Some(Date(month?, day.parse().ok().filter(|day| *day <= 31)?));
        let is_year = |number: &str| number.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let joined = match &self.all[..] {
            [.., Number(number, None), Word(sign), Number(day, None)] if sign == "月" => {
                date(number.parse().ok(), day).map(|date| (3, date))
            }
            [.., date @ Date(..), Word(sign)] if sign == "日" || sign == "号" => Some((2, date.clone())),
            [.., Number(day, None), Word(of), Word(name)] if of == "of" => date(month(name), day).map(|it| (3, it)),
            [.., Date(..), Number(year, None)] | [.., Number(year, Some("year"))] if is_year(year) => {
                Some((1, Year(year.clone())))
            }
            [.., Word(name), Number(day, None)] | [.., Number(day, None), Word(name)] if month(name).is_some() => {
                date(month(name), day).map(|date| (2, date))
            }
            [.., Word(week), Word(day)] if week == "周" => {
                CHINESE_WEEKDAYS.iter().position(|it| it == day).map(|at| (2, Term::Weekday(at)))
            }
            [.., Word(word)] => position(&WEEKDAYS, word).map(|at| (1, Term::Weekday(at))),
            _ => None,
        };
        if let Some((count, term)) = joined {
            self.all.truncate(self.all.len() - count);
            self.all.push(term);
            self.clauses.truncate(self.all.len());
        }
    }
}

/// Which of the names `word` is, in full or cut to three or four letters.
fn position(names: &[&str], word: &str) -> Option<usize> {
    let is_short = word.len() == 3 || ["sept", "tues", "thur", "thurs"].contains(&word);
    names.iter().position(|name| *name == word || is_short && name.starts_with(word))
}

/// The term that `text` begins with, and the rest.
fn next(text: &str, follows_word: bool) -> Option<(Term, &str)> {
    let address = text.split(|it: char| !it.is_ascii_alphanumeric() && !"@._+-".contains(it)).next()?;
    let address = address.trim_end_matches('.');
    if !follows_word && address.starts_with(is_spaced_letter) && Shape::Email.fits(address) {
        return Some((Term::Word(address.to_owned()), &text[address.len()..]));
    }
    if let Some((said, rest)) = times::at_start(text) {
        return Some((Term::Time(said.time), rest));
    }
    if let Some(found) = numeric_date(text).or_else(|| number(text, follows_word)) {
        return Some(found);
    }
    let first = text.chars().next().filter(|first| first.is_alphanumeric())?;
    let is_letter = |it: char| is_spaced_letter(it) && !it.is_ascii_digit();
    let (word, rest) = text.split_at((text.len() - text.trim_start_matches(is_letter).len()).max(first.len_utf8()));
    Some(match spelt_number(text).filter(|(_, rest)| !rest.starts_with(is_letter)) {
        Some((number, rest)) => with_unit(number.to_string(), rest),
        None => (Term::Word(word.to_owned()), rest),
    })
}

/// `9/10`, with the month first, or `2026-09-10`. What follows a date may be its year.
fn numeric_date(text: &str) -> Option<(Term, &str)> {
    let (mark, text) = match digits(text) {
        (year, rest) if year.len() == 4 => ('-', rest.strip_prefix('-')?),
        _ => ('/', text),
    };
    let (month, rest) = digits(text);
    let (day, rest) = digits(rest.strip_prefix(mark)?);
    let within = |number: &str, most| number.parse().ok().filter(|it| number.len() <= 2 && (1..=most).contains(it));
    Some((Term::Date(within(month, 12)?, within(day, 31)?), rest))
}

/// `1,200`, `-4.50`, `25:30` or `192.0.2.110` in one piece.
fn number(text: &str, follows_word: bool) -> Option<(Term, &str)> {
    let unsigned = text.strip_prefix(['-', '−']).filter(|_| !follows_word);
    let (whole, mut rest) = digits(unsigned.unwrap_or(text));
    // The zeros of a code count.
    let mut number = if whole.len() <= 2 { whole.parse::<u8>().ok()?.to_string() } else { whole.to_owned() };
    while let Some(mark) = rest.chars().next().filter(|it| ",.:".contains(*it)) {
        match (mark, digits(&rest[1..])) {
            (',', (group, after)) if group.len() == 3 => (number, rest) = (number + group, after),
            ('.' | ':', (group, after)) if !group.is_empty() => {
                (number, rest) = (format!("{number}{mark}{group}"), after)
            }
            _ => break,
        }
    }
    if number.matches('.').count() == 1 {
        number = number.trim_end_matches('0').trim_end_matches('.').to_owned();
    }
    Some(with_unit(if unsigned.is_some() { format!("-{number}") } else { number }, rest))
}

fn with_unit(number: String, rest: &str) -> (Term, &str) {
    let after = |name: &str| {
        let after = rest.trim_start_matches([' ', '-']).strip_prefix(name)?;
        let is_weekday = name == "周" && CHINESE_WEEKDAYS.iter().any(|day| after.starts_with(day));
        let is_cut = name.is_ascii() && after.starts_with(is_spaced_letter);
        (!is_weekday && !is_cut).then_some(after)
    };
    let found = UNITS.iter().find_map(|(unit, names)| Some((*unit, names.split(' ').find_map(after)?)));
    let (unit, rest) = found.unwrap_or((None, rest));
    (Term::Number(number, unit), rest)
}
