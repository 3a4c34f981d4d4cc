//! Each task's success and its place in the curriculum, epoch by epoch.

use maud::{Markup, html};

use crate::adagrpo::TaskStatus;
use crate::metrics::{Event, Record, TaskMetrics};

/// A longer run shows only every few epochs.
const MAX_EPOCHS: usize = 60;

pub fn table(records: &[Record]) -> Markup {
    let epochs = records.iter().filter_map(|record| match &record.event {
        Event::Epoch { epoch, tasks } => Some((epoch, tasks)),
        _ => None,
    });
    let epochs: Vec<_> = epochs.collect();
    let Some((_, latest)) = epochs.last() else { return html! {} };
    let shown = || epochs.iter().rev().step_by(epochs.len().div_ceil(MAX_EPOCHS)).rev();
    html! {
        h2 { "Curriculum" }
        p { "A square is an epoch: the stronger its green, the more episodes succeeded. An orange frame is the cooldown, and grey is removed." }
        table.tasks {
            tr { th { "Task" } th { "Epochs" } th { "Success" } th { "State" } th { "Weight" } }
            @for (name, now) in *latest {
                tr {
                    th scope="row" { (name) }
                    td { @for (epoch, task) in shown().filter_map(|(epoch, tasks)| Some((epoch, tasks.get(name)?))) {
                        i class=(label(task.status)) style=(format!("--success:{:.0}%", 100.0 * task.success.unwrap_or(0.0)))
                            title={ "Epoch " (epoch) ": " (success(task)) } {}
                    } }
                    td { (success(now)) }
                    td { (label(now.status)) }
                    td { (format!("{:.2}", now.weight)) }
                }
            }
        }
    }
}

fn label(status: TaskStatus) -> &'static str {
    match status {
        TaskStatus::Active => "active",
        TaskStatus::Cooldown => "cooldown",
        TaskStatus::Removed => "removed",
    }
}

fn success(task: &TaskMetrics) -> String {
    task.success.map_or("not played".to_owned(), |rate| format!("{:.0}%", 100.0 * rate))
}
