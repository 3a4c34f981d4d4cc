//! Each task's success and its place in the curriculum, epoch by epoch.

use maud::{Markup, html};

use crate::adagrpo::Standing;
use crate::run::metrics::{Event, Record, TaskState};

/// Of more epochs than this, only every few are shown.
const MOST_EPOCHS: usize = 60;

pub fn table(records: &[Record]) -> Markup {
    let epochs = records.iter().filter_map(|record| match &record.event {
        Event::Epoch { epoch, tasks } => Some((epoch, tasks)),
        _ => None,
    });
    let epochs: Vec<_> = epochs.collect();
    let Some((_, latest)) = epochs.last() else { return html! {} };
    let shown = || epochs.iter().rev().step_by(epochs.len().div_ceil(MOST_EPOCHS)).rev();
    html! {
        h2 { "Curriculum" }
        p { "A square is an epoch: the stronger its green, the more episodes succeeded. An orange frame is the cooldown, and grey is removed." }
        table.tasks {
            tr { th { "Task" } th { "Epochs" } th { "Success" } th { "State" } th { "Weight" } }
            @for (name, now) in *latest {
                tr {
                    th scope="row" { (name) }
                    td { @for (epoch, task) in shown().filter_map(|(epoch, tasks)| Some((epoch, tasks.get(name)?))) {
                        i class=(word(task.state)) style=(format!("--success:{:.0}%", 100.0 * task.success.unwrap_or(0.0)))
                            title={ "Epoch " (epoch) ": " (success(task)) } {}
                    } }
                    td { (success(now)) }
                    td { (word(now.state)) }
                    td { (format!("{:.2}", now.weight)) }
                }
            }
        }
    }
}

fn word(state: Standing) -> &'static str {
    match state {
        Standing::Active => "active",
        Standing::Cooldown => "cooldown",
        Standing::Removed => "removed",
    }
}

fn success(task: &TaskState) -> String {
    task.success.map_or("not played".to_owned(), |rate| format!("{:.0}%", 100.0 * rate))
}
