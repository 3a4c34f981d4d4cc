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
        self.unmet_goal(system, message).is_none()
    }

    /// The first thing that is not as wanted, in words.
    pub fn unmet_goal(&self, system: &System, message: &str) -> Option<String> {
        let name = |app: usize| system.world.0[app].info.name;
        let is_open = |place: &Place| {
            system.front == place.app && system.process().program.fulfils(&system.top().page, &place.page)
        };
        if let Some(app) = self.apps_to_change(&system.world).next() {
            return Some(match self.changed.contains(&app) {
                true => format!("the data of {} is not what the task asks for", name(app)),
                false => format!("the data of {} was changed, which the task does not ask for", name(app)),
            });
        }
        if let Some(place) = self.page.as_ref().filter(|place| !is_open(place)) {
            return Some(format!("the wanted page of {} is not open", name(place.app)));
        }
        let (fact, _) = self.question.as_ref().filter(|(_, answer)| !answer.accepts(message))?;
        Some(format!("the answer is \"{}\"", fact.text))
    }
}
