//! A phone that does nothing which another of its group has done already.
//!
//! Where the task and the actions decide everything, the episodes of a group see the same screens until they part
//! ways. So a twin only notes its actions, and carries them out when it needs a screen that no other has seen.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Task};

use super::Phones;

/// What the twins of one task have found out. A state is a list of actions, known by a number; 0 is the start.
#[derive(Clone, Default)]
pub struct Findings(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    instruction: Option<String>,
    apps: Option<Vec<String>>,
    /// For each state, the actions taken there and the states that they lead to.
    ways: HashMap<usize, Vec<(Action, usize)>>,
    last_state: usize,
    screens: HashMap<usize, Observation>,
    verdicts: HashMap<usize, bool>,
}

impl Findings {
    /// Twins move in step, so a screen is of no use once all have seen it.
    pub fn forget_screens(&self) {
        self.known().screens.clear();
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Twin<'a, P: Phones> {
    phones: &'a P,
    findings: Findings,
    task: &'a Task,
    pub state: usize,
    phone: Option<P::Phone>,
    /// Noted, but not yet carried out.
    pending: Vec<Action>,
}

impl<'a, P: Phones> Twin<'a, P> {
    /// All that share `findings` must have one `task`.
    pub fn new(phones: &'a P, task: &'a Task, findings: Findings) -> Self {
        Self { phones, findings, task, state: 0, phone: None, pending: Vec::new() }
    }

    async fn caught_up(&mut self) -> Result<&mut P::Phone, Fault> {
        let phone = match &mut self.phone {
            Some(phone) => phone,
            none => {
                let mut phone = self.phones.phone();
                let instruction = phone.reset(self.task).await?;
                self.findings.known().instruction = Some(instruction);
                none.insert(phone)
            }
        };
        for action in self.pending.drain(..) {
            phone.act(&action).await?;
        }
        Ok(phone)
    }
}

impl<P: Phones> Phone for Twin<'_, P> {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        if let Some(screen) = self.findings.known().screens.get(&self.state) {
            return Ok(screen.clone());
        }
        let screen = self.caught_up().await?.observe(picture_side).await?;
        self.findings.known().screens.insert(self.state, screen.clone());
        Ok(screen)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        let Known { ways, last_state, .. } = &mut *self.findings.known();
        let ways = ways.entry(self.state).or_default();
        self.state = ways.iter().find(|(taken, _)| taken == action).map(|&(_, state)| state).unwrap_or_else(|| {
            *last_state += 1;
            ways.push((action.clone(), *last_state));
            *last_state
        });
        self.pending.push(action.clone());
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        if let Some(apps) = &self.findings.known().apps {
            return Ok(apps.clone());
        }
        let apps = self.caught_up().await?.apps().await?;
        Ok(self.findings.known().apps.insert(apps).clone())
    }
}

impl<P: Phones> Environment for Twin<'_, P> {
    /// A twin plays its own task, once.
    async fn reset(&mut self, _: &Task) -> Result<String, Fault> {
        if self.findings.known().instruction.is_none() {
            self.caught_up().await?;
        }
        Ok(self.findings.known().instruction.clone().expect("a phone that is set up notes its instruction"))
    }

    async fn score(&mut self) -> Result<bool, Fault> {
        if let Some(&verdict) = self.findings.known().verdicts.get(&self.state) {
            return Ok(verdict);
        }
        let verdict = self.caught_up().await?.score().await?;
        self.findings.known().verdicts.insert(self.state, verdict);
        Ok(verdict)
    }
}
