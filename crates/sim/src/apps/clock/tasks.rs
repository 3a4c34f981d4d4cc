use tapwright_agent::Language;

use super::Alarm;
use super::model::{CITIES, Clock, DAYS, Page, SNOOZE_MINUTES, Timer, WEEKDAYS, WEEKENDS};
use crate::apps::prelude::*;
use crate::os::dates::{self, Time};
use crate::tasks::wordings;

const NEW_LABELS: [&str; 10] =
    ["Yoga", "Carpool", "Water plants", "Stretch", "Feed the cat", "Night class", "Jog", "Pills", "Ferry", "Journal"];
/// The clock has none of these.
const MISSING_SOUNDS: [&str; 5] = ["Foghorn", "Rooster", "Bagpipes", "Church bells", "Thunder"];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "clock.add_alarm",
        &["[Set/Add/Create] an alarm [for/at] {time}.", "Wake me [up /]at {time}.", "I need a new alarm at {time}."],
        |draw| add(draw, Alarm::new(free_time(draw)?)),
    ),
    Template::new(
        "clock.add_repeating_alarm",
        &[
            "[Set/Add/Create] an alarm [called/labeled] \"{label}\" for {time} that repeats {days}.",
            "I need an alarm at {time} that rings {days}. [Label/Name] it \"{label}\".",
        ],
        |draw| {
            let (label, days) = (draw.text("label", &NEW_LABELS), days(draw)?);
            add(draw, Alarm { label, days, ..Alarm::new(free_time(draw)?) })
        },
    ),
    Template::new(
        "clock.switch_alarm",
        &["[Turn/Switch] {state} [the/my] {alarm} alarm.", "[Turn/Switch] [the/my] {alarm} alarm {state}."],
        |draw| {
            let ((id, _), is_on) = (alarm(draw)?, draw.switch("state")?);
            edit(draw, id, |alarm| alarm.is_on = is_on)
        },
    ),
    Template::new(
        "clock.delete_alarm",
        &["[Delete/Remove] [the/my] {alarm} alarm.", "I no longer need the {alarm} alarm. Delete it."],
        |draw| {
            let (id, _) = alarm(draw)?;
            draw.change(|app: &mut Clock| app.alarms.remove(id))
        },
    ),
    Template::new(
        "clock.add_city",
        &["Add {city} to [the/my] world clock.", "[Add/Create] a world clock for {city}."],
        |draw| {
            let shown = &draw.app::<Clock>().cities;
            let others = CITIES.into_iter().filter(|city| shown.values().all(|it| it != city));
            let city = draw.named("city", others, |city| city.name)?;
            draw.change(|app: &mut Clock| _ = app.cities.add(city))
        },
    ),
    Template::new(
        "clock.ask_city_time",
        &["What time is it in {city}[/ right now]?", "[Tell me/Check] the time in {city} on my world clock."],
        |draw| {
            let (id, city) = draw.named("city", draw.app::<Clock>().cities.iter(), |(_, city)| city.name)?;
            draw.ask::<Clock>(Page::World, ("time", id), Answer::new(city.time_label(draw.system.config.now)))
        },
    ),
    Template::new(
        "clock.start_timer",
        &["[Start/Set] a [new /]timer for {minutes} minutes.", "[Start/Set] a {minutes} minute timer."],
        |draw| {
            let seconds = draw.number("minutes", (2..60).chain((5..60).step_by(5)))? as u32 * 60;
            // A saved timer of that length would do just as well.
            if draw.app::<Clock>().timers.values().any(|timer| timer.seconds == seconds) {
                return None;
            }
            draw.change(|app: &mut Clock| _ = app.timers.add(Timer { label: String::new(), seconds, is_running: true }))
        },
    ),
    Template::new(
        "clock.snooze",
        &[
            "[Set/Change] the [alarm /]snooze length to {minutes} minutes.",
            "Make my alarms snooze for {minutes} minutes.",
        ],
        |draw| {
            let minutes = draw.number("minutes", SNOOZE_MINUTES)?;
            draw.change(|app: &mut Clock| app.settings.snooze_minutes = minutes)
        },
    ),
    Template::new(
        "clock.move_alarm",
        &["[Change/Move] [the/my] {alarm} alarm to {time}.", "Make [the/my] {alarm} alarm ring at {time} instead."],
        |draw| {
            // Of an alarm that is off, it would be unclear whether it should stay off.
            let ((id, _), time) = (alarm(draw).filter(|(_, alarm)| alarm.is_on)?, free_time(draw)?);
            edit(draw, id, |alarm| alarm.time = time)
        },
    )
    .held_out(),
    Template::new(
        "clock.ask_alarm_time",
        &["What time is [the/my] {label} alarm set for?", "Tell me the time of [the/my] {label} alarm."],
        |draw| {
            let labelled = draw.app::<Clock>().alarms.iter().filter(|(_, alarm)| !alarm.label.is_empty());
            let (id, alarm) = draw.named("label", labelled, |(_, alarm)| alarm.label.clone())?;
            draw.ask::<Clock>(Page::Alarms, ("time", id), Answer::new(dates::time_label(alarm.time)))
        },
    )
    .held_out(),
    Template::new(
        "clock.missing_sound",
        &["[Set/Change] the sound of [the/my] {alarm} alarm to {sound}.", "Make [the/my] {alarm} alarm play {sound}."],
        |draw| {
            let ((id, _), sound) = (alarm(draw)?, draw.one("sound", &MISSING_SOUNDS)?);
            edit(draw, id, |alarm| alarm.sound = sound)
        },
    )
    .dead_end(),
];

