//! One attempt at one episode.

use std::hash::{DefaultHasher, Hash, Hasher};

use tapwright_agent::{Action, Environment, Fault, Run, RunSettings, Task, Turn};
use tapwright_policy::Sample;

use super::twin::Twin;
use super::{Order, Phones, Recorded, Trajectory};

pub struct Player<'a, P: Phones, Step> {
    pub phone: Twin<'a, P>,
    run: Run,
    steps: Vec<Recorded<Step>>,
    /// The hash of each step's screen, and its action.
    moves: Vec<(u64, Action)>,
}

/// Where a step leaves an episode.
pub enum Outcome<'a, P: Phones, Step> {
    Going(Box<Player<'a, P, Step>>),
    Over(Box<Trajectory<Step>>),
}

impl<'a, P: Phones, Step> Player<'a, P, Step> {
    pub async fn start(mut phone: Twin<'a, P>, task: &Task, settings: RunSettings) -> Result<Box<Self>, Fault> {
        let run = Run::start_task(&mut phone, task, settings).await?;
        Ok(Box::new(Self { phone, run, steps: Vec::new(), moves: Vec::new() }))
    }

    pub fn turn(&self) -> &Turn {
        self.run.turn()
    }

    pub async fn step(mut self: Box<Self>, sample: Sample<Step>, order: &Order) -> Result<Outcome<'a, P, Step>, Fault> {
        let Sample { decision, step, log_probabilities, entropy } = sample;
        let mut hasher = DefaultHasher::new();
        self.turn().observation.dump.xml().hash(&mut hasher);
        self.moves.push((hasher.finish(), decision.action.clone()));
        // A page may load for as long as it likes.
        let repeats = self.moves.iter().filter(|it| Some(*it) == self.moves.last() && it.1 != Action::Wait).count();
        self.steps.push(Recorded { step, log_probabilities, entropy });
        self.run.advance(&mut self.phone, decision).await?;
        if !self.run.is_over() && repeats < order.max_repeats {
            return Ok(Outcome::Going(self));
        }
        let success = self.phone.score().await?;
        let Self { run, steps, .. } = *self;
        let episode = order.keeps_episodes.then(|| run.into_episode(Some(success)));
        Ok(Outcome::Over(Box::new(Trajectory { steps, success, episode })))
    }
}
