//! From what a user does to the action that an agent would have written for it.

use serde::Deserialize;
use tapwright_agent::{Action, Decision, Direction, Distance, Fault};
use tapwright_screen::{Dump, Flag, Rect};

type Point = (i32, i32);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Gesture {
    /// Its area may be a point.
    Action(Action),
    /// Where the pointer came down, and where it lifted.
    Drag(Point, Point),
}

impl Gesture {
    /// A touch lands where it was made. It names the element under it, which is what a policy should learn, unless a
    /// policy's touch of that element would lead to another `outcome`: a marker on a map and a place on a slider stay
    /// points.
    pub fn decision<Outcome: PartialEq>(
        self,
        screen: &Dump,
        outcome: impl Fn(&Decision) -> Result<Outcome, Fault>,
    ) -> Result<Decision, Fault> {
        let action = match self {
            Self::Action(action) => action,
            Self::Drag(start, end) => swipe(start, end, screen),
        };
        let point = action.touched().filter(|area| area.is_empty()).map(|area| area.centre());
        let named = on_element(&action, screen).map(|named| Decision::new("", named, screen));
        let exact = Decision::new("", action, screen);
        let mut decision = match named {
            Some(named) if outcome(&named)? == outcome(&exact)? => named,
            _ => exact,
        };
        decision.point = point.or(decision.point);
        Ok(decision)
    }
}

/// The same action on the innermost element that takes it, if it is aimed at a point.
fn on_element(action: &Action, screen: &Dump) -> Option<Action> {
    let flags: &[Flag] = match action {
        Action::Tap { .. } | Action::LongPress { .. } => &[Flag::Clickable, Flag::LongClickable, Flag::Editable],
        Action::Swipe { .. } => &[Flag::Scrollable],
        _ => return None,
    };
    let point = action.area().filter(|area| area.is_empty())?.centre();
    let mut under = screen.elements().into_iter().filter(|element| element.bounds.holds(point));
    let element = under.rfind(|element| flags.iter().any(|&flag| element.flags.has(flag)))?;
    Some(action.clone().map_areas(|_| element.bounds))
}

/// Of the three lengths of a swipe, the one that ends nearest to the drag's end. Only a slider needs the exact end.
fn swipe(start: Point, end: Point, screen: &Dump) -> Action {
    let area = |(x, y): Point| Rect::new(x, y, x, y);
    if screen.elements().iter().any(|element| element.class.ends_with("SeekBar") && element.bounds.holds(start)) {
        return Action::SwipeBetween { start: area(start), end: area(end) };
    }
    let direction = Direction::of([start, end]);
    let size = screen.screen();
    let miss = |swipe: &Action| {
        let [_, (x, y)] = swipe.finger_path(size)?;
        Some(x.clamp(0, size.width as i32).abs_diff(end.0) + y.clamp(0, size.height as i32).abs_diff(end.1))
    };
    let swipes = [Distance::Short, Distance::Medium, Distance::Long].map(|distance| Action::Swipe {
        direction,
        distance,
        element: Some(area(start)),
    });
    swipes.into_iter().min_by_key(miss).expect("there are three")
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: &str = r#"<hierarchy><node class="a.List" scrollable="true" bounds="[0,0][1000,2000]">
        <node class="a.Button" text="Save" clickable="true" bounds="[0,100][1000,300]"/>
        <node class="a.SeekBar" content-desc="Volume" clickable="true" bounds="[0,400][1000,500]"/>
    </node></hierarchy>"#;

    /// Gives where it lands.
    fn check(gesture: Gesture, place_matters: bool, expected: Action) -> Option<Point> {
        let outcome = |it: &Decision| Ok(it.input().area().map(|area| area.centre()).filter(|_| place_matters));
        let decision = gesture.decision(&Dump::parse(SCREEN).unwrap(), outcome).unwrap();
        assert_eq!(decision.action, expected);
        decision.point
    }

    #[test]
    fn a_touch_lands_where_it_was_made_and_names_its_element_unless_the_place_matters() {
        let point = Action::Tap { element: Rect::new(20, 120, 20, 120) };
        let named = Action::Tap { element: Rect::new(0, 100, 1000, 300) };
        assert_eq!(check(Gesture::Action(point.clone()), false, named), Some((20, 120)));
        assert_eq!(check(Gesture::Action(point.clone()), true, point), Some((20, 120)));
    }

    #[test]
    fn a_drag_is_the_nearest_swipe_except_on_a_slider() {
        let up =
            |distance| Action::Swipe { direction: Direction::Up, distance, element: Some(Rect::new(0, 0, 1000, 2000)) };
        for (end, distance) in [(1400, Distance::Short), (1000, Distance::Medium), (200, Distance::Long)] {
            check(Gesture::Drag((500, 1500), (520, end)), false, up(distance));
        }
        let exact = Action::SwipeBetween { start: Rect::new(100, 450, 100, 450), end: Rect::new(730, 460, 730, 460) };
        check(Gesture::Drag((100, 450), (730, 460)), false, exact);
    }
}