/// The alarm of the slot `alarm`, by its time or its label.
fn alarm<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Alarm)> {
    let label = |alarm: &Alarm| (!alarm.label.is_empty()).then(|| alarm.label.clone());
    let english = |(_, alarm): &(Id, &Alarm)| {
        let round = (alarm.time.minute() == 0).then(|| alarm.time.strftime("%-I %P").to_string());
        [dates::time_label(alarm.time)].into_iter().chain(round).chain(label(alarm)).collect()
    };
    let chinese =
        |(_, alarm): &(Id, &Alarm)| wordings::time(alarm.time, Language::Zh).into_iter().chain(label(alarm)).collect();
    draw.pick_in_both("alarm", draw.app::<Clock>().alarms.iter(), english, chinese)
}

/// The slot `time`, unless an alarm has that time already and could be taken for the wanted one.
pub fn free_time(draw: &Draw) -> Option<Time> {
    draw.time("time", 4..=22).filter(|time| draw.app::<Clock>().alarms.values().all(|alarm| alarm.time != *time))
}

/// The slot `days`: a usual part of the week, or any one or two days.
fn days(draw: &Draw) -> Option<[bool; 7]> {
    let usual = [(WEEKDAYS, "on weekdays"), (WEEKENDS, "on weekends"), ([true; 7], "every day")];
    let usual = usual.into_iter().cycle().take(21).map(|(days, words)| (days, words.to_owned()));
    let pairs = (0..7).flat_map(|first| (first..7).map(move |second| (first, second))).map(|(first, second)| {
        let words = match first == second {
            true => format!("every {}", DAYS[first]),
            false => format!("every {} and {}", DAYS[first], DAYS[second]),
        };
        (std::array::from_fn(|day| day == first || day == second), words)
    });
    let picked = draw.pick_in_both("days", usual.chain(pairs), |it| vec![it.1.clone()], |it| days_in_chinese(it.0));
    picked.map(|(days, _)| days)
}

fn days_in_chinese(days: [bool; 7]) -> Vec<String> {
    // A Chinese week begins on Monday.
    let names =
        (1..=7).zip("一二三四五六日".chars()).filter(|(day, _)| days[day % 7]).map(|(_, name)| format!("周{name}"));
    let names = Vec::from_iter(names);
    let usual: &[&str] = match days {
        WEEKDAYS => &["工作日", "每个工作日", "周一到周五"],
        WEEKENDS => &["周末", "每个周末"],
        _ if names.len() == 7 => &["每天"],
        _ => &[],
    };
    let listed = (names.len() <= 2).then(|| format!("每{}", names.join("和")));
    usual.iter().map(|&words| words.to_owned()).chain(listed).collect()
}

pub fn add(draw: &Draw, alarm: Alarm) -> Option<()> {
    draw.change(|app: &mut Clock| _ = app.alarms.add(alarm))
}

fn edit(draw: &Draw, id: Id, edit: impl FnOnce(&mut Alarm)) -> Option<()> {
    draw.change(|app: &mut Clock| app.alarms.edit(id, edit))
}
