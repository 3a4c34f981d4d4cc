use super::event::{CALENDARS, FREQUENCIES, REMINDERS, WEEKLY};
use super::examples::{DESCRIPTIONS, LOCATIONS, NEW_TITLES};
use super::model::{Calendar, Page};
use super::{Event, agenda};
use crate::apps::prelude::*;
use crate::os::dates;
use crate::ui::COLOURS;

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "calendar.open_day",
        &[
            "[Open/Show] the day view [for/of] {date} in my calendar.",
            "In the calendar, [open/go to] the page for {date}.",
        ],
        |draw| draw.show::<Calendar>(Page::Day(draw.date("date", 1..=60)?)),
    ),
    Template::new(
        "calendar.add",
        &[
            "[Add/Create] an event [called/named] \"{title}\" [{day} at {time}/at {time} {day}].",
            "[Put/Schedule] \"{title}\" [in/on] my calendar {day} at {time}.",
            "New calendar event {day} at {time}: \"{title}\".",
        ],
        |draw| add(draw, soon(draw, draw.text("title", &NEW_TITLES))?),
    ),
    // The instruction gives no title and no frequency, so the editor's own are wanted.
    Template::new(
        "calendar.add_repeating",
        &[
            "[Add/Create] a [repeating/recurring] event [{day} at {time}/at {time} {day}].",
            "[Put/Schedule] a repeating event [in/on] my calendar {day} at {time}.",
        ],
        |draw| add(draw, Event { repeat: Some(WEEKLY), ..soon(draw, String::new())? }),
    ),
    Template::new(
        "calendar.add_series",
        &[
            "[Add/Create] a {frequency} event [called/named] \"{title}\", starting {day} at {time}.",
            "Put \"{title}\" [in/on] my calendar {day} at {time}, repeating {frequency}.",
            "[Add/Create] an event \"{title}\" that repeats {frequency}. The first one is {day} at {time}.",
        ],
        |draw| {
            let repeat = Some(frequency(draw)?);
            add(draw, Event { repeat, ..soon(draw, draw.text("title", &NEW_TITLES))? })
        },
    ),
    Template::new(
        "calendar.add_in_full",
        &[
            "[Add/Create] an event \"{title}\" on {date} from {time} to {end}, repeating {frequency}, with the \
             location \"{location}\". Invite {guest}, set a reminder {reminder}, put it in the {calendar} calendar \
             and add the description \"{description}\".",
            "Schedule \"{title}\" in my {calendar} calendar for {date}, starting at {time} and ending at {end}. It \
             repeats {frequency}, the location is \"{location}\" and the guest is {guest}. Remind me {reminder}, and \
             [write/put] \"{description}\" in the description.",
        ],
        |draw| {
            let (date, start) = (draw.date("date", 7..=60)?, draw.time("time", 8..=17)?);
            let end = draw.time("end", start.hour() + 2..=start.hour() + 4)?;
            if end <= start {
                return draw.refuse("end", "is not after the start");
            }
            let mut event = Event {
                repeat: Some(frequency(draw)?),
                location: draw.text("location", &LOCATIONS),
                guest: Some(draw.named("guest", &draw.system.config.people, |person| person.name)?.name),
                reminder: draw.one("reminder", &REMINDERS[1..])?,
                calendar: draw.one("calendar", &CALENDARS[1..])?,
                description: draw.text("description", &DESCRIPTIONS),
                ..Event::new(draw.text("title", &NEW_TITLES), date, start)
            };
            event.set_end(end);
            add(draw, event)
        },
    ),
    Template::new(
        "calendar.delete",
        &["[Delete/Remove] the event \"{event}\".", "[Delete/Remove] \"{event}\" from my calendar."],
        |draw| {
            let (id, _) = one_off(draw)?;
            draw.change(|app: &mut Calendar| app.events.remove(id))
        },
    ),
    Template::new(
        "calendar.change_date",
        &[
            "[Move/Reschedule] the event \"{event}\" to {date}[/, at the same time].",
            "Change the date of \"{event}\" in my calendar to {date}.",
        ],
        |draw| {
            let date = draw.date("date", 1..=60)?;
            edit(draw, |event| event.date = date)
        },
    ),
    Template::new(
        "calendar.colour",
        &[
            "[Make/Color] the event \"{event}\" {colour}.",
            "[Change/Set] the color of the event \"{event}\" to {colour}.",
        ],
        |draw| {
            // The last one is spelt differently in the US.
            let colour = draw.one("colour", &COLOURS[..6])?;
            edit(draw, |event| event.colour = colour)
        },
    )
    .in_pixels(),
    Template::new(
        "calendar.ask_start",
        &[
            "[At what/What] time does the event \"{event}\" [start/begin]?",
            "[Tell me/Find] the start time of \"{event}\" in my calendar.",
        ],
        |draw| {
            let (id, event) = one_off(draw)?;
            draw.ask::<Calendar>(Page::Details(id), "start", Answer::new(dates::time_label(event.start)))
        },
    ),
    Template::new(
        "calendar.ask_first",
        &["What is my [first/earliest] event {day}?", "Which event comes first in my calendar {day}?"],
        |draw| {
            let (app, date) = (draw.app::<Calendar>(), draw.day("day")?);
            let events = app.on(date);
            let &(id, first) = events.first()?;
            if events.get(1).is_some_and(|(_, second)| second.start == first.start) {
                return None;
            }
            let answer = Answer::new(&first.title).rivals(app.events.values().map(|event| &event.title));
            let is_in_schedule = date < dates::after(draw.today, agenda::DAYS_AHEAD);
            let page = if is_in_schedule { Page::Schedule } else { Page::Day(date) };
            draw.ask::<Calendar>(page, agenda::key("event_title", id, date), answer)
        },
    ),
    Template::new(
        "calendar.change_time",
        &[
            "Make the event \"{event}\" start at {time} instead, keeping its length.",
            "[Move/Shift] \"{event}\" in my calendar to {time} on the same day.",
        ],
        |draw| {
            let start = draw.time("time", 8..=20)?;
            edit(draw, |event| event.start = start)
        },
    )
    .held_out(),
    Template::new(
        "calendar.ask_location",
        &["Where is the event \"{event}\"[/ taking place]?", "What is the location of \"{event}\" in my calendar?"],
        |draw| {
            let (id, event) = one_off(draw).filter(|(_, event)| !event.location.is_empty())?;
            draw.ask::<Calendar>(Page::Details(id), "location", Answer::new(&event.location).rivals(LOCATIONS))
        },
    )
    .held_out(),
];

/// The event of the slot `event`. It does not repeat, so no one has to ask which of its days is meant.
pub fn one_off<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Event)> {
    let events = draw.app::<Calendar>().events.iter().filter(|(_, event)| event.repeat.is_none());
    draw.named("event", events, |(_, event)| event.title.clone())
}

/// An event from the slots `day` and `time`, which does not lie in the past.
pub fn soon(draw: &Draw, title: String) -> Option<Event> {
    let (date, start) = (draw.day("day")?, draw.time("time", 7..=21)?);
    let is_ahead = (date, start) > (draw.today, draw.system.config.now);
    is_ahead.then(|| Event::new(title, date, start)).or_else(|| draw.refuse("time", "is in the past"))
}

fn frequency(draw: &Draw) -> Option<&'static str> {
    draw.pick("frequency", FREQUENCIES, |frequency| vec![frequency.to_lowercase()])
}

pub fn add(draw: &Draw, event: Event) -> Option<()> {
    draw.change(|app: &mut Calendar| _ = app.events.add(event))
}

fn edit(draw: &Draw, edit: impl FnOnce(&mut Event)) -> Option<()> {
    let (id, _) = one_off(draw)?;
    draw.change(|app: &mut Calendar| app.events.edit(id, edit))
}
