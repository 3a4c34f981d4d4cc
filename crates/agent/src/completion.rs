//! From whatever a language model wrote to a decision.

use tapwright_screen::{Dump, Rect};

use crate::prompt::{copied, restore};
use crate::reply::space::Space;
use crate::reply::{Intent, arguments, quoting};
use crate::{Action, Decision, Observation, Profile, Prompt};

const CUT_OFF: &str = "the reply was stopped, by the token limit or a filter, before its call was complete";

/// What a language model wrote at one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// Its text.
    pub text: String,
    /// The reasoning, where a server has taken it out of the text. Otherwise empty.
    pub reasoning: String,
    /// Whether it was stopped before its end, as by the token limit.
    pub is_cut_off: bool,
}

impl Completion {
    /// A whole reply, with any reasoning in its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// What the model decided on `screen`, with coordinates as `profile` has them. [`Prompt::decision`] reads others.
    ///
    /// This never fails: a reply that names no action gives [`Action::Unreadable`]. The decision's `reply` is the
    /// model's own text, with separate reasoning put back as its think block.
    pub fn decision(&self, profile: Profile, screen: &Dump) -> Decision {
        self.decision_in(Space::new(profile, profile.coordinates(), screen.screen(), None), screen)
    }

    fn decision_in(&self, space: Space, screen: &Dump) -> Decision {
        let reply = self.whole_text();
        match self.read(&reply, space, screen) {
            Ok((action, Intent { question, presses_enter, no_effect, .. })) => {
                let decision = Decision::unless_covered(action, screen);
                Decision { reply, question, presses_enter, no_effect: no_effect.or(decision.no_effect), ..decision }
            }
            Err(cause) => Decision { reply, ..Decision::new("", Action::Unreadable { cause }, screen) },
        }
    }

    fn whole_text(&self) -> String {
        let (reasoning, text) = (self.reasoning.trim(), self.text.trim_start());
        if reasoning.is_empty() || text.starts_with("<think>") {
            return self.text.clone();
        }
        format!("<think>\n{}\n</think>\n{text}", quoting::escape_thought(reasoning))
    }

    /// The action in pixels, and all that the call asks for.
    fn read(&self, reply: &str, space: Space, screen: &Dump) -> Result<(Action, Intent), String> {
        let intent = match space.profile.syntax().read(reply) {
            Ok(parsed) if parsed.is_settled || !self.is_cut_off => parsed.intent.map_err(|error| error.to_string())?,
            Err(_) if reply.trim().is_empty() && !self.is_cut_off => return Err("the reply is empty".to_owned()),
            Err(error) if !self.is_cut_off => return Err(error.to_string()),
            _ => return Err(CUT_OFF.to_owned()),
        };
        let size = screen.screen();
        let action = intent.action.clone().map_areas(|numbers| (numbers, copied(numbers, screen, space)));
        for (name, (numbers, _)) in arguments::areas(&action).filter(|(_, (_, element))| element.is_none()) {
            space.check(name, *numbers).map_err(|error| error.to_string())?;
        }
        let action = action.map_areas(|(numbers, element)| element.unwrap_or_else(|| space.to_pixels(numbers)));
        // The largest coordinate scales to the first pixel past the screen, where a touch would hit nothing.
        let inside = |at: i32, side: u32| at.min(side as i32 - 1);
        let on_screen =
            |area: Rect| Rect { left: inside(area.left, size.width), top: inside(area.top, size.height), ..area };
        let action = match action.map_areas(on_screen) {
            Action::Type { text } => Action::Type { text: restore(&text) },
            Action::Finish { message } => Action::Finish { message: message.as_deref().map(restore) },
            Action::Launch { app } => Action::Launch { app: restore(&app) },
            Action::TakeOver { message } => Action::TakeOver { message: restore(&message) },
            Action::Note { message } => Action::Note { message: restore(&message) },
            other => other,
        };
        Ok((action, intent))
    }
}

impl Prompt {
    /// What a model that was asked in this way about `observation` has decided. See [`Completion::decision`].
    pub fn decision(&self, completion: &Completion, observation: &Observation) -> Decision {
        completion.decision_in(self.space(observation), &observation.dump)
    }
}
