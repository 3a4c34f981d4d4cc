//! Dates and times, as the apps print them.

use jiff::ToSpan;
pub use jiff::civil::{Date, Time, time};
use tapwright_agent::Language;

/// The date so many days after `date`; before it, if negative.
pub fn after(date: Date, days: i32) -> Date {
    date.saturating_add(days.days())
}

/// `Thu, Sep 10`
pub fn day_label(date: Date) -> String {
    date.strftime("%a, %b %-d").to_string()
}

/// `3:05 PM`
pub fn time_label(time: Time) -> String {
    time.strftime("%-I:%M %p").to_string()
}

/// `Thu, Sep 10` or `9月10日 周四`
pub fn local_day_label(date: Date, language: Language) -> String {
    match language {
        Language::En => day_label(date),
        Language::Zh => format!("{}月{}日 {}", date.month(), date.day(), chinese_weekday(date)),
    }
}

/// `3:05 PM` or `下午3:05`
pub fn local_time_label(time: Time, language: Language) -> String {
    match language {
        Language::En => time_label(time),
        Language::Zh => format!("{}{}", if time.hour() < 12 { "上午" } else { "下午" }, time.strftime("%-I:%M")),
    }
}

pub fn chinese_weekday(date: Date) -> &'static str {
    ["周一", "周二", "周三", "周四", "周五", "周六", "周日"][date.weekday().to_monday_zero_offset() as usize]
}
