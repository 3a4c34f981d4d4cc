//! Shows how far the work on a dataset has come.

use tapwright_data::dataset::Progress;
use tapwright_engine::Hooks;

/// `total` is in the unit that the work advances by.
pub fn follow(hooks: &Hooks, activity: &'static str, total: usize) -> impl Fn(Progress) + Sync {
    let counter = hooks.counter(activity, total);
    move |progress| match progress {
        Progress::Advanced(amount) => counter.add(amount as usize),
        Progress::Skipped(damage) => hooks.info(format_args!("damaged: {damage}")),
        _ => {}
    }
}
