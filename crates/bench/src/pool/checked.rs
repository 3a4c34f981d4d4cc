//! A pool whose steps are counted, and whose rewards are checked.

use std::sync::atomic::{AtomicUsize, Ordering};

use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Task};
use tapwright_pool::{Pool, PoolPhone, Tasks};
use tapwright_sim::{SimPhone, Template};
use tapwright_train::{Phones, Purpose};

use crate::clock::Clock;

pub struct Counts {
    pub clock: Clock,
    pub wrong_rewards: AtomicUsize,
}

#[derive(Clone, Copy)]
pub struct CheckedPool<'a> {
    pub pool: &'a Pool,
    pub tasks: &'a Tasks,
    pub counts: &'a Counts,
}

/// A pool's phone, and one in this process that does the same.
pub struct Shadowed<'a> {
    phone: PoolPhone,
    shadow: SimPhone,
    counts: &'a Counts,
}

impl<'a> Phones for CheckedPool<'a> {
    type Phone = Shadowed<'a>;

    const IS_DETERMINISTIC: bool = false;

    fn phone(&self) -> Shadowed<'a> {
        Shadowed { phone: self.pool.phone(self.tasks), shadow: SimPhone::new(0), counts: self.counts }
    }

    fn tasks(&self, _: Purpose) -> Vec<String> {
        Template::coded().map(|template| template.name().to_owned()).collect()
    }

    fn task(&self, name: &str, _: Purpose, seed: u64) -> Result<Task, Fault> {
        Ok(Task::new(name, seed))
    }
}

impl Phone for Shadowed<'_> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(image_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await?;
        self.counts.clock.acted(action);
        self.shadow.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl Environment for Shadowed<'_> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.counts.clock.started();
        self.shadow.reset(task).await?;
        self.phone.reset(task).await
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        Ok(self.counts.compare(self.phone.score().await?, self.shadow.score().await?))
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        Ok(self.counts.compare(self.phone.score_giving_up().await?, self.shadow.score_giving_up().await?))
    }
}

impl Counts {
    /// Ends an episode, and gives its `reward` back.
    fn compare(&self, reward: f32, expected: f32) -> f32 {
        self.wrong_rewards.fetch_add((reward != expected).into(), Ordering::Relaxed);
        self.clock.ended();
        reward
    }
}
