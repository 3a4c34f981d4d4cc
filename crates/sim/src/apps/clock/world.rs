//! The world clock.

use super::model::{CITIES, City, Clock, Page};
use super::tabs;
use crate::apps::prelude::*;
use crate::os::dates;

pub fn list(app: &Clock, ui: &Ui<Clock>) -> Scaffold {
    let (theme, now) = (&ui.theme, ui.system.config.now);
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
