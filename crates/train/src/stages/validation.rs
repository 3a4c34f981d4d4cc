//! Success on start states that training never sees, with the likeliest token at each pick.

use std::collections::BTreeMap;

use tapwright_policy::Trainable;

use crate::adagrpo::Tally;
use crate::report::Story;
use crate::run::metrics::Event;
use crate::{Error, Order, Purpose, Rollouts, Trainer};

const STORIES: usize = 4;
const EPISODES_AT_ONCE: usize = 128;

/// Every validation of every run plays the same start states, so that they can be compared.
pub fn run<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    rollouts: &impl Rollouts<Model>,
    iteration: usize,
) -> Result<(), Error> {
    let (tasks, count) = (rollouts.tasks(Purpose::Validation), trainer.settings.run.validation_episodes);
    let story_every = count.min(tasks.len()).div_ceil(STORIES).max(1);
    let order = |index: usize| {
        // Too few episodes for all tasks are still spread over them.
        let task = &tasks[if count < tasks.len() { index * tasks.len() / count } else { index % tasks.len() }];
        let keeps_episodes = index < tasks.len() && index % story_every == story_every / 2;
        Order { keeps_episodes, ..Order::new(task, Purpose::Validation, index as u64) }
    };
    let orders: Vec<Order> = (0..if tasks.is_empty() { 0 } else { count }).map(order).collect();
    let (mut all, mut by_task, mut steps, mut stories) = (Tally::default(), BTreeMap::<_, Tally>::new(), 0, Vec::new());
    let mut fault = None;
    for (index, orders) in orders.chunks(EPISODES_AT_ONCE).enumerate() {
        trainer.show("validating", index * EPISODES_AT_ONCE, count);
        for (order, group) in orders.iter().zip(rollouts.play(&trainer.model, iteration as u64, orders)?) {
            fault = fault.or(group.faults.into_iter().next());
            for trajectory in group.trajectories {
                all.add(trajectory.success);
                by_task.entry(order.task.clone()).or_default().add(trajectory.success);
                steps += trajectory.steps.len();
                stories.extend(trajectory.episode.as_ref().map(Story::of));
            }
        }
    }
    if let Some(fault) = fault.filter(|_| all.episodes < orders.len()) {
        trainer.warn(&format!("validation has only {} of its {} episodes: {fault}", all.episodes, orders.len()));
    }
    let Some(success) = all.rate() else { return Ok(()) };
    trainer.state.progress.stories = stories;
    let tasks = by_task.into_iter().filter_map(|(task, tally)| Some((task, tally.rate()?))).collect();
    let mean_steps = steps as f64 / all.episodes as f64;
    trainer.log(Event::Validation { iteration, episodes: all.episodes, success, mean_steps, tasks })
}
