//! What an agent can do to a phone.

use serde::{Deserialize, Serialize};
use tapwright_screen::{Rect, Size};

/// MobileRL's nine actions, and what else released checkpoints emit.
///
/// `Area` is [`Rect`] for an action that a phone carries out, and
/// [`RelativeRect`](tapwright_screen::RelativeRect) for one as a model writes it.
/// A phone touches the centre of an area, so it is given a decision's [`input`](crate::Decision::input).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "name")]
#[non_exhaustive]
pub enum Action<Area = Rect> {
    /// A short touch.
    Tap {
        /// What to touch.
        element: Area,
    },
    /// A touch held for a second.
    #[serde(rename = "Long Press")]
    LongPress {
        /// What to touch.
        element: Area,
    },
    /// Two quick touches.
    #[serde(rename = "Double Tap")]
    DoubleTap {
        /// What to touch.
        element: Area,
    },
    /// Replaces the text of the focused field.
    Type {
        /// The new text.
        text: String,
    },
    /// Moves a finger across the screen.
    Swipe {
        /// The way the finger moves: `Up` shows what lies further down a list.
        direction: Direction,
        /// How far it moves.
        #[serde(rename = "dist")]
        distance: Distance,
        /// Where it starts; the centre of the screen if absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        element: Option<Area>,
    },
    /// A swipe given by its two ends.
    #[serde(rename = "Swipe Between")]
    SwipeBetween {
        /// Where the finger lands.
        start: Area,
        /// Where it lifts.
        end: Area,
    },
    /// Opens an app.
    Launch {
        /// The app's name or package.
        app: String,
    },
    /// The system's back key.
    Back,
    /// The system's home key.
    Home,
    /// The keyboard's enter key.
    Enter,
    /// Lets the screen load.
    Wait,
    /// Ends the episode.
    Finish {
        /// The answer, where the task was a question.
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    /// Gives up, or asks the user to do a part of the task, such as logging in. A phone does nothing.
    #[serde(rename = "Take Over")]
    TakeOver {
        /// What the user should do.
        message: String,
    },
    /// A remark that the model makes for itself. A phone does nothing.
    Note {
        /// The remark.
        message: String,
    },
    /// Stands for a reply that names no action. A phone does nothing, and two in a row end the episode.
    Unreadable {
        /// What is wrong with the reply.
        cause: String,
    },
}

/// The way a finger moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// The way that a finger mostly moves between two points.
    pub fn of([start, end]: [(i32, i32); 2]) -> Self {
        match start.0.abs_diff(end.0) > start.1.abs_diff(end.1) {
            true if end.0 < start.0 => Self::Left,
            true => Self::Right,
            false if end.1 < start.1 => Self::Up,
            false => Self::Down,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub(crate) const fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// How far a finger moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Distance {
    Short,
    #[default]
    Medium,
    Long,
}

impl Action {
    /// Whether this does what `shown` does, as far as the two tell: a touch lands inside the shown one's box, and a
    /// swipe goes the same way. All else must be equal.
    pub fn matches(&self, shown: &Self) -> bool {
        match (self, shown) {
            _ if self == shown => true,
            (Self::Tap { element }, Self::Tap { element: target })
            | (Self::LongPress { element }, Self::LongPress { element: target })
            | (Self::DoubleTap { element }, Self::DoubleTap { element: target }) => target.holds(element.centre()),
            _ => self.direction().is_some() && self.direction() == shown.direction(),
        }
    }

    /// The way that the finger of a swipe mostly moves; `None` for other actions.
    pub fn direction(&self) -> Option<Direction> {
        match self {
            Self::Swipe { direction, .. } => Some(*direction),
            Self::SwipeBetween { start, end } => Some(Direction::of([start.centre(), end.centre()])),
            _ => None,
        }
    }

    /// Where the finger of a swipe lands and where it lifts, on a screen of this size; `None` for other actions.
    ///
    /// The lengths are MobileRL's, in tenths of the screen's width. The end may lie off the screen.
    pub fn finger_path(&self, screen: Size) -> Option<[(i32, i32); 2]> {
        let (direction, distance, element) = match *self {
            Self::SwipeBetween { start, end } => return Some([start.centre(), end.centre()]),
            Self::Swipe { direction, distance, element } => (direction, distance, element),
            _ => return None,
        };
        let (x, y) = element.map_or(((screen.width / 2) as i32, (screen.height / 2) as i32), Rect::centre);
        let unit = (screen.width / 10) as i32
            * match distance {
                Distance::Short => 1,
                Distance::Medium => 2,
                Distance::Long => 10,
            };
        let (across, down) = match direction {
            Direction::Up => (0, -2 * unit),
            Direction::Down => (0, 2 * unit),
            Direction::Left => (-5 * unit / 2, 0),
            Direction::Right => (5 * unit / 2, 0),
        };
        Some([(x, y), (x.saturating_add(across), y.saturating_add(down))])
    }
}

impl<Area> Action<Area> {
    /// The area that this action touches first, if it names one.
    pub fn area(&self) -> Option<&Area> {
        match self {
            Self::Tap { element } | Self::LongPress { element } | Self::DoubleTap { element } => Some(element),
            Self::Swipe { element, .. } => element.as_ref(),
            Self::SwipeBetween { start, .. } => Some(start),
            _ => None,
        }
    }

    /// Take Over as the simulator's experts and `nano` word it.
    pub fn give_up() -> Self {
        Self::TakeOver { message: "I found no way to do this.".to_owned() }
    }

    /// The area of a tap, a long press or a double tap.
    pub fn touched(&self) -> Option<&Area> {
        self.area().filter(|_| !matches!(self, Self::Swipe { .. } | Self::SwipeBetween { .. }))
    }

    /// Whether this is input for the phone, or time for it to work, and not just words for the user.
    pub fn reaches_the_phone(&self) -> bool {
        !matches!(self, Self::Finish { .. } | Self::TakeOver { .. } | Self::Note { .. } | Self::Unreadable { .. })
    }

    /// The same action with its areas converted, as from pixels to 0-999.
    pub fn map_areas<New>(self, convert: impl Fn(Area) -> New) -> Action<New> {
        match self {
            Self::Tap { element } => Action::Tap { element: convert(element) },
            Self::LongPress { element } => Action::LongPress { element: convert(element) },
            Self::DoubleTap { element } => Action::DoubleTap { element: convert(element) },
            Self::Type { text } => Action::Type { text },
            Self::Swipe { direction, distance, element } => {
                Action::Swipe { direction, distance, element: element.map(convert) }
            }
            Self::SwipeBetween { start, end } => Action::SwipeBetween { start: convert(start), end: convert(end) },
            Self::Launch { app } => Action::Launch { app },
            Self::Back => Action::Back,
            Self::Home => Action::Home,
            Self::Enter => Action::Enter,
            Self::Wait => Action::Wait,
            Self::Finish { message } => Action::Finish { message },
            Self::TakeOver { message } => Action::TakeOver { message },
            Self::Note { message } => Action::Note { message },
            Self::Unreadable { cause } => Action::Unreadable { cause },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touch_matches_inside_the_shown_box_and_a_swipe_by_its_direction() {
        let (row, label) = (Rect::new(0, 100, 1000, 300), Rect::new(40, 150, 300, 250));
        let swipe = |direction, distance| Action::Swipe { direction, distance, element: None };
        let typed = |text: &str| Action::Type { text: text.into() };
        for (action, shown, matches) in [
            (Action::Tap { element: label }, Action::Tap { element: row }, true),
            (Action::Tap { element: row }, Action::Tap { element: label }, false),
            (Action::LongPress { element: row }, Action::Tap { element: row }, false),
            (swipe(Direction::Up, Distance::Short), swipe(Direction::Up, Distance::Long), true),
            (swipe(Direction::Up, Distance::Long), swipe(Direction::Down, Distance::Long), false),
            (swipe(Direction::Left, Distance::Long), Action::SwipeBetween { start: row, end: label }, true),
            (Action::Tap { element: Rect::new(5, 5, 5, 5) }, Action::Tap { element: Rect::new(5, 5, 5, 5) }, true),
            (typed("Oslo"), typed("Oslo"), true),
            (typed("oslo"), typed("Oslo"), false),
        ] {
            assert_eq!(action.matches(&shown), matches, "{action:?} and {shown:?}");
        }
    }

    #[test]
    fn swipes_have_mobilerl_s_lengths() {
        let end = |direction, distance| {
            Action::Swipe { direction, distance, element: None }
                .finger_path(Size { width: 1080, height: 2400 })
                .unwrap()[1]
        };
        let distances = [Distance::Short, Distance::Medium, Distance::Long];
        assert_eq!(distances.map(|distance| 1200 - end(Direction::Up, distance).1), [216, 432, 2160]);
        assert_eq!(distances.map(|distance| end(Direction::Right, distance).0 - 540), [270, 540, 2700]);
    }
}
