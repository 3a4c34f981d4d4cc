//! One attempt at one episode.

use tapwright_agent::{Fault, Run, RunSettings, Task, Turn};
use tapwright_policy::Sample;

use super::twin::Twin;
use super::{Order, Phones, SampledStep, Trajectory};

pub struct Player<'a, P: Phones, Step> {
    pub phone: Twin<'a, P>,
    run: Run,
    steps: Vec<SampledStep<Step>>,
}

/// Where a step leaves an episode.
pub enum Outcome<'a, P: Phones, Step> {
    Going(Box<Player<'a, P, Step>>),
    Over(Box<Trajectory<Step>>),
}

impl<'a, P: Phones, Step> Player<'a, P, Step> {
    pub async fn start(mut phone: Twin<'a, P>, task: &Task, settings: RunSettings) -> Result<Box<Self>, Fault> {
        let run = Run::start_task(&mut phone, task, settings).await?;
        Ok(Box::new(Self { phone, run, steps: Vec::new() }))
    }

    pub fn turn(&self) -> &Turn {
        self.run.turn()
    }

    pub async fn step(mut self: Box<Self>, sample: Sample<Step>, order: &Order) -> Result<Outcome<'a, P, Step>, Fault> {
        let Sample { decision, step, log_probabilities, entropy } = sample;
        self.steps.push(SampledStep { step, log_probs: log_probabilities, entropy });
        self.run.advance(&mut self.phone, decision).await?;
        if !self.run.is_over() {
            return Ok(Outcome::Going(self));
        }
        let success = self.run.score(&mut self.phone).await?;
        let Self { run, steps, .. } = *self;
        let episode = order.keeps_episodes.then(|| run.into_episode(Some(success)));
        Ok(Outcome::Over(Box::new(Trajectory { steps, score: success.into(), success, episode })))
    }
}
