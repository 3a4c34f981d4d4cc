//! The replies of UI-TARS: `Thought: ...`, and then `Action: click(start_box='(x,y)')`.

use super::ReplyError::{self, MissingArgument};
use super::arguments::{self, TAKE_OVER, required, text};
use super::call::{Call, NOTHING_MORE, Value};
use super::labels;
use super::quoting::quote_with;
use super::space::{Numbers, Written};
use super::syntax::{Intent, Parsed, Syntax};
use super::tags::{self, THOUGHT_CLOSERS, THOUGHT_OPENERS};
use crate::{Action, Distance, Profile};

/// The model writes them around each point. Servers drop them, and its authors put them back into the history.
pub const BOX_TOKENS: [&str; 2] = ["<|box_start|>", "<|box_end|>"];

/// A line break at the end of a typed text stands for Enter. One that is a part of the text is written like this.
const TYPED_LINE_BREAK: &str = "\\x0a";

pub fn read(reply: &str) -> Result<Parsed<'_>, ReplyError> {
    let (reasoning, answer) = match THOUGHT_OPENERS.iter().find_map(|it| reply.trim_start().strip_prefix(it)) {
        Some(inside) => tags::split_at_mark(inside, &THOUGHT_CLOSERS).ok_or(ReplyError::UnfinishedThought)?,
        None => ("", reply),
    };
    // A label may also head a line of the thought, or follow it on its line. A bare call has none.
    let labelled = labels::actions(answer)
        .chain(answer.rfind(labels::ACTION))
        .map(|at| (at, &answer[at + labels::ACTION.len()..]));
    let mut places = [(0, answer)].into_iter().chain(labelled).map(|(at, it)| (at, it.trim_start_matches(is_wrapping)));
    let (at, start) = places
        .find(|(_, start)| starts_call(start))
        .ok_or_else(|| ReplyError::syntax(Syntax::UiTars.calls(), answer))?;
    let call = Call::read(start)?;
    let after = &start[call.source.len()..];
    let mut further = after.lines().skip(1).map(|line| line.trim().trim_start_matches(labels::ACTION).trim_start());
    if further.any(|line| starts_call(line) && line != call.source) {
        return Err(ReplyError::SeveralCalls);
    }
    if !tags::ends_line(after.trim_start_matches("[EOS]")) {
        return Err(ReplyError::syntax(NOTHING_MORE, after));
    }
    let thoughts = [reasoning.trim(), labels::thought(&answer[..at])];
    Ok(Parsed {
        thought: Vec::from_iter(thoughts.into_iter().filter(|it| !it.is_empty())).join("\n"),
        summary: String::new(),
        source: call.source,
        is_settled: tags::ends_reply(after) && !call.has_bare_quotes,
        intent: intent(&call),
        profile: Profile::UiTars,
    })
}

/// Whether `text` begins like a call. MobileRL's are none of ours.
fn starts_call(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
    rest.len() < text.len() && rest.starts_with('(') && !Call::starts(text)
}

/// Spaces and Markdown.
fn is_wrapping(c: char) -> bool {
    c.is_whitespace() || c == '`'
}

fn intent(call: &Call) -> Result<Intent, ReplyError> {
    let (start, end) = (area(call, ["start_box", "point", "start_point"])?, area(call, ["end_box", "end_point"])?);
    let element = || start.ok_or(MissingArgument("start_box"));
    Ok(Intent::from(match call.name {
        "click" | "left_single" => Action::Tap { element: element()? },
        "long_press" => Action::LongPress { element: element()? },
        "left_double" | "double_click" => Action::DoubleTap { element: element()? },
        "type" => return Ok(typing(required(call, "content", text)?, call.source)),
        // The direction is the side of which more is to be shown.
        "scroll" if end.is_none() => {
            let direction = arguments::direction(&required(call, "direction", text)?.to_lowercase())?.opposite();
            Action::Swipe { direction, distance: Distance::Medium, element: start }
        }
        "scroll" | "drag" | "swipe" => {
            Action::SwipeBetween { start: element()?, end: end.ok_or(MissingArgument("end_box"))? }
        }
        "open_app" => Action::Launch { app: required(call, "app_name", text)? },
        "press_back" => Action::Back,
        "press_home" => Action::Home,
        "press_enter" => Action::Enter,
        "hotkey" | "press" => return Ok(Intent::key(&required(call, "key", text)?)),
        "wait" => Action::Wait,
        "finished" => Action::Finish { message: text(call, "content")?.filter(|answer| !answer.is_empty()) },
        "call_user" => Action::TakeOver { message: text(call, "content")?.unwrap_or_else(|| TAKE_OVER.to_owned()) },
        "note" => Action::Note { message: required(call, "content", text)? },
        name => return Err(ReplyError::UnknownAction(name.chars().take(40).collect())),
    }))
}

