//! A decision in the coordinates of a prompt, whoever made it and in whichever coordinates.

use std::mem::discriminant;

use tapwright_screen::Rect;

use crate::reply::space::{Space, Written};
use crate::reply::{arguments, frame};
use crate::{Action, Decision};

pub struct Rescaled<'a> {
    /// Still escaped.
    pub thought: String,
    pub action: Action<Written>,
    /// The call as the reply has it, if its numbers are of this space already.
    pub own_call: Option<&'a str>,
    /// As the phone was held then.
    pub space: Space,
}

impl<'a> Rescaled<'a> {
    /// `space` is that of the screen now. The phone may have been turned since the decision.
    pub fn new(decision: &'a Decision, space: Space) -> Self {
        let (thought, call) = frame::read(&decision.reply).ok().map(|it| (it.thought, it.call)).unzip();
        let (thought, done) = (thought.unwrap_or_default(), &decision.action);
        let said = call.and_then(|call| Some((arguments::action(&call).ok()?, call.source)));
        let said = said
            .filter(|(action, _)| discriminant(&action.clone().map_areas(|_| Rect::default())) == discriminant(done));
        let is_in = |space: Space| {
            said.as_ref().is_some_and(|(action, _)| {
                arguments::areas(action).zip(arguments::areas(done)).all(|(said, done)| space.means(*said.1, *done.1))
            })
        };
        if let Some(((action, source), space)) =
            said.clone().zip([space, space.turned()].into_iter().find(|it| is_in(*it)))
        {
            return Self { thought, action: action.map_areas(Written::nearest), own_call: Some(source), space };
        }
        let relative = Space::relative(space.screen);
        let space = if !is_in(relative) && is_in(relative.turned()) { space.turned() } else { space };
        Self { thought, action: done.clone().map_areas(|area| space.write(area)), own_call: None, space }
    }
}
