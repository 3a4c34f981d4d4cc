//! Dates and weekdays.

use super::Date;
use super::atoms::Atoms;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const CHINESE_WEEKS: [(&str, ()); 3] = [("周", ()), ("星 期", ()), ("礼 拜", ())];
const CHINESE_WEEKDAYS: [&str; 8] = ["一", "二", "三", "四", "五", "六", "日", "天"];

impl Date {
    fn in_year(self, year: u32) -> Self {
        let day_number = self.month.zip(self.day).map(|(month, day)| day_number(year, month, day));
        Self { day_number, weekday: day_number.map(|day_number| (day_number + 2) as u32 % 7), ..self }
    }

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

impl Atoms<'_> {
    /// `Friday`, `Fri, March 6`, `6th March 2026`, `March 2026`, `3月6日`, or the first day of `26 to 30 Apr`.
    pub fn date(&self, i: usize) -> Option<(Date, usize)> {
        let (weekday, start) = self.weekday(i).map_or((None, i), |(weekday, end)| (Some(weekday), end));
        if let Some(found) = self.chinese_date(i) {
            return Some(found);
        }
        let month_at = start + usize::from(weekday.is_some() && self.text(start) == ",");
        let Some((date, end)) = self.day_and_month(month_at) else {
            return weekday.map(|_| (Date { weekday, ..Date::default() }, start));
        };
        let year_at = end + usize::from(self.text(end) == ",");
        let (date, end) = match self.year(year_at) {
            Some(year) => (date.in_year(year), year_at + 1),
            None => (Date { weekday, ..date }, end),
        };
        // A month's name alone may be a person or a verb.
        (date.day.is_some() || end > month_at + 1).then_some((date, end))
    }

    fn year(&self, i: usize) -> Option<u32> {
        self.whole(i).filter(|year| (1900..2200).contains(year))
    }

    fn weekday(&self, i: usize) -> Option<(u32, usize)> {
        let Some(((), day)) = self.look_up(i, &CHINESE_WEEKS) else {
            return Some((place_in(&WEEKDAYS, self.text(i))?, i + 1));
        };
        Some((CHINESE_WEEKDAYS.iter().position(|name| *name == self.text(day))?.min(6) as u32, day + 1))
    }

    fn chinese_date(&self, i: usize) -> Option<(Date, usize)> {
        let year = self.year(i).filter(|_| self.text(i + 1) == "年");
        let month = |i: usize| self.whole(i).filter(|it| (1..=12).contains(it) && self.text(i + 1) == "月");
        let is_day = |it: &u32, i: usize| (1..=31).contains(it) && ["日", "号"].contains(&self.text(i + 1));
        let start = i + 2 * usize::from(year.is_some());
        let day_at = start + 2 * usize::from(month(start).is_some());
        let day = self.whole(day_at).filter(|it| is_day(it, day_at));
        // The end of a range takes the month of its start.
        let carried =
            || month(i.checked_sub(5)?).filter(|_| day.is_some() && ["到", "至", "-"].contains(&self.text(i - 1)));
        let date = Date { month: Some(month(start).or_else(carried)? - 1), day, ..Date::default() };
        Some((year.map_or(date, |year| date.in_year(year)), day_at + 2 * usize::from(day.is_some())))
    }

    fn day_and_month(&self, i: usize) -> Option<(Date, usize)> {
        let month = |i: usize| place_in(&MONTHS, self.text(i));
        let day = |i: usize| {
            let day = self.whole(i).filter(|day| (1..=31).contains(day) && self.time(i).is_none())?;
            let end = i + 1 + usize::from(["st", "nd", "rd", "th"].contains(&self.text(i + 1)));
            Some((day, self.after(end, "of").filter(|&end| month(end).is_some()).unwrap_or(end)))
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
}

fn day_number(year: u32, month: u32, day: u32) -> i32 {
    // In a year that starts with March, the leap day comes last.
    let (year, month) = if month < 2 { (year - 1, month + 10) } else { (year, month - 2) };
    (365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1) as i32
}
