//! The places of the town: those that a search finds, and those that only a marker leads to.

use crate::apps::prelude::*;
use crate::os::dates::{Date, time};
use crate::os::{dates, phone_number};

/// A name, a category and an icon.
const BUSINESSES: [(&str, &str, &str); 20] = [
    ("Acornby Library", "Library", "local_library"),
    ("Bluefinch Cafe", "Cafe", "local_cafe"),
    ("Brindle Books", "Store", "store"),
    ("Cinderpot Diner", "Restaurant", "restaurant"),
    ("Clovermead Market", "Groceries", "local_grocery_store"),
    ("Dapple Florist", "Store", "local_florist"),
    ("Eastwhistle Cinema", "Movie theater", "local_movies"),
    ("Fernhollow Pharmacy", "Pharmacy", "local_pharmacy"),
    ("Gannet Noodle Bar", "Restaurant", "restaurant"),
    ("Hobnail Hardware", "Store", "build"),
    ("Ironleaf Gym", "Gym", "fitness_center"),
    ("Kestrel Museum", "Museum", "account_balance"),
    ("Lumen Roasters", "Cafe", "local_cafe"),
    ("Marlpit Pizzeria", "Restaurant", "local_pizza"),
    ("Nettlebank Grocer", "Groceries", "local_grocery_store"),
    ("Otterpool Baths", "Gym", "pool"),
    ("Pipkin Bakery", "Cafe", "cake"),
    ("Rookery Gallery", "Museum", "palette"),
    ("Sorrel Pet Supplies", "Store", "pets"),
    ("Tamarind Grill", "Restaurant", "restaurant"),
];
pub const STREETS: [&str; 10] = [
    "Alder Street",
    "Canal Road",
    "Drovers Way",
    "Foundry Lane",
    "Granary Avenue",
    "Juniper Street",
    "Pewter Road",
    "Quarry Avenue",
    "Tanner Street",
    "Willow Drive",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    Roadworks,
    Fuel,
    Parking,
}

impl Marker {
    pub fn category(self) -> &'static str {
        match self {
            Self::Roadworks => "Roadwork",
            Self::Fuel => "Gas station",
            Self::Parking => "Parking lot",
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Roadworks => "warning",
            Self::Fuel => "local_gas_station",
            Self::Parking => "local_parking",
        }
    }
}

/// One line of a place's page.
#[derive(Clone, Debug, PartialEq)]
pub struct Detail {
    pub key: &'static str,
    pub icon: &'static str,
    pub caption: &'static str,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    pub category: &'static str,
    pub icon: &'static str,
    pub address: String,
    /// In tenths of a mile.
    pub distance: usize,
    pub details: Vec<Detail>,
    /// A place with a marker is in no search, so that only the image leads to it.
    pub marker: Option<(Marker, Spot)>,
    pub is_saved: bool,
    /// The owner's own name for it.
    pub label: String,
}

impl Place {
    fn new(name: String, category: &'static str, icon: &'static str, street: &str, rng: &Rng) -> Self {
        Self {
            name,
            category,
            icon,
            address: format!("{} {street}", rng.randint(3..=480)),
            distance: rng.randint(4..=42),
            details: Vec::new(),
            marker: None,
            is_saved: false,
            label: String::new(),
        }
    }

    /// `1.2 mi`
    pub fn miles(&self) -> String {
        format!("{}.{} mi", self.distance / 10, self.distance % 10)
    }
}

/// Markers take the first few of `spots`.
pub fn places(rng: &Rng, spots: Vec<Spot>, today: Date) -> Records<Place> {
    let mut kinds = vec![Marker::Roadworks, Marker::Fuel, Marker::Parking];
    kinds.extend(rng.sample(&kinds, 0..=2));
    let streets = rng.sample(&STREETS, kinds.len()..=kinds.len());
    let marked = kinds.into_iter().zip(spots).zip(streets).map(|(marker, street)| marked(marker, street, today, rng));
    marked.chain(rng.sample(&BUSINESSES, 15..=20).into_iter().map(|it| business(it, rng))).collect()
}

fn detail(key: &'static str, icon: &'static str, caption: &'static str, text: String) -> Detail {
    Detail { key, icon, caption, text }
}

fn business((name, category, icon): (&str, &'static str, &'static str), rng: &Rng) -> Place {
    let closes = time(rng.randint(16..=23) as i8, rng.pick(&[0, 0, 30]), 0, 0);
    let details = vec![
        detail("closes", "schedule", "Closes at", dates::time_label(closes)),
        detail("phone", "call", "Phone", phone_number(rng)),
    ];
    let place = Place::new(name.to_owned(), category, icon, rng.pick(&STREETS), rng);
    Place { details, is_saved: rng.bernoulli(0.3), ..place }
}

fn marked(marker @ (kind, _): (Marker, Spot), street: &str, today: Date, rng: &Rng) -> Place {
    let details = match kind {
        Marker::Roadworks => vec![
            detail("delay", "timer", "Expected delay", format!("{} min", rng.randint(4..=35))),
            detail("until", "event", "Until", dates::day_label(dates::after(today, rng.randint(2..=50) as i32))),
        ],
        Marker::Fuel => vec![
            detail("price", "attach_money", "Gas per gallon", format!("$3.{:02}", rng.randint(5..=99))),
            detail("diesel", "attach_money", "Diesel per gallon", format!("$4.{:02}", rng.randint(5..=99))),
        ],
        Marker::Parking => vec![
            detail("spaces", "directions_car", "Free spaces", rng.randint(3..=140).to_string()),
            detail("rate", "attach_money", "Hourly rate", format!("${}.50", rng.randint(1..=5))),
        ],
    };
    let name = format!("{} on {street}", kind.category());
    Place { details, marker: Some(marker), ..Place::new(name, kind.category(), kind.icon(), street, rng) }
}

/// Across and down the map, from 0 to 1.
pub type Spot = (f32, f32);
