//! Decisions in the form that a profile's prompt asks for: as a conversation's earlier replies, and as answers to learn.

use tapwright_screen::Rect;

use super::rescale::Rescaled;
use super::text::{escape_special_tokens, escape_special_tokens_except, one_line};
use crate::reply::labels::{self, ACTION};
use crate::reply::space::{Space, Written};
use crate::reply::tags::split_at_mark;
use crate::reply::{Syntax, areas, mobile_use, quoting, tagged, tool_call, ui_tars};
use crate::{Action, Decision, Distance, Profile};

/// The marks that belong in a reply.
const OWN_MARKS: [&str; 6] = ["<think>", "</think>", "<answer>", "</answer>", "<|begin_of_box|>", "<|end_of_box|>"];

/// An unreadable reply may have run on to the token limit. Its start is enough to show what went wrong.
const UNREADABLE_LENGTH: usize = 400;
/// Of a label or a text inside a summary that the model has not written itself.
const QUOTED_LENGTH: usize = 80;

/// An earlier reply. It keeps the model's own words as far as the profile's own client does.
pub fn history_reply(decision: &Decision, space: Space) -> String {
    match decision.action {
        Action::Unreadable { .. } if decision.reply.trim().is_empty() => return "(no reply)".to_owned(),
        Action::Unreadable { .. } => return escape_special_tokens(&one_line(&decision.reply, UNREADABLE_LENGTH)),
        _ => {}
    }
    let Rescaled { thought, own_call, space, .. } = Rescaled::new(decision, space);
    let call = || match own_call {
        Some(call) => escape_special_tokens(
            &ui_tars::BOX_TOKENS.iter().fold(call.to_owned(), |it, box_token| it.replace(box_token, "")),
        ),
        None => call(decision, space),
    };
    match (space.profile, own_call) {
        (Profile::General | Profile::MobileRl, Some(_)) => {
            escape_special_tokens_except(&as_mobilerl(&decision.reply), &OWN_MARKS)
        }
        (Profile::AutoGlm, Some(call)) if is_in_points(&decision.action) => framed(&thought, decision, call, space),
        (Profile::General | Profile::MobileRl | Profile::AutoGlm, _) => target_reply(decision, space, true),
        // Its chat template drops the reasoning of earlier replies.
        (Profile::GuiOwl, _) => framed("", decision, &call(), space),
        (Profile::UiTars, _) => framed(&thought, decision, &ui_tars::with_box_tokens(&call()), space),
        _ => framed(&thought, decision, &call(), space),
    }
}

/// The reply that a model should give to make `decision`.
pub fn target_reply(decision: &Decision, space: Space, with_thought: bool) -> String {
    let Rescaled { thought, space, .. } = Rescaled::new(decision, space);
    let thought = if with_thought { quoting::unescape_thought(&thought) } else { String::new() };
    let call = call(decision, space);
    match space.profile {
        Profile::General | Profile::MobileRl => escape_special_tokens_except(&tagged(&thought, &call), &OWN_MARKS),
        _ => framed(&quoting::escape_thought(&thought), decision, &call, space),
    }
}

/// A whole reply of a profile that touches points. `thought` is escaped as a reply has it.
fn framed(thought: &str, decision: &Decision, call: &str, space: Space) -> String {
    let thought = escape_special_tokens(thought.trim());
    let labelled = || labels::labelled(&thought) + "\n";
    let summary = || format!("{ACTION} {}\n", summary(decision, space));
    let head = match space.profile {
        // As Open-AutoGLM rewrites it.
        Profile::General | Profile::MobileRl | Profile::AutoGlm => {
            return format!("<think>{thought}</think><answer>{}</answer>", escape_special_tokens(call));
        }
        Profile::UiTars => return format!("{}{ACTION} {call}", labelled()),
        Profile::Qwen3Vl => labelled() + &summary(),
        Profile::Qwen35 => labelled(),
        Profile::GuiOwl if thought.is_empty() => summary(),
        Profile::GuiOwl => format!("<think>\n{thought}\n</think>\n\n{}", summary()),
        Profile::MaiUi => format!("<thinking>\n{thought}\n</thinking>\n"),
    };
    format!("{head}{}\n{call}\n{}", tool_call::OPENER, tool_call::CLOSER)
}

