//! Calls in the formats of other agents. They are recognised only to say what they are.

use super::ReplyError;
use super::call::is_name;

pub const TOOL_CALL: &str = "<tool_call>";

const UI_TARS_ACTIONS: [&str; 10] =
    ["click", "long_press", "type", "scroll", "drag", "open_app", "press_home", "press_back", "wait", "finished"];

/// The error for the tool call whose JSON `text` starts with, if it does.
pub fn tool_call(text: &str) -> Option<ReplyError> {
    let json = text.trim_start().strip_prefix('{')?;
    let value = json.split_once("\"name\"").and_then(|(_, rest)| rest.split('"').nth(1));
    Some(ReplyError::ToolCall(value.unwrap_or_default().chars().take(40).collect()))
}

/// The error for an answer that has no call of ours, but one of UI-TARS or a tool call without its tags.
pub fn recognise(answer: &str) -> Option<ReplyError> {
    let of_line = |line: &str| {
        let line = line.trim().trim_start_matches("Action:").trim_start();
        let (name, rest) = line.split_at(line.len() - line.trim_start_matches(is_name).len());
        (UI_TARS_ACTIONS.contains(&name) && rest.starts_with('(')).then(|| ReplyError::UiTars(name.to_owned()))
    };
    let json = answer.find('{').map(|start| &answer[start..]);
    let json = json.filter(|json| json.contains("\"name\"") && json.contains("\"arguments\""));
    answer.lines().find_map(of_line).or_else(|| tool_call(json?))
}
