//! The world clock.

use jiff::ToSpan;

use super::{Clock, Page, tabs};
use crate::apps::prelude::*;
use crate::os::dates::{self, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct City {
    pub name: &'static str,
    hours_ahead: i8,
}

const fn city(name: &'static str, hours_ahead: i8) -> City {
    City { name, hours_ahead }
}

#[rustfmt::skip]
pub const CITIES: [City; 24] = [
    city("Aldermouth", 5), city("Belmara", -3), city("Calvenna", 6), city("Dorrowick", 1), city("Eskhaven", 7),
    city("Farrowgate", -2), city("Galdera", 8), city("Hallowmere", 4), city("Isenport", 9), city("Jorvale", -5),
    city("Kestrava", 11), city("Lunmouth", 2), city("Marisca", -1), city("Norhollow", 3), city("Ostrella", 10),
    city("Port Averil", -6), city("Quillon Bay", 12), city("Rivenza", 6), city("San Telvo", -4), city("Tamberly", 13),
    city("Ulvenstad", 7), city("Verrano", -3), city("Wrenmoor", 5), city("Zafirah", 9),
];

impl City {
    /// Its time, as the list shows it, when it is `now` at home.
    pub fn time_label(self, now: Time) -> String {
        dates::time_label(now.wrapping_add(i32::from(self.hours_ahead).hours()))
    }

    fn difference(self) -> String {
        format!("{} hr {}", self.hours_ahead.abs(), if self.hours_ahead > 0 { "ahead" } else { "behind" })
    }
}

pub fn list(app: &Clock, ui: &Ui<Clock>) -> Scaffold {
    let (theme, now) = (&ui.theme, ui.system.around.now);
    let home = [View::label(&dates::time_label(now), 48.0, theme.ink), theme.note(&dates::day_label(ui.today))];
    let home = View::column(home).wide().gravity(0.5, 0.5).padding(0.0, 16.0);
    let row = |(id, city): (Id, &City)| {
        let time = ui.fact(("time", id), View::label(&city.time_label(now), 20.0, theme.ink));
        let question = format!("Remove {} from the world clock?", city.name);
        let remove = ui.confirm(("remove", id), question, "Remove", move |cx| cx.app.cities.remove(id));
        let remove = remove.icon("close", &format!("Remove {}", city.name));
        ui.row(Row::new(city.name).summary(city.difference()).trailing(time).trailing(remove))
    };
    let add = ui.press("add", |cx| {
        cx.draft.query.clear();
        cx.open(Page::AddCity);
    });
    let rows = app.cities.sorted_by(|city| city.hours_ahead).into_iter().map(row);
    tabs::frame(Page::World, ui.list("city_list", [home].into_iter().chain(rows)), ui).fab(add.fab("add", "Add city"))
}

pub fn search(app: &Clock, ui: &Ui<Clock>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let is_offered =
        |city: &City| city.name.to_lowercase().contains(&query) && app.cities.values().all(|it| it != city);
    let row = |(at, city): (usize, City)| {
        let add = ui.press(("city", at), move |cx| {
            cx.app.cities.add(city);
            cx.close();
        });
        add.row(Row::new(city.name).summary(city.difference()).icon("location_city"))
    };
    let rows: Vec<_> = CITIES.into_iter().enumerate().filter(|(_, city)| is_offered(city)).map(row).collect();
    let nothing = rows.is_empty().then(|| ui.empty("search", "No cities found"));
    Scaffold::new(ui.word(["Add city", "Choose a city"]), ui.list("results", rows.into_iter().chain(nothing)))
        .header(ui.field("query", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search for a city"))
}

pub fn reconcile(cities: &Records<City>, wanted: &Records<City>, guide: &Guide<Clock>) -> Plan {
    match cities.change(wanted) {
        None => DONE,
        Some(Change::Add(city)) => {
            let Some(at) = CITIES.iter().position(|other| other == city) else { return guide.give_up() };
            guide.go(Page::AddCity)?;
            guide.set("query", if guide.is_given(city.name) { city.name } else { "" })?;
            guide.press(("city", at))
        }
        Some(Change::Edit(id, _) | Change::Remove(id)) => {
            tabs::go(Page::World, guide)?;
            guide.press(("remove", id))
        }
    }
}
