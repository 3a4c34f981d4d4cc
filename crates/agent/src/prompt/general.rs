//! The layout for any model: all in one message, which grows by one short line a step.

use std::mem::discriminant;

use tapwright_screen::{Format, Options, Size};

use super::text::{as_text, one_line};
use super::{Cuts, Message, Prompt, Role, wording};
use crate::{Action, Decision, Reply, Turn};

/// A thought is the model's only memory of an earlier screen, so it keeps more than a label does.
const THOUGHT_LENGTH: usize = 400;
const LABEL_LENGTH: usize = 80;

pub fn message(prompt: &Prompt, turn: &Turn, cuts: Cuts) -> Message {
    let dump = &turn.observation.dump;
    let mut sections = vec![format!("Task: {}", turn.instruction)];
    if !turn.apps.is_empty() {
        sections.push(format!("Apps: {}", one_line(&turn.apps.join(", "), usize::MAX)));
    }
    if !turn.history.is_empty() {
        let steps = (1..)
            .zip(&turn.history)
            .skip(cuts.steps)
            .map(|(number, it)| format!("\n{number}. {}", step(it, dump.screen())));
        sections.push(format!("Steps so far:{}{}", cuts.remark_on_steps(), steps.collect::<String>()));
    }
    if let Some(app) = &turn.observation.app {
        sections.push(format!("Current app: {}", one_line(app, LABEL_LENGTH)));
    }
    sections.push(format!("Screen:\n{}", cuts.shorten(dump.render(Format::Compact, &Options::default()))));
    let text = sections.join("\n\n") + &wording::remarks(prompt, turn, true);
    Message::new(Role::User, prompt.picture(&turn.observation), as_text(text.trim_end()))
}

fn step(decision: &Decision, screen: Size) -> String {
    if matches!(decision.action, Action::Unreadable { .. }) {
        return "(no action)".to_owned();
    }
    let done = decision.action.clone().map_areas(|area| area.to_relative(screen));
    // The reply's own box is right even if the phone has been turned since.
    let written =
        Reply::parse(&decision.reply, screen).ok().filter(|it| discriminant(&it.action) == discriminant(&done));
    let Reply { thought, action } = written.unwrap_or(Reply { thought: String::new(), action: done });
    let mut line = action.to_string();
    if let Some(label) = &decision.label {
        line += &format!(" on \"{}\"", one_line(label, LABEL_LENGTH));
    }
    if !thought.trim().is_empty() {
        line += &format!(" Thought: {}", one_line(&thought, THOUGHT_LENGTH));
    }
    line
}
