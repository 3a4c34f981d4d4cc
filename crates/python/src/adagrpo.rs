//! The parts of AdaGRPO that any trainer can add to its GRPO: SPA, advantages, AdaPR and FCF.

use std::collections::{BTreeMap, BTreeSet};

use pyo3::prelude::*;
use pyo3::types::PyType;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapwright_train::adagrpo::{self, SuccessCount};
use tapwright_train::settings::{Adapr, Fcf, Spa};

use crate::convert::{plain, to_json};
use crate::errors::{UsageError, exception};

/// The version of the pickled states.
const VERSION: u32 = 1;

fn require(holds: bool, refusal: &'static str) -> PyResult<()> {
    if holds { Ok(()) } else { Err(UsageError::new_err(refusal)) }
}

/// The generator of one call. A count of calls is all that a pickle then needs.
fn rng(seed: u64, calls: &mut u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(*calls);
    *calls += 1;
    rng
}

fn unpickled<T: DeserializeOwned>(version: u32, json: &str) -> PyResult<T> {
    require(version <= VERSION, "a later release has pickled this; update Tapwright")?;
    serde_json::from_str(json).map_err(|error| UsageError::new_err(format!("the pickled state is damaged: {error}")))
}

/// The rewards of one group with shortest-path reward adjustment (SPA).
///
/// A success earns 1 - alpha * (steps - shortest) / steps, where shortest is the length of the group's shortest success.
/// A failure earns its score, and a slow success still outranks any partial credit.
///
/// Args:
///     scores: Each episode's score from 0 to 1. Only 1 is a success.
///     steps: Each episode's number of steps.
///     alpha: From 0, which turns SPA off, to 1.
#[pyfunction]
#[pyo3(signature = (scores, steps, alpha = Spa::default().alpha), text_signature = "(scores, steps, alpha=1.0)")]
pub fn spa_rewards(scores: Vec<f32>, steps: Vec<usize>, alpha: f64) -> PyResult<Vec<f64>> {
    require(scores.len() == steps.len(), "`scores` and `steps` must have the same length")?;
    require(scores.iter().all(|score| (0.0..=1.0).contains(score)), "each score must be from 0 to 1")?;
    require((0.0..=1.0).contains(&alpha), "`alpha` must be from 0 to 1")?;
    Ok(adagrpo::rewards(&Vec::from_iter(scores.into_iter().zip(steps)), alpha))
}

/// GRPO's advantages of one group: (reward - mean) / std, with the population's standard deviation as in the paper.
///
/// They are all 0 if the rewards are equal, since such a group gives no gradient.
#[pyfunction]
pub fn group_advantages(rewards: Vec<f64>) -> PyResult<Vec<f64>> {
    require(rewards.iter().all(|reward| reward.is_finite()), "each reward must be a finite number")?;
    Ok(adagrpo::advantages(&rewards).unwrap_or_else(|| vec![0.0; rewards.len()]))
}

/// Difficulty-adaptive positive replay (AdaPR). A trajectory may be any object, and the buffer can be pickled.
///
/// Args:
///     capacity: The most trajectories that it holds. A full buffer evicts its oldest. The default is 256.
///     kappa: The fraction of a batch that may enter the buffer. The default is 0.25.
///     gamma: The most trajectories that a batch replays, for each one that it may add. The default is 1.
///     replays: A trajectory leaves once it has been replayed this often. The default is 2.
///     negatives_per_positive: The largest ratio of negative to positive advantages in a batch. The default is 2.
///     seed: Decides which trajectories are replayed and pruned.
#[pyclass(generic, module = "tapwright")]
pub struct ReplayBuffer {
    settings: Adapr,
    seed: u64,
    state: ReplayState,
    trajectories: Trajectories,
}

/// By the ids that the buffer knows them by.
type Trajectories = BTreeMap<u64, Py<PyAny>>;
type ReplayArguments = (usize, f64, f64, usize, f64, u64);

#[derive(Default, Serialize, Deserialize)]
struct ReplayState {
    buffer: adagrpo::ReplayBuffer<u64>,
    next_id: u64,
    calls: u64,
}

