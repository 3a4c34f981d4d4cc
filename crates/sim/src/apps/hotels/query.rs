//! What a search asks for.

use super::hotel::Hotel;
use crate::apps::prelude::*;
use crate::os::dates::Date;

pub const BY_PRICE: &str = "Lowest price";
pub const BY_RATING: &str = "Highest rating";
const BY_DISTANCE: &str = "Distance from center";
pub const SORTS: [&str; 4] = ["Recommended", BY_PRICE, BY_RATING, BY_DISTANCE];
/// The stops of the price slider, in dollars. One more stop after them sets no limit.
pub const PRICE_LIMITS: [i32; 5] = [100, 150, 200, 250, 300];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stay {
    pub city: &'static str,
    pub check_in: Date,
    pub check_out: Date,
    pub guests: i32,
}

impl Stay {
    pub fn nights(&self) -> i32 {
        (self.check_out - self.check_in).get_days()
    }

    /// `Sep 10 - Sep 12 · 2 guests`
    pub fn summary(&self) -> String {
        let [first, last] = [self.check_in, self.check_out].map(|date| date.strftime("%b %-d"));
        format!("{first} - {last} · {} {}", self.guests, if self.guests == 1 { "guest" } else { "guests" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filters {
    /// A position in [`PRICE_LIMITS`], or the one after them.
    pub price_stop: usize,
    /// Whether each amenity is a must.
    pub amenities: [bool; 4],
}

impl Default for Filters {
    fn default() -> Self {
        Self { price_stop: PRICE_LIMITS.len(), amenities: [false; 4] }
    }
}

impl Filters {
    pub fn price_limit(&self) -> Option<i32> {
        PRICE_LIMITS.get(self.price_stop).copied()
    }

    /// How many are in use.
    pub fn count(&self) -> usize {
        self.amenities.iter().filter(|&&on| on).count() + usize::from(self.price_limit().is_some())
    }

    fn pass(&self, hotel: &Hotel) -> bool {
        self.price_limit().is_none_or(|limit| hotel.price <= limit)
            && self.amenities.into_iter().zip(hotel.amenities).all(|(must, has)| has || !must)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub stay: Stay,
    pub sort: &'static str,
    pub filters: Filters,
}

impl Query {
    /// As a search starts: unfiltered, and in the app's own order.
    pub fn new(stay: Stay) -> Self {
        Self { stay, sort: SORTS[0], filters: Filters::default() }
    }

    pub fn results<'a>(&self, hotels: &'a Records<Hotel>) -> Vec<(Id, &'a Hotel)> {
        let mut hotels = hotels.sorted_by(|hotel| match self.sort {
            BY_PRICE => hotel.price,
            BY_RATING => -hotel.rating,
            BY_DISTANCE => hotel.distance,
            _ => 0,
        });
        hotels.retain(|(_, hotel)| hotel.city == self.stay.city && self.filters.pass(hotel));
        hotels
    }
}
