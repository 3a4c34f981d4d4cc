//! A pool whose steps are counted, and whose rewards are checked.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use indicatif::ProgressBar;
use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Task};
use tapwright_pool::{Pool, PoolPhone, Tasks};
use tapwright_sim::{SimPhone, Template};
use tapwright_train::{Phones, Purpose};

pub struct Tally {
    bar: ProgressBar,
    steps: AtomicUsize,
    pub wrong_rewards: AtomicUsize,
    /// When each episode began, and the steps up to then.
    resets: Mutex<Vec<(Instant, usize)>>,
}

impl Tally {
    pub fn new(bar: ProgressBar) -> Self {
        Self { bar, steps: AtomicUsize::new(0), wrong_rewards: AtomicUsize::new(0), resets: Mutex::default() }
    }

    /// Steps a second since the last call: from the start of the episode `first` to that of the last, after which
    /// phones find no more work.
    pub fn take_rate(&self, first: usize) -> f64 {
        let resets = std::mem::take(&mut *self.resets.lock().expect("no thread has panicked"));
        let ((from, steps_before), (to, steps_after)) = (resets[first], resets[resets.len() - 1]);
        (steps_after - steps_before) as f64 / (to - from).as_secs_f64()
    }
}

#[derive(Clone, Copy)]
pub struct Watched<'a> {
    pub pool: &'a Pool,
    pub tally: &'a Tally,
}

/// A pool's phone, and one in this process that does the same.
pub struct Shadowed<'a> {
    phone: PoolPhone<'a>,
    shadow: SimPhone,
    tally: &'a Tally,
}

impl<'a> Phones for Watched<'a> {
    type Phone = Shadowed<'a>;

    const IS_DETERMINISTIC: bool = false;

    fn phone(&self) -> Shadowed<'a> {
        Shadowed { phone: self.pool.phone(&Tasks::Simulated), shadow: SimPhone::new(0), tally: self.tally }
    }

    fn tasks(&self, _: Purpose) -> Vec<String> {
        Template::all().map(|template| template.name().to_owned()).collect()
    }

    fn task(&self, name: &str, _: Purpose, seed: u64) -> Result<Task, Fault> {
        Ok(Task::new(name, seed))
    }
}

impl Phone for Shadowed<'_> {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(picture_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await?;
        // `Finish` takes no time, and would flatter the rate.
        self.tally.steps.fetch_add(action.reaches_the_phone().into(), Ordering::Relaxed);
        self.shadow.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl Environment for Shadowed<'_> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let now = (Instant::now(), self.tally.steps.load(Ordering::Relaxed));
        self.tally.resets.lock().expect("no thread has panicked").push(now);
        self.shadow.reset(task).await?;
        self.phone.reset(task).await
    }

    async fn score(&mut self) -> Result<bool, Fault> {
        let reward = self.phone.score().await?;
        self.tally.wrong_rewards.fetch_add((reward != self.shadow.score().await?).into(), Ordering::Relaxed);
        self.tally.bar.inc(1);
        Ok(reward)
    }
}