fn typing(content: String, source: &str) -> Intent {
    let is_typed = source.trim_end_matches([')', ' ', '\'', '"']).ends_with(TYPED_LINE_BREAK);
    match content.strip_suffix('\n').filter(|_| !is_typed) {
        None => Action::Type { text: content }.into(),
        Some("") => Action::Enter.into(),
        Some(text) => Intent { presses_enter: true, ..Action::Type { text: text.to_owned() }.into() },
    }
}

/// Under the first of its `names` that is there. Each release has its own marks around the numbers.
fn area<const N: usize>(call: &Call, names: [&'static str; N]) -> Result<Option<Numbers>, ReplyError> {
    let marks = BOX_TOKENS.into_iter().chain(["<point>", "</point>", "<bbox>", "</bbox>"]);
    match names.into_iter().find_map(|name| Some((name, call.arguments.get(name)?))) {
        None | Some((_, Value::None)) => Ok(None),
        Some((_, Value::Text(text))) if text.is_empty() => Ok(None),
        Some((name, Value::Text(text))) => {
            arguments::area_in(name, &marks.fold(text.clone(), |text, mark| text.replace(mark, " "))).map(Some)
        }
        Some((name, Value::Numbers(numbers))) => arguments::area_of(name, numbers).map(Some),
    }
}

/// The call as a server gives it. Areas are written as their top left corners.
pub fn write(action: &Action<Written>, presses_enter: bool) -> String {
    let point = |Written([x, y, ..]): &Written| format!("'({x},{y})'");
    let quote = |text: &str| quote_with(text, '\'');
    match action {
        Action::Tap { element } => format!("click(start_box={})", point(element)),
        Action::LongPress { element } => format!("long_press(start_box={})", point(element)),
        Action::DoubleTap { element } => format!("left_double(start_box={})", point(element)),
        Action::Type { text } if presses_enter => format!("type(content={})", quote(&format!("{text}\n"))),
        Action::Type { text } => match text.strip_suffix('\n').map(quote) {
            Some(quoted) => format!("type(content={}{TYPED_LINE_BREAK}')", &quoted[..quoted.len() - 1]),
            None => format!("type(content={})", quote(text)),
        },
        Action::Swipe { direction, element, .. } => {
            let start = element.map(|it| format!("start_box={}, ", point(&it))).unwrap_or_default();
            format!("scroll({start}direction='{}')", direction.opposite().name())
        }
        Action::SwipeBetween { start, end } => format!("drag(start_box={}, end_box={})", point(start), point(end)),
        Action::Launch { app } => format!("open_app(app_name={})", quote(app)),
        Action::Back => "press_back()".to_owned(),
        Action::Home => "press_home()".to_owned(),
        Action::Enter => r"type(content='\n')".to_owned(),
        Action::Wait => "wait()".to_owned(),
        Action::Finish { message } => format!("finished(content={})", quote(message.as_deref().unwrap_or_default())),
        Action::TakeOver { message } => format!("call_user(content={})", quote(message)),
        Action::Note { message } => format!("note(content={})", quote(message)),
        // No action has this name, so that it never parses as one.
        Action::Unreadable { cause } => format!("unreadable(content={})", quote(cause)),
    }
}

/// `call` with the tokens around each of its points.
pub fn with_box_tokens(call: &str) -> String {
    let ([opener, closer], mut pieces) = (BOX_TOKENS, call.split("_box='"));
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |call, piece| match piece.split_once(")'").filter(|_| piece.starts_with('(')) {
        Some((point, rest)) => format!("{call}_box='{opener}{point}){closer}'{rest}"),
        None => format!("{call}_box='{piece}"),
    })
}
