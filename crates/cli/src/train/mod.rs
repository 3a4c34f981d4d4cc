//! `tapwright train`: the three stages, with `nano` or a pretrained model, on the simulator or on a pool of phones.

mod config;
mod material;
mod model;
mod phones;
mod progress;
mod teacher;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use config::{ANDROID_WORLD, Config};
use material::{SimMaterial, Student};
use phones::{PoolPhones, SimPhones};
use progress::Progress;
use tapwright_policy::Trainable;
use tapwright_train::{Error, LocalRollouts, News, RunFolder, Stage, ThreadedRollouts, Trainer};

use crate::device::DeviceFlag;
use crate::farm::Plan;
use crate::phones::{PhoneChoice, PhoneFlags};
use crate::policy::is_pretrained;
use crate::{interrupt, note};

/// Train a policy: supervised, supervised with reasoning, then AdaGRPO
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapwright train --out runs/first\n  tapwright train --out runs/first --resume\n  \
    tapwright train rl --policy runs/first/reason --set rl.spa.enabled=false --out runs/no-spa\n  \
    tapwright train sft --config smolvlm --out runs/smolvlm\n  \
    tapwright train rl --policy nano --pool avd:Pixel_6 --count 16 --tasks tasks.toml --out runs/real"
)]
pub struct Args {
    /// `sft`, `reason` or `rl` [default: all three]
    stage: Option<Stage>,
    /// A TOML file of settings, or a preset: `smoke`, `quick`, `release`, `ablation`, `smolvlm` or `paper`
    /// [default: quick]
    #[arg(long, value_name = "FILE|PRESET")]
    config: Option<PathBuf>,
    /// Change one setting, as in `rl.iterations=500` or `tasks.templates=[notes.open,notes.add]`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The weights to start from: `single-step`, `nano`, `hf:OWNER/NAME`, or the folder of a model or a run. It
    /// overrides the setting `start`
    #[arg(long, value_name = "P")]
    policy: Option<String>,
    /// A LoRA adapter to train on, for a pretrained --policy. It overrides the setting `adapter`
    #[arg(long, value_name = "ADAPTER")]
    adapter: Option<String>,
    /// The run's folder, which must be new or empty
    #[arg(long, value_name = "DIR", required_unless_present = "print_config")]
    out: Option<PathBuf>,
    /// Go on with the run in that folder, by its own settings
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    device: DeviceFlag,
    /// Print all settings as a TOML file, and train nothing
    #[arg(long, conflicts_with_all = ["out", "resume"])]
    print_config: bool,
    /// A TOML file of tasks for AdaGRPO to play on --pool. It overrides the setting `tasks.source`
    #[arg(long, value_name = "FILE")]
    tasks: Option<String>,
    /// A served model, for the tasks of that file that need a judge
    #[arg(long, value_name = "openai:URL#MODEL")]
    judge: Option<String>,
    #[command(flatten)]
    phones: PhoneFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(out) = &args.out else { return Ok(write!(std::io::stdout(), "{}", args.config(None)?.to_toml()?)?) };
    let goes_on = args.resume && RunFolder::holds_a_run(out);
    let config = if goes_on { stored_config(args, out)? } else { args.config(None)? };
    // A run that was killed as it started has left nothing, and the same command should still work.
    ensure!(!args.resume || args.config.is_some() || out.is_dir(), "{} holds no run to resume", out.display());

    // All that can be refused comes before the folder is made.
    let device = args.device.open()?;
    let resumed = (goes_on && RunFolder::holds_a_checkpoint(out)).then_some(out.as_path());
    let run = Run { args, out, config: &config, goes_on };
    match is_pretrained(resumed.unwrap_or(&config.start)) {
        true => train(model::pretrained(resumed, &config, &device)?, true, run),
        false => train(model::nano(resumed, &config, &device)?, false, run),
    }
}

struct Run<'a> {
    args: &'a Args,
    out: &'a Path,
    config: &'a Config,
    goes_on: bool,
}

