//! The simulator or a pool, as the trainer's phones.

use tapwright_agent::{Fault, Language, Task};
use tapwright_pool::{PoolPhone, TaskList};
use tapwright_sim::{Seeds, SimPhone, Split, Template};
use tapwright_train::{Phones, Purpose};

use super::pool::EnvironmentPool;
use super::task_list::draw_task;

/// Simulated phones for the trainer, each of whose tasks is one of these templates.
pub struct SimPhones {
    pub(crate) templates: Vec<Template>,
    /// Never empty. Each task's seed draws one.
    pub(crate) languages: Vec<Language>,
    /// The share of the training tasks that are [varied](Task::is_varied).
    pub(crate) varied: f64,
    /// How many times as often a template of a coded app is drawn for training as one of a described app.
    pub(crate) coded_weight: usize,
}

impl SimPhones {
    /// With all tasks in English.
    pub fn new(templates: Vec<Template>) -> Self {
        Self { templates, languages: vec![Language::En], varied: 0.0, coded_weight: 1 }
    }

    pub(crate) fn weight(&self, template: &Template) -> usize {
        let of_split = if template.split() == Split::Instance { self.coded_weight } else { 1 };
        of_split * if self.varied > 0.0 { template.popularity() } else { 1 }
    }

    /// The task of `template` that `number` draws.
    pub(crate) fn draw(&self, template: &Template, purpose: Purpose, number: u64) -> Task {
        let task = seeds(purpose).task(template, number);
        let language = self.languages[(task.seed % self.languages.len() as u64) as usize];
        let mut task = task.in_language(language);
        task.is_varied = purpose == Purpose::Training && ((task.seed >> 8) % 1000) < (1000.0 * self.varied) as u64;
        task
    }
}

impl Phones for SimPhones {
    type Phone = SimPhone;

    const IS_DETERMINISTIC: bool = true;

    fn phone(&self) -> SimPhone {
        SimPhone::new(0)
    }

    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        let count = |template: &Template| match purpose {
            Purpose::Training => self.weight(template),
            Purpose::Validation => usize::from(!template.is_dead_end()),
        };
        self.templates.iter().flat_map(|it| std::iter::repeat_n(it.name().to_owned(), count(it))).collect()
    }

    fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault> {
        // A resumed run's curriculum may name a template that its settings no longer have.
        let template = self.templates.iter().find(|it| it.name() == name).copied().or_else(|| Template::named(name));
        Ok(self.draw(&template.ok_or_else(|| Fault::Task(format!("there is no template {name}")))?, purpose, seed))
    }
}

/// A run's tasks, wherever they are played.
pub struct TaskSet {
    /// Without one, the phones are simulated and the tasks are the `templates`.
    pub list: Option<TaskList>,
    pub templates: SimPhones,
}

impl TaskSet {
    pub fn names(&self, purpose: Purpose) -> Vec<String> {
        match (&self.list, purpose) {
            (Some(list), Purpose::Training) => list.training.clone(),
            (Some(list), Purpose::Validation) => list.validation.clone(),
            (None, _) => self.templates.tasks(purpose),
        }
    }

    pub fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault> {
        match &self.list {
            Some(list) => Ok(draw_task(list, name, seeds(purpose), seed)),
            None => self.templates.task(name, purpose, seed),
        }
    }
}

pub struct PoolPhones<'a> {
    pub pool: &'a EnvironmentPool,
    pub tasks: TaskSet,
}

impl Phones for PoolPhones<'_> {
    type Phone = PoolPhone;

    const IS_DETERMINISTIC: bool = false;

    fn phone(&self) -> PoolPhone {
        self.pool.phone()
    }

    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.tasks.names(purpose)
    }

    fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault> {
        self.tasks.task(name, purpose, seed)
    }
}

fn seeds(purpose: Purpose) -> Seeds {
    match purpose {
        Purpose::Training => Seeds::Training,
        Purpose::Validation => Seeds::Validation,
    }
}
