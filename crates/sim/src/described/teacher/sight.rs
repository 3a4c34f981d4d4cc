//! What a person sees of a screen. Nothing that is scrolled away or covered is in it.

use std::hash::{DefaultHasher, Hash, Hasher};

use tapwright_screen::Rect;

use crate::kit::{Axis, Frame, View};
use crate::ui::{Hotspot, Key, Overlay, Screen, Touch};

/// A row is read once this much of its lower end shows, in dp. That is where a card has its title and its buttons.
pub const LEGIBLE: f32 = 72.0;

pub struct Sight<'a> {
    pub things: Vec<Thing<'a>>,
    pub lists: Vec<List>,
}

/// A control or a value.
pub struct Thing<'a> {
    pub view: &'a View,
    pub hotspot: &'a Hotspot,
    /// The list that it is in, and its middle's distance from that list's start.
    pub place: Option<(Key, f32)>,
    /// Whether a floating button lies on it.
    pub is_obstructed: bool,
}

#[derive(Clone, Copy)]
pub struct List {
    pub key: Key,
    pub bounds: Rect,
    pub axis: Axis,
    /// How far it has been scrolled, and how much of it shows.
    pub start: f32,
    pub room: f32,
    pub shows_end: bool,
    /// Changes when its rows do, as after sorting. It is only compared with an earlier one.
    pub rows: u64,
}

impl<'a> Sight<'a> {
    pub fn of(screen: &'a Screen) -> Self {
        let mut sight = Self { things: Vec::new(), lists: Vec::new() };
        sight.add(screen, &screen.window.root, None);
        sight
    }

    fn add(&mut self, screen: &'a Screen, view: &'a View, mut around: Option<(List, Frame)>) {
        if !view.shows() {
            return;
        }
        let hotspot = view.tag.map(|tag| &screen.hotspots[tag]);
        match (hotspot, view.scroll) {
            (Some(Hotspot { key: Some(Overlay::PANEL), tap: Some(_), .. }), _) => {
                // A scrim hides all that came before it.
                self.things.clear();
                self.lists.clear();
            }
            (Some(&Hotspot { key: Some(key), .. }), Some(start)) => {
                let list = List::of(screen, view, key, start);
                self.lists.push(list);
                around = Some((list, view.frame));
            }
            (Some(hotspot), _) if around.is_none_or(|(list, frame)| is_legible(view, list.axis, frame)) => {
                let place = around.map(|(list, frame)| {
                    let (from, length) = view.frame.along(list.axis);
                    (list.key, list.start + from + length / 2.0 - frame.along(list.axis).0)
                });
                let on_top = screen.touch_at(view.bounds.centre(), false);
                let is_obstructed = hotspot.tap.is_some() && on_top != hotspot.tap.as_ref();
                self.things.push(Thing { view, hotspot, place, is_obstructed });
            }
            _ => {}
        }
        view.children.iter().for_each(|child| self.add(screen, child, around));
    }

    pub fn find(&self, touch: &Touch) -> impl Iterator<Item = &Thing<'a>> {
        self.things.iter().filter(move |thing| does(thing.hotspot, touch))
    }
}

/// Whether a tap or a long press on it does `touch`.
pub fn does(hotspot: &Hotspot, touch: &Touch) -> bool {
    [&hotspot.tap, &hotspot.hold].into_iter().any(|it| it.as_ref() == Some(touch))
}

fn is_legible(view: &View, axis: Axis, list: Frame) -> bool {
    let ((from, length), (start, room)) = (view.frame.along(axis), list.along(axis));
    let slack = if view.silent || length < 30.0 { 1.0 } else { 6.0 };
    from + length <= start + room + slack && from + length - length.min(LEGIBLE).min(room / 2.0) >= start - slack
}

impl List {
    fn of(screen: &Screen, view: &View, key: Key, start: f32) -> Self {
        let (from, room) = view.frame.along(view.axis);
        // The space below a list's last row shows that it has ended.
        let last = view.children.iter().rfind(|child| !child.silent || !child.children.is_empty());
        let end = last.map_or(from, |last| last.frame.along(view.axis).0 + last.frame.along(view.axis).1);
        let mut rows = DefaultHasher::new();
        for row in &view.children {
            let first = [row].into_iter().chain(&row.children).find_map(|it| it.tag);
            first.and_then(|tag| screen.hotspots[tag].key).hash(&mut rows);
        }
        let shows_end = !view.flags.scrollable || end <= from + room + 0.5;
        Self { key, bounds: view.bounds, axis: view.axis, start, room, shows_end, rows: rows.finish() }
    }
}
