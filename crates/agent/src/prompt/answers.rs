//! Decisions in the form that a profile's prompt asks for: as a conversation's earlier replies, and as answers to learn.

use tapwright_screen::Rect;

use super::rescale::Rescaled;
use super::text::{escape_special_tokens, escape_special_tokens_except};
use crate::reply::space::Space;
use crate::reply::tags::split_at_mark;
use crate::reply::{areas, quoting, tagged};
use crate::{Action, Decision, Profile};

/// The marks that belong in a reply.
const OWN_MARKS: [&str; 6] = ["<think>", "</think>", "<answer>", "</answer>", "<|begin_of_box|>", "<|end_of_box|>"];

/// An earlier reply. It keeps the model's own words as far as the profile's own client does.
pub fn history_reply(decision: &Decision, space: Space) -> String {
    let rescaled = Rescaled::new(decision, space);
    match rescaled.own_call {
        Some(call) if space.profile == Profile::AutoGlm => {
            let rewritten = in_points(decision, rescaled.space).filter(|_| !is_in_points(&decision.action));
            as_autoglm(&rescaled.thought, rewritten.as_deref().unwrap_or(call))
        }
        Some(_) => escape_special_tokens_except(&as_mobilerl(&decision.reply), &OWN_MARKS),
        None => target_reply(decision, space, true),
    }
}

/// The reply that a model should give to make `decision`.
pub fn target_reply(decision: &Decision, space: Space, with_thought: bool) -> String {
    let Rescaled { thought, space, .. } = Rescaled::new(decision, space);
    let thought = if with_thought { quoting::unescape_thought(&thought) } else { String::new() };
    let call = decision.action.clone().map_areas(|area| space.write(area)).to_string();
    match space.profile {
        Profile::General | Profile::MobileRl => escape_special_tokens_except(&tagged(&thought, &call), &OWN_MARKS),
        Profile::AutoGlm => as_autoglm(&quoting::escape_thought(&thought), &in_points(decision, space).unwrap_or(call)),
    }
}

/// The reply as MobileRL keeps it. Its decoder leaves the closing tag in, where servers drop the stop that they met.
fn as_mobilerl(reply: &str) -> String {
    let reply = split_at_mark(reply, &["<|user|>", "<|observation|>"]).map_or(reply, |(said, _)| said);
    let reply = reply.replace("<ans>", "<answer>").replace("</ans>", "</answer>");
    let is_open = reply.rfind("<answer>") > reply.rfind("</answer>");
    if is_open { reply + "</answer>" } else { reply }
}

/// The reply as Open-AutoGLM rewrites it.
fn as_autoglm(thought: &str, call: &str) -> String {
    format!("<think>{}</think><answer>{}</answer>", escape_special_tokens(thought.trim()), escape_special_tokens(call))
}

fn is_in_points(action: &Action) -> bool {
    !matches!(action, Action::Swipe { .. }) && areas(action).all(|(_, area)| area.area() <= 1)
}

/// The call of a touch or a swipe in AutoGLM's terms, which are points.
fn in_points(decision: &Decision, space: Space) -> Option<String> {
    let point = |(x, y): (i32, i32)| {
        let [x, y, ..] = space.write(Rect::new(x, y, x, y)).0;
        format!("[{x},{y}]")
    };
    let (name, element) = match &decision.action {
        Action::Tap { element } => ("Tap", element),
        Action::LongPress { element } => ("Long Press", element),
        Action::DoubleTap { element } => ("Double Tap", element),
        action => {
            let [start, end] = action.finger_path(space.screen)?.map(point);
            return Some(format!(r#"do(action="Swipe", start={start}, end={end})"#));
        }
    };
    Some(format!(r#"do(action="{name}", element={})"#, point(decision.point.unwrap_or(element.centre()))))
}
