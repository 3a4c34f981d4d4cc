//! The success rate on the validation split, with greedy decoding.

use std::collections::BTreeMap;

use tapwright_data::report::SampleEpisode;
use tapwright_policy::Trainable;

use crate::adagrpo::SuccessCount;
use crate::error::Error;
use crate::metrics::Event;
use crate::rollouts::{Order, Purpose, Rollouts};
use crate::run::Context;

/// How many episodes the report shows.
const SAMPLE_EPISODES: usize = 4;
const EPISODES_PER_BATCH: usize = 128;

/// Every validation of every run plays the same start states, so that they can be compared.
pub fn run<Model: Trainable>(
    context: &mut Context<Model>,
    rollouts: &impl Rollouts<Model>,
    iteration: usize,
) -> Result<(), Error> {
    let (tasks, count) = (rollouts.tasks(Purpose::Validation), context.settings.run.validation_episodes);
    let sample_every = count.min(tasks.len()).div_ceil(SAMPLE_EPISODES).max(1);
    let order = |index: usize| {
        // With fewer episodes than tasks, they are spread evenly over the list.
        let task = &tasks[if count < tasks.len() { index * tasks.len() / count } else { index % tasks.len() }];
        let keeps_episodes = index < tasks.len() && index % sample_every == sample_every / 2;
        Order { keeps_episodes, ..Order::new(task, Purpose::Validation, index as u64) }
    };
    let orders: Vec<Order> = (0..if tasks.is_empty() { 0 } else { count }).map(order).collect();
    let (mut total, mut by_task) = (SuccessCount::default(), BTreeMap::<_, SuccessCount>::new());
    let (mut steps, mut samples, mut first_fault) = (0, Vec::new(), None);
    for (index, orders) in orders.chunks(EPISODES_PER_BATCH).enumerate() {
        context.progress("validating", index * EPISODES_PER_BATCH, count);
        for (order, group) in orders.iter().zip(rollouts.play(&context.model, iteration as u64, orders)?) {
            first_fault = first_fault.or(group.faults.into_iter().next());
            for trajectory in group.trajectories {
                total.add(trajectory.success);
                by_task.entry(order.task.clone()).or_default().add(trajectory.success);
                steps += trajectory.steps.len();
                samples.extend(trajectory.episode.as_ref().map(SampleEpisode::new));
            }
        }
    }
    if let Some(fault) = first_fault.filter(|_| total.episodes < orders.len()) {
        context.warn(&format!("validation has only {} of its {} episodes: {fault}", total.episodes, orders.len()));
    }
    let Some(success) = total.rate() else { return Ok(()) };
    context.checkpoint.run.sample_episodes = samples;
    let tasks = by_task.into_iter().filter_map(|(task, count)| Some((task, count.rate()?))).collect();
    let mean_steps = steps as f64 / total.episodes as f64;
    context.log(Event::Validation { iteration, episodes: total.episodes, success, mean_steps, tasks })
}
