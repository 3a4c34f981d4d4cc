//! Finds a control with no knowledge of where it is: by what has been seen, and else by the likeliest untried way.

use tapwright_agent::{Action, Cue, Direction, Distance};

use super::leads::{LAST_RESORT, Lead};
use super::memory::{Memory, Place};
use super::sight::{List, Sight, Thing, does};
use crate::kit::Axis;
use crate::navigation::Move;
use crate::os::Device;
use crate::ui::{Hotspot, Key, Overlay, Touch};

/// Scrolling on is worth this many steps of doubt: more than a label that shows the way, and less than any guess.
const SCROLLING_DOUBT: f32 = 1.2;
/// Puts anything that has been seen before any exploring.
const UNSEEN: f32 = 100.0;

#[derive(Clone, PartialEq)]
pub enum Target {
    Touch(Touch),
    /// The label that shows a value.
    Label(Key),
    Place(Key),
}

impl Target {
    pub fn using(key: impl Into<Key>) -> Self {
        Self::Touch(Touch::Use(key.into()))
    }

    fn is(&self, hotspot: &Hotspot) -> bool {
        match self {
            Self::Touch(touch) => does(hotspot, touch),
            Self::Label(key) => hotspot.key == Some(*key),
            Self::Place(_) => false,
        }
    }
}

pub struct Search<'a> {
    pub device: &'a Device,
    pub sight: &'a Sight<'a>,
    pub memory: &'a Memory,
    /// The place that is open, then those that Back leads to.
    pub trail: Vec<Key>,
}

/// What to do next in the open place.
#[derive(Clone, PartialEq)]
enum Step {
    Back,
    /// Bring it into sight, and touch it if it is a control. The flag says whether that is a guess.
    Reach(Target, bool),
    ReadOn(Key),
}

