//! The app's data, its pages and its unsaved state.

use super::booking::{Booking, Guest};
use super::hotel::Hotel;
use super::query::{Filters, Query, Stay};
use crate::apps::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Hotels {
    pub hotels: Records<Hotel>,
    pub bookings: Records<Booking>,
    /// What the search form holds until it is changed.
    pub suggested: Stay,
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
    pub stay: Option<Stay>,
    pub filters: Filters,
    pub guest: Guest,
}

impl Hotels {
    /// What the search form holds.
    pub fn stay(&self, draft: &Draft) -> Stay {
        draft.stay.unwrap_or(self.suggested)
    }
}
