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
    Enter,
    TakeOver,
    /// Launch with words of the task, where the turn has no list of apps.
    LaunchNamed,
}

impl Verb {
    /// MobileRL's actions, which every checkpoint has.
    pub const BASIC: [Self; 9] = {
        use Verb::*;
        [Tap, LongPress, Type, Swipe, Launch, Back, Home, Wait, Finish]
    };
    pub const FURTHER: [Self; 3] = [Self::Enter, Self::TakeOver, Self::LaunchNamed];

    /// `None` for an action that `nano` does not have.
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
            Action::Enter => Self::Enter,
            Action::TakeOver { .. } => Self::TakeOver,
            _ => return None,
        })
    }
}
