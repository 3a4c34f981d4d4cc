//! Alarms: their list, their editor, and the expert's way through both.

use super::model::{Alarm, Clock, DAYS, Page, SOUNDS, WEEKDAYS, WEEKENDS};
use super::tabs;
use crate::apps::prelude::*;
use crate::kit::Toggle;
use crate::os::dates::{self, Time, time};

#[rustfmt::skip]
const LABELS: [&str; 12] = [
    "Wake up", "Gym", "School run", "Vitamins", "Standup", "Bedtime", "Dog walk", "Early shift", "Nap", "Train",
    "Meditation", "Trash day",
];

/// No two share a time or a label, so that either names one.
pub fn examples(rng: &Rng) -> Records<Alarm> {
    let times: Vec<Time> = (5..=22).flat_map(|hour| [0, 15, 30, 45].map(|minute| time(hour, minute, 0, 0))).collect();
    let alarm = |(time, label): (Time, &str)| Alarm {
        label: if rng.bernoulli(0.75) { label.to_owned() } else { String::new() },
        days: rng.pick(&[[false; 7], [true; 7], WEEKDAYS, WEEKENDS, DAYS.map(|_| rng.bernoulli(0.35))]),
        sound: rng.pick(&SOUNDS),
        vibrates: rng.bernoulli(0.7),
        is_on: rng.bernoulli(0.5),
        ..Alarm::new(time)
    };
    rng.sample(&times, 7..=11).into_iter().zip(rng.sample(&LABELS, 11..=11)).map(alarm).collect()
}

pub fn list(app: &Clock, ui: &Ui<Clock>) -> Scaffold {
    let theme = &ui.theme;
    let card = |(id, alarm): (Id, &Alarm)| {
        let shown = dates::time_label(alarm.time);
        let time = View::label(&shown, 32.0, if alarm.is_on { theme.ink } else { theme.faint_ink });
        let label = (!alarm.label.is_empty()).then(|| theme.text(&alarm.label).max_lines(1));
        let texts = label.into_iter().chain([ui.fact(("time", id), time), theme.note(&alarm.days_label())]);
        let switch = ui.toggle(("on", id), alarm.is_on, move |cx, on| cx.app.alarms.edit(id, |it| it.is_on = on));
        let row = View::row([View::column(texts).wide(), switch.bare(Toggle::Switch, &format!("{shown} alarm"))]);
        let edited = alarm.clone();
        let edit = ui.press(("alarm", id), move |cx| {
            cx.draft.alarm = edited.clone();
            cx.open(Page::Editor(Some(id)));
        });
        theme.card(vec![edit.on(row.wide().padding(16.0, 8.0))])
    };
    let add = ui.press("add", |cx| {
        cx.draft.alarm = Alarm::new(time((cx.now.hour() + 1) % 24, 0, 0, 0));
        cx.open(Page::Editor(None));
    });
    let cards = app.alarms.sorted_by(|alarm| alarm.time).into_iter().map(card);
    tabs::frame(Page::Alarms, ui.list("alarm_list", cards), ui).fab(add.fab("add", ui.word(["Add alarm", "New alarm"])))
}

pub fn editor(id: Option<Id>, ui: &Ui<Clock>) -> Scaffold {
    let (theme, alarm) = (&ui.theme, &ui.draft.alarm);
    let time = View::label(&dates::time_label(alarm.time), 48.0, theme.accent);
    let time = View::column([time, theme.note("Change time")]).wide().gravity(0.5, 0.5).padding(0.0, 14.0);
    let rows = [
        ui.time("time", alarm.time, |cx, time| cx.draft.alarm.time = time).on(time),
        ui.section("Repeat"),
        theme.inset(View::row((0..DAYS.len()).map(|day| day_button(day, ui))).wide()),
        ui.prompt("label", &alarm.label, |cx, text| cx.draft.alarm.label = text)
            .value_row(Row::new(ui.word(["Label", "Alarm name"])).icon("label")),
        ui.choice("sound", &SOUNDS, alarm.sound, |cx, sound| cx.draft.alarm.sound = sound)
            .value_row(Row::new(ui.word(["Sound", "Ringtone"])).icon("notifications_active")),
        ui.toggle("vibrate", alarm.vibrates, |cx, on| cx.draft.alarm.vibrates = on)
            .switch_row(Row::new("Vibrate").icon("vibration")),
    ];
    let save = ui.press("save", move |cx| {
        cx.app.alarms.save(id, cx.draft.alarm.clone());
        cx.close();
        cx.toast("Alarm saved");
    });
    let mut page = Scaffold::new(if id.is_some() { "Edit alarm" } else { "New alarm" }, ui.form(rows)).editor();
    if let Some(id) = id {
        let delete = ui.confirm("delete", "Delete this alarm?", "Delete", move |cx| {
            cx.app.alarms.remove(id);
            cx.close();
        });
        page = page.action(delete.icon("delete", "Delete alarm"));
    }
    page.action(save.button(ui.word(["Save", "Done"])))
}

fn day_button(day: usize, ui: &Ui<Clock>) -> View {
    let (theme, is_on) = (&ui.theme, ui.draft.alarm.days[day]);
    let letter = View::label(&DAYS[day][..1], 15.0, if is_on { theme.accent.ink() } else { theme.ink });
    let disc = View::stack([letter]).square(38.0).round().nodeless();
    let disc = if is_on { disc.fill(theme.accent) } else { disc.outline(theme.line) };
    let mut button = View::stack([disc]).class("android.widget.CheckBox").described(DAYS[day]).wide().height(46.0);
    button.flags.checked = Some(is_on);
    ui.toggle(("day", day), is_on, move |cx, on| cx.draft.alarm.days[day] = on).on(button)
}

pub fn reconcile(alarms: &Records<Alarm>, wanted: &Records<Alarm>, guide: &Guide<Clock>) -> Plan {
    match alarms.change(wanted) {
        None => DONE,
        Some(Change::Add(alarm)) => fill_in(None, alarm, guide),
        Some(Change::Edit(id, alarm)) => {
            if alarms.get(id).is_some_and(|old| Alarm { is_on: alarm.is_on, ..old.clone() } != *alarm) {
                return fill_in(Some(id), alarm, guide);
            }
            tabs::go(Page::Alarms, guide)?;
            guide.set(("on", id), alarm.is_on)
        }
        Some(Change::Remove(id)) => guide.press_on(Page::Editor(Some(id)), "delete"),
    }
}

fn fill_in(id: Option<Id>, alarm: &Alarm, guide: &Guide<Clock>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("time", alarm.time)?;
    for (day, is_on) in alarm.days.into_iter().enumerate() {
        guide.set(("day", day), is_on)?;
    }
    guide.set("label", &alarm.label)?;
    guide.set("sound", alarm.sound)?;
    guide.set("vibrate", alarm.vibrates)?;
    guide.press("save")
}
