//! The app's data, its pages and its unsaved state.

use super::drawing::Town;
use super::places::Place;
use crate::apps::prelude::*;

/// Each way to travel, with its icon and the minutes that a mile takes.
pub const MODES: [(&str, &str, usize); 4] = [
    ("Drive", "directions_car", 3),
    ("Transit", "directions_transit", 8),
    ("Walk", "directions_walk", 20),
    ("Bike", "directions_bike", 6),
];

pub const DRIVE: &str = MODES[0].0;

#[derive(Clone, Debug, PartialEq)]
pub struct Maps {
    pub town: Town,
    pub places: Records<Place>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Map,
    Search,
    Saved,
    Place(Id),
    /// To a place, by one of [`MODES`].
    Directions(Id, &'static str),
    Navigation(Id, &'static str),
}
