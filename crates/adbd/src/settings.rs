//! What a user can choose about a device.

use std::time::Duration;

use tapwright_sim::DescribedApp;

use crate::Trouble;

/// How a [`SimDevice`](crate::SimDevice) behaves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Decides the phone before its first task, and is the seed of a `sim reset` that names none.
    pub seed: u64,
    /// How long each action takes. No other phone waits for it. Zero by default.
    pub step_time: Duration,
    /// The longer side of a screenshot, at most. By default it is the screen's own.
    pub image_side: Option<u32>,
    /// What is wrong from the start.
    pub faults: Vec<Trouble>,
    /// A user's own apps. They are installed until a task is set, and `sim reset` takes their templates.
    pub apps: Vec<&'static DescribedApp>,
}
