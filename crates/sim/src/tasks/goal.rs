//! The state that a task wants, and the verdict.

use super::Answer;
use super::differences::{Mismatch, mismatches};
use crate::described::Request;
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
    /// What is asked of a described app.
    pub request: Option<Request>,
    /// Why the task cannot be done, if the right end is to give up.
    pub impossible: Option<String>,
    /// What is wanted once this is met, as in "add it and then delete it", whose end state is the start's.
    pub sequel: Option<Box<Goal>>,
}

impl Goal {
    /// The goal of leaving everything as it is.
    pub fn new(world: World) -> Self {
        let (changed, page, question, source, request, impossible, sequel) = Default::default();
        Self { world, changed, page, question, source, request, impossible, sequel }
    }

    /// Call it after each action. It becomes its sequel when the time has come.
    pub fn advance(&mut self, system: &System) {
        let is_due = self.sequel.is_some() && self.has_data(system) && self.unmet_besides_data(system, "").is_none();
        if let Some(sequel) = self.sequel.take_if(|_| is_due) {
            *self = *sequel;
        }
    }

    /// The apps of `world` whose data is not as wanted.
    pub fn apps_to_change(&self, world: &World) -> impl Iterator<Item = usize> {
        let differs = |&app: &usize| !world.0[app].program.has_data_of(&self.world.0[app].program);
        self.changed.iter().copied().chain(0..world.0.len()).filter(differs)
    }

    /// Whether a task is fulfilled that was finished with `message`.
    pub fn is_met(&self, system: &System, message: &str) -> bool {
        let is_last = self.impossible.is_none() && self.sequel.is_none();
        is_last && self.has_data(system) && self.unmet_besides_data(system, message).is_none()
    }

    /// Whether it is right to give up.
    pub fn allows_giving_up(&self, system: &System) -> bool {
        self.impossible.is_some() && self.has_data(system)
    }

    fn has_data(&self, system: &System) -> bool {
        self.apps_to_change(&system.world).next().is_none()
    }

    /// Where the data of `now` is not as wanted.
    pub fn mismatches(&self, start: &World, now: &World) -> Vec<Mismatch> {
        let differs = |&app: &usize| !now.0[app].program.has_data_of(&self.world.0[app].program);
        (0..now.0.len()).filter(differs).flat_map(|app| mismatches(app, [start, &self.world, now])).collect()
    }

    /// What is wrong with the open page or with the answer, in words.
    pub fn unmet_besides_data(&self, system: &System, message: &str) -> Option<String> {
        let is_open = |place: &Place| {
            system.front == place.app && system.process().program.fulfils(&system.top().page, &place.page)
        };
        if let Some(place) = self.page.as_ref().filter(|place| !is_open(place)) {
            let (wanted, front) = (system.world.0[place.app].info.name, system.process().info.name);
            return Some(match place.app == system.front {
                true => format!("{wanted}: another page than the wanted one is open"),
                false => format!("a page of {wanted} should be open, and {front} is in front"),
            });
        }
        if let Some(unmet) = self.request.as_ref().and_then(|request| request.unmet_view(system)) {
            return Some(unmet);
        }
        let (fact, _) = self.question.as_ref().filter(|(_, answer)| !answer.accepts(message))?;
        Some(match message.trim() {
            "" => format!("no answer was given, and it should be \"{}\"", fact.text),
            given => format!("the answer is \"{given}\", and should be \"{}\"", fact.text),
        })
    }
}
