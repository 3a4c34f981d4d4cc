//! Asynchronous rollouts: actor threads, and dynamic batching of their inference requests.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use rayon::prelude::*;
use tapwright_agent::{Fault, RunSettings, Task, Turn};
use tapwright_policy::{Sample, Trainable};

use super::attempt::{Attempt, Status};
use super::backend::{Phones, Rollouts, SAMPLING_BATCH_SIZE, resolve_tasks};
use super::cached_phone::{CachedPhone, SharedCache};
use super::order::{Order, Purpose};
use super::trajectory::{Group, Trajectory};

/// The rollout backend for environments that are slow or unreliable, such as emulators.
///
/// Each actor thread plays one episode after another. The model batches whichever turns are waiting, so a slow phone
/// does not hold up the others.
pub struct ThreadedRollouts<P> {
    phones: P,
    num_actors: usize,
}

struct InferenceRequest<Step> {
    turn: Turn,
    temperature: f32,
    reply_to: Sender<Sample<Step>>,
}

impl<P> ThreadedRollouts<P> {
    /// Plays up to `num_actors` episodes concurrently.
    pub fn new(phones: P, num_actors: usize) -> Self {
        Self { phones, num_actors: num_actors.max(1) }
    }
}

impl<P: Phones, Model: Trainable> Rollouts<Model> for ThreadedRollouts<P> {
    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.phones.tasks(purpose)
    }

    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault> {
        let (tasks, for_model) = (resolve_tasks(&self.phones, orders)?, RunSettings::for_policy(model, 0));
        let episodes = orders.iter().enumerate().flat_map(|(group, it)| (0..it.episodes).map(move |i| (group, i)));
        let (episodes, next): (Vec<_>, _) = (episodes.collect(), AtomicUsize::new(0));
        let actor = |requests: Sender<InferenceRequest<Model::Step>>| {
            let mut results = Vec::new();
            while let Some(&(group, index)) = episodes.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (settings, mut faults) = (orders[group].episode_settings(index, for_model), Vec::new());
                let attempt = || self.attempt(&orders[group], &tasks[group], settings, &requests);
                let trajectory = Fault::retry(attempt, |fault| faults.push(fault.clone())).ok();
                results.push(((group, index), trajectory, faults));
            }
            results
        };

        let mut results = thread::scope(|scope| {
            let (sender, requests) = mpsc::channel();
            let senders = vec![sender; self.num_actors.min(episodes.len())].into_iter();
            let actors: Vec<_> = senders.map(|sender| scope.spawn(|| actor(sender))).collect();
            while let Ok(first) = requests.recv() {
                let waiting = [first].into_iter().chain(requests.try_iter()).collect();
                serve(model, waiting).inspect_err(|_| next.store(episodes.len(), Ordering::Relaxed))?;
            }
            Ok::<Vec<_>, Fault>(actors.into_iter().flat_map(|it| it.join().expect("an actor does not panic")).collect())
        })?;

        results.sort_by_key(|(episode, ..)| *episode);
        let empty = |_| Group { policy_version, trajectories: Vec::new(), faults: Vec::new() };
        let mut groups: Vec<_> = orders.iter().map(empty).collect();
        for ((group, _), trajectory, faults) in results {
            groups[group].trajectories.extend(trajectory);
            groups[group].faults.extend(faults);
        }
        Ok(groups)
    }
}

impl<P: Phones> ThreadedRollouts<P> {
    fn attempt<Step>(
        &self,
        order: &Order,
        task: &Task,
        settings: RunSettings,
        requests: &Sender<InferenceRequest<Step>>,
    ) -> Result<Trajectory<Step>, Fault> {
        let cache = SharedCache::default();
        let mut attempt = Attempt::start(CachedPhone::new(&self.phones, task, cache.clone()), settings)?;
        loop {
            cache.clear_observations();
            let (turn, (reply_to, reply)) = (attempt.turn().clone(), mpsc::channel());
            // If the model has stopped, the request is dropped with `reply_to`, and `recv` fails.
            let _ = requests.send(InferenceRequest { turn, temperature: order.temperature, reply_to });
            let sample = reply.recv().map_err(|_| Fault::Policy("it has stopped".to_owned()))?;
            match attempt.step(sample, order)? {
                Status::Running(next) => attempt = next,
                Status::Done(trajectory) => return Ok(*trajectory),
            }
        }
    }
}

fn serve<Model: Trainable>(model: &Model, mut requests: Vec<InferenceRequest<Model::Step>>) -> Result<(), Fault> {
    requests.sort_by(|a, b| a.temperature.total_cmp(&b.temperature));
    let by_temperature = requests.chunk_by(|a, b| a.temperature == b.temperature);
    let batches: Vec<_> = by_temperature.flat_map(|requests| requests.chunks(SAMPLING_BATCH_SIZE)).collect();
    batches.into_par_iter().try_for_each(|batch| {
        let turns: Vec<&Turn> = batch.iter().map(|request| &request.turn).collect();
        let samples = model.sample(&turns, batch[0].temperature).map_err(|error| Fault::Policy(error.to_string()))?;
        batch.iter().zip(samples).for_each(|(request, sample)| drop(request.reply_to.send(sample)));
        Ok(())
    })
}
