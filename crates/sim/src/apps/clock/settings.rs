//! The clock's own settings.

use super::model::{Clock, Page, SILENCES, SNOOZE_MINUTES, Settings};
use crate::apps::prelude::*;

impl Settings {
    pub fn new(rng: &Rng) -> Self {
        Self {
            snooze_minutes: rng.pick(&[5, 8, 9, 10]),
            silence_after: rng.pick(&SILENCES),
            fades_in: rng.bernoulli(0.4),
            timer_volume: rng.randint(2..=7) as i32,
            timer_vibrates: rng.bernoulli(0.5),
        }
    }

    pub fn page(&self, ui: &Ui<Clock>) -> Scaffold {
        let snooze = ui.number("snooze", SNOOZE_MINUTES, self.snooze_minutes, |cx, minutes| {
            cx.app.settings.snooze_minutes = minutes;
        });
        let rows = [
            ui.section("Alarms"),
            ui.row(Row::new("Snooze length").summary("In minutes").trailing(snooze.stepper("snooze length"))),
            ui.choice("silence", &SILENCES, self.silence_after, |cx, after| cx.app.settings.silence_after = after)
                .value_row(Row::new("Silence after")),
            ui.toggle("fade", self.fades_in, |cx, on| cx.app.settings.fades_in = on)
                .switch_row(Row::new(ui.word(["Gradually increase volume", "Fade in"]))),
            ui.section("Timers"),
            ui.number("volume", 1..=7, self.timer_volume, |cx, volume| cx.app.settings.timer_volume = volume)
                .slider(Row::new("Timer volume"), "Timer volume"),
            ui.toggle("vibrate", self.timer_vibrates, |cx, on| cx.app.settings.timer_vibrates = on)
                .switch_row(Row::new("Vibrate when a timer ends")),
        ];
        Scaffold::new("Settings", ui.form(rows))
    }

    pub fn reconcile(&self, wanted: &Self, guide: &Guide<Clock>) -> Plan {
        if self == wanted {
            return DONE;
        }
        guide.go(Page::Settings)?;
        guide.set("snooze", wanted.snooze_minutes)?;
        guide.set("silence", wanted.silence_after)?;
        guide.set("fade", wanted.fades_in)?;
        guide.set("volume", wanted.timer_volume)?;
        guide.set("vibrate", wanted.timer_vibrates)
    }
}
