//! The groups that the benchmarks of many phones play.

use tapwright_agent::Task;
use tapwright_sim::{Seeds, Split};
use tapwright_train::{Order, Purpose};

pub const GROUP_SIZE: usize = 16;
pub const MAX_STEPS: usize = 15;

pub fn orders(episodes: usize) -> Vec<Order> {
    let order = |task: Task| {
        let mut order = Order::new(task.template, Purpose::Training, task.seed);
        (order.episodes, order.temperature, order.max_steps) = (GROUP_SIZE, 1.0, MAX_STEPS);
        order
    };
    Split::Instance.tasks(Seeds::Training, 0).take(episodes.div_ceil(GROUP_SIZE)).map(order).collect()
}
