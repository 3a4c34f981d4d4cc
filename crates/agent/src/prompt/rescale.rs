//! A decision in the coordinates of a prompt, whoever made it and in whichever coordinates.

use std::mem::discriminant;

use tapwright_screen::Rect;

use crate::reply::space::{Space, Written};
use crate::reply::{Parsed, arguments};
use crate::{Action, Decision, Profile};

pub struct Rescaled<'a> {
    /// Still escaped.
    pub thought: String,
    /// The reply's sentence on its action, or nothing. Still escaped.
    pub summary: String,
    pub action: Action<Written>,
    /// The call as the reply has it, if its syntax and its numbers are those of this space already.
    pub own_call: Option<&'a str>,
    /// As the phone was held then.
    pub space: Space,
}

impl<'a> Rescaled<'a> {
    /// `space` is that of the screen now. The phone may have been turned since the decision.
    pub fn new(decision: &'a Decision, space: Space) -> Self {
        let (parsed, done) = (space.profile.syntax().read_any(&decision.reply), &decision.action);
        let (thought, summary) = parsed.as_ref().map(|it| (it.thought.clone(), it.summary.clone())).unwrap_or_default();
        let form = |profile: Profile| (profile.syntax(), profile == Profile::Qwen35);
        let said = parsed.and_then(|Parsed { intent, source, profile, .. }| {
            Some((intent.ok()?.action, (form(profile) == form(space.profile)).then_some(source)))
        });
        let said = said
            .filter(|(action, _)| discriminant(&action.clone().map_areas(|_| Rect::default())) == discriminant(done));
        let is_in = |space: Space| {
            said.as_ref().is_some_and(|(action, _)| {
                arguments::areas(action).zip(arguments::areas(done)).all(|(said, done)| space.means(*said.1, *done.1))
            })
        };
        if let Some(((action, own_call), space)) =
            said.clone().zip([space, space.turned()].into_iter().find(|it| is_in(*it)))
        {
            return Self { thought, summary, action: action.map_areas(Written::nearest), own_call, space };
        }
        let relative = Space::relative(space.screen);
        let space = if !is_in(relative) && is_in(relative.turned()) { space.turned() } else { space };
        Self { thought, summary, action: done.clone().map_areas(|area| space.write(area)), own_call: None, space }
    }
}
