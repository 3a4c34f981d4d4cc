//! `tapwright train`: the three stages, with `nano` on the simulator.

mod config;
mod material;
mod phones;
mod progress;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use config::Config;
use material::SimMaterial;
use phones::SimPhones;
use progress::Progress;
use tapwright_policy::Nano;
use tapwright_train::{Error, LocalRollouts, News, RunFolder, Stage, Trainer};

use crate::device::DeviceFlag;
use crate::note;
use crate::policy::load_model;

static STOP: AtomicBool = AtomicBool::new(false);

/// Train a policy: supervised, supervised with reasoning, then AdaGRPO
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapwright train --out runs/first\n  tapwright train --out runs/first --resume\n  \
    tapwright train rl --policy runs/first/reason --set rl.spa.enabled=false --out runs/no-spa"
)]
pub struct Args {
    /// `sft`, `reason` or `rl` [default: all three]
    stage: Option<Stage>,
    /// A TOML file of settings, or a preset: `smoke`, `quick`, `release` or `ablation` [default: quick]
    #[arg(long, value_name = "FILE|PRESET")]
    config: Option<PathBuf>,
    /// Change one setting, as in `rl.iterations=500` or `tasks.templates=[notes.open,notes.add]`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The weights to start from: `single-step`, `nano`, or the folder of a checkpoint or a run. It overrides the
    /// setting `start`
    #[arg(long, value_name = "P")]
    policy: Option<String>,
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
}

pub fn run(args: &Args) -> Result<()> {
    let Some(out) = &args.out else { return Ok(write!(std::io::stdout(), "{}", args.config(None)?.to_toml()?)?) };
    let goes_on = args.resume && RunFolder::holds_a_run(out);
    let config = if goes_on { stored_config(args, out)? } else { args.config(None)? };
    // A run that was killed as it started has left nothing, and the same command should still work.
    ensure!(!args.resume || args.config.is_some() || out.is_dir(), "{} holds no run to resume", out.display());

    // All that can be refused comes before the folder is made.
    let device = args.device.open()?;
    let start = if goes_on && Trainer::<Nano>::has_checkpoint(out) { out } else { &config.start };
    let model = load_model(start, "", &device)?;
    let material = SimMaterial::new(&config).map_err(|error| match goes_on {
        true => error.context(format!("cannot resume by {}", out.join(RunFolder::SETTINGS_FILE).display())),
        false => error,
    })?;
    let rollouts = LocalRollouts(SimPhones(config.tasks.templates()?));
    let settings = config.settings();
    let progress = Progress::new()?;
    let folder =
        if goes_on { RunFolder::open(out, args.stage)? } else { new_run(args, out, &config, &material, &progress)? };

    ctrlc::set_handler(|| match STOP.swap(true, Ordering::Relaxed) {
        false => note("\nSaving. Press Ctrl-C again to stop at once."),
        true => std::process::exit(1),
    })?;
    let on_news = |news: News| progress.show(news);
    let quoted = shlex::try_quote(&out.to_string_lossy())?.into_owned();
    let trainer = match Trainer::new(model, &settings, folder, &STOP, &on_news) {
        Err(error @ Error::Damaged { .. }) => bail!("{error}; a new run can start from the weights: --policy {quoted}"),
        trainer => trainer?,
    };
    match trainer.run(args.stage.unwrap_or(Stage::Rl), &material, &rollouts) {
        Err(Error::Interrupted) => bail!("stopped and saved; go on with: tapwright train --out {quoted} --resume"),
        result => drop(result?),
    }
    drop(progress);
    note(format_args!("Done. The report is {}", out.join("report.html").display()));
    Ok(writeln!(std::io::stdout(), "{}", out.display())?)
}

fn new_run(args: &Args, out: &Path, config: &Config, material: &SimMaterial, progress: &Progress) -> Result<RunFolder> {
    if let Some(history) = config.settings().rl.fcf.history {
        let is_there = RunFolder::holds_a_curriculum(&history);
        ensure!(is_there, "rl.fcf.history: {} holds no run of AdaGRPO", history.display());
    }
    let stages = args.stage.map_or(Stage::ALL.into(), |stage| vec![stage]);
    material.check(&stages, progress)?;
    let folder = RunFolder::create(out, &stages, &config.to_toml()?)?;
    if args.resume {
        progress.show(News::Line(&format!("{} held no run yet, so one is started", out.display())));
    }
    Ok(folder)
}

impl Args {
    /// What the flags say. `file` stands in for a missing `--config`.
    fn config(&self, file: Option<&Path>) -> Result<Config> {
        let start = self.policy.iter().map(|policy| format!("start={}", toml::Value::from(policy.as_str())));
        Config::load(self.config.as_deref().or(file), &self.set.iter().cloned().chain(start).collect::<Vec<_>>())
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