impl Search<'_> {
    /// Every best move towards one of `targets`. There is none if all `leads` have been followed in vain.
    pub fn seek(&self, targets: &[Target], leads: &[Lead]) -> Vec<Move> {
        let mut best: (f32, Vec<Step>) = (f32::MAX, Vec::new());
        for (place, distance, first) in self.routes() {
            for (cost, step) in self.options(place, targets, leads, first.is_none()) {
                let (cost, step) = (distance + cost, first.clone().unwrap_or(step));
                if cost < best.0 - 1e-3 {
                    best = (cost, vec![step]);
                } else if cost < best.0 + 1e-3 && !best.1.contains(&step) {
                    best.1.push(step);
                }
            }
        }
        best.1.iter().flat_map(|step| self.take(step)).collect()
    }

    /// Each known place with its distance in steps, and the first step there.
    fn routes(&self) -> Vec<(&Place, f32, Option<Step>)> {
        let trail = (0..).zip(&self.trail).map(|(steps, &key)| (key, steps, (steps > 0).then_some(Step::Back)));
        let (mut pending, mut routes) = (Vec::from_iter(trail), Vec::<(&Place, f32, Option<Step>)>::new());
        while let Some(nearest) = (0..pending.len()).min_by_key(|&at| pending[at].1) {
            let (key, steps, first) = pending.remove(nearest);
            let Some(place) = self.memory.place(key).filter(|_| routes.iter().all(|it| it.0.key != key)) else {
                continue;
            };
            let doors =
                place.seen.iter().flat_map(|seen| seen.doors()).filter(|&door| self.memory.place(door).is_some());
            let way = |door| first.clone().or(Some(Step::Reach(Target::using(door), false)));
            pending.extend(doors.map(|door| (door, steps + 1, way(door))));
            routes.push((place, steps as f32, first));
        }
        routes
    }

    /// What is worth doing in `place`, each with its cost.
    fn options(&self, place: &Place, targets: &[Target], leads: &[Lead], is_here: bool) -> Vec<(f32, Step)> {
        let mut options = Vec::new();
        if !is_here && targets.contains(&Target::Place(place.key)) {
            options.push((0.0, Step::Back));
        }
        for seen in &place.seen {
            // Less than a step, so that it only breaks ties.
            let away = if is_here { self.distance_to(seen.place, &seen.hotspot) } else { 0.0 };
            let effort = 0.4 * away / (away + 600.0);
            let found = targets.iter().filter(|target| target.is(&seen.hotspot));
            options.extend(found.map(|target| (effort, Step::Reach(target.clone(), false))));
            for lead in leads
                .iter()
                .filter(|lead| seen.doors().any(|door| door == lead.key) && self.memory.place(lead.key).is_none())
            {
                options.push((UNSEEN + lead.doubt + effort, Step::Reach(Target::using(lead.key), lead.doubt > 0.0)));
            }
        }
        if let Some(lead) = leads.iter().find(|lead| lead.key == place.key) {
            let shows_options = |list| {
                let is_option = |touch: &Touch| matches!(touch, Touch::Set(key, _) if targets.iter().any(|it| matches!(it, Target::Touch(Touch::Set(other, _)) if other == key)));
                place.seen.iter().any(|it| {
                    it.place.is_some_and(|(key, _)| key == list) && it.hotspot.tap.as_ref().is_some_and(is_option)
                })
            };
            let unread = place.scans.iter().filter(|scan| !scan.is_complete || (place.is_narrowed && !is_here));
            let unread =
                unread.filter(|scan| if scan.axis == Axis::Row { shows_options(scan.list) } else { lead.is_read });
            let doubt = |axis| match axis {
                // A row of options is surely the place, as a label would say.
                Axis::Row => 0.0,
                _ if lead.doubt >= LAST_RESORT => lead.doubt,
                _ => SCROLLING_DOUBT.min(0.9 + lead.doubt),
            };
            options.extend(unread.map(|scan| (UNSEEN + doubt(scan.axis), Step::ReadOn(scan.list))));
        }
        options
    }

    fn list(&self, key: Key) -> Option<&List> {
        self.sight.lists.iter().find(|list| list.key == key)
    }

    /// How far it lies from the middle of its list's window; 0 if it is in sight.
    fn distance_to(&self, place: Option<(Key, f32)>, hotspot: &Hotspot) -> f32 {
        let offset = place.filter(|_| self.sight.things.iter().all(|thing| thing.hotspot != hotspot));
        offset.and_then(|(key, at)| self.list(key).map(|list| (at - list.start - list.room / 2.0).abs())).unwrap_or(0.0)
    }

    fn take(&self, step: &Step) -> Vec<Move> {
        let here = self.memory.place(self.trail[0]).expect("the open place has been observed");
        match step {
            Step::Back => self.back(),
            Step::ReadOn(key) => {
                let scan = here.scans.iter().find(|scan| scan.list == *key);
                let way = |(list, reached): (&List, f32)| {
                    self.scroll(list, if list.start > reached + 0.5 { -f32::MAX } else { reached - list.start })
                };
                self.list(*key).zip(scan.map(|scan| scan.reached)).map(way).unwrap_or_default()
            }
            Step::Reach(target, is_guess) => {
                let (clear, obstructed): (Vec<_>, Vec<_>) =
                    self.sight.things.iter().filter(|it| target.is(it.hotspot)).partition(|it| !it.is_obstructed);
                if let (Target::Touch(touch), false) = (target, clear.is_empty()) {
                    return clear.into_iter().map(|thing| touch_move(thing, touch, *is_guess)).collect();
                }
                let remembered = || here.seen.iter().find(|seen| target.is(&seen.hotspot)).and_then(|seen| seen.place);
                let Some((key, at)) = obstructed.first().map_or_else(remembered, |thing| thing.place) else {
                    return Vec::new();
                };
                let Some(list) = self.list(key) else { return Vec::new() };
                // As far as leaves it well inside the window.
                let offset = at - list.start - list.room / 2.0;
                self.scroll(list, offset + offset.signum() * (list.room / 2.0 - 90.0).max(0.0))
            }
        }
    }

    /// The longest swipe that moves `list` by no more than `most` dp, which is negative towards its start.
    fn scroll(&self, list: &List, most: f32) -> Vec<Move> {
        if self.device.system.top().keyboard {
            return vec![plain(Action::Back, Cue::InTheWay)];
        }
        let direction = match (list.axis, most > 0.0) {
            (Axis::Row, true) => Direction::Left,
            (Axis::Row, false) => Direction::Right,
            (_, true) => Direction::Up,
            (_, false) => Direction::Down,
        };
        let (swipe, screen) =
            (|distance| Action::Swipe { direction, distance, element: Some(list.bounds) }, &self.device.screen);
        let fits = |action: &Action| {
            action.finger_path(screen.window.display.size).is_some_and(|path| screen.glide(path).abs() <= most.abs())
        };
        let action = [Distance::Long, Distance::Medium].map(swipe).into_iter().find(fits);
        vec![plain(action.unwrap_or(swipe(Distance::Short)), Cue::Hidden)]
    }

    /// Every way to leave the open place.
    pub fn back(&self) -> Vec<Move> {
        let page = self.device.system.top();
        let way_out = match page.overlay {
            Some(Overlay::Discard) => Touch::Discard,
            Some(_) => Touch::Dismiss,
            None => Touch::Up,
        };
        let mut moves = self.touches(&way_out);
        // The Back key would only close the keyboard, or keep the editor open.
        if page.overlay != Some(Overlay::Discard) {
            moves.insert(if page.keyboard { moves.len() } else { 0 }, plain(Action::Back, Cue::InTheWay));
        }
        moves.into_iter().map(|it| Move { cue: Cue::InTheWay, ..it }).collect()
    }

    /// A move for each control in sight that does `touch`.
    pub fn touches(&self, touch: &Touch) -> Vec<Move> {
        self.sight
            .find(touch)
            .filter(|thing| !thing.is_obstructed)
            .map(|thing| touch_move(thing, touch, false))
            .collect()
    }
}

fn touch_move(thing: &Thing, touch: &Touch, is_guess: bool) -> Move {
    let (element, about) = (thing.view.bounds, thing.view.words());
    let action =
        if thing.hotspot.tap.as_ref() == Some(touch) { Action::Tap { element } } else { Action::LongPress { element } };
    let is_mute = thing.view.silent || (about.is_empty() && thing.view.flags.checked.is_none());
    let cue = match (is_mute, is_guess) {
        (true, _) => Cue::Seen,
        _ if about.is_empty() => Cue::Beside,
        (_, true) => Cue::Meant,
        (_, false) => Cue::Named,
    };
    Move { action, cue, about }
}

pub fn plain(action: Action, cue: Cue) -> Move {
    Move { action, cue, about: String::new() }
}
