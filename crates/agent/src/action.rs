//! What an agent can do to a phone.

use serde::Serialize;
use tapwright_screen::Rect;

/// MobileRL's nine actions, and the three more that released checkpoints emit.
///
/// `Area` is [`Rect`] for an action that a phone carries out, and
/// [`RelativeRect`](tapwright_screen::RelativeRect) for one as a model writes it.
/// A touch lands on the centre of its area.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
    #[serde(rename = "Swipe")]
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
}

/// The way a finger moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// How far a finger moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Distance {
    Short,
    #[default]
    Medium,
    Long,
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
        }
    }
}
