//! Opens a policy by name.

mod config;
mod custom;
mod device;
mod loaded;
pub(crate) mod nano;
pub(crate) mod pretrained;
mod prompt;
pub(crate) mod served;
mod spec;

pub use config::PolicyConfig;
pub(crate) use config::{is_built_in, is_pretrained};
pub use custom::CustomPolicy;
pub use device::DeviceKind;
pub(crate) use loaded::BlankScreenshots;
pub use loaded::{EpisodePolicy, LoadedPolicy};
pub use pretrained::PretrainedConfig;
pub use prompt::PromptConfig;
pub use served::ServedConfig;
pub use spec::{NamedFiles, PolicySpec};
