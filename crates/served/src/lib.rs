//! Models behind an OpenAI-compatible server, as policy and as judge.
//!
//! An [`Endpoint`] is one model on one server. [`Served`] asks it for actions, and [`Judge`] for verdicts. Every call
//! blocks, and all three can be shared between threads.
//!
//! ```
//! use tapwright_served::{Endpoint, Served, Settings};
//!
//! let endpoint = Endpoint::parse("http://localhost:8000/v1#my-model")?.on_retry(|wait| eprintln!("{wait}"));
//! assert_eq!(endpoint.model(), "my-model");
//! // The server is first asked when the policy acts.
//! let policy = Served::new(endpoint, Settings::default())?;
//! # Ok::<(), tapwright_served::Error>(())
//! ```

mod endpoint;
mod error;
mod judge;
mod names;
mod policy;
mod settings;
#[cfg(test)]
mod tests;
mod today;
mod wire;

pub use endpoint::Endpoint;
pub use error::Error;
pub use judge::Judge;
pub use names::profile_of_model;
pub use policy::Served;
pub use settings::Settings;
pub use wire::chat_messages;
