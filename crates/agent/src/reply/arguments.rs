//! From a call's arguments to an action. Arguments that the action has no use for are ignored, as MobileRL does.

use super::ReplyError::{self, BadArgument, MissingArgument};
use super::call::{Call, Value};
use super::space::Numbers;
use crate::{Action, Direction, Distance};

// What the user is told when the model asks for help and does not say with what.
pub const TAKE_OVER: &str = "Do the next step yourself.";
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
    if call.finishes() {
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
    let direction = direction(&required(call, "direction", text)?)?;
    let distance = match text(call, "dist")?.as_deref() {
        Some("short") => Distance::Short,
        Some("medium") | None => Distance::Medium,
        Some("long") => Distance::Long,
        Some(_) => return Err(BadArgument { name: "dist", expected: "short, medium or long" }),
    };
    Ok(Action::Swipe { direction, distance, element: area(call, "element")? })
}

pub fn direction(word: &str) -> Result<Direction, ReplyError> {
    let all = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    let found = all.into_iter().find(|direction| direction.name() == word);
    found.ok_or(BadArgument { name: "direction", expected: "up, down, left or right" })
}

pub fn required<T>(
    call: &Call,
    name: &'static str,
    read: fn(&Call, &'static str) -> Result<Option<T>, ReplyError>,
) -> Result<T, ReplyError> {
    read(call, name)?.ok_or(MissingArgument(name))
}

pub fn text(call: &Call, name: &'static str) -> Result<Option<String>, ReplyError> {
    match call.arguments.get(name) {
        None | Some(Value::None) => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text.clone())),
        Some(Value::Numbers(_)) => Err(BadArgument { name, expected: "a text in quotes" }),
    }
}

fn area(call: &Call, name: &'static str) -> Result<Option<Numbers>, ReplyError> {
    match call.arguments.get(name) {
        None | Some(Value::None) => Ok(None),
        Some(Value::Numbers(numbers)) => area_of(name, numbers).map(Some),
        Some(Value::Text(_)) => area_of(name, &[]).map(Some),
    }
}

/// The point or the box that is the argument `name`.
pub fn area_of(name: &'static str, numbers: &[f64]) -> Result<Numbers, ReplyError> {
    let edges = match *numbers {
        [x, y] => Some([x, y, x, y]),
        _ => numbers.try_into().ok(),
    };
    edges.ok_or(BadArgument { name, expected: "[x,y] or [x1,y1,x2,y2]" })
}

/// The same from a text of numbers, with any brackets, quotes, commas and spaces between them.
pub fn area_in(name: &'static str, text: &str) -> Result<Numbers, ReplyError> {
    let words = text.split(|c: char| c.is_whitespace() || "[]()\",".contains(c)).filter(|word| !word.is_empty());
    let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok().filter(|it: &f64| it.is_finite())).collect();
    area_of(name, &numbers.unwrap_or_default())
}
