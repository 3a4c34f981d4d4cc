//! A worker whose phones take their time, and whose policy takes none.
//!
//! A thousand steps a second are more than nano computes on a few cores. So the actions are random, and each step is
//! sent with the inputs of one that nano really played, which gives the messages their true size.

use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use pollster::block_on;
use tapwright_agent::{Action, Environment, Fault, Observation, Phone, RunSettings, Task, parallel_map, play};
use tapwright_engine::remote::{GroupResponse, Request};
use tapwright_policy::{Nano, Trainable};
use tapwright_queue::{Files, JobHandler, JobOutput, Reservation};
use tapwright_sim::{Random, SimPhone};
use tapwright_train::{Group, SampledStep, Trajectory};

use crate::clock::Clock;

type Step = SampledStep<<Nano as Trainable>::Step>;

pub struct SlowPhones<'a> {
    count: usize,
    free: Mutex<usize>,
    freed: Condvar,
    step_time: Duration,
    steps: &'a [Step],
    clock: &'a Clock,
}

struct SlowPhone<'a> {
    phone: SimPhone,
    owner: &'a SlowPhones<'a>,
}

impl<'a> SlowPhones<'a> {
    pub fn new(count: usize, step_time: Duration, steps: &'a [Step], clock: &'a Clock) -> Self {
        Self { count, free: Mutex::new(count), freed: Condvar::new(), step_time, steps, clock }
    }

    fn lease(&self) -> SlowPhone<'_> {
        let free = self.free.lock().expect("no thread has panicked");
        *self.freed.wait_while(free, |free| *free == 0).expect("no thread has panicked") -= 1;
        SlowPhone { phone: SimPhone::new(0), owner: self }
    }
}

impl JobHandler for SlowPhones<'_> {
    type Policy = ();
    type Job = Request;

    fn phones(&self) -> usize {
        self.count
    }

    fn load(&self, _: &Files, _: Option<&()>) -> Result<(), String> {
        Ok(())
    }

    fn run(&self, (): &(), request: Request, reservation: &Reservation) -> Result<JobOutput, String> {
        let Request::Group { task, order } = request else { return Err("this worker plays only groups".to_owned()) };
        let episodes = parallel_map(&Vec::from_iter(0..order.episodes as u64), order.episodes, |index| {
            let mut settings = RunSettings::default();
            (settings.seed, settings.max_steps) = (order.seed.wrapping_add(*index), order.max_steps);
            let episode = block_on(play(&mut reservation.occupy(self.lease()), &Random, &task, settings));
            episode.map(|episode| (episode.steps.len(), episode.success == Some(true)))
        });
        // The number keeps any two steps from being sent as one.
        let mut steps =
            (0..).zip(self.steps.iter().cycle()).map(|(it, step)| Step { entropy: it as f32, ..step.clone() });
        let trajectory = |(length, success): (usize, bool)| Trajectory {
            steps: steps.by_ref().take(length).collect(),
            score: f32::from(success),
            success,
            episode: None,
        };
        let episodes = episodes.into_iter().collect::<Result<Vec<_>, _>>().map_err(|fault| fault.to_string())?;
        GroupResponse(Group {
            policy_version: 0,
            trajectories: episodes.into_iter().map(trajectory).collect(),
            faults: Vec::new(),
        })
        .encode()
    }
}

impl Drop for SlowPhone<'_> {
    fn drop(&mut self) {
        *self.owner.free.lock().expect("no thread has panicked") += 1;
        self.owner.freed.notify_one();
    }
}

impl Phone for SlowPhone<'_> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(image_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        thread::sleep(self.owner.step_time * action.reaches_the_phone().into());
        self.owner.clock.acted(action);
        self.phone.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl Environment for SlowPhone<'_> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.owner.clock.started();
        self.phone.reset(task).await
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        self.owner.clock.ended();
        self.phone.score().await
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        self.owner.clock.ended();
        self.phone.score_giving_up().await
    }
}
