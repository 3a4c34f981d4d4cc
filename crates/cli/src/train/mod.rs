//! `tapwright train`: the three stages, with `nano` or a pretrained model, on the simulator, a pool of phones or a queue.

mod config;
mod ground;
mod job;
mod material;
mod mixture;
mod model;
mod phones;
mod progress;
mod teacher;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use config::Config;
use ground::Ground;
use job::RunJob;
use material::{Lessons, Student};
pub use phones::{SimPhones, TaskSet};
use progress::Progress;
use tapwright_policy::Trainable;
use tapwright_train::{Error, News, RunFolder, Stage, Trainer};

use crate::device::DeviceFlag;
use crate::farm::ANDROID_WORLD;
use crate::phones::{PhoneChoice, PhoneFlags};
use crate::policy::is_pretrained;
use crate::queue::{DispatchFlags, Recipe};
use crate::{interrupt, note};

/// Train a policy: supervised, supervised with reasoning, then AdaGRPO
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapwright train --out runs/first\n  tapwright train --out runs/first --resume\n  \
    tapwright train rl --policy runs/first/reason --set rl.spa.enabled=false --out runs/no-spa\n  \
    tapwright train sft --config smolvlm --out runs/smolvlm\n  \
    tapwright train rl --policy nano --pool avd:Pixel_6 --count 16 --tasks tasks.toml --out runs/real\n  \
    tapwright train sft --data sets/androidcontrol=3 --data sets/mine=1 --out runs/mixed\n  \
    tapwright train rl --policy nano --queue redis://localhost --out runs/many",
    mut_arg("queue", |it| it.conflicts_with("phone"))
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
    /// A set of demonstrations, or `expert`, once for each. `low:DIR` takes each step with its own instruction. Weights
    /// are the sets' shares of an epoch. It overrides the setting `tasks.demonstrations`
    #[arg(long, value_name = "[low:]DIR[=WEIGHT]")]
    data: Vec<String>,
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
    /// A TOML file of tasks for AdaGRPO to play on --pool or --queue, or `androidworld` for the workers of
    /// --queue. It overrides the setting `tasks.source`
    #[arg(long, value_name = "FILE")]
    tasks: Option<String>,
    /// A served model, for the tasks of that file that need a judge
    #[arg(long, value_name = "openai:URL#MODEL")]
    judge: Option<String>,
    #[command(flatten)]
    phones: PhoneFlags,
    #[command(flatten)]
    queue: DispatchFlags,
    /// While a worker loads new weights, it may start groups with weights that are so many versions old. Older groups
    /// are dropped [default: 0]
    #[arg(long, value_name = "N", requires = "queue")]
    max_staleness: Option<u16>,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(out) = &args.out else { return Ok(write!(std::io::stdout(), "{}", model::printed(args.config(None)?)?)?) };
    let goes_on = args.resume && RunFolder::holds_a_run(out);
    let config = if goes_on { stored_config(args, out)? } else { args.config(None)? };
    // A run that was killed as it started has left nothing, and the same command should still work.
    ensure!(!args.resume || args.config.is_some() || out.is_dir(), "{} holds no run to resume", out.display());

    // All that can be refused comes before the folder is made.
    let device = args.device.open()?;
    let resumed = (goes_on && RunFolder::holds_a_checkpoint(out)).then_some(out.as_path());
    let run = Run { args, out, config: &config, goes_on };
    match is_pretrained(resumed.unwrap_or(&config.start)) {
        true => {
            let (model, recipe) = model::pretrained(resumed, &config, &device)?;
            train(model, recipe, run)
        }
        false => train(model::nano(resumed, &config, &device)?, Recipe::Nano, run),
    }
}

struct Run<'a> {
    args: &'a Args,
    out: &'a Path,
    config: &'a Config,
    goes_on: bool,
}

fn train(model: impl Trainable, recipe: Recipe, Run { args, out, config, goes_on }: Run) -> Result<()> {
    let student = Student { picture_side: model.picture_side(), reasons_freely: !matches!(recipe, Recipe::Nano) };
    let material = Lessons::new(config, student).map_err(|error| match goes_on {
        true => error.context(format!("cannot resume by {}", out.join(RunFolder::SETTINGS_FILE).display())),
        false => error,
    })?;
    let job = RunJob::new(args, config, &recipe, &material)?;
    let job = if goes_on { job.resuming(out, args.stage)? } else { job };
    let (settings, progress, ground) = (config.settings(), Progress::new(), Ground::plan(args, config, recipe, out)?);
    if !goes_on {
        check_new_run(args, out, config, &material, &progress)?;
    }
    let (adb, ground) = (ground.adb(), ground.start(args)?);
    let folder = if goes_on { RunFolder::open(out, args.stage)? } else { new_run(args, out, config, &progress)? };
    folder.write_job(job)?;

    let is_local = matches!(ground, Ground::Simulator(_));
    interrupt::stop_first(adb, if is_local { "Saving." } else { "Saving once these episodes have ended." })?;
    let on_news = |news: News| progress.show(news);
    let quoted = shlex::try_quote(&out.to_string_lossy())?.into_owned();
    let trainer = match Trainer::new(model, &settings, folder, &interrupt::STOP, &on_news) {
        Err(error @ Error::Damaged { .. }) => bail!("{error}; a new run can start from the weights: --policy {quoted}"),
        trainer => trainer?,
    };
    match ground.train(trainer, args.stage.unwrap_or(Stage::Rl), &material) {
        Err(Error::Interrupted) if is_local => {
            bail!("stopped and saved; go on with: tapwright train --out {quoted} --resume")
        }
        Err(Error::Interrupted) => bail!("stopped and saved; go on with the same command and --resume"),
        Err(Error::Fault(_)) if interrupt::is_wanted() => {
            bail!("stopped; the same command and --resume goes on from the last checkpoint")
        }
        result => result?,
    }
    drop(progress);
    note(format_args!("Done. The report is {}", out.join("report.html").display()));
    Ok(writeln!(std::io::stdout(), "{}", out.display())?)
}

fn check_new_run(args: &Args, out: &Path, config: &Config, material: &Lessons, progress: &Progress) -> Result<()> {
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
        let data =
            (!self.data.is_empty()).then(|| format!("tasks.demonstrations={}", toml::Value::from(self.data.clone())));
        Config::load(
            self.config.as_deref().or(file),
            &Vec::from_iter(self.set.iter().cloned().chain(flags).chain(data)),
        )
    }

    fn stages(&self) -> Vec<Stage> {
        self.stage.map_or(Stage::ALL.into(), |stage| vec![stage])
    }

    fn is_on_android_world(&self) -> bool {
        matches!(self.phones.phone, PhoneChoice::AndroidWorld(_))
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
