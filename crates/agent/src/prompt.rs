//! What a language model is shown of a turn: messages of text and images, in no server's format.
//!
//! `general` lays out one message. `conversation` lays out the whole episode as the released checkpoints know it, with
//! the app names of `apps`. `visual` has the layouts of the models that go by screenshots alone, and `instructions`
//! their system prompts. `list` gives the screen's elements and `answers` the replies, both in the prompt's
//! coordinates (`rescale`). `wording` holds what is said in our own voice, and `text` keeps everyone else's words from
//! being taken for structure. `truncation` shortens a prompt that is too long.

mod answers;
mod apps;
mod config;
mod conversation;
mod general;
mod grid;
mod instructions;
mod list;
mod message;
mod rescale;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_visual;
mod text;
mod truncation;
mod visual;
mod wording;

pub use self::config::Prompt;
pub use self::grid::PatchGrid;
pub(crate) use self::list::copied;
pub use self::message::{Message, Part, Role};
pub use self::text::escape_special_tokens;
pub(crate) use self::text::{break_tags, restore};
use self::truncation::{MOST_LINES, Truncation, largest_fitting};
use crate::Profile;
use crate::{Action, Decision, Observation, Reply, Turn};

impl Prompt {
    /// The messages that ask for the action of `turn`. After a step that did nothing they say why.
    pub fn messages(&self, turn: &Turn) -> Vec<Message> {
        self.messages_with(turn, Truncation::default())
    }

    /// The text at the start of the messages, which tells the model how to reply.
    pub fn system_prompt(&self) -> String {
        self.system.clone().unwrap_or_else(|| wording::system(self))
    }

    /// The screen's elements as the messages list them, in the coordinates that a reply has.
    pub fn screen(&self, observation: &Observation) -> String {
        list::render(&observation.dump, self.space(observation))
    }

    fn messages_with(&self, turn: &Turn, truncation: Truncation) -> Vec<Message> {
        let rest = match self.profile {
            Profile::General => vec![general::message(self, turn, truncation)],
            Profile::MobileRl | Profile::AutoGlm => conversation::messages(self, turn, truncation),
            _ => return visual::messages(self, turn, truncation),
        };
        [Message::new(Role::System, None, self.system_prompt())].into_iter().chain(rest).collect()
    }

    /// How a model that is asked in this way should answer `turn`, if it is to make `decision`.
    pub fn answer(&self, turn: &Turn, decision: &Decision) -> String {
        answers::target_reply(decision, self.space(&turn.observation), true)
    }

    /// What a model is trained on, if it is to make `decision`: the turn to ask it with, and the answer. `None` for an
    /// unreadable reply.
    ///
    /// The turn's earlier replies take the answer's form, as they will have when the model plays. So they lose their
    /// reasoning if the answer has none.
    pub fn example(&self, turn: &Turn, decision: &Decision) -> Option<(Turn, String)> {
        let is_readable = |decision: &Decision| !matches!(decision.action, Action::Unreadable { .. });
        let with_thought = Reply::thought_of(&decision.reply).is_some_and(|thought| !thought.is_empty());
        let (space, mut turn) = (self.space(&turn.observation), turn.clone());
        for earlier in turn.history.iter_mut().filter(|earlier| is_readable(earlier)) {
            earlier.reply = answers::target_reply(earlier, space, with_thought);
        }
        is_readable(decision).then(|| (turn, answers::target_reply(decision, space, true)))
    }

    /// The fullest messages for `turn` that `fit`, and a warning for each kind of thing that they leave out. They tell
    /// the model of that too. `None` if the task alone does not fit.
    pub fn truncated_messages(
        &self,
        turn: &Turn,
        fit: impl Fn(&[Message]) -> bool,
    ) -> Option<(Vec<Message>, Vec<String>)> {
        let whole = self.messages(turn);
        if fit(&whole) {
            return Some((whole, Vec::new()));
        }
        let (all, fits) = (turn.history.len(), |truncation| fit(&self.messages_with(turn, truncation)));
        let truncation = match largest_fitting(all, |kept| fits(Truncation { steps: all - kept, lines_kept: None })) {
            Some(kept) => Truncation { steps: all - kept, lines_kept: None },
            None => {
                let keeping = |lines| Truncation { steps: all, lines_kept: Some(lines) };
                keeping(largest_fitting(MOST_LINES, |lines| fits(keeping(lines)))?)
            }
        };
        let of_steps = (truncation.steps > 0).then(|| format!("the oldest {} of {all} steps", truncation.steps));
        let of_lines = truncation.lines_kept.map(|kept| format!("the screen's list after its first {kept} lines"));
        let warnings =
            of_steps.into_iter().chain(of_lines).map(|it| format!("the prompt is too long, and leaves out {it}"));
        Some((self.messages_with(turn, truncation), warnings.collect()))
    }
}
