//! What a caller asks of a [`Driver`](super::Driver), and what it gets back.

use std::time::Duration;

use tapwright_agent::{Direction, Distance, Screenshot};
use tapwright_screen::Rect;

/// One call. An `element` is an id such as `@12`, or a label.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Lists the whole screen.
    Look {
        /// Whether the answer has a screenshot too.
        screenshot: bool,
    },
    /// Touches an element.
    Tap {
        /// What to touch. `@0` is the whole screen.
        element: String,
        /// A place in it, in percent of its width and its height.
        at: Option<[f32; 2]>,
        /// Whether the touch is held.
        long: bool,
    },
    /// Replaces the text of a field.
    Type {
        /// The new text.
        text: String,
        /// The field, unless it has the focus.
        element: Option<String>,
        /// Whether Enter follows.
        enter: bool,
    },
    /// Moves a finger.
    Swipe {
        /// The way the finger moves.
        direction: Direction,
        /// How far it moves.
        distance: Distance,
        /// Where it starts; the centre of the screen if absent.
        element: Option<String>,
    },
    /// Presses a key.
    Key(Key),
    /// Opens an app.
    Launch {
        /// Its name or package.
        app: String,
    },
    /// Waits until a label holds a text, or until none does.
    WaitFor {
        /// In any letter case.
        text: String,
        /// Whether to wait until it has gone.
        gone: bool,
        /// At most two minutes.
        timeout: Duration,
    },
    /// Lets the policy act, until it finishes or is unsure.
    RunTask {
        /// The task in words.
        task: String,
        /// From 1 to 50.
        max_steps: usize,
    },
    /// Ends the episode. The next action starts another.
    Finish {
        /// What was to be done, unless [`DriveConfig::task`](super::DriveConfig::task) says it.
        task: Option<String>,
        /// The answer, where the task was a question.
        answer: Option<String>,
        /// Whether the task was left undone.
        give_up: bool,
    },
}

/// A key of the system or of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    Back,
    Home,
    Enter,
}

/// The result of a [`Request`].
#[derive(Clone, Debug)]
pub struct Answer {
    /// What was done or why not, and then the screen or its changes since the last answer.
    pub text: String,
    /// Whether the request failed.
    pub is_error: bool,
    /// Where one was asked for.
    pub screenshot: Option<MarkedScreenshot>,
}

/// A small screenshot, and where the ids belong on it.
#[derive(Clone, Debug)]
pub struct MarkedScreenshot {
    /// Nothing is drawn on it yet.
    pub image: Screenshot,
    /// The id of each reachable element that is more than a text, and its box in the image's pixels.
    pub marks: Vec<(usize, Rect)>,
}
