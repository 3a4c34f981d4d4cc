//! The layout for any model: all in one message, which grows by one short line a step.

use super::text::{escape_special_tokens, one_line};
use super::{Cuts, Message, Prompt, Role, list, wording};
use crate::reply::space::Space;
use crate::reply::{Retold, quoting};
use crate::{Action, Decision, Turn};

/// A thought is the model's only memory of an earlier screen, so it keeps more than a label does.
const THOUGHT_LENGTH: usize = 400;
const LABEL_LENGTH: usize = 80;

pub fn message(prompt: &Prompt, turn: &Turn, cuts: Cuts) -> Message {
    let image = prompt.image(&turn.observation);
    let space = prompt.space_with(&turn.observation, || image.clone());
    let mut sections = vec![format!("Task: {}", turn.instruction)];
    if !turn.apps.is_empty() {
        sections.push(format!("Apps: {}", one_line(&turn.apps.join(", "), usize::MAX)));
    }
    if !turn.history.is_empty() {
        let steps =
            (1..).zip(&turn.history).skip(cuts.steps).map(|(number, it)| format!("\n{number}. {}", step(it, space)));
        sections.push(format!("Steps so far:{}{}", cuts.remark_on_steps(), steps.collect::<String>()));
    }
    if let Some(app) = &turn.observation.app {
        sections.push(format!("Current app: {}", one_line(app, LABEL_LENGTH)));
    }
    sections.push(format!("Screen:\n{}", cuts.shorten(list::render(&turn.observation.dump, space))));
    let text = sections.join("\n\n") + &wording::remarks(prompt, turn, space, true);
    Message::new(Role::User, image, escape_special_tokens(text.trim_end()))
}

fn step(decision: &Decision, space: Space) -> String {
    if matches!(decision.action, Action::Unreadable { .. }) {
        return "(no action)".to_owned();
    }
    let Retold { thought, action, .. } = Retold::new(decision, space);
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
