use super::drawing;
use super::model::{DRIVE, MODES, Maps, Page};
use super::places::{Place, STREETS};
use crate::apps::prelude::*;
use crate::kit::Colour;
use crate::rng::derive_seed;
use crate::ui::Handle;

/// Each chip over the map, with the category that it searches for.
const SHORTCUTS: [(&str, &str); 5] = [
    ("Restaurants", "Restaurant"),
    ("Coffee", "Cafe"),
    ("Groceries", "Groceries"),
    ("Shops", "Store"),
    ("Gyms", "Gym"),
];

pub fn map(app: &Maps, ui: &Ui<Maps>) -> Scaffold {
    let theme = &ui.theme;
    let marker = |(id, place): (Id, &Place)| {
        let (kind, spot) = place.marker?;
        Some(ui.link(("place", id), Page::Place(id)).on(drawing::marker(kind, spot, theme)))
    };
    let search = ui.press("search_bar", |cx| {
        cx.draft.clear();
        cx.open(Page::Search);
        cx.focus("search");
    });
    let hint = View::label(ui.word(["Search here", "Search places", "Where to?"]), theme.text_size, theme.faint_ink);
    let bar = View::row([theme.icon("search", theme.faint_ink), hint]).wide().height(48.0).gap(12.0).padding(16.0, 0.0);
    let shortcut = |(at, (label, category)): (usize, (&str, &'static str))| {
        let search = ui.press(("shortcut", at), move |cx| {
            category.clone_into(cx.draft);
            cx.open(Page::Search);
        });
        search.chip(label)
    };
    let tabs = [
        theme.tab("Explore", Some("explore"), true),
        ui.link("saved", Page::Saved).on(theme.tab(ui.word(["Saved", "Your places"]), Some("bookmark_border"), false)),
    ];
    Scaffold::bare(app.town.map(app.places.iter().filter_map(marker), theme))
        .header(theme.inset(search.on(bar.fill(theme.surface).outline(theme.line).round())))
        .header(ui.strip("shortcuts", ui.shuffled(SHORTCUTS.into_iter().enumerate().map(shortcut).collect())))
        .footer(View::row(tabs).id("bottom_navigation").wide().fill(theme.surface))
}

pub fn search(app: &Maps, ui: &Ui<Maps>) -> Scaffold {
    let query = ui.draft.trim().to_lowercase();
    let mut places = app.places.sorted_by(|place| place.distance);
    places.retain(|(_, place)| {
        let words = [&place.name, place.category, &place.label];
        place.marker.is_none() && words.iter().any(|words| words.to_lowercase().contains(&query))
    });
    let row = |&(id, place): &(Id, &Place)| place_row(id, place, ui.theme.note(&place.miles()), ui);
    let nothing = places.is_empty().then(|| ui.empty("search", "No places found"));
    Scaffold::new("Search", ui.list("results", places.iter().map(row).chain(nothing)))
        .header(ui.field("search", ui.draft, |cx, text| *cx.draft = text).search_box("Name or category"))
}

pub fn saved(app: &Maps, ui: &Ui<Maps>) -> Scaffold {
    let saved = app.places.iter().filter(|(_, place)| place.is_saved);
    let nothing = (saved.clone().count() == 0).then(|| ui.empty("bookmark_border", "No saved places yet"));
    let row = |(id, place)| {
        let bookmark = save(id, place, ui).toggle_icon(("bookmark_border", "Save"), ("bookmark", "Remove from saved"));
        place_row(id, place, bookmark, ui)
    };
    Scaffold::new("Saved places", ui.list("saved_places", saved.map(row).chain(nothing)))
}

pub fn place(id: Id, place: &Place, ui: &Ui<Maps>) -> Scaffold {
    let theme = &ui.theme;
    let (label, icon) = if place.is_saved { ("Saved", "bookmark") } else { ("Save", "bookmark_border") };
    let buttons = [
        ui.link("directions", Page::Directions(id, DRIVE)).button("Directions").wide(),
        save(id, place, ui).outlined_button(label, Some(icon)).wide(),
    ];
    let head = [
        View::photo(derive_seed(0, &place.name)).wide().height(110.0),
        ui.fact("name", theme.heading(&place.name, 22.0)),
        theme.note(&format!("{} · {}", place.category, place.miles())).padding(theme.margin, 0.0),
        View::row(buttons).wide().gap(12.0).padding(theme.margin, 12.0),
        theme.divider(),
    ];
    let details =
        place.details.iter().map(|it| ui.fact_row(it.key, Row::new(it.caption).summary(&it.text).icon(it.icon)));
    let tail = [
        ui.fact_row("address", Row::new("Address").summary(&place.address).icon("place")),
        ui.prompt("label", &place.label, move |cx, text| cx.app.places.edit(id, |it| it.label = text))
            .value_row(Row::new(ui.word(["Label", "Private label"])).icon("label")),
    ];
    Scaffold::new("", ui.list("details", head.into_iter().chain(details).chain(tail)))
        .action(ui.press("share", |cx| cx.toast("No app can share places")).icon("share", "Share"))
}

pub fn directions(app: &Maps, id: Id, place: &Place, mode: &'static str, ui: &Ui<Maps>) -> Scaffold {
    let modes = ui.choice("mode", &MODES.map(|it| it.0), mode, move |cx, mode| cx.replace(Page::Directions(id, mode)));
    let end = |icon, name: &str| ui.row(Row::new(name).icon(icon)).padding(ui.theme.margin, 8.0);
    let start = ui.link("start", Page::Navigation(id, mode)).button(ui.word(["Start", "Start navigation"]));
    Scaffold::new("Directions", app.town.route(&ui.theme))
        .header(end("my_location", "Your location"))
        .header(end("place", &place.name))
        .header(modes.bottom_tabs(&MODES.map(|it| it.1)).id("travel_modes"))
        .footer(trip_bar(place, mode, start, ui))
}

pub fn navigation(app: &Maps, place: &Place, mode: &str, ui: &Ui<Maps>) -> Scaffold {
    let (theme, ink) = (&ui.theme, Colour::WHITE);
    let texts = vec![
        View::label(&format!("Head north on {}", STREETS[place.distance % STREETS.len()]), 20.0, ink).bold(),
        View::label(&format!("Navigating to {}", place.name), 14.0, ink),
    ];
    let banner = theme.list_row(Some(theme.icon("arrow_upward", ink).square(36.0)), texts, Vec::new());
    let exit = ui.press("exit", |cx| cx.close_all()).outlined_button("Exit", Some("close"));
    Scaffold::bare(app.town.route(theme))
        .header(banner.id("next_turn").fill(Colour([15, 95, 70])))
        .footer(trip_bar(place, mode, exit, ui))
}

fn place_row(id: Id, place: &Place, trailing: View, ui: &Ui<Maps>) -> View {
    let row = Row::new(&place.name).summary(format!("{} · {}", place.category, place.address)).icon(place.icon);
    ui.link(("place", id), Page::Place(id)).row(row.trailing(trailing))
}

fn save<'a>(id: Id, place: &Place, ui: &Ui<'a, Maps>) -> Handle<'a> {
    ui.toggle(("save", id), place.is_saved, move |cx, on| cx.app.places.edit(id, |it| it.is_saved = on))
}

/// How long and how far a trip is, beside a button.
fn trip_bar(place: &Place, mode: &str, button: View, ui: &Ui<Maps>) -> View {
    let pace = MODES.iter().find(|(name, ..)| *name == mode).map_or(0, |(.., pace)| *pace);
    let minutes = View::label(&format!("{} min", 1 + place.distance * pace / 10), 22.0, ui.theme.accent).bold();
    let texts = View::column([ui.fact("duration", minutes), ui.theme.note(&format!("{mode} · {}", place.miles()))]);
    View::row([texts.wide(), button]).id("trip_summary").wide().padding(ui.theme.margin, 12.0).fill(ui.theme.surface)
}
