//! A street map with places, and directions to them. The map's markers are in the screenshot alone.

mod drawing;
mod entries;
mod model;
mod pages;
mod places;
mod tasks;

pub use tasks::TEMPLATES;

use drawing::Town;
pub use model::Maps;
use model::Page;

use super::prelude::*;
use crate::os::Entry;

impl App for Maps {
    type Page = Page;
    /// The text in the search box.
    type Draft = String;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::Map => pages::map(self, ui),
            Page::Search => pages::search(self, ui),
            Page::Saved => pages::saved(self, ui),
            Page::Place(id) => pages::place(id, self.places.get(id)?, ui),
            Page::Directions(id, mode) => pages::directions(self, id, self.places.get(id)?, mode, ui),
            Page::Navigation(id, mode) => pages::navigation(self, self.places.get(id)?, mode, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Maps {
    const INFO: AppInfo = AppInfo {
        name: "Wayfen Maps",
        package: "com.wayfen.maps",
        icon: "map",
        hue: 165.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let mut spots = drawing::spots(rng);
        let town = Town { seed: rng.next_seed(), you: spots.remove(0) };
        Self { town, places: places::places(rng, spots, config.today) }
    }
}

impl Guided for Maps {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::Map => DONE,
            Page::Search => guide.press_on(Page::Map, "search_bar"),
            Page::Saved => guide.press_on(Page::Map, "saved"),
            Page::Place(id) => {
                let Some(place) = self.places.get(id) else { return guide.give_up() };
                if place.marker.is_some() {
                    guide.go(Page::Map)?;
                } else {
                    guide.go(Page::Search)?;
                    guide.set("search", if guide.is_given(&place.name) { place.name.as_str() } else { "" })?;
                }
                guide.press(("place", id))
            }
            Page::Directions(id, mode) => {
                if matches!(guide.page(), Page::Directions(shown, _) if *shown == id) {
                    return guide.set("mode", mode);
                }
                guide.press_on(Page::Place(id), "directions")
            }
            Page::Navigation(id, mode) => guide.press_on(Page::Directions(id, mode), "start"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        let Some(Change::Edit(id, place)) = self.places.change(&wanted.places) else { return DONE };
        let is_to_be_dropped = !place.is_saved && self.places.get(id).is_some_and(|old| old.is_saved);
        if is_to_be_dropped && *guide.page() != Page::Place(id) {
            guide.go(Page::Saved)?;
            return guide.set(("save", id), false);
        }
        guide.go(Page::Place(id))?;
        guide.set(("save", id), place.is_saved)?;
        guide.set("label", &place.label)
    }
}
