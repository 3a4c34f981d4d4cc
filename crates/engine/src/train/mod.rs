//! The three stages, with `nano` or a pretrained model, on the simulator, a pool of phones or a queue.

mod backend;
mod config;
mod material;
mod mixture;
mod model;
mod provenance;
mod settings;
mod task_settings;
mod teacher;

use anyhow::{Result, bail, ensure};
use backend::Backend;
pub use config::TrainConfig;
use material::{Student, TrainingData};
use provenance::RunProvenance;
use settings::TrainSettings;
use tapwright_policy::Trainable;
use tapwright_train::{Error, ProgressEvent, RunFolder, Stage, Trainer};

use crate::error::Cancelled;
use crate::hooks::{Event, Hooks};
use crate::policy::{PolicySpec, is_pretrained};

/// Trains a policy: SFT, reasoning SFT, then AdaGRPO. The folder `out` is then a policy's name, and has a
/// `report.html`.
///
/// A cancelled run fails with [`Cancelled`], which says what it saved. Call it again with `resume` to continue.
pub fn train(config: &TrainConfig, hooks: &Hooks) -> Result<()> {
    let out = &config.out;
    ensure!(!out.as_os_str().is_empty(), "the run needs a folder; give it as `out`");
    let resumes = config.resume && RunFolder::has_run(out);
    let settings = if resumes { config.stored_settings()? } else { config.settings(None)? };
    // A run that was killed as it started has left nothing, and the same command should still work.
    ensure!(!config.resume || config.config.is_some() || out.is_dir(), "{} holds no run to resume", out.display());

    // All that can be refused comes before the folder is made.
    let device = config.device.open()?;
    let checkpoint = (resumes && RunFolder::has_checkpoint(out)).then_some(out.as_path());
    let run = TrainingRun { config, settings: &settings, resumes, hooks };
    if is_pretrained(checkpoint.unwrap_or(&settings.start)) {
        let (model, spec) = model::pretrained(checkpoint, &settings, &device, hooks)?;
        run.train(model, spec)
    } else {
        run.train(model::nano(checkpoint, &settings, &device)?, PolicySpec::Nano)
    }
}

struct TrainingRun<'a> {
    config: &'a TrainConfig,
    settings: &'a TrainSettings,
    /// Whether the folder has a run already.
    resumes: bool,
    hooks: &'a Hooks,
}

impl TrainingRun<'_> {
    fn train(&self, model: impl Trainable, spec: PolicySpec) -> Result<()> {
        let &Self { config, settings, resumes, hooks } = self;
        let (out, stage) = (&config.out, config.stage);
        let student = Student { image_side: model.image_side(), reasons_freely: !matches!(spec, PolicySpec::Nano) };
        let data = TrainingData::new(settings, student, hooks).map_err(|error| match resumes {
            true => error.context(format!("cannot resume by {}", out.join(RunFolder::SETTINGS_FILE).display())),
            false => error,
        })?;
        let provenance = RunProvenance::new(config, settings, &spec, &data)?;
        let provenance = if resumes { provenance.resuming(out, stage, hooks)? } else { provenance };
        let backend = Backend::plan(config, settings, spec, hooks)?;
        if !resumes {
            self.check_new(&data)?;
        }
        let backend = backend.start(hooks)?;
        let folder = if resumes { RunFolder::open(out, stage)? } else { self.create_folder()? };
        folder.write_provenance(provenance)?;

        let is_local = matches!(backend, Backend::Simulator(_));
        hooks.emit(Event::Cancellable(if is_local { "Saving." } else { "Saving once these episodes have ended." }));
        let (is_cancelled, on_event) = (|| hooks.cancel.is_cancelled(), |event: ProgressEvent| forward(event, hooks));
        let (quoted, trainer_settings) = (shlex::try_quote(&out.to_string_lossy())?.into_owned(), settings.trainer());
        let trainer = match Trainer::new(model, &trainer_settings, folder, &is_cancelled, &on_event) {
            Err(error @ Error::Corrupt { .. }) => {
                bail!("{error}; a new run can start from the weights: --policy {quoted}")
            }
            trainer => trainer?,
        };
        match backend.train(trainer, stage.unwrap_or(Stage::Rl), &data, hooks) {
            Err(Error::Cancelled) => bail!(Cancelled::Saved),
            Err(Error::Fault(_)) if is_cancelled() => bail!(Cancelled::AfterCheckpoint),
            result => Ok(result?),
        }
    }

    fn check_new(&self, data: &TrainingData) -> Result<()> {
        RunFolder::check_unused(&self.config.out, &self.settings.to_toml()?)?;
        if let Some(history) = self.settings.trainer().rl.fcf.history {
            ensure!(
                RunFolder::has_curriculum(&history),
                "rl.fcf.history: {} holds no run of AdaGRPO",
                history.display()
            );
        }
        data.check(&self.config.stages(), self.hooks)
    }

    fn create_folder(&self) -> Result<RunFolder> {
        let out = &self.config.out;
        let folder = RunFolder::create(out, &self.config.stages(), &self.settings.to_toml()?)?;
        if self.config.resume {
            self.hooks.info(format_args!("{} held no run yet, so one is started", out.display()));
        }
        Ok(folder)
    }
}

fn forward(event: ProgressEvent, hooks: &Hooks) {
    match event {
        ProgressEvent::Message(line) => {
            hooks.emit(line.strip_prefix("warning: ").map_or(Event::Info(line), Event::Warning))
        }
        ProgressEvent::Progress { stage, activity, done, total } => {
            hooks.progress(&format!("{stage}: {activity}"), done, total)
        }
        _ => {}
    }
}
