//! Keeps the simulator's evaluation tasks out of training data.

use tapwright_agent::{Episode, Task};
use tapwright_sim::{Seeds, Split, Template};

/// Says why `episode` must not be trained on, if it would leak the simulator's evaluation tasks.
pub fn contamination(episode: &Episode) -> Option<String> {
    episode.task.as_ref().and_then(held_out_task).or_else(|| held_out_app(episode))
}

fn held_out_task(task: &Task) -> Option<String> {
    let template = Template::of(task)?;
    let (name, split) = (template.name(), template.split());
    if !split.is_for_training() {
        return Some(format!("it shows {name}, which is held out for the split `{split}`"));
    }
    (Seeds::Validation.contains(task) || Seeds::Test.contains(task)).then(|| {
        format!("it has a seed that is held out for `eval`; record with `tapwright run {name} --seed N --out FILE`")
    })
}

/// A phone without a task may have held-out apps, and a user's app may be a copy of one.
fn held_out_app(episode: &Episode) -> Option<String> {
    episode.steps.iter().filter_map(|step| step.observation.foreground_app().package).find_map(|package| {
        let split = Split::holding_out(&package)?;
        Some(format!("it shows the app {package}, which is held out for the split `{split}`"))
    })
}
