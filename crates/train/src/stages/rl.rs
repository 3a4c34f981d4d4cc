//! The AdaGRPO loop: roll out groups, compute their advantages, add replays, and update the policy.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::Fault;
use tapwright_policy::Trainable;

use super::rl_update::{TrainingTrajectory, update_policy};
use super::validation;
use crate::adagrpo::{Curriculum, ReplayBuffer, SuccessCount, TaskStatus, advantages, rewards};
use crate::error::Error;
use crate::material::Material;
use crate::metrics::{Event, IterationMetrics, TaskMetrics};
use crate::optim::with_parameters;
use crate::rng::{Stream, derive_rng};
use crate::rollouts::{Group, Order, Purpose, Rollouts};
use crate::run::{Context, RunFolder};
use crate::settings::Settings;
use crate::stage::Stage;

/// Advantages and their trajectories.
type Batch<Step> = Vec<(f64, TrainingTrajectory<Step>)>;

#[derive(Serialize, Deserialize)]
struct State<Step> {
    /// This and `epochs` count those that are complete.
    iteration: usize,
    epochs: usize,
    /// The tasks that this epoch has yet to play; empty between two epochs.
    #[serde(rename = "queue")]
    pending_tasks: Vec<String>,
    #[serde(rename = "tallies")]
    epoch_counts: BTreeMap<String, SuccessCount>,
    /// The tasks whose latest group had no success.
    stuck: BTreeSet<String>,
    curriculum: Curriculum,
    buffer: ReplayBuffer<TrainingTrajectory<Step>>,
}

/// Returns the number of completed iterations.
pub fn run<Model: Trainable>(
    context: &mut Context<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
) -> Result<usize, Error> {
    let (settings, tasks) = (context.settings, rollouts.tasks(Purpose::Training));
    let reference =
        context.model.reference_network(with_parameters(context.model.network(), &context.checkpoint.reference));
    let mut state = match context.take_stage_state()? {
        Some(state) => state,
        None => {
            validation::run(context, rollouts, 0)?;
            State::new(settings)?
        }
    };
    let mut consecutive_skips = 0;
    while state.iteration < settings.rl.iterations {
        context.progress("playing and learning", state.iteration, settings.rl.iterations);
        if tasks.iter().all(|task| state.curriculum.status(task) == TaskStatus::Removed) {
            context.log(Event::PoolEmpty { iteration: state.iteration })?;
            break;
        }
        let orders = state.next_orders(&tasks, settings);
        let groups = rollouts.play(&context.model, state.iteration as u64, &orders)?;
        // A batch is skipped if none of its tasks can be set up, or if it is empty because all are in cooldown. After
        // two epochs' worth of skipped groups in a row, `build_batch` ends the run with their fault.
        let is_skipped = groups.iter().all(is_unplayable);
        consecutive_skips = if is_skipped { consecutive_skips + groups.len() } else { 0 };
        if !is_skipped || consecutive_skips > 2 * tasks.len() * settings.rl.draws_per_epoch {
            let (batch, mut metrics) = state.build_batch(&orders, groups, settings)?;
            update_policy(context, material, &reference, &batch, &mut metrics)?;
            context.log(Event::Iteration(metrics))?;
            state.iteration += 1;
            if state.iteration.is_multiple_of(settings.rl.validate_every) && state.iteration < settings.rl.iterations {
                validation::run(context, rollouts, state.iteration)?;
            }
        }
        if state.pending_tasks.is_empty() {
            context.log(state.end_epoch(&tasks, settings))?;
            context.folder.write_curriculum(&state.curriculum)?;
        }
        context.maybe_checkpoint(&state)?;
    }
    context.folder.write_curriculum(&state.curriculum)?;
    if context.checkpoint.optimizer.parameters == context.checkpoint.reference {
        context.warn("AdaGRPO has changed nothing; it learns only from groups whose episodes differ in their rewards");
    }
    Ok(state.iteration)
}

