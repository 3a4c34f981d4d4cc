//! Replies and calls as MobileRL's models write them.

use std::fmt::{self, Display, Formatter};

use tapwright_screen::RelativeRect;

use super::Reply;
use super::quoting::{escape_thought, quote};
use super::space::Written;
use crate::{Action, Distance};

impl Display for Reply {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&tagged(&self.thought, &self.action))
    }
}

/// A whole reply.
pub fn tagged(thought: &str, call: &impl Display) -> String {
    format!("<think>\n{}\n</think>\n<answer>\n{call}\n</answer>", escape_thought(thought))
}

/// The call, always on one line: `do(action="Tap", element=[10,20,300,80])`.
impl Display for Action<RelativeRect> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.clone().map_areas(|area| Written(area.0.map(u32::from))).fmt(f)
    }
}

impl Display for Action<Written> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap { element } => write!(f, r#"do(action="Tap", element={element})"#),
            Self::LongPress { element } => write!(f, r#"do(action="Long Press", element={element})"#),
            Self::DoubleTap { element } => write!(f, r#"do(action="Double Tap", element={element})"#),
            Self::Type { text } => write!(f, r#"do(action="Type", text={})"#, quote(text)),
            Self::Swipe { direction, distance, element } => {
                let (direction, distance) = (direction.name(), distance_word(*distance));
                let element = element.map(|element| format!(", element={element}")).unwrap_or_default();
                write!(f, r#"do(action="Swipe", direction="{direction}", dist="{distance}"{element})"#)
            }
            Self::SwipeBetween { start, end } => {
                write!(f, r#"do(action="Swipe", start={}, end={})"#, point_or_edges(start), point_or_edges(end))
            }
            Self::Launch { app } => write!(f, r#"do(action="Launch", app={})"#, quote(app)),
            Self::Back => f.write_str(r#"do(action="Back")"#),
            Self::Home => f.write_str(r#"do(action="Home")"#),
            Self::Enter => f.write_str(r#"do(action="Enter")"#),
            Self::Wait => f.write_str(r#"do(action="Wait")"#),
            Self::Finish { message: Some(message) } => write!(f, "finish(message={})", quote(message)),
            Self::Finish { message: None } => f.write_str("finish()"),
            Self::TakeOver { message } => write!(f, r#"do(action="Take_over", message={})"#, quote(message)),
            Self::Note { message } => write!(f, r#"do(action="Note", message={})"#, quote(message)),
            // No call, so that it never parses as one.
            Self::Unreadable { cause } => write!(f, "unreadable reply: {}", quote(cause)),
        }
    }
}

impl Display for Written {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [left, top, right, bottom] = self.0;
        write!(f, "[{left},{top},{right},{bottom}]")
    }
}

fn point_or_edges(area: &Written) -> String {
    let [left, top, right, bottom] = area.0;
    if (left, top) == (right, bottom) { format!("[{left},{top}]") } else { area.to_string() }
}

fn distance_word(distance: Distance) -> &'static str {
    match distance {
        Distance::Short => "short",
        Distance::Medium => "medium",
        Distance::Long => "long",
    }
}
