//! `tapwright train`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use tapwright_engine::{Cancelled, Hooks, Language, PhoneChoice, Stage, TrainConfig, train};

use crate::console::{clear_bar, note, print};
use crate::flags::{AppsFlags, DeviceFlag, DispatchFlags, PhoneFlags};

/// Train a policy: supervised, supervised with reasoning, then AdaGRPO
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapwright train --out runs/first\n  tapwright train --out runs/first --resume\n  \
    tapwright train rl --policy runs/first/reason --set rl.spa.enabled=false --out runs/no-spa\n  \
    tapwright train --set tasks.splits=described --apps my-apps --language en,zh --out runs/wide\n  \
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
    /// `en`, `zh` or both, of which each task draws one. It overrides the setting `tasks.languages`
    #[arg(long = "language", value_name = "CODE", value_delimiter = ',', help_heading = "Simulator")]
    languages: Vec<Language>,
    #[command(flatten)]
    apps: AppsFlags,
    #[command(flatten)]
    phones: PhoneFlags,
    #[command(flatten)]
    queue: DispatchFlags,
    /// While a worker loads new weights, it may start groups with weights that are so many versions old. Older groups
    /// are dropped [default: 0]
    #[arg(long, value_name = "N", requires = "queue")]
    max_staleness: Option<u16>,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let config = TrainConfig {
        out: args.out.clone().unwrap_or_default(),
        resume: args.resume,
        stage: args.stage,
        config: args.config.clone(),
        set: args.set.clone(),
        policy: args.policy.clone(),
        adapter: args.adapter.clone(),
        data: args.data.clone(),
        tasks: args.tasks.clone(),
        apps: args.apps.config(),
        languages: args.languages.clone(),
        judge: args.judge.clone(),
        device: args.device.kind(),
        phones: args.phones.config(),
        queue: args.queue.config(),
        max_staleness: args.max_staleness.unwrap_or(0).into(),
    };
    if args.print_config {
        return print(config.settings_as_toml(hooks)?.trim_end());
    }
    let is_local = config.queue.is_none() && config.phones.phone == PhoneChoice::Sim;
    crate::heap::keep_freed_memory();
    match train(&config, hooks) {
        Err(error) if is_local && error.downcast_ref() == Some(&Cancelled::Saved) => {
            let out = config.out.to_string_lossy();
            bail!("stopped and saved; go on with: tapwright train --out {} --resume", shlex::try_quote(&out)?)
        }
        result => result?,
    }
    clear_bar();
    note(format_args!("Done. The report is {}", config.out.join("report.html").display()));
    print(config.out.display())
}
