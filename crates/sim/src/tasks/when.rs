//! The parameters that are dates and times.

use std::iter::repeat_n;
use std::ops::RangeInclusive;

use tapwright_agent::Language::{En, Zh};

use super::{Draw, Miss, times, wordings};
use crate::os::dates::{self, Date, Time, time};

/// The dial sets no finer minutes.
const MINUTES_A_STOP: i8 = 5;

impl Draw<'_> {
    /// A date so many days from today, as `September 10` or `10 Sep`.
    pub fn date(&self, slot: &'static str, days: RangeInclusive<i32>) -> Option<Date> {
        let wordings = |date: Date, language| {
            let relative = self.given.map(|_| wordings::relative_date(date, self.today, language));
            [wordings::calendar_date(date, language), relative.unwrap_or_default()].concat()
        };
        let options = days.map(|days| dates::after(self.today, days));
        let date = self.pick_in_both(slot, options, |&date| wordings(date, En), |&date| wordings(date, Zh))?;
        self.resolve(dates::day_label(date));
        Some(date)
    }

    /// A day of the coming week: `today`, `tomorrow`, `on Friday` or `on September 10`.
    pub fn day(&self, slot: &'static str) -> Option<Date> {
        // Too few phones have a given date in their coming week, so a user may name a later one.
        let days = [0, 1, 1, 2, 3, 4, 5, 6].into_iter().chain(self.only_given(7..=60));
        let english = |&(days, date): &(i32, Date)| {
            let named = match days {
                0 => "today".to_owned(),
                1 => "tomorrow".to_owned(),
                _ => date.strftime("on %A").to_string(),
            };
            let dated = wordings::calendar_date(date, En).into_iter().map(|words| format!("on {words}"));
            let also = self.only_given(["%A", "this %A"].into_iter().filter(|_| (1..7).contains(&days)));
            let also = also.map(|form| date.strftime(form).to_string());
            repeat_n(named, if days < 7 { 12 } else { 0 }).chain(dated).chain(also).collect()
        };
        let chinese = |&(days, date): &(i32, Date)| {
            // 今 and 明 are what 今晚8点 and 明早7点 leave of the day.
            let short = [(0, "今"), (1, "明"), (3, "大后天")].into_iter().filter(|it| it.0 == days).map(|it| it.1);
            let also = self.only_given(short.chain((1..7).contains(&days).then(|| dates::chinese_weekday(date))));
            let week = (days + i32::from(self.today.weekday().to_monday_zero_offset())) / 7;
            let next_week = self.only_given((week == 1).then(|| format!("下{}", dates::chinese_weekday(date))));
            let named = repeat_n(wordings::relative_date(date, self.today, Zh), 3).flatten();
            named.chain(wordings::calendar_date(date, Zh)).chain(also.map(str::to_owned)).chain(next_week).collect()
        };
        let options = days.map(|days| (days, dates::after(self.today, days)));
        let (_, date) = self.pick_in_both(slot, options, english, chinese)?;
        self.resolve(dates::day_label(date));
        Some(date)
    }

    /// A time within these hours that the dial can set, most often a round one: `3 pm`, `3:05 PM` or `15:05`.
    pub fn time(&self, slot: &'static str, hours: RangeInclusive<i8>) -> Option<Time> {
        if let Some(given) = self.given(slot) {
            return self.read_time(slot, given, &hours);
        }
        let minutes = || (0..60).step_by(MINUTES_A_STOP as usize).chain([0; 9]).chain([30; 4]).chain([15, 45]);
        let times = hours.flat_map(|hour| minutes().map(move |minute| time(hour, minute, 0, 0)));
        let time = self.pick_in_both(slot, times, |&it| wordings::time(it, En), |&it| wordings::time(it, Zh))?;
        self.resolve(dates::time_label(time));
        Some(time)
    }

    /// A user may name any hour, and not just one of the `usual` ones.
    fn read_time(&self, slot: &'static str, given: &str, usual: &RangeInclusive<i8>) -> Option<Time> {
        let miss = Miss { is_hopeless: true, ..self.miss_of(slot) };
        // Only alarms are set before six.
        let is_alarm = *usual.start() < 6;
        let is_plain_alarm = is_alarm && self.given.is_some_and(|filling| filling.len() == 1);
        let lower = given.to_lowercase();
        let for_tomorrow = without_tomorrow(&lower).filter(|_| is_plain_alarm);
        let Some(said) = times::read(for_tomorrow.unwrap_or(given)) else {
            return self.missed(Miss { fault: Some("is no time, such as 3:05 PM"), ..miss });
        };
        let (hour, minute) = (said.time.hour(), said.time.minute());
        if said.is_ambiguous {
            return self.missed(Miss { fault: Some("may be before or after noon"), ..miss });
        }
        if !is_alarm && hour < 5 && ["night", "evening", "晚", "夜"].iter().any(|word| lower.contains(word)) {
            return self.missed(Miss { fault: Some("may begin the day or end it"), ..miss });
        }
        // An alarm has no date, so it rings tomorrow only on a phone where its time has passed.
        if for_tomorrow.is_some() && said.time > self.system.config.now {
            return self.refuse(slot, "would ring today, since an alarm has no date");
        }
        if minute % MINUTES_A_STOP != 0 {
            let stop = minute - minute % MINUTES_A_STOP;
            let near = [stop, stop + MINUTES_A_STOP].into_iter().filter_map(|it| Time::new(hour, it, 0, 0).ok());
            return self.missed(Miss { nearest: near.map(dates::time_label).collect(), ..miss });
        }
        self.note(slot, given.to_owned(), dates::time_label(said.time));
        Some(said.time)
    }
}

/// The `7 am` of `7 am tomorrow`.
fn without_tomorrow(words: &str) -> Option<&str> {
    let before = ["tomorrow at ", "明天", "明"].iter().find_map(|day| words.strip_prefix(day));
    before.or_else(|| words.strip_suffix(" tomorrow"))
}
