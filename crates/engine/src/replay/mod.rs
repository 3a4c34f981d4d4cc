//! Repeats saved episodes with no model, as tests.
//!
//! ```
//! use tapwright_engine::replay::{ReplayConfig, replay};
//! use tapwright_engine::{Hooks, PolicyConfig, RunConfig, Unattended, run};
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("wifi.zip");
//! let mut recording = RunConfig { text: "Turn on Wi-Fi".into(), out: Some(file.clone()), ..RunConfig::default() };
//! recording.episode.policy = PolicyConfig::named("expert");
//! run(&recording, &mut Unattended, &Hooks::default())?.status?;
//!
//! let config = ReplayConfig { episodes: vec![file], variant: Some(1), ..ReplayConfig::default() };
//! assert_eq!(replay(&config, &|_| {}, &Hooks::default())?.passed, 1);
//! # anyhow::Ok(())
//! ```
//!
//! A `script` is what an episode did on purpose. Its steps name their elements as `target`s, and its `outcome` is what
//! the screens show of its result. The `player` carries it out through a `session` with the phone, and asks for a
//! `successor` where an element has changed.

mod junit;
mod outcome;
mod pixels;
mod player;
mod pop_ups;
mod report;
mod screen;
mod script;
mod session;
mod simulator;
mod sources;
mod successor;
mod suite;
mod target;

pub use player::Replayer;
pub use report::{Failure, Note, Replay, ReplayReport, ReplayedEpisode};
pub use suite::{ReplayConfig, replay};
