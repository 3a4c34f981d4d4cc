//! The action types, which both the input features and the output tokens list.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Direction};

pub const DIRECTIONS: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verb {
    Tap,
    LongPress,
    Type,
    Swipe,
    Launch,
    Back,
    Home,
    Wait,
    Finish,
}

impl Verb {
    pub const ALL: [Self; 9] = {
        use Verb::*;
        [Tap, LongPress, Type, Swipe, Launch, Back, Home, Wait, Finish]
    };

    /// `None` for an action outside MobileRL's nine.
    pub fn of(action: &Action) -> Option<Self> {
        Some(match action {
            Action::Tap { .. } => Self::Tap,
            Action::LongPress { .. } => Self::LongPress,
            Action::Type { .. } => Self::Type,
            Action::Swipe { .. } => Self::Swipe,
            Action::Launch { .. } => Self::Launch,
            Action::Back => Self::Back,
            Action::Home => Self::Home,
            Action::Wait => Self::Wait,
            Action::Finish { .. } => Self::Finish,
            _ => return None,
        })
    }
}
