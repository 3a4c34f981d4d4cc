//! The layouts of the models that go by screenshots alone, each as its authors' own client has it.

use super::config::Prompt;
use super::message::{Message, Part, Role};
use super::text::{escape_special_tokens, one_line};
use super::{Truncation, answers, list, wording};
use crate::reply::space::Space;
use crate::{Profile, Screenshot, Turn};

/// What Qwen2.5-VL's chat template says where a conversation has no system message, as that of UI-TARS has none.
const TEMPLATE_SYSTEM: &str = "You are a helpful assistant.";
const NO_LONGER_SHOWN: &str = "This screenshot is no longer shown.";

struct Layout<'a> {
    prompt: &'a Prompt,
    turn: &'a Turn,
    truncation: Truncation,
    space: Space,
    /// Of the screen now.
    image: Option<Screenshot>,
}

/// All messages, with the system's.
pub fn messages(prompt: &Prompt, turn: &Turn, truncation: Truncation) -> Vec<Message> {
    let image = prompt.image(&turn.observation);
    let space = prompt.space(&turn.observation);
    let layout = Layout { prompt, turn, truncation, space, image };
    let mut system = prompt.system_prompt();
    if prompt.system.is_none() && !turn.apps.is_empty() {
        system += &format!("\nThe apps: {}", escape_special_tokens(&one_line(&turn.apps.join(", "), usize::MAX)));
    }
    let task = escape_special_tokens(&turn.instruction) + &truncation.remark_on_steps();
    let rest = match prompt.profile {
        Profile::Qwen3Vl => layout.qwen3_vl(&task),
        Profile::Qwen35 => layout.qwen3_5(&task),
        Profile::GuiOwl => layout.gui_owl(&task),
        Profile::UiTars => {
            let instructions = std::mem::replace(&mut system, TEMPLATE_SYSTEM.to_owned());
            let heading = if prompt.system.is_none() { "\n\n## User Instruction" } else { "" };
            layout.after_the_task(format!("{instructions}{heading}\n{task}"))
        }
        _ => layout.after_the_task(task),
    };
    [Message::new(Role::System, None, system)].into_iter().chain(rest).collect()
}

impl Layout<'_> {
    /// One message: the task, a sentence for each step, and the screen.
    fn qwen3_vl(&self, task: &str) -> Vec<Message> {
        let step = |step: usize| format!("Step {}: {}; ", step + 1, self.summary(step).replace('"', ""));
        let progress = String::from_iter((self.truncation.steps..self.now()).map(step));
        vec![user(Some(format!("The user query: {task}\nTask progress: {progress}\n")), self.screen(self.now()))]
    }

    /// A sentence for each older step, and then the latest screens with their replies.
    fn gui_owl(&self, task: &str) -> Vec<Message> {
        let first = (self.now() + 1).saturating_sub(self.prompt.profile.screenshots()).max(self.truncation.steps);
        let older = (self.truncation.steps..first).map(|step| format!("Step{}: {}", step + 1, self.summary(step)));
        let older = Some(Vec::from_iter(older).join("\n")).filter(|lines| !lines.is_empty());
        let mut opening = Some(format!(
            "Choose the next action from the screenshot, the instruction and the previous actions.\n\n\
             Instruction: {task}\n\nPrevious actions:\n{}",
            older.as_deref().unwrap_or("None")
        ));
        self.exchanges(first, |screen| {
            Some(match opening.take() {
                Some(opening) => user(Some(opening), screen),
                None => user(None, or_placeholder(screen)),
            })
        })
    }

    /// Every reply, and after each the screen as the tool's response.
    ///
    /// The chat template makes just this of a message from a tool, in which few servers take an image.
    fn qwen3_5(&self, task: &str) -> Vec<Message> {
        let mut opening = Some(format!("The user query: {task}\n"));
        self.exchanges(self.truncation.steps, |screen| {
            Some(match opening.take() {
                Some(opening) => user(Some(opening), or_placeholder(screen)),
                None => {
                    let closer = Part::Text("\n</tool_response>".to_owned());
                    user(Some("<tool_response>\n".to_owned()), or_placeholder(screen).into_iter().chain([closer]))
                }
            })
        })
    }

    /// The task by itself, and then every reply. Only the latest ones have a message with their screen before them.
    fn after_the_task(&self, task: String) -> Vec<Message> {
        let has_image = |screen: &[Part]| screen.iter().any(|part| matches!(part, Part::Image(_)));
        let mut steps = self.truncation.steps..;
        let exchanges = self.exchanges(self.truncation.steps, |screen| {
            (steps.next() == Some(self.now()) || has_image(&screen)).then(|| user(None, screen))
        });
        [Message::new(Role::User, None, task)].into_iter().chain(exchanges).collect()
    }

    /// For each step from `first` on, the message that `show` makes of its screen, and its reply if it has one yet.
    fn exchanges(&self, first: usize, mut show: impl FnMut(Vec<Part>) -> Option<Message>) -> Vec<Message> {
        let reply = |step: usize| {
            let reply = answers::history_reply(self.turn.history.get(step)?, self.space);
            Some(Message::new(Role::Assistant, None, reply))
        };
        (first..=self.now()).flat_map(|step| [show(self.screen(step)), reply(step)]).flatten().collect()
    }

    /// The image of a step while it is shown, and what the model must know beside it.
    fn screen(&self, step: usize) -> Vec<Part> {
        let Self { prompt, turn, truncation, space, .. } = *self;
        let (image, words) = if step < self.now() {
            (prompt.earlier_image(turn, step), wording::no_effect(&turn.history[..step]))
        } else {
            // The model would be blind with neither.
            let elements =
                self.image.is_none().then(|| truncation.shorten(list::render(&turn.observation.dump, space)));
            let remarks = wording::remarks(prompt, turn, space, elements.is_some());
            (self.image.clone(), elements.unwrap_or_default().trim_end().to_owned() + &remarks)
        };
        let words = Some(escape_special_tokens(&words)).filter(|words| !words.is_empty());
        let words =
            words.map(|words| if image.is_none() && !words.starts_with('\n') { format!("\n{words}") } else { words });
        image.map(Part::Image).into_iter().chain(words.map(Part::Text)).collect()
    }

    fn summary(&self, step: usize) -> String {
        let decision = &self.turn.history[step];
        let why =
            wording::why_no_effect(decision).map(|why| format!(" (did nothing: {})", escape_special_tokens(&why)));
        answers::summary(decision, self.space) + &why.unwrap_or_default()
    }

    fn now(&self) -> usize {
        self.turn.history.len()
    }
}

fn or_placeholder(screen: Vec<Part>) -> Vec<Part> {
    if screen.is_empty() { vec![Part::Text(NO_LONGER_SHOWN.to_owned())] } else { screen }
}

/// Texts that meet are joined, since servers of text-only models take a message as one string.
fn user(opening: Option<String>, rest: impl IntoIterator<Item = Part>) -> Message {
    let mut parts = Vec::from_iter(opening.map(Part::Text));
    for part in rest {
        match (parts.last_mut(), part) {
            (Some(Part::Text(text)), Part::Text(more)) => text.push_str(&more),
            (_, part) => parts.push(part),
        }
    }
    Message { role: Role::User, parts }
}