fn train(model: impl Trainable, reasons_freely: bool, Run { args, out, config, goes_on }: Run) -> Result<()> {
    let student = Student { picture_side: model.picture_side(), reasons_freely };
    let material = SimMaterial::new(config, student).map_err(|error| match goes_on {
        true => error.context(format!("cannot resume by {}", out.join(RunFolder::SETTINGS_FILE).display())),
        false => error,
    })?;
    let (templates, settings, progress) = (SimPhones(config.tasks.templates()?), config.settings(), Progress::new()?);
    let plan = args.plan(config)?;
    if !goes_on {
        check_new_run(args, out, config, &material, &progress)?;
    }
    let (adb, catalogue) = (plan.as_ref().map(|it| it.adb.clone()), plan.as_ref().and_then(|it| it.catalogue.clone()));
    let farm = plan.map(|plan| plan.start(&args.phones, true)).transpose()?;
    let folder = if goes_on { RunFolder::open(out, args.stage)? } else { new_run(args, out, config, &progress)? };

    interrupt::stop_first(adb, if farm.is_some() { "Saving once these episodes have ended." } else { "Saving." })?;
    let on_news = |news: News| progress.show(news);
    let quoted = shlex::try_quote(&out.to_string_lossy())?.into_owned();
    let trainer = match Trainer::new(model, &settings, folder, &interrupt::STOP, &on_news) {
        Err(error @ Error::Damaged { .. }) => bail!("{error}; a new run can start from the weights: --policy {quoted}"),
        trainer => trainer?,
    };
    let last = args.stage.unwrap_or(Stage::Rl);
    let trained = match &farm {
        None => trainer.run(last, &material, &LocalRollouts(templates)),
        Some(farm) => {
            trainer.run(last, &material, &ThreadedRollouts::new(PoolPhones { farm, catalogue, templates }, farm.size()))
        }
    };
    match trained {
        Err(Error::Interrupted) if farm.is_some() => {
            bail!("stopped and saved; go on with the same command and --resume")
        }
        Err(Error::Interrupted) => bail!("stopped and saved; go on with: tapwright train --out {quoted} --resume"),
        result => drop(result?),
    }
    drop(progress);
    note(format_args!("Done. The report is {}", out.join("report.html").display()));
    Ok(writeln!(std::io::stdout(), "{}", out.display())?)
}

fn check_new_run(args: &Args, out: &Path, config: &Config, material: &SimMaterial, progress: &Progress) -> Result<()> {
    RunFolder::check_unused(out, &config.to_toml()?)?;
    if let Some(history) = config.settings().rl.fcf.history {
        let is_there = RunFolder::holds_a_curriculum(&history);
        ensure!(is_there, "rl.fcf.history: {} holds no run of AdaGRPO", history.display());
    }
    material.check(&args.stages(), progress)
}

fn new_run(args: &Args, out: &Path, config: &Config, progress: &Progress) -> Result<RunFolder> {
    let folder = RunFolder::create(out, &args.stages(), &config.to_toml()?)?;
    if args.resume {
        progress.show(News::Line(&format!("{} held no run yet, so one is started", out.display())));
    }
    Ok(folder)
}

impl Args {
    /// What the flags say. `file` stands in for a missing `--config`.
    fn config(&self, file: Option<&Path>) -> Result<Config> {
        let source = self.tasks.as_deref().or(self.is_on_android_world().then_some(ANDROID_WORLD));
        let flags = [("start", self.policy.as_deref()), ("adapter", self.adapter.as_deref()), ("tasks.source", source)];
        let flags = flags.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", toml::Value::from(value?))));
        Config::load(self.config.as_deref().or(file), &self.set.iter().cloned().chain(flags).collect::<Vec<_>>())
    }

    fn stages(&self) -> Vec<Stage> {
        self.stage.map_or(Stage::ALL.into(), |stage| vec![stage])
    }

    fn is_on_android_world(&self) -> bool {
        matches!(self.phones.phone, PhoneChoice::AndroidWorld(_))
    }

    /// `None` for the simulator in this process.
    fn plan(&self, Config { tasks, .. }: &Config) -> Result<Option<Plan>> {
        ensure!(
            tasks.source != Path::new(ANDROID_WORLD) || self.is_on_android_world(),
            "the run's tasks are AndroidWorld's; give --pool androidworld:URL#SERIAL"
        );
        ensure!(self.judge.is_none() || tasks.file().is_some(), "--judge is for the tasks of a file; give --tasks");
        let plan = Plan::new(&self.phones, tasks.file(), self.judge.as_deref())?;
        let catalogue = plan.as_ref().and_then(|plan| plan.catalogue.as_ref());
        ensure!(
            catalogue.is_none_or(|it| !it.training.is_empty()),
            "every task has `validation = true`, so none is left to train on"
        );
        Ok(plan)
    }
}

/// A resumed run keeps its settings. The flags may repeat them, so that the first command works again with `--resume`.
fn stored_config(args: &Args, out: &Path) -> Result<Config> {
    let file = out.join(RunFolder::SETTINGS_FILE);
    let stored = Config::load(Some(&file), &[]).context("cannot resume")?;
    if let Some(key) = stored.first_difference(&args.config(Some(&file))?)? {
        bail!(
            "the run has another value of {key}; leave the settings out to go on, or change them in {}",
            file.display()
        );
    }
    Ok(stored)
}
