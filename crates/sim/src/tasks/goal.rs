//! The state that a task wants, and the verdict.

use super::Answer;
use crate::os::{AnyPage, System, World};
use crate::ui::Key;

/// A page of one of the world's apps.
#[derive(Clone)]
pub struct Place {
    pub app: usize,
    pub page: AnyPage,
}

/// Where the phone shows some text.
#[derive(Clone)]
pub struct Fact {
    pub place: Place,
    pub key: Key,
    pub text: String,
}

#[derive(Clone)]
pub struct Goal {
    /// The wanted data of every app, those that the task leaves alone too. That is how damage fails it.
    pub world: World,
    /// The apps that the task changes, in the order of its instruction.
    pub changed: Vec<usize>,
    /// The page that must be open at the end.
    pub page: Option<Place>,
    pub question: Option<(Fact, Answer)>,
    /// For the expert: where to copy text that the instruction does not hold.
    pub source: Option<Fact>,
}

impl Goal {
    /// The goal of leaving everything as it is.
    pub fn new(world: World) -> Self {
        Self { world, changed: Vec::new(), page: None, question: None, source: None }
    }

    /// The apps of `world` whose data is not as wanted.
    pub fn apps_to_change(&self, world: &World) -> impl Iterator<Item = usize> {
        let differs = |&app: &usize| !world.0[app].program.has_data_of(&*self.world.0[app].program);
        self.changed.iter().copied().chain(0..world.0.len()).filter(differs)
    }

    /// `message` is that of `Finish`.
    pub fn is_met(&self, system: &System, message: &str) -> bool {
        let is_open = |place: &Place| {
            system.front == place.app && system.process().program.fulfils(&system.top().page, &place.page)
        };
        self.apps_to_change(&system.world).next().is_none()
            && self.page.as_ref().is_none_or(is_open)
            && self.question.as_ref().is_none_or(|(_, answer)| answer.accepts(message))
    }
}
