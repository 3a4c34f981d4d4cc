//! The pages on which hotels are found.

use super::hotel::{AMENITIES, CITIES, Hotel};
use super::model::{Hotels, Page};
use super::query::{Filters, PRICE_LIMITS, Query, SORTS, Stay};
use crate::apps::prelude::*;
use crate::os::dates;

pub fn search(app: &Hotels, ui: &Ui<Hotels>) -> Scaffold {
    let (theme, stay) = (&ui.theme, app.stay(ui.draft));
    let city = ui.choice("city", &CITIES, stay.city, move |cx, city| cx.draft.stay = Some(Stay { city, ..stay }));
    let check_in = ui.date("check_in", stay.check_in, move |cx, check_in| {
        if check_in < cx.today {
            return cx.toast("Check-in cannot be in the past");
        }
        cx.draft.stay = Some(Stay { check_in, check_out: stay.check_out.max(dates::after(check_in, 1)), ..stay });
    });
    let check_out = ui.date("check_out", stay.check_out, move |cx, check_out| {
        if check_out <= stay.check_in {
            return cx.toast("Check-out must be after check-in");
        }
        cx.draft.stay = Some(Stay { check_out, ..stay });
    });
    let guests =
        ui.number("guests", 1..=6, stay.guests, move |cx, guests| cx.draft.stay = Some(Stay { guests, ..stay }));
    let find = ui.link("find", Page::Results(Query::new(stay)));
    let form = theme.card(vec![
        city.value_row(Row::new(ui.word(["Destination", "Where to?"])).icon("place")),
        theme.divider(),
        View::row([check_in.value_row(Row::new("Check-in")), check_out.value_row(Row::new("Check-out"))]).wide(),
        theme.divider(),
        ui.row(Row::new("Guests").icon("people").trailing(guests.stepper("guests"))).padding(theme.margin, 6.0),
        theme.inset(find.button(ui.word(["Search", "Search hotels", "Find hotels"])).wide()),
    ]);
    let heading = theme.heading(ui.word(["Popular stays", "Travelers' picks", "Ideas for your next trip"]), 19.0);
    let ideas = app.hotels.iter().take(5).map(|(id, hotel)| hotel_row(id, hotel, None, ui));

    let tabs = [
        theme.tab("Explore", Some("search"), true),
        ui.link("saved", Page::Saved).on(theme.tab("Saved", Some("favorite_border"), false)),
        ui.link("bookings", Page::Bookings).on(theme.tab(ui.word(["Bookings", "Trips"]), Some("card_travel"), false)),
    ];
    Scaffold::new("Roomlark", ui.list("feed", [form, heading].into_iter().chain(ideas)))
        .footer(View::row(tabs).wide().fill(theme.surface))
}

pub fn results(app: &Hotels, query: Query, ui: &Ui<Hotels>) -> Scaffold {
    let (theme, hotels) = (&ui.theme, query.results(&app.hotels));
    let sort =
        ui.choice("sort", &SORTS, query.sort, move |cx, sort| cx.replace(Page::Results(Query { sort, ..query })));
    let filters = ui.press("filters", move |cx| {
        cx.draft.filters = query.filters;
        cx.open(Page::Filters(query));
    });
    let filters_label = match query.filters.count() {
        0 => "Filters".to_owned(),
        count => format!("Filters ({count})"),
    };
    let buttons = [
        sort.titled("Sort by").outlined_button(ui.word(["Sort", "Sort by"]), Some("sort")).wide(),
        filters.outlined_button(&filters_label, Some("tune")).wide(),
    ];
    let head = [
        theme.text(&query.stay.summary()),
        View::row(buttons).wide().gap(12.0),
        theme.note(&format!("{} found · Order: {}", hotels.len(), query.sort)),
    ];
    let nothing = hotels.is_empty().then(|| ui.empty("hotel", "No hotels match your filters"));
    let rows = hotels.into_iter().map(|(id, hotel)| hotel_row(id, hotel, Some(query), ui)).chain(nothing);
    Scaffold::new(query.stay.city, ui.list("results", rows))
        .header(View::column(head).wide().gap(8.0).padding(theme.margin, 8.0))
}

pub fn filters(app: &Hotels, query: Query, ui: &Ui<Hotels>) -> Scaffold {
    let (theme, filters) = (&ui.theme, ui.draft.filters);
    let limit = filters.price_limit().map_or("Any price".to_owned(), |limit| format!("Up to ${limit}"));
    let price = ui.number("price", 0..=PRICE_LIMITS.len() as i32, filters.price_stop as i32, |cx, stop| {
        cx.draft.filters.price_stop = stop as usize;
    });
    let stops = PRICE_LIMITS.iter().map(|limit| format!("${limit}")).chain(["Any".to_owned()]);
    let stops = View::row(stops.map(|stop| theme.note(&stop).wide().gravity(0.5, 0.5)));
    let amenity = |(at, (name, _)): (usize, (&str, &str))| {
        ui.toggle(("amenity", at), filters.amenities[at], move |cx, on| cx.draft.filters.amenities[at] = on)
            .check_row(Row::new(name))
            .padding(theme.margin, 8.0)
    };
    let rows = [
        price.slider(Row::new("Price per night").summary(limit), "Maximum price"),
        stops.wide().padding(theme.margin, 4.0),
        ui.section(ui.word(["Amenities", "Facilities"])),
    ];
    let amenities = ui.shuffled(AMENITIES.into_iter().enumerate().map(amenity).collect());

    let filtered = Query { filters, ..query };
    let apply = ui.press("apply", move |cx| {
        cx.close();
        cx.replace(Page::Results(filtered));
    });
    let label = format!("{} ({})", ui.word(["Show results", "Apply"]), filtered.results(&app.hotels).len());
    Scaffold::new("Filters", ui.form(rows.into_iter().chain(amenities)))
        .action(ui.press("reset", |cx| cx.draft.filters = Filters::default()).text_button("Reset"))
        .footer(theme.inset(apply.button(&label).wide()))
}

pub fn saved(app: &Hotels, ui: &Ui<Hotels>) -> Scaffold {
    let saved = app.hotels.iter().filter(|(_, hotel)| hotel.is_saved);
    let nothing = (saved.clone().count() == 0).then(|| ui.empty("favorite_border", "No saved hotels yet"));
    let rows = saved.map(|(id, hotel)| hotel_row(id, hotel, None, ui)).chain(nothing);
    Scaffold::new("Saved hotels", ui.list("saved_hotels", rows))
}

fn hotel_row(id: Id, hotel: &Hotel, query: Option<Query>, ui: &Ui<Hotels>) -> View {
    let theme = &ui.theme;
    let texts = vec![
        theme.text(&hotel.name).bold(),
        theme.note(hotel.city),
        theme.note(&hotel.summary()),
        View::label(&format!("${} per night", hotel.price), theme.text_size, theme.accent),
    ];
    let row = theme.list_row(Some(hotel.photo().square(84.0)), texts, Vec::new());
    ui.link(("hotel", id), Page::Hotel(id, query)).on(row.padding(theme.margin, 8.0))
}
