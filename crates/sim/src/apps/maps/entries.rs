//! The app's data as people would name it.

use super::Maps;
use crate::os::Entry;

pub fn of(app: &Maps) -> Vec<Entry> {
    let places = app.places.iter().map(|(id, place)| {
        Entry::record("place", id, &place.name).flag("saved", place.is_saved).field("label", &place.label)
    });
    places.collect()
}
