//! Remembers how like an instruction each label is. An episode shows the same labels step after step.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use super::matching::Likeness;
use super::text::Text;
use crate::Error;
use crate::embedding::Embedding;

const LONGEST_TASK: usize = 500;
const MOST_TASKS: usize = 128;
const MOST_LABELS_PER_TASK: usize = 512;

pub struct Reader {
    pub embedding: Embedding,
    tasks: Memo<String, Task>,
}

/// An instruction as read.
pub struct Task {
    pub text: Text,
    labels: Memo<(String, String), Likeness>,
}

impl Reader {
    pub fn new(embedding: Embedding) -> Self {
        Self { embedding, tasks: Memo::new(MOST_TASKS) }
    }

    pub fn task(&self, instruction: &str) -> Result<Arc<Task>, Error> {
        if instruction.chars().nth(LONGEST_TASK).is_some() {
            return Err(Error::LongTask { limit: LONGEST_TASK });
        }
        let task = self.tasks.get(instruction.to_owned(), || Task {
            text: Text::read(instruction, LONGEST_TASK, &self.embedding),
            labels: Memo::new(MOST_LABELS_PER_TASK),
        });
        if task.text.tokens.is_empty() { Err(Error::EmptyTask) } else { Ok(task) }
    }

    /// See [`Likeness::new`].
    pub fn compare(&self, task: &Task, label: &str, name: &str) -> Arc<Likeness> {
        task.labels.get((label.to_owned(), name.to_owned()), || Likeness::new(&task.text, label, name, &self.embedding))
    }
}

/// A cache that starts afresh when it is full.
struct Memo<Key, Value> {
    values: Mutex<HashMap<Key, Arc<Value>>>,
    limit: usize,
}

impl<Key: Eq + Hash, Value> Memo<Key, Value> {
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
