//! The keys that mean something to the simulator.

use tapwright_agent::Action;

use crate::call::Call;
use crate::machine::Edit;

const FIRST_DIGIT: u8 = 7;
const FIRST_LETTER: u8 = 29;

pub enum Key {
    Action(Action),
    Edit(Edit),
    /// A line break or an action, as the field decides.
    Enter,
}

impl Key {
    /// By its code, or by its name with or without `KEYCODE_`.
    pub fn named(name: &str) -> Option<Self> {
        let character = |character: u8| Self::Edit(Edit::Insert(char::from(character).into()));
        let code = name.parse::<u8>().ok();
        let name = name.strip_prefix("KEYCODE_").unwrap_or(name);
        Some(match (code, if code.is_some() { "" } else { name }) {
            (Some(3), _) | (_, "HOME") => Self::Action(Action::Home),
            (Some(4), _) | (_, "BACK") => Self::Action(Action::Back),
            (Some(66 | 160), _) | (_, "ENTER" | "NUMPAD_ENTER") => Self::Enter,
            (Some(21), _) | (_, "DPAD_LEFT") => Self::Edit(Edit::Left),
            (Some(22), _) | (_, "DPAD_RIGHT") => Self::Edit(Edit::Right),
            (Some(67), _) | (_, "DEL") => Self::Edit(Edit::DeleteBefore),
            (Some(112), _) | (_, "FORWARD_DEL") => Self::Edit(Edit::DeleteAfter),
            (Some(122), _) | (_, "MOVE_HOME") => Self::Edit(Edit::ToStart),
            (Some(123), _) | (_, "MOVE_END") => Self::Edit(Edit::ToEnd),
            (Some(62), _) | (_, "SPACE") => character(b' '),
            (Some(code @ FIRST_DIGIT..=16), _) => character(b'0' + (code - FIRST_DIGIT)),
            (Some(code @ FIRST_LETTER..=54), _) => character(b'a' + (code - FIRST_LETTER)),
            (_, name) => match name.as_bytes() {
                [key @ (b'0'..=b'9' | b'A'..=b'Z')] => character(key.to_ascii_lowercase()),
                _ => return None,
            },
        })
    }

    pub fn press(&self, call: &mut Call) {
        match self {
            Self::Action(action) => call.act(action),
            Self::Edit(edit) => call.edit(edit),
            Self::Enter => {
                let is_a_line_break = call.machine.input_adapter().break_line();
                if !is_a_line_break {
                    call.act(&Action::Enter);
                }
            }
        }
    }
}
