//! A booked room.

use super::hotel::Hotel;
use super::query::Stay;
use crate::rng::derive_seed;

/// Each kind of room, with what it adds to a night's price in dollars.
pub const ROOMS: [(&str, i32); 3] = [("Standard room", 0), ("Deluxe room", 35), ("Family room", 60)];

/// What the booking form asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Guest {
    pub name: String,
    pub email: String,
    pub room: &'static str,
}

impl Default for Guest {
    fn default() -> Self {
        Self { name: String::new(), email: String::new(), room: ROOMS[0].0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Booking {
    /// The hotel's name.
    pub hotel: String,
    pub address: String,
    pub stay: Stay,
    pub guest: Guest,
    /// Such as `RL482913`.
    pub code: String,
    /// In dollars.
    pub total: i32,
    pub is_cancelled: bool,
}

impl Booking {
    /// The code follows from the hotel and the day, so that a task knows it before the booking is made.
    pub fn new(hotel: &Hotel, stay: Stay, guest: Guest) -> Self {
        let code = 100_000 + derive_seed(0, &format!("{} {}", hotel.name, stay.check_in)) % 900_000;
        let extra = ROOMS.iter().find(|(room, _)| *room == guest.room).map_or(0, |(_, extra)| *extra);
        Self {
            hotel: hotel.name.clone(),
            address: hotel.address.clone(),
            stay,
            guest,
            code: format!("RL{code}"),
            total: (hotel.price + extra) * stay.nights(),
            is_cancelled: false,
        }
    }
}