impl<Step: Clone> State<Step> {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let history = settings.rl.fcf.history.as_deref().filter(|_| settings.rl.fcf.enabled);
        Ok(Self {
            iteration: 0,
            epochs: 0,
            pending_tasks: Vec::new(),
            epoch_counts: BTreeMap::new(),
            stuck: BTreeSet::new(),
            curriculum: history.map(RunFolder::read_curriculum).transpose()?.unwrap_or_default(),
            buffer: ReplayBuffer::default(),
        })
    }

    /// The rollout requests of the next iteration. Starts a new epoch if the last one is over.
    fn next_orders(&mut self, tasks: &[String], Settings { seed, rl, .. }: &Settings) -> Vec<Order> {
        if self.pending_tasks.is_empty() {
            let mut rng = derive_rng(*seed, Stage::Rl, Stream::Curriculum, [self.epochs as u64, 0]);
            self.pending_tasks = self.curriculum.sample_epoch(tasks, rl.draws_per_epoch, &mut rng);
        }
        // Batches of similar size, so that an epoch does not end on a tiny one.
        let pending = self.pending_tasks.len();
        let num_groups = pending.div_ceil(pending.div_ceil(rl.groups).max(1));
        let mut rng = derive_rng(*seed, Stage::Rl, Stream::Tasks, [self.iteration as u64, 0]);
        let order = |task| Order {
            temperature: rl.stuck_temperature.filter(|_| self.stuck.contains(&task)).unwrap_or(rl.temperature) as f32,
            task,
            purpose: Purpose::Training,
            seed: rng.next_u64(),
            episodes: rl.group_size,
            max_steps: rl.max_steps,
            max_repeats: rl.max_repeats,
            keeps_episodes: false,
        };
        self.pending_tasks.drain(..num_groups).map(order).collect()
    }

    /// The training batch, and the iteration's metrics except for those of the updates.
    fn build_batch(
        &mut self,
        orders: &[Order],
        groups: Vec<Group<Step>>,
        Settings { seed, rl, .. }: &Settings,
    ) -> Result<(Batch<Step>, IterationMetrics), Error> {
        let mut metrics = rollout_metrics(&groups)?;
        (metrics.iteration, metrics.epoch) = (self.iteration + 1, self.epochs + 1);
        let mut batch = Vec::new();
        for (group, (order, Group { trajectories, .. })) in orders.iter().zip(groups).enumerate() {
            let count = self.epoch_counts.entry(order.task.clone()).or_default();
            trajectories.iter().for_each(|trajectory| count.add(trajectory.success));
            if trajectories.iter().any(|trajectory| trajectory.success) {
                self.stuck.remove(&order.task);
            } else if !trajectories.is_empty() {
                self.stuck.insert(order.task.clone());
            }
            let outcomes: Vec<_> = trajectories.iter().map(|it| (it.score, it.steps.len())).collect();
            let rewards = rewards(&outcomes, if rl.spa.enabled { rl.spa.alpha } else { 0.0 });
            let Some(advantages) = advantages(&rewards) else {
                metrics.zero_variance_groups += usize::from(!trajectories.is_empty());
                continue;
            };
            let temperature = order.temperature;
            let trajectories =
                trajectories.into_iter().map(|it| TrainingTrajectory { group, temperature, steps: it.steps });
            batch.extend(advantages.into_iter().zip(trajectories));
        }
        if rl.adapr.enabled {
            let rng = |stream| derive_rng(*seed, Stage::Rl, stream, [self.iteration as u64, 0]);
            let rngs = [Stream::Replay, Stream::Pruning].map(rng);
            let mixed = self.buffer.mix(&mut batch, metrics.episodes, &rl.adapr, rngs);
            (metrics.replayed, metrics.pruned) = (mixed.replayed, mixed.pruned);
            metrics.buffer = self.buffer.trajectories().len();
        }
        metrics.positives = batch.iter().filter(|(advantage, _)| *advantage > 0.0).count();
        metrics.negatives = batch.iter().filter(|(advantage, _)| *advantage < 0.0).count();
        metrics.no_positive = metrics.positives == 0;
        Ok((batch, metrics))
    }

    fn end_epoch(&mut self, tasks: &[String], Settings { rl, .. }: &Settings) -> Event {
        let counts = std::mem::take(&mut self.epoch_counts);
        // A task may be listed several times, to be drawn more often.
        let (patience, tasks) = (rl.fcf_patience(tasks.len()), BTreeSet::from_iter(tasks));
        let tasks = tasks.into_iter().map(|task| {
            let count = counts.get(task).copied().unwrap_or_default();
            if rl.fcf.enabled {
                self.curriculum.end_epoch(task, count, patience, rl.fcf.cooldown);
            }
            let (status, weight) = (self.curriculum.status(task), self.curriculum.weight(task));
            (task.clone(), TaskMetrics { success: count.rate(), status, weight })
        });
        self.epochs += 1;
        Event::Epoch { epoch: self.epochs, tasks: tasks.collect() }
    }
}

fn is_unplayable<Step>(group: &Group<Step>) -> bool {
    group.trajectories.is_empty() && group.faults.iter().all(|fault| matches!(fault, Fault::Task(_)))
}

/// Fails with the first fault if no episode was completed.
fn rollout_metrics<Step>(groups: &[Group<Step>]) -> Result<IterationMetrics, Fault> {
    let trajectories = || groups.iter().flat_map(|group| &group.trajectories);
    let steps = || trajectories().flat_map(|trajectory| &trajectory.steps);
    let faults = || groups.iter().flat_map(|group| &group.faults);
    let episodes = trajectories().count();
    if episodes == 0 {
        return Err(faults().next().cloned().unwrap_or_else(|| Fault::Phone("no episode was played".to_owned())));
    }
    Ok(IterationMetrics {
        episodes,
        success: trajectories().filter(|trajectory| trajectory.success).count() as f64 / episodes as f64,
        mean_steps: steps().count() as f64 / episodes as f64,
        entropy: steps().map(|step| f64::from(step.entropy)).sum::<f64>() / steps().count().max(1) as f64,
        faults: faults().count(),
        ..IterationMetrics::default()
    })
}
