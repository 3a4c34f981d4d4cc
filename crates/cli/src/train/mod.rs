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
use tapwright_train::{Error, LocalRollouts, RunFolder, Stage, Trainer};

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
    /// Change one setting, as in `rl.iterations=500`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The weights to start from: `single-step`, `nano`, or the folder of a checkpoint or a run. The same as the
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
    if args.resume && !goes_on {
        // A run that was killed as it started has left nothing, and the same command should still work.
        ensure!(args.config.is_some() || out.is_dir(), "{} holds no run to resume", out.display());
        note(format_args!("{} holds no run yet, so one is started", out.display()));
    }

    // All that can be refused comes before the folder is made.
    let device = args.device.open()?;
    let start = if goes_on && Trainer::<Nano>::has_checkpoint(out) { out } else { &config.start };
    let model = load_model(start, "", &device)?;
    let material = SimMaterial::new(&config)?;
    let rollouts = LocalRollouts(SimPhones(config.tasks.templates()?));
    let settings = config.settings();
    if let Some(history) = settings.rl.fcf.history.as_ref().filter(|_| !goes_on) {
        ensure!(
            RunFolder::holds_a_curriculum(history),
            "rl.fcf.history: {} holds no run of AdaGRPO",
            history.display()
        );
    }
    let folder = match goes_on {
        true => RunFolder::open(out, args.stage)?,
        false => RunFolder::create(out, &args.stage.map_or(Stage::ALL.into(), |it| vec![it]), &config.to_toml()?)?,
    };

    ctrlc::set_handler(|| match STOP.swap(true, Ordering::Relaxed) {
        false => note("\nSaving. Press Ctrl-C again to stop at once."),
        true => std::process::exit(1),
    })?;
    let progress = Progress::new()?;
    let on_news = |news: tapwright_train::News| progress.show(news);
    let trainer = Trainer::new(model, &settings, folder, &STOP, &on_news)?;
    match trainer.run(args.stage.unwrap_or(Stage::Rl), &material, &rollouts) {
        Err(Error::Interrupted) => {
            bail!("stopped and saved; go on with: tapwright train --out {} --resume", out.display())
        }
        result => drop(result?),
    }
    drop(progress);
    note(format_args!("Done. The report is {}", out.join("report.html").display()));
    Ok(writeln!(std::io::stdout(), "{}", out.display())?)
}

impl Args {
    /// What the flags say. `file` stands in for a missing `--config`.
    fn config(&self, file: Option<&Path>) -> Result<Config> {
        let start = self.policy.iter().map(|policy| format!("start={}", toml::Value::from(policy.as_str())));
        Config::load(self.config.as_deref().or(file), &start.chain(self.set.clone()).collect::<Vec<_>>())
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
