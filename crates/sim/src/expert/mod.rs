//! A policy that fulfils every task that can be fulfilled, from any state.
//!
//! It keeps no plan. At each step it compares the phone with the task's goal (`strategy`), lets the app say which
//! control comes next (`guide`), works out how that control is used (`navigator`), and brings it into sight (`reach`).

mod guide;
mod navigator;
mod plan;
mod reach;
mod strategy;
mod subject;

use std::cell::RefCell;

pub use guide::Guide;
pub use navigator::Navigator;
use plan::Move;
pub use plan::{DONE, Plan};
use tapwright_agent::{Action, Cue, Decision, Fault, Policy, Rationale, Task, Turn};

use crate::instance::Instance;
use crate::os::Device;

/// The expert of one task. It acts through the nine actions alone, and gives a rationale for each.
///
/// It knows the phone's state by repeating a turn's history on a phone of its own, so no policy needs a way into the
/// phone that is played on.
pub struct Expert {
    instance: Instance,
    /// Its own phone, and the actions that this has been through.
    replica: RefCell<(Device, Vec<Action>)>,
}

impl Expert {
    /// Fails if the task cannot be set up.
    pub fn new(task: &Task) -> Result<Self, Fault> {
        Instance::new(task).map(Self::of)
    }

    pub(crate) fn of(instance: Instance) -> Self {
        Self { replica: RefCell::new((Device::new(instance.start.clone()), Vec::new())), instance }
    }

    fn decide(&self, turn: &Turn) -> Decision {
        let (device, done) = &mut *self.replica.borrow_mut();
        let history = turn.history.iter().map(Decision::input);
        if !history.clone().take(done.len()).eq(done.iter().cloned()) {
            (*device, *done) = (Device::new(self.instance.start.clone()), Vec::new());
        }
        for action in history.skip(done.len()) {
            device.act(&action);
            done.push(action);
        }

        let (instruction, dump) = (&self.instance.instruction, &turn.observation.dump);
        let Move { action, cue, about } =
            strategy::next_move(&self.instance.goal, &Navigator::new(device, instruction), dump);
        let named = subject::find(instruction, &about);
        let cue = if cue == Cue::Named && named.is_none() { Cue::Meant } else { cue };
        let rationale = Rationale { subject: named.unwrap_or(instruction.trim_end_matches('.')).to_owned(), cue };
        Decision::reasoned(rationale, action, dump)
    }
}

impl Policy for Expert {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        Ok(turns.iter().map(|turn| self.decide(turn)).collect())
    }
}
