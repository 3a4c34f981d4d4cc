//! Opens phones by name, with the tasks that they play.

mod config;
mod pool;
mod task_list;
mod training;

pub use config::{PhoneChoice, PhoneConfig};
pub(crate) use pool::{EnvironmentPool, PoolPlan, tasks_of};
pub(crate) use task_list::{draw_task, read_tasks};
pub use training::SimPhones;
pub(crate) use training::{PoolPhones, TaskSet};
