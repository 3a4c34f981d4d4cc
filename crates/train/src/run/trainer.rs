//! Runs the stages, and keeps their state safe.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tapwright_policy::Trainable;

use super::checkpoint::{self, Checkpoint, Progress};
use super::metrics::{Event, Record};
use crate::learning::{Gradient, Learner, Moments, with_parameters};
use crate::settings::Settings;
use crate::{Error, Material, Rollouts, RunFolder, Stage, report, stages};

const REPORT_FILE: &str = "report.html";

/// What a run tells its user.
#[non_exhaustive]
pub enum ProgressEvent<'a> {
    /// How far the work at hand has come.
    Progress {
        /// The stage under way.
        stage: Stage,
        /// What it is doing.
        activity: &'a str,
        /// Of `total`.
        done: usize,
        /// In any unit.
        total: usize,
    },
    /// A result.
    Message(&'a str),
}

/// One run of one model.
pub struct Trainer<'a, Model> {
    pub(crate) model: Model,
    pub(crate) settings: &'a Settings,
    pub(crate) folder: RunFolder,
    pub(crate) state: Checkpoint,
    pub(crate) stage: Stage,
    /// The stored state of the stage that the run stopped in, until that takes it.
    resumed: Vec<u8>,
    is_cancelled: &'a dyn Fn() -> bool,
    on_event: &'a dyn Fn(ProgressEvent),
    /// When `state.progress.seconds` was right.
    saved_at: Instant,
}

impl<'a, Model: Trainable> Trainer<'a, Model> {
    /// Takes up the folder's checkpoint, if it has one, and otherwise starts from `model`'s weights.
    ///
    /// Once `is_cancelled` returns true, the run saves and ends with [`Error::Cancelled`].
    pub fn new(
        mut model: Model,
        settings: &'a Settings,
        folder: RunFolder,
        is_cancelled: &'a dyn Fn() -> bool,
        on_event: &'a dyn Fn(ProgressEvent),
    ) -> Result<Self, Error> {
        settings.check()?;
        let (path, learner) = (folder.path().join(checkpoint::FILE), Learner::new(&model));
        let (state, resumed) = match Checkpoint::read(&path)? {
            Some((state, _)) if state.learner.parameters.len() != learner.parameters.len() => {
                return Err(Error::damaged(&path, "it belongs to another model"));
            }
            Some(stored) => stored,
            None if folder.has_results() => {
                let problem = format!(
                    "has lost its {}, so it cannot go on; start a new run with it as the --policy",
                    checkpoint::FILE
                );
                return Err(Error::Folder { path: folder.path().to_owned(), problem });
            }
            None => (
                Checkpoint { reference: learner.parameters.clone(), learner, progress: Progress::default() },
                Vec::new(),
            ),
        };
        model.set_network(with_parameters(model.network(), &state.learner.parameters));
        folder.cut_metrics(state.progress.metrics_bytes)?;
        Ok(Self {
            model,
            settings,
            folder,
            state,
            stage: Stage::Sft,
            resumed,
            is_cancelled,
            on_event,
            saved_at: Instant::now(),
        })
    }

    /// Runs those of the folder's stages that are not finished, up to `last`, and gives the model.
    pub fn run(
        mut self,
        last: Stage,
        material: &impl Material,
        rollouts: &impl Rollouts<Model>,
    ) -> Result<Model, Error> {
        // Before the first result, so that results without a checkpoint can only mean that it was lost.
        if !RunFolder::has_checkpoint(self.folder.path()) {
            self.save(&[])?;
        }
        let mut to_do = self.folder.plan.clone();
        to_do.retain(|stage| *stage <= last && !self.state.progress.finished.contains(stage));
        if to_do.is_empty() {
            (self.on_event)(ProgressEvent::Message(
                "That has finished already. To train on, start a new run with it as the --policy.",
            ));
        }
        for stage in to_do {
            self.stage = stage;
            stages::run(&mut self, material, rollouts)?;
            self.log(Event::Finished)?;
            self.export(stage.to_string().into())?;
            self.state.progress.finished.push(stage);
            self.state.reference.clone_from(&self.state.learner.parameters);
            self.forget_moments();
            self.save(&[])?;
        }
        Ok(self.model)
    }

    /// The state that the stage under way had when the run stopped, if it stopped in it.
    pub(crate) fn resume<State: DeserializeOwned>(&mut self) -> Result<Option<State>, Error> {
        let (bytes, path) = (std::mem::take(&mut self.resumed), self.folder.path().join(checkpoint::FILE));
        (!bytes.is_empty()).then(|| checkpoint::decode(&bytes, &path)).transpose()
    }

    pub(crate) fn forget_moments(&mut self) {
        self.state.learner.moments = Moments::zeros(self.state.reference.len());
    }

    pub(crate) fn zero_gradient(&self) -> Gradient {
        Gradient::zeros(self.state.reference.len(), self.settings.run.shard_tokens)
    }

    pub(crate) fn show(&self, activity: &str, done: usize, total: usize) {
        (self.on_event)(ProgressEvent::Progress { stage: self.stage, activity, done, total });
    }

    pub(crate) fn warn(&self, warning: &str) {
        (self.on_event)(ProgressEvent::Message(&format!("warning: {warning}")));
    }

    /// A point from which the stage could go on with `state` alone. Saves if that is due, and stops if that is wanted.
    pub(crate) fn pause(&mut self, state: &impl Serialize) -> Result<(), Error> {
        let is_stopping = (self.is_cancelled)();
        if is_stopping || self.saved_at.elapsed().as_secs_f64() >= self.settings.run.checkpoint_seconds {
            self.save(&checkpoint::encode(state))?;
        }
        if is_stopping { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn log(&mut self, event: Event) -> Result<(), Error> {
        if let Some(summary) = event.summary() {
            (self.on_event)(ProgressEvent::Message(&format!("{}: {summary}", self.stage)));
        }
        let seconds = self.state.progress.seconds + self.saved_at.elapsed().as_secs_f64();
        self.folder.log(&Record { stage: self.stage, seconds: (seconds * 10.0).round() / 10.0, event })
    }

    /// The checkpoint comes last: whatever it says was written is there.
    fn save(&mut self, stage_state: &[u8]) -> Result<(), Error> {
        self.export(PathBuf::new())?;
        let page = report::page(&self.folder.records()?, &self.state.progress.stories, &self.folder.settings());
        self.folder.write(REPORT_FILE, page.as_bytes())?;
        self.state.progress.metrics_bytes = self.folder.settle_metrics()?;
        self.state.progress.seconds += std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        self.folder.write(checkpoint::FILE, &self.state.to_bytes(stage_state))
    }

    /// Writes the model's files into a folder inside the run's.
    fn export(&self, inside: PathBuf) -> Result<(), Error> {
        self.model.files().into_iter().try_for_each(|(name, bytes)| self.folder.write(inside.join(name), &bytes))
    }
}
