//! From a call's arguments to an action. Arguments that the action has no use for are ignored, as MobileRL does.

use tapwright_screen::{Rect, RelativeRect, Size};

use super::ReplyError::{self, BadArgument, MissingArgument};
use super::call::{Call, Function, Value};
use crate::{Action, Direction, Distance};

/// A box as written, before it is known whether in pixels or in 0-999.
type Written = [i32; 4];

// What the user is told when the model asks for help and does not say with what.
const TAKE_OVER: &str = "Do the next step yourself.";
const INTERACT: &str = "Several options fit. Choose one.";

/// The action that `call` asks for.
pub fn action(call: &Call, screen: Size) -> Result<Action<RelativeRect>, ReplyError> {
    let action = written_action(call)?;
    let Some(&first) = action.area() else {
        return Ok(action.map_areas(relative));
    };
    let (name, last) = match action {
        Action::SwipeBetween { end, .. } => ("start", end),
        _ => ("element", first),
    };
    if first.iter().chain(&last).all(|&value| value <= 999) {
        return Ok(action.map_areas(relative));
    }
    // Clipping would move such a touch onto whatever lies at the screen's edge.
    if first[0].unsigned_abs() > screen.width || first[1].unsigned_abs() > screen.height {
        return Err(ReplyError::OffScreen(name));
    }
    Ok(action.map_areas(|[left, top, right, bottom]| Rect::new(left, top, right, bottom).to_relative(screen)))
}

/// The action in pixels as Open-AutoGLM scales it; `None` if a value is too large to be thousandths.
pub fn in_thousandths(call: &Call, screen: Size) -> Option<Action> {
    let action = written_action(call).ok()?;
    let end = if let Action::SwipeBetween { end, .. } = &action { Some(end) } else { None };
    let fits = action.area().into_iter().chain(end).flatten().all(|&value| value <= 1000);
    let scale = |value: i32, side: u32| (f64::from(value) / 1000.0 * f64::from(side)) as i32;
    let Size { width, height } = screen;
    fits.then(|| {
        action.map_areas(|[left, top, right, bottom]| {
            Rect::new(scale(left, width), scale(top, height), scale(right, width), scale(bottom, height))
        })
    })
}

/// What to ask the user first. Open-AutoGLM marks a sensitive touch, such as a payment, with a message.
pub fn question(call: &Call) -> Result<Option<String>, ReplyError> {
    match written_action(call)? {
        Action::Tap { .. } | Action::LongPress { .. } | Action::DoubleTap { .. } => text(call, "message"),
        _ => Ok(None),
    }
}

fn relative(area: Written) -> RelativeRect {
    RelativeRect(area.map(|value| value as u16))
}

fn written_action(call: &Call) -> Result<Action<Written>, ReplyError> {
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

fn swipe(call: &Call) -> Result<Action<Written>, ReplyError> {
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

fn area(call: &Call, name: &'static str) -> Result<Option<Written>, ReplyError> {
    let numbers = match call.arguments.get(name) {
        None | Some(Value::None) => return Ok(None),
        Some(Value::Numbers(numbers)) => numbers.as_slice(),
        Some(Value::Text(_)) => &[],
    };
    let edges = match *numbers {
        [x, y] => Some([x, y, x, y]),
        _ => numbers.try_into().ok(),
    };
    match edges {
        Some(edges) if edges.iter().all(|&edge| edge >= 0.0) => Ok(Some(edges.map(|edge| edge.round() as i32))),
        _ => Err(BadArgument { name, expected: "[x,y] or [x1,y1,x2,y2], with no negative number" }),
    }
}
