//! AdaGRPO: play groups, weigh their trajectories against each other, and learn from the batch.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::Fault;
use tapwright_policy::Trainable;

use super::rl_update::{Lesson, learn};
use super::validation;
use crate::adagrpo::{Buffer, Curriculum, Standing, Tally, advantages, prune_negatives, rewards};
use crate::dice::{Use, dice};
use crate::learning::with_parameters;
use crate::run::metrics::{Event, Iteration, TaskState};
use crate::settings::Settings;
use crate::{Error, Group, Material, Order, Purpose, Rollouts, RunFolder, Stage, Trainer};

/// The trajectories to learn from, each with its advantage.
type Batch<Step> = Vec<(f64, Lesson<Step>)>;

#[derive(Serialize, Deserialize)]
struct State<Step> {
    iteration: usize,
    /// How many have ended.
    epochs: usize,
    /// The tasks that this epoch has yet to play; empty between two epochs.
    queue: Vec<String>,
    tallies: BTreeMap<String, Tally>,
    /// The tasks whose latest group had no success.
    stuck: BTreeSet<String>,
    curriculum: Curriculum,
    buffer: Buffer<Lesson<Step>>,
}

/// Gives the number of iterations that were made.
pub fn run<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
) -> Result<usize, Error> {
    let (settings, tasks) = (trainer.settings, rollouts.tasks(Purpose::Training));
    let reference = trainer.model.reference(with_parameters(trainer.model.network(), &trainer.state.reference));
    let mut state = match trainer.resume()? {
        Some(state) => state,
        None => {
            validation::run(trainer, rollouts, 0)?;
            State::new(settings)?
        }
    };
    let mut skipped_in_a_row = 0;
    while state.iteration < settings.rl.iterations {
        trainer.show("playing and learning", state.iteration, settings.rl.iterations);
        if tasks.iter().all(|task| state.curriculum.standing(task) == Standing::Removed) {
            trainer.log(Event::PoolEmpty { iteration: state.iteration })?;
            break;
        }
        let orders = state.orders(&tasks, settings);
        let groups = rollouts.play(&trainer.model, state.iteration as u64, &orders)?;
        // A batch may hold only tasks that cannot be set up, and none when all are in their cooldown. Where two whole
        // epochs are like that, the batch's fault ends the run.
        let is_skipped = groups.iter().all(is_unplayable);
        skipped_in_a_row = if is_skipped { skipped_in_a_row + groups.len() } else { 0 };
        if !is_skipped || skipped_in_a_row > 2 * tasks.len() * settings.rl.draws_per_epoch {
            let (batch, mut figures) = state.batch(&orders, groups, settings)?;
            learn(trainer, material, &reference, &batch, &mut figures)?;
            trainer.log(Event::Iteration(figures))?;
            state.iteration += 1;
            if state.iteration.is_multiple_of(settings.rl.validate_every) && state.iteration < settings.rl.iterations {
                validation::run(trainer, rollouts, state.iteration)?;
            }
        }
        if state.queue.is_empty() {
            let event = state.end_epoch(&tasks, settings);
            trainer.log(event)?;
            trainer.folder.write_curriculum(&state.curriculum)?;
        }
        trainer.pause(&state)?;
    }
    trainer.folder.write_curriculum(&state.curriculum)?;
    if trainer.state.learner.parameters == trainer.state.reference {
        trainer.warn("AdaGRPO has changed nothing; it learns only from groups whose episodes differ in their rewards");
    }
    Ok(state.iteration)
}

