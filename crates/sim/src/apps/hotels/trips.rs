//! A hotel's page, the booking form, and the bookings that were made.

use super::Booking;
use super::booking::{Guest, ROOMS};
use super::hotel::{AMENITIES, Hotel};
use super::model::{Hotels, Page};
use super::query::Stay;
use crate::apps::prelude::*;
use crate::os::dates;
use crate::rng::derive_seed;
use crate::ui::colour;

pub fn hotel(id: Id, hotel: &Hotel, stay: Stay, ui: &Ui<Hotels>) -> Scaffold {
    let theme = &ui.theme;
    let head = [
        hotel.photo().wide().height(180.0),
        theme.heading(&hotel.name, 24.0),
        theme.note(&hotel.summary()).padding(theme.margin, 0.0),
        ui.fact_row("address", Row::new("Address").summary(&hotel.address).icon("place")),
        ui.row(Row::new("Your stay").summary(stay.summary()).icon("date_range")),
        ui.section(ui.word(["Amenities", "Facilities"])),
        ui.row(Row::new("Free Wi-Fi").icon("wifi")),
    ];
    let amenities = AMENITIES.into_iter().zip(hotel.amenities).filter(|(_, has)| *has);
    let amenities = amenities.map(|((name, icon), _)| ui.row(Row::new(name).icon(icon)));

    let save = ui.toggle("save", hotel.is_saved, move |cx, on| cx.app.hotels.edit(id, |it| it.is_saved = on));
    let reserve = ui.press("reserve", move |cx| {
        cx.draft.guest = Guest::default();
        cx.open(Page::Reserve(id, stay));
    });
    let reserve = reserve.button(ui.word(["Reserve", "Book now"]));
    Scaffold::new("", ui.list("details", head.into_iter().chain(amenities)))
        .action(save.toggle_icon(("favorite_border", "Save hotel"), ("favorite", "Remove from saved")))
        .footer(ui.theme.price_bar("Per night", &format!("${}", hotel.price), reserve))
}

pub fn reserve(hotel: &Hotel, stay: Stay, ui: &Ui<Hotels>) -> Scaffold {
    let guest = &ui.draft.guest;
    let rows = [
        ui.row(Row::new(&hotel.name).summary(stay.summary()).leading(hotel.photo().square(56.0))),
        ui.choice("room", &ROOMS.map(|it| it.0), guest.room, |cx, room| cx.draft.guest.room = room).radios(),
        ui.field("name", &guest.name, |cx, text| cx.draft.guest.name = text)
            .input(ui.word(["Guest name", "Full name"])),
        ui.field("email", &guest.email, |cx, text| cx.draft.guest.email = text).input("Email"),
    ];
    let booking = Booking::new(hotel, stay, guest.clone());
    let total = booking.total;
    let book = ui.confirm("book", format!("Book {} for ${total}?", hotel.name), "Book", move |cx| {
        let id = cx.app.bookings.add(booking.clone());
        cx.close_all();
        cx.open(Page::Booking(id));
        cx.toast("Booking confirmed");
    });
    let book = book.enabled(!guest.name.trim().is_empty() && !guest.email.trim().is_empty());
    let book = book.button(ui.word(["Confirm booking", "Complete booking"]));
    Scaffold::new("Your details", ui.form(rows))
        .footer(ui.theme.price_bar("Total", &format!("${total}"), book))
        .editor()
}

pub fn bookings(app: &Hotels, ui: &Ui<Hotels>) -> Scaffold {
    let theme = &ui.theme;
    let bookings = app.bookings.sorted_by(|booking| booking.stay.check_in);
    let row = |&(id, Booking { hotel, stay, is_cancelled, .. }): &(Id, &Booking)| {
        let mut texts = vec![theme.text(hotel).bold(), theme.note(stay.city), theme.note(&stay.summary())];
        texts.extend(is_cancelled.then(|| cancelled_mark(ui)));
        let row = theme.list_row(Some(View::photo(derive_seed(0, hotel)).square(72.0)), texts, Vec::new());
        ui.link(("booking", id), Page::Booking(id)).on(row)
    };
    let nothing = bookings.is_empty().then(|| ui.empty("card_travel", "No bookings yet"));
    Scaffold::new("Your bookings", ui.list("booking_list", bookings.iter().map(row).chain(nothing)))
}

pub fn booking(id: Id, booking: &Booking, ui: &Ui<Hotels>) -> Scaffold {
    let facts = [
        ("code", "confirmation_number", "Confirmation code", booking.code.clone()),
        ("address", "place", "Address", booking.address.clone()),
        ("check_in", "event", "Check-in", dates::day_label(booking.stay.check_in)),
        ("check_out", "event", "Check-out", dates::day_label(booking.stay.check_out)),
        ("room", "hotel", "Room", booking.guest.room.to_owned()),
        ("guest", "person", "Guest", booking.guest.name.clone()),
        ("total", "receipt", "Total price", format!("${}", booking.total)),
    ];
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));
    let mut rows = vec![ui.fact("hotel", ui.theme.heading(&booking.hotel, 24.0))];
    rows.extend(booking.is_cancelled.then(|| ui.theme.inset(cancelled_mark(ui))));
    rows.push(ui.theme.card(facts.into()));

    let buttons = if booking.is_cancelled {
        let restore = ui.press("restore", move |cx| cx.app.bookings.edit(id, |it| it.is_cancelled = false));
        let delete =
            ui.confirm("delete", "Delete this booking for good?", "Delete", move |cx| cx.app.bookings.remove(id));
        vec![restore.button("Restore booking").wide(), delete.text_button("Delete")]
    } else {
        let cancel = ui.confirm("cancel", "Cancel this booking? There is no fee.", "Yes, cancel it", move |cx| {
            cx.app.bookings.edit(id, |it| it.is_cancelled = true);
        });
        vec![cancel.outlined_button("Cancel booking", None).wide()]
    };
    Scaffold::new("Booking", ui.form(rows)).footer(ui.theme.inset(View::row(buttons).wide().gap(12.0)))
}

fn cancelled_mark(ui: &Ui<Hotels>) -> View {
    View::label("Canceled", ui.theme.text_size - 2.0, colour("red")).bold()
}
