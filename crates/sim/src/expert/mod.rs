//! A policy that fulfils every task that can be fulfilled, from any state.
//!
//! It keeps no plan. At each step it compares the phone with the task's goal (`strategy`), and lets the app's own
//! expert say what comes next.

mod strategy;

use std::cell::RefCell;

use tapwright_agent::{Action, Choice, Cue, Decision, Fault, Policy, Rationale, Task, Turn};

use crate::described::Teacher;
use crate::instance::Instance;
use crate::navigation::{Move, Navigator, subject};
use crate::os::Device;
use crate::tasks::Goal;

/// The expert of one task. It acts through the nine actions alone, and gives a rationale for each.
///
/// It knows the phone's state by repeating a turn's history on a phone of its own, so no policy needs a way into the
/// phone that is played on. In a coded app it knows where everything is. In a described app it acts only on what the
/// episode has shown, and its decision lists every right action in [`Decision::choices`] where there are several.
pub struct Expert {
    instance: Instance,
    replica: RefCell<Replica>,
}

/// Its own phone, with the actions that this has been through.
struct Replica {
    device: Device,
    goal: Goal,
    done: Vec<Action>,
    teacher: Option<Teacher>,
}

impl Replica {
    fn new(instance: &Instance) -> Self {
        let (device, mut teacher) =
            (Device::new(instance.start.clone()), instance.goal.request.as_ref().map(|_| Teacher::default()));
        teacher.iter_mut().for_each(|teacher| teacher.observe(&device));
        Self { device, goal: instance.goal.clone(), done: Vec::new(), teacher }
    }
}

impl Expert {
    /// Fails if the task cannot be set up.
    pub fn new(task: &Task) -> Result<Self, Fault> {
        Instance::new(task).map(Self::of)
    }

    pub(crate) fn of(instance: Instance) -> Self {
        Self { replica: RefCell::new(Replica::new(&instance)), instance }
    }

    /// Every right action on this turn, the one that it takes itself first. A coded app's expert knows only one.
    pub fn right_actions(&self, turn: &Turn) -> Vec<Action> {
        self.moves(turn).0.into_iter().map(|it| it.action).collect()
    }

    /// With the instruction's words for the part of the task that they serve.
    fn moves(&self, turn: &Turn) -> (Vec<Move>, String) {
        let replica = &mut *self.replica.borrow_mut();
        let history = turn.history.iter().map(Decision::input);
        if !history.clone().take(replica.done.len()).eq(replica.done.iter().cloned()) {
            *replica = Replica::new(&self.instance);
        }
        for action in history.skip(replica.done.len()) {
            replica.device.act(&action);
            replica.goal.advance(&replica.device.system);
            replica.teacher.iter_mut().for_each(|teacher| teacher.observe(&replica.device));
            replica.done.push(action);
        }
        let goal = &replica.goal;
        match replica.teacher.as_ref().zip(goal.request.as_ref()) {
            Some((teacher, request)) => teacher.moves(goal, request, &replica.device),
            None => {
                let navigator = Navigator::new(&replica.device, &self.instance.instruction);
                (vec![strategy::next_move(goal, &navigator, &turn.observation.dump)], String::new())
            }
        }
    }

    fn decide(&self, turn: &Turn) -> Decision {
        let (instruction, dump, (moves, part)) = (&turn.instruction, &turn.observation.dump, self.moves(turn));
        let Move { action, cue, about } = &moves[0];
        let named = subject::find(instruction, about);
        let cue = if *cue == Cue::Named && named.is_none() { Cue::Meant } else { *cue };
        let part = Some(part.as_str()).filter(|part| !part.is_empty() && instruction.contains(part));
        let subject = named.or(part).unwrap_or(instruction.trim_end_matches('.')).to_owned();
        let mut decision = Decision::reasoned(Rationale { subject, cue }, action.clone(), dump);
        if moves.len() > 1 {
            decision.choices =
                moves.iter().map(|it| Choice::new(it.action.clone(), 1.0 / moves.len() as f32, dump)).collect();
        }
        decision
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
