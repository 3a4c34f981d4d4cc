//! The arguments of the tool `mobile_use`. Its models differ in a few actions, and each profile reads those of all.

use serde_json::{Map, Value};

use super::ReplyError::{self, BadArgument, MissingArgument};
use super::arguments::{self, TAKE_OVER};
use super::quoting::quote;
use super::space::{Numbers, Written};
use super::syntax::Intent;
use super::tool_call::{FUNCTION, FUNCTION_END, PARAMETER, PARAMETER_END};
use crate::prompt::break_tags;
use crate::{Action, Distance, Profile};

pub const NAME: &str = "mobile_use";

/// What phones here take for these, whatever the call says.
const LONG_PRESS_SECONDS: u32 = 1;
const WAIT_SECONDS: u32 = 3;

/// What a call with these arguments asks for.
pub fn intent(arguments: &Map<String, Value>) -> Result<Intent, ReplyError> {
    let given = Arguments(arguments);
    let name = given.text(&["action", "action_type"])?.ok_or(MissingArgument("action"))?;
    let element = || given.area(&["coordinate"])?.ok_or(MissingArgument("coordinate"));
    let text = || given.text(&["text"])?.ok_or(MissingArgument("text"));
    Ok(Intent::from(match name.trim().to_lowercase().as_str() {
        "click" | "tap" | "left_click" => Action::Tap { element: element()? },
        "long_press" => Action::LongPress { element: element()? },
        "double_click" | "double_tap" => Action::DoubleTap { element: element()? },
        "type" => Action::Type { text: text()? },
        "swipe" if given.has("direction") && !given.has("coordinate2") => Action::Swipe {
            direction: arguments::direction(&given.text(&["direction"])?.unwrap_or_default().trim().to_lowercase())?,
            distance: Distance::Medium,
            element: given.area(&["coordinate"])?,
        },
        "swipe" | "scroll" | "drag" => Action::SwipeBetween {
            start: given
                .area(&["coordinate", "start_coordinate", "coordinate1"])?
                .ok_or(MissingArgument("coordinate"))?,
            end: given.area(&["coordinate2", "end_coordinate"])?.ok_or(MissingArgument("coordinate2"))?,
        },
        "open" | "open_app" => {
            Action::Launch { app: given.text(&["text", "app_name", "app"])?.ok_or(MissingArgument("text"))? }
        }
        "system_button" => return Ok(Intent::key(&given.text(&["button"])?.ok_or(MissingArgument("button"))?)),
        "key" => return Ok(Intent::key(&text()?)),
        "wait" => Action::Wait,
        "answer" => Action::Finish { message: Some(text()?) },
        "terminate" => match given.text(&["status"])?.map(|status| status.trim().to_lowercase()).as_deref() {
            Some("success") | None => Action::Finish { message: given.text(&["text"])? },
            Some("failure" | "fail" | "failed") => Action::give_up(),
            Some(_) => return Err(BadArgument { name: "status", expected: "success or failure" }),
        },
        "interact" | "ask_user" | "call_user" | "calluser" => {
            Action::TakeOver { message: given.text(&["text"])?.unwrap_or_else(|| TAKE_OVER.to_owned()) }
        }
        "note" => Action::Note { message: text()? },
        _ => return Err(ReplyError::UnknownAction(name.chars().take(40).collect())),
    }))
}

/// XML has only texts, and a server's parser guesses their types. So a text may be a number, and a point a text.
struct Arguments<'a>(&'a Map<String, Value>);

