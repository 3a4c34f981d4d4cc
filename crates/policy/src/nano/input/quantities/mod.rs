//! The numbers, times and dates that a text holds.
//!
//! Word vectors do not know that 15:05 is 3:05 PM, or that March comes before April. English and Chinese are read.

mod atoms;
mod dates;
mod numbers;
mod times;

use std::ops::Range;

use atoms::Atoms;
pub use dates::same_calendar_word;

use crate::embedding::Word;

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
        let (mut found, atoms, mut i) = (Self::default(), Atoms::of(words), 0);
        while i < atoms.0.len() {
            i = if let Some(time) = atoms.time(i) {
                atoms.keep(i, time, &mut found.times)
            } else if let Some(date) = atoms.date(i) {
                atoms.keep(i, date, &mut found.dates)
            } else if let Some(number) = atoms.number(i) {
                atoms.keep(i, number, &mut found.numbers)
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
    fn times_are_read_as_people_say_them() {
        let spoken =
            "7.30pm|half past seven in the evening|seven thirty p.m.|730pm|half 7 tonight|晚上七点半|下午7:30|19点30分";
        let quarters = "quarter to seven am|6:45|six forty-five in the morning|明早六点三刻|六点四十五";
        for (all, hour, minute) in [(spoken, 19, 30), (quarters, 6, 45), ("noon|中午十二点|12 o'clock", 12, 0)] {
            for text in all.split('|') {
                let found = read(text);
                assert_eq!(Vec::from_iter(found.times.iter().map(|it| it.value)), [Time { hour, minute }], "{text}");
                assert_eq!(found.numbers, [], "{text}");
            }
        }
        assert_eq!(read("早一点, 亮一点, 7.30 kg").times, []);
    }

    #[test]
    fn a_spelt_number_counts_unless_it_is_an_article() {
        let found = read("the one for twenty-five minutes, half an hour, 一个十五分钟的, 看一下, 百分之六十");
        let numbers = Vec::from_iter(found.numbers.iter().map(|it| it.value));
        assert_eq!(numbers, [(25.0, Unit::Plain), (30.0, Unit::Plain), (15.0, Unit::Plain), (60.0, Unit::Percent)]);
        assert_eq!(found.numbers[0].words, 3..6);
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
        check("the 5th of March", &[[Some(2), Some(5), None]]);
        check("九月十号到12日", &[[Some(8), Some(10), None], [Some(8), Some(12), None]]);
        check("2026年11月26日", &[[Some(10), Some(26), Some(3)]]);
        check("下周五十点, 星期天", &[[None, None, Some(4)], [None, None, Some(6)]]);
        check("you may add 2", &[]);
    }

    #[test]
    fn numbers_keep_their_decimals_and_units() {
        let numbers: Vec<_> = read("4.6 (1,330), $39.95, 50%").numbers.into_iter().map(|it| it.value).collect();
        assert_eq!(numbers, [(4.6, Unit::Plain), (1330.0, Unit::Plain), (39.95, Unit::Money), (50.0, Unit::Percent)]);
    }
}
