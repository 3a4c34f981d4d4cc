//! Timers, and the keypad that sets one. The phone's time stands still, so none counts down.

use super::model::{Clock, Page, Timer};
use super::tabs;
use crate::apps::prelude::*;

/// Labels, with their minutes.
#[rustfmt::skip]
const EXAMPLES: [(&str, u32); 9] = [
    ("Tea", 4), ("Eggs", 7), ("Pasta", 11), ("Rice", 18), ("Focus", 25), ("Bread", 42), ("Laundry", 55),
    ("Parking", 120), ("Plank", 1),
];
const KEYS: [&str; 11] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "00", "0"];
/// Two each for hours, minutes and seconds.
const MOST_DIGITS: usize = 6;

pub fn examples(rng: &Rng) -> Records<Timer> {
    let timer =
        |(label, minutes): (&str, u32)| Timer { label: label.to_owned(), seconds: minutes * 60, is_running: false };
    rng.sample(&EXAMPLES, 4..=7).into_iter().map(timer).collect()
}

pub fn list(app: &Clock, ui: &Ui<Clock>) -> Scaffold {
    let theme = &ui.theme;
    let card = |(id, timer): (Id, &Timer)| {
        let left = match timer.parts() {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        };
        let texts = [
            theme.text(if timer.label.is_empty() { "Timer" } else { &timer.label }).max_lines(1),
            View::label(&left, 32.0, if timer.is_running { theme.accent } else { theme.ink }),
            theme.note(if timer.is_running { "Running" } else { "Stopped" }),
        ];
        let run =
            ui.toggle(("run", id), timer.is_running, move |cx, on| cx.app.timers.edit(id, |it| it.is_running = on));
        let delete = ui.confirm(("delete", id), "Delete this timer?", "Delete", move |cx| cx.app.timers.remove(id));
        let parts = [
            View::column(texts).wide(),
            run.toggle_icon(("play_arrow", "Start timer"), ("pause", "Pause timer")),
            delete.icon("delete", "Delete timer"),
        ];
        theme.card(vec![View::row(parts).wide().padding(16.0, 8.0)])
    };
    let add = ui.press("add", |cx| {
        cx.draft.digits.clear();
        cx.draft.timer_label.clear();
        cx.open(Page::Keypad);
    });
    tabs::frame(Page::Timers, ui.list("timer_list", app.timers.iter().rev().map(card)), ui)
        .fab(add.fab("add", ui.word(["Add timer", "New timer"])))
}

pub fn keypad(ui: &Ui<Clock>) -> Scaffold {
    let theme = &ui.theme;
    let number: u32 = ui.draft.digits.parse().unwrap_or(0);
    let (hours, minutes, seconds) = (number / 10_000, number / 100 % 100, number % 100);
    let shown = View::label(&format!("{hours:02}h {minutes:02}m {seconds:02}s"), 38.0, theme.ink);
    let key = |(at, digits): (usize, &'static str)| {
        let key = ui.press(("key", at), move |cx| {
            cx.draft.digits = (cx.draft.digits.clone() + digits).trim_start_matches('0').to_owned();
            cx.draft.digits.truncate(MOST_DIGITS);
        });
        key.on(View::stack([View::label(digits, 26.0, theme.ink)]).class(View::BUTTON).height(58.0))
    };
    let erase = ui.press("erase", |cx| _ = cx.draft.digits.pop()).icon("backspace", "Backspace").height(58.0);
    let label = ui.prompt("label", &ui.draft.timer_label, |cx, text| cx.draft.timer_label = text);
    let rows = [
        shown.wide().gravity(0.5, 0.5).padding(0.0, 8.0),
        View::column(ui.grid(3, KEYS.into_iter().enumerate().map(key).chain([erase]))).wide().padding(32.0, 0.0),
        label.value_row(Row::new("Label").icon("label")),
    ];
    let start = ui.press("start", move |cx| {
        let (label, seconds) = (cx.draft.timer_label.clone(), hours * 3600 + minutes * 60 + seconds);
        cx.app.timers.add(Timer { label, seconds, is_running: true });
        cx.close();
    });
    Scaffold::new("New timer", ui.form(rows)).footer(theme.inset(start.enabled(number > 0).button("Start").wide()))
}

pub fn reconcile(timers: &Records<Timer>, wanted: &Records<Timer>, guide: &Guide<Clock>) -> Plan {
    let is_like =
        |id, timer: &Timer| timers.get(id).is_some_and(|it| (&it.label, it.seconds) == (&timer.label, timer.seconds));
    match timers.change(wanted) {
        None => DONE,
        Some(Change::Add(timer)) => {
            guide.go(Page::Keypad)?;
            key_in(timer, guide)?;
            guide.set("label", &timer.label)?;
            guide.press("start")
        }
        Some(Change::Edit(id, timer)) if is_like(id, timer) => {
            tabs::go(Page::Timers, guide)?;
            guide.set(("run", id), timer.is_running)
        }
        // A timer's length cannot be changed, so a wrong one makes way for a new one.
        Some(Change::Edit(id, _) | Change::Remove(id)) => {
            tabs::go(Page::Timers, guide)?;
            guide.press(("delete", id))
        }
    }
}

/// Until the keypad shows the timer's length.
fn key_in(timer: &Timer, guide: &Guide<Clock>) -> Plan {
    let (hours, minutes, seconds) = timer.parts();
    let digits = (hours * 10_000 + minutes * 100 + seconds).to_string();
    let Some(rest) = digits.strip_prefix(&guide.draft.digits) else { return guide.press("erase") };
    KEYS.iter().position(|key| rest.starts_with(key)).map_or(DONE, |at| guide.press(("key", at)))
}
