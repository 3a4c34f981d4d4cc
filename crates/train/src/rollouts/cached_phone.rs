//! Memoises a deterministic environment across the episodes of a group.
//!
//! Those episodes see the same observations until their actions differ. So a [`CachedPhone`] only queues its actions,
//! and runs them on a real environment when it needs an observation that the group's cache lacks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tapwright_agent::{Action, Benchmark, Environment, Fault, Observation, Phone, Task};

use super::backend::Phones;

/// A node in the trie of action sequences. The start state is 0.
type StateId = usize;

#[derive(Clone, Default)]
pub struct SharedCache(Arc<Mutex<Cache>>);

#[derive(Default)]
struct Cache {
    instruction: Option<String>,
    apps: Option<Vec<String>>,
    transitions: HashMap<StateId, Vec<(Action, StateId)>>,
    last_id: StateId,
    observations: HashMap<StateId, Observation>,
    scores: HashMap<StateId, f32>,
    benchmark: Option<Benchmark>,
}

impl SharedCache {
    /// A group moves in lockstep, so it never needs an earlier step's observations again.
    pub fn clear_observations(&self) {
        self.lock().observations.clear();
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct CachedPhone<'a, P: Phones> {
    phones: &'a P,
    cache: SharedCache,
    pub task: &'a Task,
    pub state: StateId,
    /// Created at the first cache miss.
    inner: Option<P::Phone>,
    /// The actions that `inner` has not run yet.
    pending: Vec<Action>,
}

impl<'a, P: Phones> CachedPhone<'a, P> {
    /// All phones that share `cache` must have the same `task`.
    pub fn new(phones: &'a P, task: &'a Task, cache: SharedCache) -> Self {
        Self { phones, cache, task, state: 0, inner: None, pending: Vec::new() }
    }

    /// The real environment, after it has run the pending actions.
    async fn flush(&mut self) -> Result<&mut P::Phone, Fault> {
        let phone = match &mut self.inner {
            Some(phone) => phone,
            none => {
                let mut phone = self.phones.phone();
                let instruction = phone.reset(self.task).await?;
                let mut cache = self.cache.lock();
                (cache.instruction, cache.benchmark) = (Some(instruction), phone.benchmark());
                none.insert(phone)
            }
        };
        for action in self.pending.drain(..) {
            phone.act(&action).await?;
        }
        Ok(phone)
    }

    /// A state includes the action that ended the episode, so it has only one score.
    async fn cached_score(
        &mut self,
        score: impl AsyncFnOnce(&mut P::Phone) -> Result<f32, Fault>,
    ) -> Result<f32, Fault> {
        if let Some(&score) = self.cache.lock().scores.get(&self.state) {
            return Ok(score);
        }
        let score = score(self.flush().await?).await?;
        self.cache.lock().scores.insert(self.state, score);
        Ok(score)
    }
}

impl<P: Phones> Phone for CachedPhone<'_, P> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        if let Some(observation) = self.cache.lock().observations.get(&self.state) {
            return Ok(observation.clone());
        }
        let observation = self.flush().await?.observe(image_side).await?;
        self.cache.lock().observations.insert(self.state, observation.clone());
        Ok(observation)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        let Cache { transitions, last_id, .. } = &mut *self.cache.lock();
        let edges = transitions.entry(self.state).or_default();
        self.state = edges.iter().find(|(taken, _)| taken == action).map(|&(_, state)| state).unwrap_or_else(|| {
            *last_id += 1;
            edges.push((action.clone(), *last_id));
            *last_id
        });
        self.pending.push(action.clone());
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        if let Some(apps) = &self.cache.lock().apps {
            return Ok(apps.clone());
        }
        let apps = self.flush().await?.apps().await?;
        Ok(self.cache.lock().apps.insert(apps).clone())
    }
}

impl<P: Phones> Environment for CachedPhone<'_, P> {
    /// Ignores the argument: a cached phone plays its own task, once.
    async fn reset(&mut self, _: &Task) -> Result<String, Fault> {
        if self.cache.lock().instruction.is_none() {
            self.flush().await?;
        }
        Ok(self.cache.lock().instruction.clone().expect("the first reset caches the instruction"))
    }

    fn benchmark(&self) -> Option<Benchmark> {
        self.cache.lock().benchmark
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        self.cached_score(async |phone| phone.score().await).await
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        self.cached_score(async |phone| phone.score_giving_up().await).await
    }
}
