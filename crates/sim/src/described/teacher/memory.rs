//! What the teacher has seen so far in one app.

use super::sight::{LEGIBLE, List, Sight};
use crate::kit::Axis;
use crate::ui::{Hotspot, Key, Touch};

#[derive(Clone, Default)]
pub struct Memory {
    pub places: Vec<Place>,
}

/// A page or a menu.
#[derive(Clone)]
pub struct Place {
    /// That of the control which opens it.
    pub key: Key,
    pub seen: Vec<Seen>,
    pub scans: Vec<Scan>,
    /// Whether a search or a filter hid some of its records.
    pub is_narrowed: bool,
}

#[derive(Clone)]
pub struct Seen {
    pub hotspot: Hotspot,
    /// Its list, and how far along that it lies.
    pub place: Option<(Key, f32)>,
}

/// How much of a list has been read, from its start without a gap.
#[derive(Clone, Copy)]
pub struct Scan {
    pub list: Key,
    pub axis: Axis,
    rows: u64,
    pub reached: f32,
    pub is_complete: bool,
}

impl Memory {
    pub fn place(&self, key: Key) -> Option<&Place> {
        self.places.iter().find(|place| place.key == key)
    }

    /// Whether it has been to the place that `key` opens, or has seen that control anywhere.
    pub fn knows(&self, key: Key) -> bool {
        self.places.iter().any(|place| place.key == key || place.has(key))
    }

    pub fn observe(&mut self, key: Key, sight: &Sight, is_narrowed: bool) {
        let at = self.places.iter().position(|place| place.key == key).unwrap_or_else(|| {
            self.places.push(Place { key, seen: Vec::new(), scans: Vec::new(), is_narrowed });
            self.places.len() - 1
        });
        let place = &mut self.places[at];
        place.is_narrowed = is_narrowed;
        sight.lists.iter().for_each(|list| place.read(list));
        // What should be in sight and is not has gone.
        place.seen.retain(|seen| {
            let list = |key| sight.lists.iter().find(|list| list.key == key);
            let is_away = |(key, at): (Key, f32)| {
                list(key).is_some_and(|it| at < it.start + 2.0 * LEGIBLE || at > it.start + it.room - 2.0 * LEGIBLE)
            };
            seen.place.is_some_and(is_away) && sight.things.iter().all(|thing| *thing.hotspot != seen.hotspot)
        });
        place.seen.extend(sight.things.iter().map(|thing| Seen { hotspot: thing.hotspot.clone(), place: thing.place }));
    }
}

impl Place {
    pub fn has(&self, key: Key) -> bool {
        self.seen.iter().any(|seen| seen.doors().any(|door| door == key))
    }

    fn read(&mut self, list: &List) {
        let fresh = Scan { list: list.key, axis: list.axis, rows: list.rows, reached: 0.0, is_complete: false };
        let at = self.scans.iter().position(|scan| scan.list == list.key).unwrap_or_else(|| {
            self.scans.push(fresh);
            self.scans.len() - 1
        });
        let scan = &mut self.scans[at];
        if scan.rows != list.rows {
            *scan = fresh;
            self.seen.retain(|seen| seen.place.is_none_or(|(key, _)| key != list.key));
        }
        if list.start <= scan.reached + 0.5 {
            scan.reached = scan.reached.max(list.start + list.overlap_free());
            scan.is_complete |= list.shows_end;
        }
    }
}

impl List {
    /// How far it may move with no row passing by unread.
    pub fn overlap_free(&self) -> f32 {
        self.room - LEGIBLE.min(self.room / 2.0)
    }
}

impl Seen {
    /// The controls that a tap or a long press on it uses.
    pub fn doors(&self) -> impl Iterator<Item = Key> {
        let touches = [&self.hotspot.tap, &self.hotspot.hold].into_iter().flatten();
        touches.filter_map(|touch| if let Touch::Use(key) = touch { Some(*key) } else { None })
    }
}
