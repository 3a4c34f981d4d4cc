//! A hotel finder, with searches that come over the network, and bookings.

mod booking;
mod entries;
mod expert;
mod finding;
mod hotel;
mod model;
mod query;
pub mod tasks;

pub use tasks::TEMPLATES;
mod trips;

pub use booking::Booking;
use booking::Guest;
use hotel::{CITIES, Hotel};
use model::Draft;
pub use model::{Hotels, Page};
use query::Stay;

use super::prelude::*;
use crate::os::{Entry, dates};

impl App for Hotels {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::Search => finding::search(self, ui),
            Page::Results(query) => finding::results(self, query, ui),
            Page::Filters(query) => finding::filters(self, query, ui),
            Page::Hotel(id, query) => {
                let hotel = self.hotels.get(id)?;
                let stay = query.map_or(Stay { city: hotel.city, ..self.stay(ui.draft) }, |query| query.stay);
                trips::hotel(id, hotel, stay, ui)
            }
            Page::Reserve(id, stay) => trips::reserve(self.hotels.get(id)?, stay, ui),
            Page::Saved => finding::saved(self, ui),
            Page::Bookings => trips::bookings(self, ui),
            Page::Booking(id) => trips::booking(id, self.bookings.get(id)?, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }

    fn fulfils(page: &Page, wanted: &Page) -> bool {
        match (page, wanted) {
            (Page::Hotel(id, _), Page::Hotel(wanted, None)) => id == wanted,
            _ => page == wanted,
        }
    }

    fn is_slow(page: &Page) -> bool {
        matches!(page, Page::Results(_) | Page::Hotel(..))
    }
}

impl CodedApp for Hotels {
    const INFO: AppInfo = AppInfo {
        name: "Roomlark Hotels",
        package: "com.roomlark.hotels",
        icon: "hotel",
        hue: 250.0,
        toolkit: Toolkit::Compose,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let hotels = hotel::hotels(rng);
        let stay = |city, days, nights| {
            let check_in = dates::after(config.today, days as i32);
            Stay { city, check_in, check_out: dates::after(check_in, nights as i32), guests: 2 }
        };
        let book = |hotel: &Hotel| {
            let person = &config.people[rng.randint(0..=config.people.len() - 1)];
            let room = rng.pick(&booking::ROOMS).0;
            let guest = Guest { name: person.name.to_owned(), email: person.email.clone(), room };
            Booking::new(hotel, stay(hotel.city, rng.randint(3..=90), rng.randint(1..=5)), guest)
        };
        let bookings = rng.sample(&Vec::from_iter(hotels.values()), 4..=7).into_iter().map(book).collect();
        Self { hotels, bookings, suggested: stay(rng.pick(&CITIES), 1, 1) }
    }
}

impl Guided for Hotels {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
    }
}
