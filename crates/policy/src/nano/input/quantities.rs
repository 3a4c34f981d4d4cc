//! The numbers, times and dates that a text holds.
//!
//! Word vectors do not know that 15:05 is 3:05 PM, or that March comes before April. Names are English.

use std::ops::Range;

use crate::embedding::{Script, Word};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A value, and the words that give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention<T> {
    pub value: T,
    pub words: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// From 0 to 23.
    pub hour: u32,
    pub minute: u32,
}

/// As much of a date as is given. Months and weekdays count from 0, the week from Monday.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Date {
    pub month: Option<u32>,
    pub day: Option<u32>,
    pub weekday: Option<u32>,
    /// Days since 1 March of the year 0; known where the year is.
    pub day_number: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Plain,
    Percent,
    Money,
}

#[derive(Debug, Default)]
pub struct Quantities {
    pub times: Vec<Mention<Time>>,
    pub dates: Vec<Mention<Date>>,
    /// Those that are no part of a time or a date.
    pub numbers: Vec<Mention<(f32, Unit)>>,
}

impl Quantities {
    pub fn of(words: &[&Word]) -> Self {
        let (mut found, words, mut i) = (Self::default(), Words(words), 0);
        while i < words.0.len() {
            i = if let Some(time) = words.time(i) {
                keep(time, &mut found.times)
            } else if let Some(date) = words.date(i) {
                keep(date, &mut found.dates)
            } else if let Some(number) = words.number(i) {
                keep(number, &mut found.numbers)
            } else {
                i + 1
            };
        }
        found
    }

    pub fn of_unit(&self, unit: Unit) -> impl Iterator<Item = f32> {
        self.numbers.iter().filter(move |number| number.value.1 == unit).map(|number| number.value.0)
    }
}

/// Adds `found` to `list`, and gives the first word after it.
fn keep<T>(found: Mention<T>, list: &mut Vec<Mention<T>>) -> usize {
    let end = found.words.end;
    list.push(found);
    end
}

impl Date {
    /// Whether both may be one day, by all that both give.
    pub fn agrees(&self, other: &Self) -> bool {
        let pairs = [(self.month, other.month), (self.day, other.day), (self.weekday, other.weekday)];
        let [month, day, weekday] = pairs.map(|(own, other)| own.zip(other).map(|(own, other)| own == other));
        day.or(weekday.filter(|_| self.day.is_none())) == Some(true) && month != Some(false)
    }
}

/// Whether two words are one month or one weekday, in full or cut to three letters.
pub fn same_calendar_word(a: &str, b: &str) -> bool {
    let both_in = |names: &[&str]| place_in(names, a).is_some_and(|place| place_in(names, b) == Some(place));
    a.len().min(b.len()) == 3 && (both_in(&MONTHS) || both_in(&WEEKDAYS))
}

fn place_in(names: &[&str], word: &str) -> Option<u32> {
    names.iter().position(|name| *name == word || word == &name[..3]).map(|place| place as u32)
}