#[pymethods]
impl ReplayBuffer {
    #[new]
    #[pyo3(signature = (
        capacity = None, kappa = None, gamma = None, replays = None, negatives_per_positive = None, seed = 0
    ))]
    fn new(
        capacity: Option<usize>,
        kappa: Option<f64>,
        gamma: Option<f64>,
        replays: Option<usize>,
        negatives_per_positive: Option<f64>,
        seed: u64,
    ) -> PyResult<Self> {
        let mut it = Adapr::default();
        (it.capacity, it.replays) = (capacity.unwrap_or(it.capacity), replays.unwrap_or(it.replays));
        (it.kappa, it.gamma) = (kappa.unwrap_or(it.kappa), gamma.unwrap_or(it.gamma));
        it.negatives_per_positive = negatives_per_positive.unwrap_or(it.negatives_per_positive);
        it.check().map_err(exception)?;
        Ok(Self { settings: it, seed, state: ReplayState::default(), trajectories: BTreeMap::new() })
    }

    /// Turns one iteration's fresh (advantage, trajectory) pairs into the pairs to train on.
    ///
    /// It stores the best of them, adds replays of earlier iterations, and drops negatives beyond the allowed ratio.
    fn mix(&mut self, py: Python<'_>, batch: &Bound<'_, PyAny>) -> PyResult<Vec<(f64, Py<PyAny>)>> {
        let fresh: Vec<(f64, Py<PyAny>)> = batch.try_iter()?.map(|pair| pair?.extract()).collect::<PyResult<_>>()?;
        require(fresh.iter().all(|(advantage, _)| advantage.is_finite()), "each advantage must be a finite number")?;
        let (ReplayState { buffer, next_id, calls }, num_rollouts) = (&mut self.state, fresh.len());
        let mut batch = Vec::from_iter(fresh.into_iter().map(|(advantage, trajectory)| {
            *next_id += 1;
            self.trajectories.insert(*next_id, trajectory);
            (advantage, *next_id)
        }));
        buffer.mix(&mut batch, num_rollouts, &self.settings, [rng(self.seed, calls), rng(self.seed, calls)]);
        let mixed =
            batch.into_iter().map(|(advantage, id)| (advantage, self.trajectories[&id].clone_ref(py))).collect();
        let kept = BTreeSet::from_iter(buffer.trajectories());
        self.trajectories.retain(|id, _| kept.contains(id));
        Ok(mixed)
    }

    fn __len__(&self) -> usize {
        self.trajectories.len()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, ReplayArguments, (u32, String, Trajectories)) {
        let Adapr { capacity, kappa, gamma, replays, negatives_per_positive, .. } = self.settings;
        let trajectories = self.trajectories.iter().map(|(id, it)| (*id, it.clone_ref(py))).collect();
        let arguments = (capacity, kappa, gamma, replays, negatives_per_positive, self.seed);
        (py.get_type::<Self>(), arguments, (VERSION, to_json(&self.state), trajectories))
    }

    fn __setstate__(&mut self, state: (u32, String, Trajectories)) -> PyResult<()> {
        (self.state, self.trajectories) = (unpickled(state.0, &state.1)?, state.2);
        Ok(())
    }
}

/// Failure curriculum filtering (FCF): tasks that keep failing are sampled less often, and then removed.
///
/// In each epoch, play what `sample_epoch` gives, `record` each episode, and call `end_epoch`. It can be pickled.
///
/// Args:
///     tasks: The tasks' names, such as `PhoneEnv.templates`.
///     failures: Failed epochs in a row that start a task's cooldown.
///     cooldown: Epochs of cooldown, after which a task with no success is removed.
///     seed: Decides the samples.
#[pyclass(module = "tapwright")]
pub struct Curriculum {
    /// The tasks' names.
    #[pyo3(get)]
    tasks: Vec<String>,
    failures: u32,
    cooldown: u32,
    seed: u64,
    state: CurriculumState,
}

type CurriculumArguments = (Vec<String>, u32, u32, u64);

#[derive(Serialize, Deserialize)]
struct CurriculumState {
    curriculum: adagrpo::Curriculum,
    /// This epoch's, for every task.
    counts: BTreeMap<String, SuccessCount>,
    calls: u64,
}

#[pymethods]
impl Curriculum {
    #[new]
    #[pyo3(signature = (tasks, failures = 2, cooldown = 3, seed = 0))]
    fn new(tasks: Vec<String>, failures: u32, cooldown: u32, seed: u64) -> PyResult<Self> {
        let mut settings = Fcf::default();
        (settings.failures, settings.cooldown) = (Some(failures), cooldown);
        settings.check().map_err(exception)?;
        let counts = BTreeMap::from_iter(tasks.iter().map(|task| (task.clone(), SuccessCount::default())));
        require(counts.len() == tasks.len(), "`tasks` has a name twice")?;
        let state = CurriculumState { curriculum: adagrpo::Curriculum::default(), counts, calls: 0 };
        Ok(Self { tasks, failures, cooldown, seed, state })
    }

    /// The tasks to play in one epoch, shuffled. Each comes up to `draws` times, by its weight.
    #[pyo3(signature = (draws = 1))]
    fn sample_epoch(&mut self, draws: usize) -> PyResult<Vec<String>> {
        require((1..=10_000).contains(&draws), "`draws` must be from 1 to 10000")?;
        Ok(self.state.curriculum.sample_epoch(&self.tasks, draws, &mut rng(self.seed, &mut self.state.calls)))
    }

    /// Counts one scored episode. Leave out those that a fault has cut short.
    fn record(&mut self, task: &str, success: bool) -> PyResult<()> {
        self.state.counts.get_mut(task).ok_or_else(|| unknown(task))?.add(success);
        Ok(())
    }

    /// Updates each task's status from the episodes that were recorded since the last call.
    fn end_epoch(&mut self) {
        for (task, count) in &mut self.state.counts {
            self.state.curriculum.end_epoch(task, std::mem::take(count), self.failures, self.cooldown);
        }
    }

    /// The probability that a draw of the task is kept.
    fn weight(&self, task: &str) -> PyResult<f64> {
        self.state.counts.get(task).map(|_| self.state.curriculum.weight(task)).ok_or_else(|| unknown(task))
    }

    /// "active", "cooldown" or "removed".
    fn status(&self, py: Python<'_>, task: &str) -> PyResult<Py<PyAny>> {
        plain(
            py,
            &self.state.counts.get(task).map(|_| self.state.curriculum.status(task)).ok_or_else(|| unknown(task))?,
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, CurriculumArguments, (u32, String)) {
        let arguments = (self.tasks.clone(), self.failures, self.cooldown, self.seed);
        (py.get_type::<Self>(), arguments, (VERSION, to_json(&self.state)))
    }

    fn __setstate__(&mut self, state: (u32, String)) -> PyResult<()> {
        self.state = unpickled(state.0, &state.1)?;
        Ok(())
    }
}

fn unknown(task: &str) -> PyErr {
    UsageError::new_err(format!("the curriculum has no task {task:?}"))
}
