//! The app's data as people would name it.

use super::Hotels;
use crate::os::Entry;
use crate::os::dates::day_label;

pub fn of(app: &Hotels) -> Vec<Entry> {
    let hotels =
        app.hotels.iter().map(|(id, hotel)| Entry::record("hotel", id, &hotel.name).flag("saved", hotel.is_saved));
    // The code and the total follow from the rest.
    let bookings = app.bookings.iter().map(|(id, booking)| {
        Entry::record("booking", id, &booking.hotel)
            .field("hotel", &booking.hotel)
            .field("city", booking.stay.city)
            .field("check-in", day_label(booking.stay.check_in))
            .field("check-out", day_label(booking.stay.check_out))
            .field("guests", booking.stay.guests)
            .field("room", booking.guest.room)
            .field("guest's name", &booking.guest.name)
            .field("email", &booking.guest.email)
            .flag("cancelled", booking.is_cancelled)
    });
    hotels.chain(bookings).collect()
}
