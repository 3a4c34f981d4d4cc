//! The layout of MobileRL and Open-AutoGLM: a user's message and the model's reply for every step.

use tapwright_screen::{Format, Options, Rect, Size};

use super::text::{as_text, as_text_but_for, one_line};
use super::{Cuts, Message, Profile, Prompt, Role, apps, wording};
use crate::reply::marks::split_at_mark;
use crate::reply::thought_and_call;
use crate::{Action, Decision, Turn};

/// The marks that belong in a reply.
const OWN_MARKS: [&str; 6] = ["<think>", "</think>", "<answer>", "</answer>", "<|begin_of_box|>", "<|end_of_box|>"];
/// An unreadable reply may have run on to the token limit. Its start is enough to show what went wrong.
const UNREADABLE_LENGTH: usize = 400;

pub fn messages(prompt: &Prompt, turn: &Turn, cuts: Cuts) -> Vec<Message> {
    let is_mobilerl = prompt.profile == Profile::MobileRl;
    let apps = apps::at_each_step(prompt.profile, turn);
    let task = turn.instruction.clone() + &cuts.remark_on_steps();
    let head = |step: usize| {
        let opening = if step == cuts.steps { &task } else { "** Screen Info **" };
        format!("{opening}\n\n{{\"current_app\": {}}}", json_string(&apps[step]))
    };
    let (now, dump) = (turn.history.len(), &turn.observation.dump);
    let mut messages = Vec::new();
    for (step, decision) in turn.history.iter().enumerate().skip(cuts.steps) {
        let shown = turn.previous.as_ref().filter(|_| is_mobilerl && step + 1 == now);
        messages.push(Message::new(Role::User, shown.and_then(|it| prompt.picture(it)), as_text(&head(step))));
        let reply = match decision.action {
            Action::Unreadable { .. } if decision.reply.trim().is_empty() => "(no reply)".to_owned(),
            Action::Unreadable { .. } => as_text(&one_line(&decision.reply, UNREADABLE_LENGTH)),
            _ => reply(prompt.profile, decision, dump.screen()),
        };
        messages.push(Message::new(Role::Assistant, None, reply));
    }
    let picture = prompt.picture(&turn.observation);
    // AutoGLM goes by the picture alone, and would be blind without one.
    let format = if is_mobilerl { Some(Format::MobileRl) } else { picture.is_none().then_some(Format::Compact) };
    let elements =
        format.map(|format| format!("\n{}", cuts.shorten(dump.render(format, &Options::default())).trim_end()));
    let text = head(now) + &elements.unwrap_or_default() + &wording::remarks(prompt, turn, format.is_some());
    messages.push(Message::new(Role::User, picture, as_text(&text)));
    messages
}

pub fn reply(profile: Profile, decision: &Decision, screen: Size) -> String {
    match profile {
        Profile::General | Profile::MobileRl => as_text_but_for(&as_mobilerl(&decision.reply), &OWN_MARKS),
        Profile::AutoGlm => as_autoglm(decision, screen),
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
fn as_autoglm(decision: &Decision, screen: Size) -> String {
    let (thought, written) = thought_and_call(&decision.reply).unwrap_or_default();
    let call = in_points(&decision.action, screen).unwrap_or_else(|| written.to_owned());
    format!("<think>{}</think><answer>{}</answer>", as_text(thought.trim()), as_text(&call))
}

/// The call of a step that someone else took with a box or a direction, as in a demonstration, in AutoGLM's terms.
fn in_points(action: &Action, screen: Size) -> Option<String> {
    let point = |(x, y): (i32, i32)| {
        let [x, y, ..] = Rect::new(x, y, x, y).to_relative(screen).0;
        format!("[{x},{y}]")
    };
    let (name, element) = match action {
        Action::Tap { element } => ("Tap", element),
        Action::LongPress { element } => ("Long Press", element),
        Action::DoubleTap { element } => ("Double Tap", element),
        Action::Swipe { .. } => {
            let [start, end] = action.finger_path(screen)?.map(point);
            return Some(format!(r#"do(action="Swipe", start={start}, end={end})"#));
        }
        _ => return None,
    };
    (element.area() > 1).then(|| format!(r#"do(action="{name}", element={})"#, point(element.centre())))
}

/// As Python's `json.dumps` writes a name, with `ensure_ascii` off.
fn json_string(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}
