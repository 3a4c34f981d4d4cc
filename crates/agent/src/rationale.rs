//! The short reasoning that teachers give and small policies learn.

use std::fmt;

/// Why an action was chosen: some words of the instruction, and one reason from a closed list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rationale {
    /// The words of the instruction that say what is wanted, copied exactly.
    pub subject: String,
    /// How those words lead to the action.
    pub cue: Cue,
}

/// How an instruction leads to its action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cue {
    /// It holds an element's own words.
    Named,
    /// It holds other words for an element, or a goal that the element serves.
    Meant,
    /// It gives a place on the screen or in a list.
    Placed,
    /// It names another element near the one wanted.
    Beside,
    /// Only the picture tells: an icon, a colour or a marker.
    Seen,
    /// It gives text to enter, and the field has the focus.
    FieldReady,
    /// It asks for a swipe or a key.
    Gesture,
}

impl fmt::Display for Rationale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.cue {
            Cue::Named => "An element has those words.",
            Cue::Meant => "An element serves that purpose.",
            Cue::Placed => "Its position tells which element.",
            Cue::Beside => "A neighbour tells which element.",
            Cue::Seen => "The screenshot shows where it is.",
            Cue::FieldReady => "The field is ready for the text.",
            Cue::Gesture => "That calls for a gesture or a key.",
        };
        write!(f, "The task says \"{}\". {reason}", self.subject)
    }
}
