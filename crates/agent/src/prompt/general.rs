//! The layout for any model: all in one message, which grows by one short line a step.

use super::config::Prompt;
use super::message::{Message, Role};
use super::rescale::Rescaled;
use super::text::{escape_special_tokens, one_line};
use super::{Truncation, list, wording};
use crate::reply::quoting;
use crate::reply::space::Space;
use crate::{Action, Decision, Turn};

/// A thought is the model's only memory of an earlier screen, so it keeps more than a label does.
const THOUGHT_LENGTH: usize = 400;
const LABEL_LENGTH: usize = 80;

pub fn message(prompt: &Prompt, turn: &Turn, truncation: Truncation) -> Message {
    let image = prompt.image(&turn.observation);
    let space = prompt.space(&turn.observation);
    let mut sections = vec![format!("Task: {}", turn.instruction)];
    if !turn.apps.is_empty() {
        sections.push(format!("Apps: {}", one_line(&turn.apps.join(", "), usize::MAX)));
    }
    if !turn.history.is_empty() {
        let steps = (1..)
            .zip(&turn.history)
            .skip(truncation.steps)
            .map(|(number, it)| format!("\n{number}. {}", step(it, space)));
        sections.push(format!("Steps so far:{}{}", truncation.remark_on_steps(), steps.collect::<String>()));
    }
    if let Some(app) = &turn.observation.app {
        sections.push(format!("Current app: {}", one_line(app, LABEL_LENGTH)));
    }
    sections.push(format!("Screen:\n{}", truncation.shorten(list::render(&turn.observation.dump, space))));
    let text = sections.join("\n\n") + &wording::remarks(prompt, turn, space, true);
    Message::new(Role::User, image, escape_special_tokens(text.trim_end()))
}

fn step(decision: &Decision, space: Space) -> String {
    if matches!(decision.action, Action::Unreadable { .. }) {
        return "(no action)".to_owned();
    }
    let Rescaled { thought, action, .. } = Rescaled::new(decision, space);
    let mut line = action.to_string();
    if let Some(label) = &decision.label {
        line += &format!(" on \"{}\"", one_line(label, LABEL_LENGTH));
    }
    if let Some(why) = wording::why_no_effect(decision) {
        line += &format!(" (did nothing: {why})");
    }
    if !thought.trim().is_empty() {
        line += &format!(" Thought: {}", one_line(&quoting::unescape_thought(&thought), THOUGHT_LENGTH));
    }
    line
}