impl Arguments<'_> {
    /// Under the first of its `names` that is there.
    fn get(&self, names: &[&'static str]) -> Option<(&'static str, &Value)> {
        names.iter().find_map(|&name| Some((name, self.0.get(name).filter(|value| !value.is_null())?)))
    }

    fn has(&self, name: &'static str) -> bool {
        self.get(&[name]).is_some()
    }

    fn text(&self, names: &[&'static str]) -> Result<Option<String>, ReplyError> {
        let text = |(name, value): (&'static str, &Value)| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(BadArgument { name, expected: "a text in quotes" }),
        };
        self.get(names).map(text).transpose()
    }

    fn area(&self, names: &[&'static str]) -> Result<Option<Numbers>, ReplyError> {
        let area =
            |(name, value): (&'static str, &Value)| arguments::area_in(name, &value.to_string().replace("\\n", " "));
        self.get(names).map(area).transpose()
    }
}

enum Argument {
    Text(String),
    Point(Written),
    Seconds(u32),
}

/// The call as the profile's models write it, without its tags. Areas are written as their top left corners.
pub fn write(action: &Action<Written>, profile: Profile) -> String {
    let arguments = arguments_of(action, profile);
    // MAI-UI's JSON has no spaces.
    let (comma, colon) = if profile == Profile::MaiUi { (",", ":") } else { (", ", ": ") };
    let value = |argument: &Argument| match argument {
        Argument::Text(text) if profile == Profile::Qwen35 => break_tags(text),
        Argument::Text(text) => quote(text),
        Argument::Point(Written([x, y, ..])) => format!("[{x}{comma}{y}]"),
        Argument::Seconds(seconds) => seconds.to_string(),
    };
    if profile == Profile::Qwen35 {
        let parameters =
            arguments.iter().map(|(name, it)| format!("{PARAMETER}{name}>\n{}\n{PARAMETER_END}\n", value(it)));
        return format!("{FUNCTION}{NAME}>\n{}{FUNCTION_END}", String::from_iter(parameters));
    }
    let members = Vec::from_iter(arguments.iter().map(|(name, it)| format!("\"{name}\"{colon}{}", value(it))));
    format!("{{\"name\"{colon}\"{NAME}\"{comma}\"arguments\"{colon}{{{}}}}}", members.join(comma))
}

fn arguments_of(action: &Action<Written>, profile: Profile) -> Vec<(&'static str, Argument)> {
    let is_mai = profile == Profile::MaiUi;
    let text = |name, text: &str| Some((name, Argument::Text(text.to_owned())));
    let point = |name, area: &Written| Some((name, Argument::Point(*area)));
    let time = |seconds| (!is_mai).then_some(("time", Argument::Seconds(seconds)));
    let button = |name: &str| text("button", &if is_mai { name.to_lowercase() } else { name.to_owned() });
    let (name, first, second) = match action {
        Action::Tap { element } => ("click", point("coordinate", element), None),
        Action::LongPress { element } => ("long_press", point("coordinate", element), time(LONG_PRESS_SECONDS)),
        Action::DoubleTap { element } => ("double_click", point("coordinate", element), None),
        Action::Type { text: typed } => ("type", text("text", typed), None),
        Action::Swipe { direction, element, .. } => {
            ("swipe", text("direction", direction.name()), element.and_then(|it| point("coordinate", &it)))
        }
        Action::SwipeBetween { start, end } if is_mai => {
            ("drag", point("start_coordinate", start), point("end_coordinate", end))
        }
        Action::SwipeBetween { start, end } => ("swipe", point("coordinate", start), point("coordinate2", end)),
        Action::Launch { app } => ("open", text("text", app), None),
        Action::Back => ("system_button", button("Back"), None),
        Action::Home => ("system_button", button("Home"), None),
        Action::Enter => ("system_button", button("Enter"), None),
        Action::Wait => ("wait", time(WAIT_SECONDS), None),
        Action::Finish { message: Some(answer) } => ("answer", text("text", answer), None),
        Action::Finish { message: None } => ("terminate", text("status", "success"), None),
        _ if *action == Action::give_up() => {
            ("terminate", text("status", if is_mai { "fail" } else { "failure" }), None)
        }
        Action::TakeOver { message } => (asking_the_user(profile), text("text", message), None),
        Action::Note { message } => ("note", text("text", message), None),
        // No action has this name, so that it never parses as one.
        Action::Unreadable { cause } => ("unreadable", text("text", cause), None),
    };
    [text("action", name), first, second].into_iter().flatten().collect()
}

/// The name of Take Over.
pub fn asking_the_user(profile: Profile) -> &'static str {
    if profile == Profile::GuiOwl { "interact" } else { "ask_user" }
}
