//! Replies that end in a tool call, as Qwen's chat templates have it: JSON up to Qwen3-VL, and XML in Qwen3.5.

use serde_json::{Map, Value};

use super::frame::MOST_CALLS;
use super::syntax::{Intent, Parsed, Syntax};
use super::tags::{self, FENCE, THOUGHT_CLOSERS, THOUGHT_OPENERS};
use super::{ReplyError, labels, mobile_use};
use crate::Profile;

pub const OPENER: &str = "<tool_call>";
pub const CLOSER: &str = "</tool_call>";
pub const FUNCTION: &str = "<function=";
pub const FUNCTION_END: &str = "</function>";
pub const PARAMETER: &str = "<parameter=";
pub const PARAMETER_END: &str = "</parameter>";

struct ToolCall<'a> {
    intent: Result<Intent, ReplyError>,
    /// Without the tags around it.
    source: &'a str,
    after: &'a str,
}

/// Whether a tool call starts here, after its opening tag.
pub fn starts(text: &str) -> bool {
    [FUNCTION, "{"].iter().any(|start| text.trim_start().starts_with(start))
}

/// A call inside a thought is never the action. Tags inside a call's texts are passed over with it.
pub fn read(reply: &str) -> Result<Parsed<'_>, ReplyError> {
    let (mut thoughts, mut calls, mut calls_read) = (Vec::new(), Vec::new(), 0);
    let (mut rest, mut prose_start, mut opens_line, mut has_mai_tags) = (reply, 0, true, false);
    while let Some(first) = rest.chars().next() {
        let (at, mark) = (reply.len() - rest.len(), tags::mark_at(rest).unwrap_or_default());
        let inside = &rest[mark.len()..];
        let thought = if THOUGHT_OPENERS.contains(&mark) && calls.is_empty() {
            has_mai_tags |= mark == "<thinking>";
            Some(tags::split_at_mark(inside, &THOUGHT_CLOSERS).ok_or(ReplyError::UnfinishedThought)?)
        } else {
            // Some chat templates write the opening tag themselves, so all up to here was the thought.
            (THOUGHT_CLOSERS.contains(&mark) && thoughts.is_empty()).then(|| (&reply[..at], inside))
        };
        if let Some((thought, after)) = thought {
            thoughts.push(thought.trim());
            calls.clear();
            (rest, opens_line, prose_start) = (after, true, reply.len() - after.len());
            continue;
        }
        // A server may drop the tags as special tokens. The call must then end the reply.
        let is_tagged = mark == OPENER && starts(inside);
        if is_tagged || opens_line && !first.is_whitespace() && starts(rest) {
            calls_read += 1;
            if calls_read > MOST_CALLS {
                return Err(ReplyError::SeveralCalls);
            }
            let call = ToolCall::read(inside.trim_start(), is_tagged);
            if is_tagged || call.as_ref().is_ok_and(|call| tags::ends_reply(call.after)) {
                (rest, opens_line) = (call.as_ref().map_or(inside.trim_start(), |call| call.after), false);
                calls.push((at, is_tagged, call));
                continue;
            }
        }
        opens_line = first == '\n' || opens_line && first.is_whitespace();
        rest = &rest[first.len_utf8()..];
    }
    // Beside a call in tags, one without them is a part of the reasoning.
    let has_tags = calls.iter().any(|(_, is_tagged, _)| *is_tagged);
    calls.retain(|(_, is_tagged, _)| *is_tagged == has_tags);
    let prose = &reply[prose_start..calls.first().map_or(reply.len(), |(at, ..)| *at)];
    let calls = calls.into_iter().map(|(.., call)| call).collect::<Result<Vec<_>, _>>()?;
    // A server may give a call both in the text and apart from it.
    if calls.windows(2).any(|pair| pair[0].intent != pair[1].intent) {
        return Err(ReplyError::SeveralCalls);
    }
    let call = calls.into_iter().next().ok_or_else(|| ReplyError::syntax(Syntax::ToolCall.calls(), prose))?;
    let prose = prose.trim_end().trim_end_matches("```json").trim_end_matches(FENCE).trim();
    let (said, summary) = labels::split(prose);
    let profile = match () {
        () if call.source.starts_with(FUNCTION) => Profile::Qwen35,
        () if has_mai_tags => Profile::MaiUi,
        () if prose.starts_with(labels::ACTION) => Profile::GuiOwl,
        () => Profile::Qwen3Vl,
    };
    // Other prose may be a thought that the chat template has opened.
    let is_past_thought = !thoughts.is_empty() || prose.is_empty() || labels::opens(prose);
    thoughts.push(said);
    thoughts.retain(|thought| !thought.is_empty());
    Ok(Parsed {
        thought: thoughts.join("\n"),
        summary: summary.to_owned(),
        is_settled: is_past_thought && call.after.trim() == CLOSER,
        source: call.source,
        intent: call.intent,
        profile,
    })
}

