//! The layout of MobileRL and Open-AutoGLM: a user's message and the model's reply for every step.

use super::config::Prompt;
use super::message::{Message, Role};
use super::text::{escape_special_tokens, one_line};
use super::{Truncation, answers, apps, list, wording};
use crate::{Action, Profile, Turn};

/// An unreadable reply may have run on to the token limit. Its start is enough to show what went wrong.
const UNREADABLE_LENGTH: usize = 400;

pub fn messages(prompt: &Prompt, turn: &Turn, truncation: Truncation) -> Vec<Message> {
    let is_mobilerl = prompt.profile == Profile::MobileRl;
    let apps = apps::at_each_step(prompt.profile, turn);
    let task = turn.instruction.clone() + &truncation.remark_on_steps();
    let head = |step: usize| {
        let opening = if step == truncation.steps { &task } else { "** Screen Info **" };
        format!("{opening}\n\n{{\"current_app\": {}}}", json_string(&apps[step]))
    };
    let (now, image) = (turn.history.len(), prompt.image(&turn.observation));
    let space = prompt.space_with(&turn.observation, || image.clone());
    let mut messages = Vec::new();
    for (step, decision) in turn.history.iter().enumerate().skip(truncation.steps) {
        let shown = turn.previous.as_ref().filter(|_| is_mobilerl && step + 1 == now);
        let text = head(step) + &wording::no_effect(&turn.history[truncation.steps..step]);
        messages.push(Message::new(Role::User, shown.and_then(|it| prompt.image(it)), escape_special_tokens(&text)));
        let reply = match decision.action {
            Action::Unreadable { .. } if decision.reply.trim().is_empty() => "(no reply)".to_owned(),
            Action::Unreadable { .. } => escape_special_tokens(&one_line(&decision.reply, UNREADABLE_LENGTH)),
            _ => answers::history_reply(decision, space),
        };
        messages.push(Message::new(Role::Assistant, None, reply));
    }
    // AutoGLM goes by the image alone, and would be blind without one.
    let shows_elements = is_mobilerl || image.is_none();
    let elements = shows_elements.then(|| truncation.shorten(list::render(&turn.observation.dump, space)));
    let elements = elements.map(|list| format!("\n{}", list.trim_end())).unwrap_or_default();
    let text = head(now) + &elements + &wording::remarks(prompt, turn, space, shows_elements);
    messages.push(Message::new(Role::User, image, escape_special_tokens(&text)));
    messages
}

/// As Python's `json.dumps` writes a name, with `ensure_ascii` off.
fn json_string(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}
