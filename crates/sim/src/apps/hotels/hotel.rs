//! The hotels on offer.

use crate::apps::prelude::*;
use crate::rng::derive_seed;

pub const CITIES: [&str; 6] = ["Castlewyn", "Dunmarrow", "Orinwick", "Port Avelin", "Tessaly Bay", "Vellmouth"];
/// Each with its icon.
pub const AMENITIES: [(&str, &str); 4] = [
    ("Free breakfast", "free_breakfast"),
    ("Free parking", "local_parking"),
    ("Swimming pool", "pool"),
    ("Airport shuttle", "airport_shuttle"),
];

const HOTELS_IN_A_CITY: usize = 9;
/// The lengths of these two have no common factor, so counting through both gives no name twice.
#[rustfmt::skip]
const NAMES: [&str; 13] = [
    "Amberlight", "Bellwether", "Cormorant", "Driftmoor", "Emberfield", "Foxglove", "Gullhaven", "Heronsgate",
    "Ivywell", "Larchmere", "Mistral", "Quillon", "Saltmarsh",
];
const ENDINGS: [&str; 5] = ["Inn", "Lodge", "Suites", "House", "Resort"];
const STREETS: [&str; 6] = ["Harbor Walk", "Cooper Lane", "Orchard Row", "Beacon Street", "Mill Road", "Linden Way"];

#[derive(Clone, Debug, PartialEq)]
pub struct Hotel {
    pub name: String,
    pub city: &'static str,
    pub address: String,
    /// Of a night in the plainest room, in dollars.
    pub price: i32,
    /// In tenths of a point out of ten.
    pub rating: i32,
    /// From the centre, in tenths of a mile.
    pub distance: i32,
    /// Whether it has each of [`AMENITIES`].
    pub amenities: [bool; 4],
    pub is_saved: bool,
}

impl Hotel {
    pub fn photo(&self) -> View {
        View::photo(derive_seed(0, &self.name))
    }

    /// `Rated 8.4 · 1.2 mi from center`
    pub fn summary(&self) -> String {
        let tenths = |number: i32| format!("{}.{}", number / 10, number % 10);
        format!("Rated {} · {} mi from center", tenths(self.rating), tenths(self.distance))
    }
}

/// No two in a city share a price or a rating, so that "the cheapest" and "the best" each name one.
pub fn hotels(rng: &Rng) -> Records<Hotel> {
    let mut hotels = Vec::new();
    for city in CITIES {
        let distinct = |numbers: Vec<i32>| rng.sample(&numbers, HOTELS_IN_A_CITY..=HOTELS_IN_A_CITY);
        for (price, rating) in distinct((59..340).step_by(6).collect()).into_iter().zip(distinct((66..98).collect())) {
            let at = hotels.len();
            hotels.push(Hotel {
                name: format!("{} {}", NAMES[at % NAMES.len()], ENDINGS[at % ENDINGS.len()]),
                city,
                address: format!("{} {}, {city}", rng.randint(2..=240), rng.pick(&STREETS)),
                price,
                rating,
                distance: rng.randint(1..=48) as i32,
                amenities: AMENITIES.map(|_| rng.bernoulli(0.55)),
                is_saved: rng.bernoulli(0.1),
            });
        }
    }
    rng.shuffle(&mut hotels);
    hotels.into_iter().collect()
}
