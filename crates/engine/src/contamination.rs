//! Keeps the simulator's evaluation tasks out of training data.

use tapwright_agent::Episode;
use tapwright_sim::{Seeds, Template};

/// Why training on `episode` would spoil an evaluation on the simulator, if it would.
pub fn contamination(episode: &Episode) -> Option<String> {
    let task = episode.task.as_ref()?;
    let template = Template::of(task)?;
    let (name, split) = (template.name(), template.split());
    if !split.is_for_training() {
        return Some(format!("it shows {name}, which is held out for the split `{split}`"));
    }
    (Seeds::Validation.contains(task) || Seeds::Test.contains(task)).then(|| {
        format!("it has a seed that is held out for `eval`; record with `tapwright run {name} --seed N --out FILE`")
    })
}
