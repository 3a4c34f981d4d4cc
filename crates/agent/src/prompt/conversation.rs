//! The layout of MobileRL and Open-AutoGLM: a user's message and the model's reply for every step.

use super::config::Prompt;
use super::message::{Message, Role};
use super::text::escape_special_tokens;
use super::{Truncation, answers, apps, list, wording};
use crate::{Profile, Turn};

pub fn messages(prompt: &Prompt, turn: &Turn, truncation: Truncation) -> Vec<Message> {
    let apps = apps::at_each_step(prompt.profile, turn);
    // MobileRL was trained and measured with this tag.
    let is_tagged = prompt.profile == Profile::MobileRl && turn.benchmark == Some("AndroidWorld");
    let tag = if is_tagged { "[AndroidWorld Benchmark]" } else { "" };
    let task = format!("{tag}{}{}", turn.instruction, truncation.remark_on_steps());
    let head = |step: usize| {
        let opening = if step == truncation.steps { &task } else { "** Screen Info **" };
        format!("{opening}\n\n{{\"current_app\": {}}}", json_string(&apps[step]))
    };
    let (now, image) = (turn.history.len(), prompt.image(&turn.observation));
    let space = prompt.space(&turn.observation);
    let mut messages = Vec::new();
    for (step, decision) in turn.history.iter().enumerate().skip(truncation.steps) {
        let text = head(step) + &wording::no_effect(&turn.history[truncation.steps..step]);
        messages.push(Message::new(Role::User, prompt.earlier_image(turn, step), escape_special_tokens(&text)));
        messages.push(Message::new(Role::Assistant, None, answers::history_reply(decision, space)));
    }
    // AutoGLM goes by the image alone, and would be blind without one.
    let shows_elements = prompt.profile.reads_dump() || image.is_none();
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
