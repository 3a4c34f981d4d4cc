//! Tapwright as a library. It opens policies and phones by name, and runs, evaluates and trains with them.
//!
//! [`run`], [`evaluate`], [`train`] and [`work`] each take a plain config and [`Hooks`], which hold an event callback
//! and a [`CancelToken`]. They block until the work is done. They print nothing and keep no global state, so a program
//! may call several at once.
//!
//! # Evaluate a policy
//!
//! ```
//! use tapwright_engine::{EvalConfig, Hooks, PolicyConfig, Split, evaluate};
//!
//! let mut config = EvalConfig { split: Some(Split::Template), episodes: Some(8), ..EvalConfig::default() };
//! config.episode.policy = PolicyConfig::named("expert"); // Or "nano", "hf:OWNER/NAME", "openai:URL#MODEL".
//!
//! let report = evaluate(&config, &Hooks::default())?;
//! report.ensure_complete()?;
//! assert_eq!(report.results.len(), 8);
//! assert_eq!(report.evaluation.overall.success_rate, 1.0);
//! # anyhow::Ok(())
//! ```
//!
//! # Train one
//!
//! ```
//! use tapwright_engine::{CancelToken, Event, Hooks, PolicyConfig, Stage, TrainConfig, train};
//!
//! # let folder = tempfile::tempdir()?;
//! # let out = folder.path().join("first");
//! let (config, set) = (Some("smoke".into()), vec!["sft.epochs=1".to_owned()]);
//! let config = TrainConfig { out, stage: Some(Stage::Sft), config, set, ..TrainConfig::default() };
//! let on_event = |event: Event| match event {
//!     Event::Progress(progress) => eprintln!("{}: {} of {}", progress.activity, progress.done, progress.total),
//!     Event::Info(line) | Event::Warning(line) => eprintln!("{line}"),
//!     _ => {}
//! };
//! let hooks = Hooks::new(on_event, CancelToken::default()); // `hooks.cancel.cancel()` saves and stops.
//! train(&config, &hooks)?;
//! let trained = PolicyConfig::named(&config.out).open(&hooks)?;
//! # anyhow::Ok(())
//! ```

mod catalogue;
mod contamination;
mod episode;
mod error;
mod eval;
pub mod files;
mod hooks;
mod merge;
mod offline;
mod phones;
mod policy;
mod pretrain;
mod provenance;
pub mod remote;
mod run;
mod train;
mod worker;

pub use catalogue::{AppsConfig, ListedTemplate, TasksConfig, list_tasks};
pub use contamination::contamination;
pub use episode::{EpisodeConfig, EpisodeRequest, UnreadableReplies};
pub use error::{Cancelled, UsageError};
pub use eval::{ChangedEpisode, Comparison, EvalConfig, EvalReport, ScoredEpisode, UnscoredEpisode, compare, evaluate};
pub use hooks::{CancelToken, Counter, Event, Hooks, PendingStep, Progress};
pub use merge::{MergeConfig, merge};
pub use offline::{OfflineConfig, OfflineReport, ScoredStep, evaluate_offline};
pub use phones::{PhoneChoice, PhoneConfig, SimPhones};
pub use policy::{
    DeviceKind, EpisodePolicy, LoadedPolicy, NamedFiles, PolicyConfig, PolicySpec, PretrainedConfig, PromptConfig,
    ServedConfig,
};
pub use pretrain::{PretrainConfig, pretrain};
pub use remote::QueueConfig;
pub use run::{RunConfig, RunReport, Unattended, User, run};
pub use tapwright_agent::Language;
pub use tapwright_sim::Split;
pub use tapwright_train::Stage;
pub use train::{TrainConfig, train};
pub use worker::{TrustedServer, WorkerConfig, work};
