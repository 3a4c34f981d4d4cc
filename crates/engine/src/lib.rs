//! Tapwright as a library. It opens policies and phones by name, and runs, evaluates and trains with them.
//!
//! [`run`], [`evaluate`], [`train`] and [`work`] each take a plain config and [`Hooks`], which hold an event callback
//! and a [`CancelToken`]. `run` also takes a [`User`]. They block until the work is done. They print nothing and keep
//! no global state, so a program may call several at once.
//!
//! To step phones from a trainer or an agent of your own, see [`gym`].
//!
//! The crate is not on crates.io, so depend on a checkout:
//!
//! ```toml
//! [dependencies]
//! anyhow = "1"
//! tapwright-engine = { path = "../tapwright/crates/engine" }
//! ```
//!
//! Errors are [`anyhow::Error`]s, in which you can look for [`UsageError`] and [`Cancelled`]. A message may name a
//! config's field by its flag in the program, such as `--overwrite` for `overwrite`.
//!
//! # Run one task
//!
//! ```
//! use tapwright_engine::{Ending, Hooks, PolicyConfig, RunConfig, Unattended, run};
//!
//! let mut config = RunConfig { text: "Set an alarm for 7:30 am".into(), ..RunConfig::default() };
//! config.episode.policy = PolicyConfig::named("expert");
//!
//! let report = run(&config, &mut Unattended, &Hooks::default())?; // Your own `User` can approve each step.
//! report.status?;
//! assert_eq!(report.episode.ended, Some(Ending::Finished));
//! # anyhow::Ok(())
//! ```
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
//! let mut config = TrainConfig { out, stage: Some(Stage::Sft), ..TrainConfig::default() };
//! config.config = Some("smoke".into()); // A preset, or a TOML file of settings.
//! config.set.push("sft.epochs=1".into());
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
pub mod drive;
mod episode;
mod error;
mod eval;
pub mod files;
pub mod gym;
mod hooks;
mod merge;
mod offline;
mod phones;
mod policy;
mod pretrain;
pub mod probe;
mod provenance;
mod redact;
pub mod remote;
pub mod replay;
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
    CustomPolicy, DeviceKind, EpisodePolicy, LoadedPolicy, NamedFiles, PolicyConfig, PolicySpec, PretrainedConfig,
    PromptConfig, ServedConfig,
};
pub use pretrain::{PretrainConfig, pretrain};
pub use remote::QueueConfig;
pub use run::{RunConfig, RunReport, Unattended, User, run};
pub use tapwright_agent::{
    Action, CauseKind, Coordinates, Decision, Ending, Episode, Fault, Language, Observation, Policy, Profile,
    Screenshot, Task, Turn,
};
pub use tapwright_data::dataset::InstructionLevel;
pub use tapwright_data::{Evaluation, FailureCounts, Metrics, PairedDifference, StepEvaluation, StepMetrics};
pub use tapwright_screen::{Dump, Size};
pub use tapwright_sim::Split;
pub use tapwright_train::Stage;
pub use train::{TrainConfig, train};
pub use worker::{TrustedServer, WorkerConfig, work};
