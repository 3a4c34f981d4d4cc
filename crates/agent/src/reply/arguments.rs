//! From a call's arguments to an action. Arguments that the action has no use for are ignored, as MobileRL does.

use super::ReplyError::{self, BadArgument, MissingArgument};
use super::call::{Call, Function, Value};
use super::space::Numbers;
use crate::{Action, Direction, Distance};

// What the user is told when the model asks for help and does not say with what.
const TAKE_OVER: &str = "Do the next step yourself.";
const INTERACT: &str = "Several options fit. Choose one.";

/// Each area of `action`, with the name of its argument.
pub fn areas<Area>(action: &Action<Area>) -> impl Iterator<Item = (&'static str, &Area)> {
    let both = match action {
        Action::SwipeBetween { start, end } => [Some(("start", start)), Some(("end", end))],
        _ => [action.area().map(|area| ("element", area)), None],
    };
    both.into_iter().flatten()
}

/// What to ask the user first. Open-AutoGLM marks a sensitive touch, such as a payment, with a message.
pub fn question(call: &Call) -> Result<Option<String>, ReplyError> {
    match action(call)? {
        Action::Tap { .. } | Action::LongPress { .. } | Action::DoubleTap { .. } => text(call, "message"),
        _ => Ok(None),
    }
}

/// The action that `call` asks for.
pub fn action(call: &Call) -> Result<Action<Numbers>, ReplyError> {
    if call.function == Function::Finish {
        return Ok(Action::Finish { message: text(call, "message")? });
    }
    let name = required(call, "action", text)?;
    Ok(match name.to_lowercase().replace([' ', '_'], "").as_str() {
        "tap" => Action::Tap { element: required(call, "element", area)? },
        "longpress" => Action::LongPress { element: required(call, "element", area)? },
        "doubletap" => Action::DoubleTap { element: required(call, "element", area)? },
        "type" | "typename" => Action::Type { text: required(call, "text", text)? },
        "swipe" => swipe(call)?,
        "launch" => Action::Launch { app: required(call, "app", text)? },
        "back" | "pressback" => Action::Back,
        "home" => Action::Home,
        "enter" => Action::Enter,
        "wait" => Action::Wait,
        "takeover" => Action::TakeOver { message: text(call, "message")?.unwrap_or_else(|| TAKE_OVER.to_owned()) },
        "interact" => Action::TakeOver { message: text(call, "message")?.unwrap_or_else(|| INTERACT.to_owned()) },
        "note" => Action::Note { message: text(call, "message")?.unwrap_or_default() },
        "callapi" => Action::Note { message: text(call, "instruction")?.unwrap_or_default() },
        _ => return Err(ReplyError::UnknownAction(name.chars().take(40).collect())),
    })
}

fn swipe(call: &Call) -> Result<Action<Numbers>, ReplyError> {
    if area(call, "start")?.or(area(call, "end")?).is_some() {
        return Ok(Action::SwipeBetween { start: required(call, "start", area)?, end: required(call, "end", area)? });
    }
    let direction = match required(call, "direction", text)?.as_str() {
        "up" => Direction::Up,
        "down" => Direction::Down,
        "left" => Direction::Left,
        "right" => Direction::Right,
        _ => return Err(BadArgument { name: "direction", expected: "up, down, left or right" }),
    };
    let distance = match text(call, "dist")?.as_deref() {
        Some("short") => Distance::Short,
        Some("medium") | None => Distance::Medium,
        Some("long") => Distance::Long,
        Some(_) => return Err(BadArgument { name: "dist", expected: "short, medium or long" }),
    };
    Ok(Action::Swipe { direction, distance, element: area(call, "element")? })
}

fn required<T>(
    call: &Call,
    name: &'static str,
    read: fn(&Call, &'static str) -> Result<Option<T>, ReplyError>,
) -> Result<T, ReplyError> {
    read(call, name)?.ok_or(MissingArgument(name))
}

fn text(call: &Call, name: &'static str) -> Result<Option<String>, ReplyError> {
    match call.arguments.get(name) {
        None | Some(Value::None) => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text.clone())),
        Some(Value::Numbers(_)) => Err(BadArgument { name, expected: "a text in quotes" }),
    }
}

fn area(call: &Call, name: &'static str) -> Result<Option<Numbers>, ReplyError> {
    let numbers = match call.arguments.get(name) {
        None | Some(Value::None) => return Ok(None),
        Some(Value::Numbers(numbers)) => numbers.as_slice(),
        Some(Value::Text(_)) => &[],
    };
    let edges = match *numbers {
        [x, y] => Some([x, y, x, y]),
        _ => numbers.try_into().ok(),
    };
    edges.map(Some).ok_or(BadArgument { name, expected: "[x,y] or [x1,y1,x2,y2]" })
}
