//! A hotel finder, with searches that come over the network, and bookings.

mod booking;
mod expert;
mod finding;
mod hotel;
mod query;
pub mod tasks;
mod trips;

pub use booking::Booking;
use booking::Guest;
use hotel::{CITIES, Hotel};
use query::{Filters, Query, Stay};

use super::prelude::*;
use crate::os::dates;

#[derive(Clone, Debug, PartialEq)]
pub struct Hotels {
    hotels: Records<Hotel>,
    pub bookings: Records<Booking>,
    /// What the search form holds until it is changed.
    suggested: Stay,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Search,
    Results(Query),
    /// Over the results of this query.
    Filters(Query),
    /// With the query that found it, if one did. A wanted page with none may be reached in any way.
    Hotel(Id, Option<Query>),
    Reserve(Id, Stay),
    Saved,
    Bookings,
    /// Its facts are `hotel`, `code`, `address`, `check_in`, `check_out`, `room`, `guest` and `total`.
    Booking(Id),
}

#[derive(Clone, Default)]
pub struct Draft {
    /// `None` until the search form is changed.
    stay: Option<Stay>,
    filters: Filters,
    guest: Guest,
}

impl App for Hotels {
    const INFO: AppInfo = AppInfo {
        name: "Roomlark Hotels",
        package: "com.roomlark.hotels",
        icon: "hotel",
        hue: 250.0,
        toolkit: Toolkit::Compose,
        held_out: false,
    };
    const TEMPLATES: &[Template] = tasks::TEMPLATES;

    type Page = Page;
    type Draft = Draft;

    fn new(rng: &Rng, around: &Surroundings) -> Self {
        let hotels = hotel::hotels(rng);
        let stay = |city, days, nights| {
            let check_in = dates::after(around.today, days as i32);
            Stay { city, check_in, check_out: dates::after(check_in, nights as i32), guests: 2 }
        };
        let book = |hotel: &Hotel| {
            let person = &around.people[rng.count(0..=around.people.len() - 1)];
            let room = rng.pick(&booking::ROOMS).0;
            let guest = Guest { name: person.name.to_owned(), email: person.email.clone(), room };
            Booking::new(hotel, stay(hotel.city, rng.count(3..=90), rng.count(1..=5)), guest)
        };
        let bookings = rng.sample(&Vec::from_iter(hotels.values()), 4..=7).into_iter().map(book).collect();
        Self { hotels, bookings, suggested: stay(rng.pick(&CITIES), 1, 1) }
    }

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

    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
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

impl Hotels {
    /// What the search form holds.
    fn stay(&self, draft: &Draft) -> Stay {
        draft.stay.unwrap_or(self.suggested)
    }
}
