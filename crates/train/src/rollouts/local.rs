//! Synchronous rollouts, as in a vectorised environment.

use std::collections::HashSet;

use rayon::prelude::*;
use tapwright_agent::{Fault, RunSettings, Task, Turn};
use tapwright_policy::{Sample, Trainable};

use super::attempt::{Attempt, Status};
use super::backend::{Phones, Rollouts, SAMPLING_BATCH_SIZE, resolve_tasks};
use super::cached_phone::{CachedPhone, SharedCache};
use super::order::{Order, Purpose};
use super::trajectory::Group;
use crate::partition::partition_by_cost;

/// The rollout backend for fast environments, such as the simulator. It steps all episodes in lockstep, on all cores.
///
/// Batching depends neither on timing nor on the number of cores, so the results are reproducible to the bit.
pub struct LocalRollouts<P>(pub P);

impl<P: Phones, Model: Trainable> Rollouts<Model> for LocalRollouts<P> {
    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.0.tasks(purpose)
    }

    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault> {
        let (tasks, for_model) = (resolve_tasks(&self.0, orders)?, RunSettings::for_policy(model, 0));
        let start = |(order, task)| GroupRunner::start(&self.0, order, task, for_model);
        let mut groups: Vec<_> = orders.par_iter().zip(&tasks).map(start).collect();
        loop {
            let mut running: Vec<_> = groups.iter_mut().filter(|group| group.running().next().is_some()).collect();
            running.sort_by(|a, b| a.order.temperature.total_cmp(&b.order.temperature));
            if running.is_empty() {
                return Ok(groups.into_iter().map(|group| group.finish(policy_version)).collect());
            }
            let batches = partition_by_cost(running, |group| group.distinct_turns(), SAMPLING_BATCH_SIZE);
            batches.into_par_iter().with_max_len(1).try_for_each(|mut batch| {
                let mut by_temperature = batch.chunk_by_mut(|a, b| a.order.temperature == b.order.temperature);
                by_temperature.try_for_each(|groups| sample_and_step(model, groups))
            })?;
        }
    }
}

/// All of `groups` must have the same temperature.
fn sample_and_step<P: Phones, Model: Trainable>(
    model: &Model,
    groups: &mut [&mut GroupRunner<P, Model::Step>],
) -> Result<(), Fault> {
    let turns: Vec<&Turn> = groups.iter().flat_map(|group| group.running()).map(Attempt::turn).collect();
    let samples =
        model.sample(&turns, groups[0].order.temperature).map_err(|error| Fault::Policy(error.to_string()))?;
    let mut samples = samples.into_iter();
    groups.iter_mut().for_each(|group| group.step(&mut samples));
    Ok(())
}

/// Plays the episodes of one group.
struct GroupRunner<'a, P: Phones, Step> {
    phones: &'a P,
    order: &'a Order,
    task: &'a Task,
    for_model: RunSettings,
    cache: SharedCache,
    slots: Vec<EpisodeSlot<'a, P, Step>>,
    faults: Vec<Fault>,
}

struct EpisodeSlot<'a, P: Phones, Step> {
    attempts: usize,
    /// `None` once the attempts are used up.
    status: Option<Status<'a, P, Step>>,
}

impl<'a, P: Phones, Step> GroupRunner<'a, P, Step> {
    fn start(phones: &'a P, order: &'a Order, task: &'a Task, for_model: RunSettings) -> Self {
        let slots = (0..order.episodes).map(|_| EpisodeSlot { attempts: 0, status: None }).collect();
        let mut group = Self { phones, order, task, for_model, cache: SharedCache::default(), slots, faults: vec![] };
        (0..order.episodes).for_each(|index| group.start_episode(index));
        group
    }

    /// Starts the episode from the beginning on a new phone, if it has attempts left.
    fn start_episode(&mut self, index: usize) {
        let (settings, slot) = (self.order.episode_settings(index, self.for_model), &mut self.slots[index]);
        while slot.status.is_none() && slot.attempts < Fault::MAX_ATTEMPTS {
            slot.attempts += 1;
            let cache = if P::IS_DETERMINISTIC { self.cache.clone() } else { SharedCache::default() };
            match Attempt::start(CachedPhone::new(self.phones, self.task, cache), settings) {
                Ok(attempt) => slot.status = Some(Status::Running(attempt)),
                Err(fault) => self.faults.push(fault),
            }
        }
    }

    fn running(&self) -> impl Iterator<Item = &Attempt<'a, P, Step>> {
        self.slots.iter().filter_map(|slot| match &slot.status {
            Some(Status::Running(attempt)) => Some(&**attempt),
            _ => None,
        })
    }

    fn distinct_turns(&self) -> usize {
        match P::IS_DETERMINISTIC {
            true => self.running().map(|attempt| attempt.phone.state).collect::<HashSet<_>>().len(),
            false => self.running().count(),
        }
    }

    /// Takes one of `samples` for each running episode.
    fn step(&mut self, samples: &mut impl Iterator<Item = Sample<Step>>) {
        self.cache.clear_observations();
        for index in 0..self.slots.len() {
            let status = self.slots[index].status.take_if(|status| matches!(status, Status::Running(_)));
            let Some(Status::Running(attempt)) = status else { continue };
            match attempt.step(samples.next().expect("each turn has a sample"), self.order) {
                Ok(status) => self.slots[index].status = Some(status),
                Err(fault) => {
                    self.faults.push(fault);
                    self.start_episode(index);
                }
            }
        }
    }

    fn finish(self, policy_version: u64) -> Group<Step> {
        let trajectories = self.slots.into_iter().filter_map(|slot| match slot.status? {
            Status::Done(trajectory) => Some(*trajectory),
            Status::Running(_) => None,
        });
        Group { policy_version, trajectories: trajectories.collect(), faults: self.faults }
    }
}
