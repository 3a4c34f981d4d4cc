//! What a worker is asked to do.

use std::path::PathBuf;

use super::keys::TrustedServer;
use crate::phones::PhoneConfig;
use crate::policy::DeviceKind;
use crate::remote::QueueConfig;

/// What [`work`](crate::work) does.
#[derive(Clone, Debug, Default)]
pub struct WorkerConfig {
    /// Where the jobs come from.
    pub queue: QueueConfig,
    /// This machine's phones.
    pub phones: PhoneConfig,
    /// Where the run's model computes.
    pub device: DeviceKind,
    /// How many jobs at once, on the simulator. If unset, two for each core.
    pub jobs: Option<usize>,
    /// This machine's folder of the run's pretrained model. If unset, the run's own name or path for it is used.
    pub model: Option<PathBuf>,
    /// The servers that may have this worker's `OPENAI_API_KEY`. Any other that a run names is called without it.
    pub endpoints: Vec<TrustedServer>,
}
