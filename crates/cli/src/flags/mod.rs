//! Groups of flags that several commands have, each with the engine's config that it fills.

mod episode;
mod phones;
mod policy;
mod queue;
mod simulator;
mod time;

pub use episode::EpisodeFlags;
pub use phones::PhoneFlags;
pub use policy::{DeviceFlag, PolicyFlags, PretrainedFlags, PromptFlags};
pub use queue::{DispatchFlags, QueueFlags};
pub use simulator::SimulatorFlags;
pub use time::{seconds, time_limit};