impl<'a> ToolCall<'a> {
    /// Without tags, only a call that looks like one is taken for one.
    fn read(text: &'a str, is_tagged: bool) -> Result<Self, ReplyError> {
        let (name, arguments, after) = match text.strip_prefix(FUNCTION) {
            Some(inside) => xml(inside)?,
            None => json(text, is_tagged)?,
        };
        let intent = match name == mobile_use::NAME {
            true => mobile_use::intent(&arguments),
            false => Err(ReplyError::UnknownTool(name.chars().take(40).collect())),
        };
        Ok(Self { intent, source: &text[..text.len() - after.len()], after })
    }
}

/// A tool's name, its arguments, and the text after the call.
type Read<'a> = Result<(String, Map<String, Value>, &'a str), ReplyError>;

/// Each value is text, which only the tool can give a type.
fn xml(inside: &str) -> Read<'_> {
    let unclosed = |expected| ReplyError::syntax(expected, "");
    let (name, mut rest) = inside.split_once('>').ok_or_else(|| unclosed("`>`"))?;
    let mut arguments = Map::new();
    while let Some(parameter) = rest.trim_start().strip_prefix(PARAMETER) {
        let (key, value) = parameter.split_once('>').ok_or_else(|| unclosed("`>`"))?;
        let (value, after) = value.split_once(PARAMETER_END).ok_or_else(|| unclosed(PARAMETER_END))?;
        let value = value.strip_prefix('\n').unwrap_or(value);
        if arguments.insert(key.trim().to_owned(), value.strip_suffix('\n').unwrap_or(value).into()).is_some() {
            return Err(ReplyError::RepeatedArgument(key.chars().take(40).collect()));
        }
        rest = after;
    }
    let after = rest.trim_start().strip_prefix(FUNCTION_END).or(rest.trim_start().starts_with(CLOSER).then_some(rest));
    Ok((name.trim().to_owned(), arguments, after.ok_or_else(|| ReplyError::syntax(FUNCTION_END, rest))?))
}

fn json(text: &str, is_tagged: bool) -> Read<'_> {
    let invalid = || ReplyError::syntax("a tool call in valid JSON", text);
    let object = |text: &str| serde_json::from_str::<Map<String, Value>>(&mended_object(text)?.0).ok();
    let after = mended_object(text).ok_or_else(invalid)?.1;
    let mut call = object(text).ok_or_else(invalid)?;
    let name = call.get("name").and_then(Value::as_str).unwrap_or(mobile_use::NAME).to_owned();
    let arguments = match call.remove("arguments").or_else(|| call.remove("parameters")) {
        Some(Value::Object(arguments)) => arguments,
        // As OpenAI's API has them.
        Some(Value::String(arguments)) => object(arguments.trim_start()).ok_or_else(invalid)?,
        None if is_tagged || call.contains_key("action") => call,
        _ => return Err(invalid()),
    };
    Ok((name, arguments, after))
}

/// The object that `text` starts with as valid JSON, and the text after it.
///
/// Models write line breaks inside strings as they are, and MAI-UI's own prompt tells it to write `\'`.
fn mended_object(text: &str) -> Option<(String, &str)> {
    let (mut json, mut depth, mut is_in_string) = (String::new(), 0_usize, false);
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '\\' if is_in_string => match characters.next()? {
                '\'' => json.push('\''),
                c if "\"\\/bfnrtu".contains(c) => json.extend(['\\', c]),
                c => json.extend(['\\', '\\', c]),
            },
            c if is_in_string && c < ' ' => json += &format!("\\u{:04x}", u32::from(c)),
            c => {
                json.push(c);
                match c {
                    '"' => is_in_string = !is_in_string,
                    '{' if !is_in_string => depth += 1,
                    '}' if !is_in_string && depth <= 1 => return Some((json, characters.as_str())),
                    '}' if !is_in_string => depth -= 1,
                    _ => {}
                }
            }
        }
    }
}
