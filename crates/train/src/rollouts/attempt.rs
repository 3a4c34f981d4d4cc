//! One attempt at an episode. After a fault, the episode starts again as a new attempt.

use pollster::block_on;
use tapwright_agent::{Fault, Run, RunSettings, Turn};
use tapwright_policy::Sample;

use super::backend::Phones;
use super::cached_phone::CachedPhone;
use super::order::Order;
use super::trajectory::{SampledStep, Trajectory};

pub struct Attempt<'a, P: Phones, Step> {
    pub phone: CachedPhone<'a, P>,
    run: Run,
    steps: Vec<SampledStep<Step>>,
}

pub enum Status<'a, P: Phones, Step> {
    Running(Box<Attempt<'a, P, Step>>),
    Done(Box<Trajectory<Step>>),
}

impl<'a, P: Phones, Step> Attempt<'a, P, Step> {
    pub fn start(mut phone: CachedPhone<'a, P>, settings: RunSettings) -> Result<Box<Self>, Fault> {
        let task = phone.task;
        let run = block_on(Run::start_task(&mut phone, task, settings))?;
        Ok(Box::new(Self { phone, run, steps: Vec::new() }))
    }

    pub fn turn(&self) -> &Turn {
        self.run.turn()
    }

    pub fn step(mut self: Box<Self>, sample: Sample<Step>, order: &Order) -> Result<Status<'a, P, Step>, Fault> {
        let Sample { decision, step, log_probabilities: log_probs, entropy } = sample;
        self.steps.push(SampledStep { step, log_probs, entropy });
        block_on(self.run.advance(&mut self.phone, decision))?;
        if !self.run.is_over() {
            return Ok(Status::Running(self));
        }
        let score = block_on(self.run.score(&mut self.phone))?;
        let Self { run, steps, .. } = *self;
        let episode = order.keeps_episodes.then(|| run.into_episode(Some(score)));
        Ok(Status::Done(Box::new(Trajectory { steps, score, success: score >= 1.0, episode })))
    }
}
