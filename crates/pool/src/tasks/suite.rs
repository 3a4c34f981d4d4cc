//! What a suite of tasks must provide.

use tapwright_agent::{Benchmark, Episode, Fault, Task};

use crate::adb::Adb;
use crate::error::Error;
use crate::phone::{AdbPhone, PhoneSettings};

/// Tasks that can be set up and scored on a phone. A [`Task`]'s template is its name in the suite.
pub trait TaskSuite: Send + Sync {
    /// Its tasks; `None` if they are the simulator's templates. This may ask a server.
    fn task_list(&self) -> Result<Option<TaskList>, Error>;

    /// Fails if its phones are wrongly named, which no further try would mend. Called once the pool has started.
    fn check_phones(&self, _adb: &Adb, _settings: PhoneSettings) -> Result<(), Error> {
        Ok(())
    }

    /// Makes `phone` read its screen in the suite's own way, if it has one. Called before a phone is used.
    fn attach(&self, _phone: &mut AdbPhone) {}

    /// Puts `phone` into the task's initial state, and returns the instruction. [`Error::Task`] skips the task.
    fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error>;

    /// The rules for the task that was last set up on `phone`, if the suite has its own.
    fn benchmark(&self, _phone: &AdbPhone) -> Option<Benchmark> {
        None
    }

    /// The package and the name of each app after the set-up, if the suite knows them. adb cannot read an app's label,
    /// so names otherwise come from the packages.
    fn app_names(&self, _phone: &AdbPhone) -> Result<Vec<(String, String)>, Error> {
        Ok(Vec::new())
    }

    /// From 0 to 1, where only 1 is a success. `answer` is the message of `Finish`, if the policy finished.
    fn score(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<f32, Error>;

    /// The score, with the part of the check that failed. A suite that can name it overrides this.
    fn verdict(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<(f32, Option<String>), Error> {
        Ok((self.score(phone, task, answer)?, None))
    }

    /// The score of a policy that has ended with `Take Over`. It is 0 unless the task cannot be done.
    fn score_giving_up(&self, _phone: &mut AdbPhone, _task: &Task) -> Result<f32, Error> {
        Ok(0.0)
    }

    /// Called after each episode that was set up and still has its phone.
    fn tear_down(&self, _phone: &AdbPhone, _task: &Task) -> Result<(), Error> {
        Ok(())
    }

    /// The judge that must also approve of an episode of this task, or else its score is 0.
    fn judge(&self, _task: &Task) -> Option<&Judge> {
        None
    }

    /// The serials of the phones that it is tied to. Empty if any phone will do.
    fn serials(&self) -> Vec<String> {
        Vec::new()
    }

    /// What is known of it beforehand, if users choose it by name.
    fn info(&self) -> Option<&'static SuiteInfo> {
        None
    }
}

/// The names of a suite's tasks, by what they are used for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskList {
    /// Every task, in the suite's order.
    pub all: Vec<String>,
    /// The tasks to train on.
    pub training: Vec<String>,
    /// The tasks to choose checkpoints by.
    pub validation: Vec<String>,
    /// The seed of the first episode of a test, so that results can be compared with published ones.
    pub first_test_seed: u64,
}

/// What is known of a named suite without its servers. A trainer whose workers have the servers needs no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SuiteInfo {
    /// What users type, in lower case. A resumed job is checked against it.
    pub name: &'static str,
    /// What messages call it.
    pub title: &'static str,
    /// The form of its address, for messages: the name, a colon, and placeholders.
    pub usage: &'static str,
    /// The kind of its tasks, by which the queue matches workers to runs. Messages show it.
    pub task_kind: &'static str,
    /// What it is serialised as.
    pub wire_name: &'static str,
    /// See [`TaskList::first_test_seed`].
    pub first_test_seed: u64,
}

impl SuiteInfo {
    /// Every one of `names` is used for training and for validation, with different seeds.
    pub fn task_list(&self, names: Vec<String>) -> TaskList {
        TaskList {
            training: names.clone(),
            validation: names.clone(),
            all: names,
            first_test_seed: self.first_test_seed,
        }
    }
}

type Verdict = dyn Fn(&Episode) -> Result<bool, Fault> + Send + Sync;

/// Something that looks at an episode and says whether it fulfilled its task.
pub struct Judge {
    pub(crate) image_side: u32,
    pub(crate) verdict: Box<Verdict>,
}

impl Judge {
    /// `verdict` is shown screenshots whose longer side is at most `image_side`.
    pub fn new(image_side: u32, verdict: impl Fn(&Episode) -> Result<bool, Fault> + Send + Sync + 'static) -> Self {
        Self { image_side, verdict: Box::new(verdict) }
    }
}
