//! The expert's way through the hotel finder.

use super::Booking;
use super::model::{Hotels, Page};
use super::query::{Query, Stay};
use crate::apps::prelude::*;

pub fn route(app: &Hotels, to: &Page, guide: &Guide<Hotels>) -> Plan {
    match *to {
        Page::Search => DONE,
        Page::Results(query) => search(query, guide),
        Page::Filters(query) => guide.press_on(Page::Results(query), "filters"),
        Page::Hotel(id, Some(query)) => guide.press_on(Page::Results(query), ("hotel", id)),
        Page::Hotel(id, None) => {
            let Some(hotel) = app.hotels.get(id) else { return guide.give_up() };
            if *guide.page() == Page::Search || !guide.has(("hotel", id)) {
                guide.go(Page::Results(Query::new(Stay { city: hotel.city, ..app.stay(guide.draft) })))?;
            }
            guide.press(("hotel", id))
        }
        Page::Reserve(id, stay) => guide.press_on(Page::Hotel(id, Some(Query::new(stay))), "reserve"),
        Page::Saved => guide.press_on(Page::Search, "saved"),
        Page::Bookings => guide.press_on(Page::Search, "bookings"),
        Page::Booking(id) => guide.press_on(Page::Bookings, ("booking", id)),
    }
}

/// The stay first, then the order, then the filters.
fn search(Query { stay, sort, filters }: Query, guide: &Guide<Hotels>) -> Plan {
    match guide.page() {
        Page::Results(shown) if shown.stay == stay => {
            guide.set("sort", sort)?;
            guide.press("filters")
        }
        Page::Filters(shown) if shown.stay == stay => {
            guide.set("price", filters.price_stop as i32)?;
            for (at, on) in filters.amenities.into_iter().enumerate() {
                guide.set(("amenity", at), on)?;
            }
            guide.press("apply")
        }
        _ => {
            guide.go(Page::Search)?;
            guide.set("city", stay.city)?;
            guide.set("check_in", stay.check_in)?;
            guide.set("check_out", stay.check_out)?;
            guide.set("guests", stay.guests)?;
            guide.press("find")
        }
    }
}

pub fn reconcile(app: &Hotels, wanted: &Hotels, guide: &Guide<Hotels>) -> Plan {
    match app.bookings.change(&wanted.bookings) {
        None => {}
        Some(Change::Add(booking)) => book(app, booking, guide)?,
        Some(Change::Edit(id, booking))
            if app.bookings.get(id).is_some_and(|old| differs_only_in_status(old, booking)) =>
        {
            guide.press_on(Page::Booking(id), if booking.is_cancelled { "cancel" } else { "restore" })?;
        }
        // A booking cannot be changed, so a wrong one is cancelled, deleted and made again.
        Some(Change::Edit(id, _) | Change::Remove(id)) => {
            guide.press_on(Page::Booking(id), if guide.has("cancel") { "cancel" } else { "delete" })?;
        }
    }
    let Some(Change::Edit(id, hotel)) = app.hotels.change(&wanted.hotels) else { return DONE };
    if !hotel.is_saved && !Hotels::fulfils(guide.page(), &Page::Hotel(id, None)) {
        guide.go(Page::Saved)?;
    }
    guide.go(Page::Hotel(id, None))?;
    guide.set("save", hotel.is_saved)
}

fn differs_only_in_status(old: &Booking, wanted: &Booking) -> bool {
    Booking { is_cancelled: wanted.is_cancelled, ..old.clone() } == *wanted
}

fn book(app: &Hotels, Booking { hotel, stay, guest, .. }: &Booking, guide: &Guide<Hotels>) -> Plan {
    // The details of a booking that was deleted by mistake are gone from the phone.
    let found = app.hotels.iter().find(|(_, it)| it.name == *hotel).filter(|_| guide.is_given(&guest.email));
    let Some((id, _)) = found else { return guide.give_up() };
    guide.go(Page::Reserve(id, *stay))?;
    guide.set("room", guest.room)?;
    guide.set("name", &guest.name)?;
    guide.set("email", &guest.email)?;
    guide.press("book")
}