impl<Step: Clone> State<Step> {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let history = settings.rl.fcf.history.as_deref().filter(|_| settings.rl.fcf.enabled);
        let curriculum = history.map(RunFolder::read_curriculum).transpose()?.unwrap_or_default();
        Ok(Self {
            iteration: 0,
            epochs: 0,
            queue: Vec::new(),
            tallies: BTreeMap::new(),
            stuck: BTreeSet::new(),
            curriculum,
            buffer: Buffer::default(),
        })
    }

    /// The next groups of the epoch, which is started if none is under way.
    fn orders(&mut self, tasks: &[String], Settings { seed, rl, .. }: &Settings) -> Vec<Order> {
        if self.queue.is_empty() {
            let mut dice = dice(*seed, Stage::Rl, Use::Curriculum, [self.epochs as u64, 0]);
            self.queue = self.curriculum.draw(tasks, rl.draws_per_epoch, &mut dice);
        }
        // Batches of like size, so that an epoch does not end on a tiny one.
        let size = self.queue.len().div_ceil(self.queue.len().div_ceil(rl.groups).max(1));
        let mut dice = dice(*seed, Stage::Rl, Use::Tasks, [self.iteration as u64, 0]);
        let order = |task| Order {
            temperature: rl.stuck_temperature.filter(|_| self.stuck.contains(&task)).unwrap_or(rl.temperature) as f32,
            task,
            purpose: Purpose::Training,
            seed: dice.next_u64(),
            episodes: rl.group_size,
            max_steps: rl.max_steps,
            max_repeats: rl.max_repeats,
            keeps_episodes: false,
        };
        self.queue.drain(..size).map(order).collect()
    }

    /// The batch, and the figures of the iteration so far.
    fn batch(
        &mut self,
        orders: &[Order],
        groups: Vec<Group<Step>>,
        Settings { seed, rl, .. }: &Settings,
    ) -> Result<(Batch<Step>, Iteration), Error> {
        let mut figures = describe(&groups)?;
        (figures.iteration, figures.epoch) = (self.iteration + 1, self.epochs + 1);
        let mut batch = Vec::new();
        for (index, (order, Group { trajectories, .. })) in orders.iter().zip(groups).enumerate() {
            let tally = self.tallies.entry(order.task.clone()).or_default();
            trajectories.iter().for_each(|trajectory| tally.add(trajectory.success));
            if trajectories.iter().any(|trajectory| trajectory.success) {
                self.stuck.remove(&order.task);
            } else if !trajectories.is_empty() {
                self.stuck.insert(order.task.clone());
            }
            let outcomes: Vec<_> = trajectories.iter().map(|it| (it.success, it.steps.len())).collect();
            let rewards = rewards(&outcomes, if rl.spa.enabled { rl.spa.alpha } else { 0.0 });
            let Some(advantages) = advantages(&rewards) else {
                figures.equal_groups += usize::from(!trajectories.is_empty());
                continue;
            };
            let lessons = trajectories.into_iter().map(|trajectory| Lesson {
                group: index,
                temperature: order.temperature,
                steps: trajectory.steps,
            });
            batch.extend(advantages.into_iter().zip(lessons));
        }
        if rl.adapr.enabled {
            let dice = |purpose| dice(*seed, Stage::Rl, purpose, [self.iteration as u64, 0]);
            let replayed = self.buffer.replay(figures.episodes, &rl.adapr, &mut dice(Use::Replay));
            self.buffer.admit(&batch, figures.episodes, &rl.adapr);
            (figures.replayed, figures.buffer) = (replayed.len(), self.buffer.len());
            batch.extend(replayed);
            figures.pruned = prune_negatives(&mut batch, rl.adapr.negatives_per_positive, &mut dice(Use::Pruning));
        }
        figures.positives = batch.iter().filter(|(advantage, _)| *advantage > 0.0).count();
        figures.negatives = batch.iter().filter(|(advantage, _)| *advantage < 0.0).count();
        figures.no_positive = figures.positives == 0;
        Ok((batch, figures))
    }

    fn end_epoch(&mut self, tasks: &[String], settings: &Settings) -> Event {
        let tallies = std::mem::take(&mut self.tallies);
        let end = |task: &String| {
            let tally = tallies.get(task).copied().unwrap_or_default();
            if settings.rl.fcf.enabled {
                self.curriculum.end_epoch(task, tally, settings.rl.failures(tasks.len()), settings.rl.fcf.cooldown);
            }
            let (state, weight) = (self.curriculum.standing(task), self.curriculum.weight(task));
            (task.clone(), TaskState { success: tally.rate(), state, weight })
        };
        let tasks = tasks.iter().map(end).collect();
        self.epochs += 1;
        Event::Epoch { epoch: self.epochs, tasks }
    }
}

fn is_unplayable<Step>(group: &Group<Step>) -> bool {
    group.trajectories.is_empty() && group.faults.iter().all(|fault| matches!(fault, Fault::Task(_)))
}

/// What was played. It is an error if faults left nothing.
fn describe<Step>(groups: &[Group<Step>]) -> Result<Iteration, Fault> {
    let trajectories = || groups.iter().flat_map(|group| &group.trajectories);
    let steps = || trajectories().flat_map(|trajectory| &trajectory.steps);
    let faults = || groups.iter().flat_map(|group| &group.faults);
    let episodes = trajectories().count();
    if episodes == 0 {
        return Err(faults().next().cloned().unwrap_or_else(|| Fault::Phone("no episode was played".to_owned())));
    }
    Ok(Iteration {
        episodes,
        success: trajectories().filter(|trajectory| trajectory.success).count() as f64 / episodes as f64,
        mean_steps: steps().count() as f64 / episodes as f64,
        entropy: steps().map(|step| f64::from(step.entropy)).sum::<f64>() / steps().count().max(1) as f64,
        faults: faults().count(),
        ..Iteration::default()
    })
}
