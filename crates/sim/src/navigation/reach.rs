//! Brings a view into sight, and touches it.

use std::ops::ControlFlow;

use tapwright_agent::{Action, Cue, Direction, Distance};

use super::Navigator;
use super::plan::{DONE, Move, Plan, make};
use crate::kit::{Axis, View};
use crate::ui::Touch;

/// How much of a view may be scrolled out of sight when it is touched. One with no node must show whole, because a
/// policy points at it less exactly.
fn slack(view: &View) -> f32 {
    if view.silent { 0.01 } else { 0.3 }
}

impl<'a> Navigator<'a> {
    /// One move towards the tap or the long press that does `touch`.
    pub fn touch(&self, touch: &Touch) -> Plan {
        let Some(tag) = self.screen.hotspot(touch) else {
            self.uncover()?;
            return self.give_up();
        };
        let view = self.reveal(tag)?;
        let (element, is_long) = (view.bounds, self.screen.hotspots[tag].tap.as_ref() != Some(touch));
        if self.screen.touch_at(element.centre(), is_long) != Some(touch) {
            return self.scroll_from_under_button(tag);
        }
        let action = if is_long { Action::LongPress { element } } else { Action::Tap { element } };
        let about =
            if let (Touch::Set(_, value), true) = (touch, view.silent) { value.to_string() } else { view.words() };
        make(action, if view.silent { Cue::Seen } else { Cue::Named }, about)
    }

    /// The view with this tag, once every list around it is scrolled to it.
    pub fn reveal(&self, tag: usize) -> ControlFlow<Move, &'a View> {
        let views = self.ancestry(tag);
        for list in views[1..].iter().rev().filter(|view| view.flags.scrollable && view.scroll.is_some()) {
            self.scroll_to(views[0], list)?;
        }
        ControlFlow::Continue(views[0])
    }

    fn ancestry(&self, tag: usize) -> Vec<&'a View> {
        self.screen.window.root.ancestry(tag).expect("tags come from this screen")
    }

    fn scroll_to(&self, view: &View, list: &View) -> Plan {
        let ((start, length), (from, room)) = (view.frame.along(list.axis), list.frame.along(list.axis));
        let spare = length - (1.0 - slack(view)) * length.min(room);
        // The view shows well enough when the list moves on by anything between these two.
        let (least, most) = (start + length - spare - from - room, start + spare - from);
        if least <= 0.0 && 0.0 <= most {
            return DONE;
        }
        if self.system.top().keyboard {
            return make(Action::Back, Cue::InTheWay, "");
        }
        let direction = match (list.axis, least > 0.0) {
            (Axis::Row, true) => Direction::Left,
            (Axis::Row, false) => Direction::Right,
            (_, true) => Direction::Up,
            (_, false) => Direction::Down,
        };
        let swipe = |distance| Action::Swipe { direction, distance, element: Some(list.bounds) };
        let stops_in_time = |action: &Action| {
            self.moved_by(action, list).is_some_and(|moved| if least > 0.0 { moved <= most } else { moved >= least })
        };
        let action = [Distance::Long, Distance::Medium].map(swipe).into_iter().find(stops_in_time);
        make(action.unwrap_or(swipe(Distance::Short)), Cue::Hidden, view.words())
    }

    fn scroll_from_under_button(&self, tag: usize) -> Plan {
        let lists = self.ancestry(tag).into_iter().filter(|view| view.flags.scrollable && view.axis == Axis::Column);
        let swipe = |list: &View| {
            let action =
                Action::Swipe { direction: Direction::Up, distance: Distance::Short, element: Some(list.bounds) };
            (self.moved_by(&action, list)? > 1.0).then_some(action)
        };
        lists.filter_map(swipe).next().map_or(self.give_up(), |action| make(action, Cue::Hidden, ""))
    }

    /// How many dp `swipe` would move `list` on.
    fn moved_by(&self, swipe: &Action, list: &View) -> Option<f32> {
        let (_, scrolled) = self.screen.scroll(swipe.finger_path(self.screen.window.display.size)?)?;
        Some(scrolled - list.scroll?)
    }
}
