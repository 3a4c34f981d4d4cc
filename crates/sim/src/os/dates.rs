//! Dates and times, as the apps print them.

use jiff::ToSpan;
pub use jiff::civil::{Date, Time, time};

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
