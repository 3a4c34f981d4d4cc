//! The app's data as people would name it.

use super::Clock;
use crate::os::Entry;
use crate::os::dates::time_label;
use crate::ui::Value;

pub fn of(app: &Clock) -> Vec<Entry> {
    let alarms = app.alarms.iter().map(|(id, alarm)| {
        Entry::record("alarm", id, time_label(alarm.time))
            .field("time", time_label(alarm.time))
            .field("label", &alarm.label)
            .field("repeat", alarm.days_label())
            .field("sound", alarm.sound)
            .flag("vibrate", alarm.vibrates)
            .field("switch", Value::Flag(alarm.is_on))
    });
    let timers = app.timers.iter().map(|(id, timer)| {
        let (hours, minutes, seconds) = timer.parts();
        let length = format!("{hours}:{minutes:02}:{seconds:02}");
        Entry::record("timer", id, if timer.label.is_empty() { &length } else { &timer.label })
            .field("label", &timer.label)
            .field("length", length)
            .flag("running", timer.is_running)
    });
    let cities = app.cities.iter().map(|(id, city)| Entry::record("city", id, city.name));
    let settings = [
        Entry::setting("Snooze length", format!("{} min", app.settings.snooze_minutes)),
        Entry::setting("Silence after", app.settings.silence_after),
        Entry::setting("Gradually increase volume", Value::Flag(app.settings.fades_in)),
        Entry::setting("Timer volume", app.settings.timer_volume),
        Entry::setting("Vibrate when a timer ends", Value::Flag(app.settings.timer_vibrates)),
    ];
    alarms.chain(timers).chain(cities).chain(settings).collect()
}