struct Words<'a>(&'a [&'a Word]);

impl Words<'_> {
    fn text(&self, i: usize) -> &str {
        self.0.get(i).map_or("", |word| &word.text)
    }

    fn whole(&self, i: usize) -> Option<u32> {
        self.0.get(i).filter(|word| word.script == Script::Digits)?.text.parse().ok()
    }

    /// The digits after the one at `at` and `sign`, with no space between the three.
    fn joined(&self, i: usize, sign: &str) -> Option<&str> {
        let [first, middle, last] = *self.0.get(i..i + 3)? else { return None };
        let is_joined = first.range.end == middle.range.start && middle.range.end == last.range.start;
        (is_joined && middle.text == sign && last.script == Script::Digits).then_some(&last.text)
    }

    fn time(&self, i: usize) -> Option<Mention<Time>> {
        let hour = self.whole(i).filter(|&hour| hour < 24)?;
        let minute = self.joined(i, ":").filter(|it| it.len() == 2).and_then(|minute| minute.parse().ok());
        let end = i + if minute.is_some() { 3 } else { 1 };
        let (hour, end) = match self.text(end) {
            "am" => (hour % 12, end + 1),
            "pm" => (hour % 12 + 12, end + 1),
            _ => (minute.and(Some(hour))?, end),
        };
        Some(Mention { value: Time { hour, minute: minute.unwrap_or(0) }, words: i..end })
    }

    /// `Friday`, `Fri, March 6`, `6th March 2026`, `March 2026`, or the first day of `26 to 30 Apr`.
    fn date(&self, i: usize) -> Option<Mention<Date>> {
        let weekday = place_in(&WEEKDAYS, self.text(i));
        let start = i + usize::from(weekday.is_some()) * (1 + usize::from(self.text(i + 1) == ","));
        let Some((mut date, mut end)) = self.day_and_month(start) else {
            return weekday.map(|_| Mention { value: Date { weekday, ..Date::default() }, words: i..i + 1 });
        };
        date.weekday = weekday;
        let year_at = end + usize::from(self.text(end) == ",");
        if let Some(year) = self.whole(year_at).filter(|year| (1900..2200).contains(year)) {
            end = year_at + 1;
            date.day_number = date.month.zip(date.day).map(|(month, day)| day_number(year, month, day));
            date.weekday = date.day_number.map(|day_number| (day_number + 2) as u32 % 7);
        }
        // A month's name alone may be a person or a verb.
        (date.day.is_some() || end > start + 1).then_some(Mention { value: date, words: i..end })
    }

    fn day_and_month(&self, i: usize) -> Option<(Date, usize)> {
        let month = |i: usize| place_in(&MONTHS, self.text(i));
        let day = |i: usize| {
            let day = self.whole(i).filter(|day| (1..=31).contains(day) && self.time(i).is_none())?;
            Some((day, i + 1 + usize::from(["st", "nd", "rd", "th"].contains(&self.text(i + 1)))))
        };
        let joins = |i: usize| ["to", "-", "–", "until"].contains(&self.text(i));
        let date = |month: Option<u32>, day: Option<u32>| month.map(|_| Date { month, day, ..Date::default() });
        let Some((number, end)) = day(i) else {
            let (number, end) = day(i + 1).unzip();
            return Some((date(month(i), number)?, end.unwrap_or(i + 1)));
        };
        if month(end).is_some() {
            return Some((date(month(end), Some(number))?, end + 1));
        }
        // One end of a range takes the month of the other.
        let after = day(end + 1).filter(|_| joins(end)).and_then(|(_, end)| month(end));
        let before = i.checked_sub(3).filter(|_| joins(i - 1)).and_then(month);
        Some((date(after.or(before), Some(number))?, end))
    }

    fn number(&self, i: usize) -> Option<Mention<(f32, Unit)>> {
        let (mut written, mut last) = (self.whole(i)?.to_string(), i);
        while let Some(thousands) = self.joined(last, ",").filter(|digits| digits.len() == 3) {
            (written, last) = (written + thousands, last + 2);
        }
        if let Some(decimals) = self.joined(last, ".") {
            (written, last) = (written + "." + decimals, last + 2);
        }
        let unit = match (i.checked_sub(1).map(|before| self.text(before)), self.text(last + 1)) {
            (_, "%" | "percent") => Unit::Percent,
            (Some("$" | "€" | "£" | "¥"), _) => Unit::Money,
            _ => Unit::Plain,
        };
        Some(Mention { value: (written.parse().ok()?, unit), words: i..last + 1 })
    }
}

fn day_number(year: u32, month: u32, day: u32) -> i32 {
    // In a year that starts with March, the leap day comes last.
    let (year, month) = if month < 2 { (year - 1, month + 10) } else { (year, month - 2) };
    (365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1) as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::embedding::split_words;

    fn read(text: &str) -> Quantities {
        let words: Vec<Word> = split_words(text, |_| false).collect();
        Quantities::of(&words.iter().collect::<Vec<_>>())
    }

    #[test]
    fn times_are_read_on_either_clock() {
        let times = read("3 pm, 12:05 AM, 09:30, 15:05 or 12 pm; 3 items, 7:5").times;
        let times: Vec<_> = times.iter().map(|time| (time.value.hour, time.value.minute)).collect();
        assert_eq!(times, [(15, 0), (0, 5), (9, 30), (15, 5), (12, 0)]);
    }

    #[test]
    fn dates_are_read_in_either_order() {
        let check = |text: &str, expected: &[[Option<u32>; 3]]| {
            let dates = read(text).dates.into_iter().map(|it| [it.value.month, it.value.day, it.value.weekday]);
            assert_eq!(dates.collect::<Vec<_>>(), expected, "{text}");
        };
        check("March 30th at 9 am", &[[Some(2), Some(30), None]]);
        check("from 26 to 30 Apr", &[[Some(3), Some(26), None], [Some(3), Some(30), None]]);
        check("Apr 26 - 30", &[[Some(3), Some(26), None], [Some(3), Some(30), None]]);
        check("Sun, Nov 22", &[[Some(10), Some(22), Some(6)]]);
        check("26 November 2026", &[[Some(10), Some(26), Some(3)]]);
        check("29 February 2028", &[[Some(1), Some(29), Some(1)]]);
        check("January 2027, on Friday", &[[Some(0), None, None], [None, None, Some(4)]]);
        check("you may add 2", &[]);
    }

    #[test]
    fn numbers_keep_their_decimals_and_units() {
        let numbers: Vec<_> = read("4.6 (1,330), $39.95, 50%").numbers.into_iter().map(|it| it.value).collect();
        assert_eq!(numbers, [(4.6, Unit::Plain), (1330.0, Unit::Plain), (39.95, Unit::Money), (50.0, Unit::Percent)]);
    }
}
