//! Caches the similarity of each label to an instruction. An episode shows the same labels step after step.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use super::similarity::Similarity;
use super::text::Text;
use crate::Error;
use crate::embedding::Embedding;

const MAX_TASK_CHARS: usize = 500;
const MAX_TASKS: usize = 128;
const MAX_LABELS_PER_TASK: usize = 1024;

pub struct Matcher {
    pub embedding: Embedding,
    tasks: Cache<String, Task>,
}

/// An instruction as read.
pub struct Task {
    pub text: Text,
    labels: Cache<(String, String), Similarity>,
}

impl Matcher {
    pub fn new(embedding: Embedding) -> Self {
        Self { embedding, tasks: Cache::new(MAX_TASKS) }
    }

    pub fn task(&self, instruction: &str) -> Result<Arc<Task>, Error> {
        if instruction.chars().nth(MAX_TASK_CHARS).is_some() {
            return Err(Error::LongTask { limit: MAX_TASK_CHARS });
        }
        let task = self.tasks.get(instruction.to_owned(), || Task {
            text: Text::read(instruction, MAX_TASK_CHARS, &self.embedding),
            labels: Cache::new(MAX_LABELS_PER_TASK),
        });
        if task.text.words.is_empty() { Err(Error::EmptyTask) } else { Ok(task) }
    }

    /// See [`Similarity::new`].
    pub fn compare(&self, task: &Task, label: &str, name: &str) -> Arc<Similarity> {
        task.labels
            .get((label.to_owned(), name.to_owned()), || Similarity::new(&task.text, label, name, &self.embedding))
    }
}

/// A cache that starts afresh when it is full.
struct Cache<Key, Value> {
    values: Mutex<HashMap<Key, Arc<Value>>>,
    limit: usize,
}

impl<Key: Eq + Hash, Value> Cache<Key, Value> {
    fn new(limit: usize) -> Self {
        Self { values: Mutex::default(), limit }
    }

    fn get(&self, key: Key, make: impl FnOnce() -> Value) -> Arc<Value> {
        let values = || self.values.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = values().get(&key) {
            return value.clone();
        }
        let value = Arc::new(make());
        let mut values = values();
        if values.len() >= self.limit {
            values.clear();
        }
        values.insert(key, value.clone());
        value
    }
}
