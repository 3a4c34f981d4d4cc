//! What every stage works with: the model, the optimizer, logging and checkpointing.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tapwright_policy::Trainable;

use super::checkpoint::{self, Checkpoint, RunState};
use super::folder::RunFolder;
use crate::error::Error;
use crate::metrics::{Event, Record};
use crate::optim::{AdamW, GradAccumulator, OptimizerConfig, parameter_count, with_parameters};
use crate::report;
use crate::settings::Settings;
use crate::stage::Stage;

const REPORT_FILE: &str = "report.html";

/// What a run reports to its caller while it works.
#[non_exhaustive]
pub enum ProgressEvent<'a> {
    /// The state of a progress bar.
    Progress {
        /// The current stage.
        stage: Stage,
        /// What the stage is doing, such as `validating`.
        activity: &'a str,
        /// How much of `total` is done.
        done: usize,
        /// The size of the activity, in its own unit: episodes, updates or iterations.
        total: usize,
    },
    /// A line for the log: a result or a warning.
    Message(&'a str),
}

pub struct Context<'a, Model> {
    pub model: Model,
    pub settings: &'a Settings,
    pub folder: RunFolder,
    pub checkpoint: Checkpoint,
    pub stage: Stage,
    /// The encoded state of the stage in which the run stopped, until that stage takes it.
    saved_stage_state: Vec<u8>,
    is_cancelled: &'a dyn Fn() -> bool,
    on_event: &'a dyn Fn(ProgressEvent),
    /// When `checkpoint.run.seconds` was last brought up to date.
    saved_at: Instant,
}

impl<'a, Model: Trainable> Context<'a, Model> {
    pub fn open(
        mut model: Model,
        settings: &'a Settings,
        folder: RunFolder,
        is_cancelled: &'a dyn Fn() -> bool,
        on_event: &'a dyn Fn(ProgressEvent),
    ) -> Result<Self, Error> {
        let path = folder.path().join(checkpoint::FILE);
        let saved = Checkpoint::read(&path)?;
        // A run keeps the sizes that it started with. RL alone would have nobody to show what new outputs are for.
        let needs_upgrade = match &saved {
            Some((saved, _)) => saved.optimizer.parameters.len() > parameter_count(model.network()),
            None => folder.stages.iter().any(|stage| *stage != Stage::Rl),
        };
        if needs_upgrade {
            model.upgrade();
        }
        let optimizer = AdamW::for_model(&model);
        let (checkpoint, saved_stage_state) = match saved {
            Some((saved, _)) if saved.optimizer.parameters.len() != optimizer.parameters.len() => {
                return Err(Error::corrupt(&path, "it belongs to another model"));
            }
            Some(saved) => saved,
            None if folder.has_results() => {
                let problem = format!(
                    "has lost its {}, so it cannot go on; start a new run with it as the --policy",
                    checkpoint::FILE
                );
                return Err(Error::folder(folder.path(), problem));
            }
            None => {
                let reference = optimizer.parameters.clone();
                (Checkpoint { optimizer, reference, run: RunState::default() }, Vec::new())
            }
        };
        model.set_network(with_parameters(model.network(), &checkpoint.optimizer.parameters));
        folder.truncate_metrics(checkpoint.run.metrics_bytes)?;
        let (stage, saved_at) = (Stage::Sft, Instant::now());
        Ok(Self { model, settings, folder, checkpoint, stage, saved_stage_state, is_cancelled, on_event, saved_at })
    }

    /// Called before any result is written, so that results without a checkpoint can only mean that it was lost.
    pub fn ensure_checkpoint(&mut self) -> Result<(), Error> {
        if RunFolder::has_checkpoint(self.folder.path()) { Ok(()) } else { self.save(&[]) }
    }

    pub fn unfinished_stages(&self, last: Stage) -> Vec<Stage> {
        let planned = self.folder.stages.iter().copied();
        planned.filter(|stage| *stage <= last && !self.checkpoint.run.finished.contains(stage)).collect()
    }

    /// Exports the stage's weights, which become the next stage's reference policy.
    pub fn finish_stage(&mut self) -> Result<(), Error> {
        self.log(Event::Finished)?;
        self.export_model(&self.stage.to_string())?;
        let Checkpoint { optimizer, reference, run } = &mut self.checkpoint;
        run.finished.push(self.stage);
        reference.clone_from(&optimizer.parameters);
        optimizer.reset_state();
        self.save(&[])
    }

    /// The current stage's state, if the run is resuming in the middle of that stage.
    pub fn take_stage_state<State: DeserializeOwned>(&mut self) -> Result<Option<State>, Error> {
        let (bytes, path) = (std::mem::take(&mut self.saved_stage_state), self.folder.path().join(checkpoint::FILE));
        (!bytes.is_empty()).then(|| checkpoint::decode(&bytes, &path)).transpose()
    }

    pub fn zero_grad(&self) -> GradAccumulator {
        GradAccumulator::zeros(self.checkpoint.reference.len(), self.settings.run.shard_tokens)
    }

    /// See [`AdamW::step`].
    pub fn optimizer_step(
        &mut self,
        grads: &GradAccumulator,
        config: &OptimizerConfig,
        progress: f64,
    ) -> Result<Option<f64>, Error> {
        self.checkpoint.optimizer.step(&mut self.model, &grads.sum, config, progress)
    }

    pub fn progress(&self, activity: &str, done: usize, total: usize) {
        (self.on_event)(ProgressEvent::Progress { stage: self.stage, activity, done, total });
    }

    pub fn message(&self, message: &str) {
        (self.on_event)(ProgressEvent::Message(message));
    }

    pub fn warn(&self, warning: &str) {
        self.message(&format!("warning: {warning}"));
    }

    /// Saves a checkpoint if one is due, and fails if the run is cancelled. The stage must be able to resume from
    /// `stage_state` alone.
    pub fn maybe_checkpoint(&mut self, stage_state: &impl Serialize) -> Result<(), Error> {
        let is_cancelled = (self.is_cancelled)();
        if is_cancelled || self.saved_at.elapsed().as_secs_f64() >= self.settings.run.checkpoint_seconds {
            self.save(&checkpoint::encode(stage_state))?;
        }
        if is_cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn log(&mut self, event: Event) -> Result<(), Error> {
        if let Some(summary) = event.summary() {
            self.message(&format!("{}: {summary}", self.stage));
        }
        let seconds = self.checkpoint.run.seconds + self.saved_at.elapsed().as_secs_f64();
        self.folder.log(&Record { stage: self.stage, seconds: (seconds * 10.0).round() / 10.0, event })
    }

    /// The checkpoint is written last, so everything that it refers to is already on disk.
    fn save(&mut self, stage_state: &[u8]) -> Result<(), Error> {
        self.export_model("")?;
        let (records, run) = (self.folder.read_metrics()?, &mut self.checkpoint.run);
        let page = report::page(&records, &run.sample_episodes, &self.folder.read_settings());
        self.folder.write(REPORT_FILE, page.as_bytes())?;
        run.metrics_bytes = self.folder.sync_metrics()?;
        run.seconds += std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        self.folder.write(checkpoint::FILE, &self.checkpoint.to_bytes(stage_state))
    }

    fn export_model(&self, subfolder: &str) -> Result<(), Error> {
        let mut files = self.model.checkpoint_files().into_iter();
        files.try_for_each(|(name, bytes)| self.folder.write(Path::new(subfolder).join(name), &bytes))
    }
}