/// The decision in one sentence: the model's own, or else one that names the action.
pub fn summary(decision: &Decision, space: Space) -> String {
    let quoted = |text: &str| format!("\"{}\"", quoting::escape_thought(&one_line(text, QUOTED_LENGTH)));
    let target = || decision.label.as_deref().map_or_else(|| "the screen".to_owned(), quoted);
    let own = Rescaled::new(decision, space).summary;
    escape_special_tokens(&match &decision.action {
        Action::Unreadable { .. } => "(no action)".to_owned(),
        _ if !own.is_empty() => one_line(&own, usize::MAX),
        Action::Tap { .. } => format!("Tap {}.", target()),
        Action::LongPress { .. } => format!("Long press {}.", target()),
        Action::DoubleTap { .. } => format!("Double tap {}.", target()),
        Action::Type { text } => format!("Type {}.", quoted(text)),
        Action::Swipe { .. } | Action::SwipeBetween { .. } => {
            format!("Swipe {}.", decision.action.direction().map_or("", |direction| direction.name()))
        }
        Action::Launch { app } => format!("Open {}.", quoted(app)),
        Action::Back => "Go back.".to_owned(),
        Action::Home => "Go to the home screen.".to_owned(),
        Action::Enter => "Press Enter.".to_owned(),
        Action::Wait => "Wait.".to_owned(),
        Action::Finish { message: Some(answer) } => format!("Answer {}.", quoted(answer)),
        Action::Finish { message: None } => "Finish the task.".to_owned(),
        Action::TakeOver { .. } => "Hand the task to the user.".to_owned(),
        Action::Note { message } => format!("Note {}.", quoted(message)),
    })
}

/// The call that makes `decision`, in the profile's syntax.
fn call(decision: &Decision, space: Space) -> String {
    let boxes = || decision.action.clone().map_areas(|area| space.write(area)).to_string();
    let points = || in_points(decision, space);
    match space.profile.syntax() {
        Syntax::Do if space.profile == Profile::AutoGlm => as_autoglm(&points()),
        Syntax::Do => boxes(),
        Syntax::ToolCall => mobile_use::write(&points(), space.profile),
        Syntax::UiTars => ui_tars::write(&points(), decision.presses_enter),
    }
}

/// The reply as MobileRL keeps it. Its decoder leaves the closing tag in, where servers drop the stop that they met.
fn as_mobilerl(reply: &str) -> String {
    let reply = split_at_mark(reply, &["<|user|>", "<|observation|>"]).map_or(reply, |(said, _)| said);
    let reply = reply.replace("<ans>", "<answer>").replace("</ans>", "</answer>");
    let is_open = reply.rfind("<answer>") > reply.rfind("</answer>");
    if is_open { reply + "</answer>" } else { reply }
}

fn as_autoglm(action: &Action<Written>) -> String {
    let (name, Written([x, y, ..])) = match action {
        Action::Tap { element } => ("Tap", element),
        Action::LongPress { element } => ("Long Press", element),
        Action::DoubleTap { element } => ("Double Tap", element),
        _ => return action.to_string(),
    };
    format!(r#"do(action="{name}", element=[{x},{y}])"#)
}

fn is_in_points(action: &Action) -> bool {
    !matches!(action, Action::Swipe { .. }) && areas(action).all(|(_, area)| area.area() <= 1)
}

/// The action with the very points that the finger goes to.
fn in_points(decision: &Decision, space: Space) -> Action<Written> {
    let point = |(x, y): (i32, i32)| Rect::new(x, y, x, y);
    let aimed = |area: Rect| point(decision.point.filter(|it| area.holds(*it)).unwrap_or(area.centre()));
    let action = decision.action.clone().map_areas(aimed);
    let action = match (&action, action.finger_path(space.screen).map(|path| path.map(point))) {
        // These two also swipe by a direction, which has one length.
        (Action::Swipe { distance: Distance::Medium, .. }, _) if space.profile == Profile::MaiUi => action,
        (&Action::Swipe { direction, distance: distance @ Distance::Medium, .. }, Some([start, _]))
            if space.profile == Profile::UiTars =>
        {
            Action::Swipe { direction, distance, element: Some(start) }
        }
        (_, Some([start, end])) => Action::SwipeBetween { start, end },
        _ => action,
    };
    action.map_areas(|area| space.write(area))
}
