//! `tapwright worker`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use tapwright_engine::{Hooks, TrustedServer, WorkerConfig, work};

use crate::flags::{DeviceFlag, PhoneFlags, QueueFlags};

/// Play the groups of `train --queue` and the episodes of `eval --queue`, on this machine's simulators or emulators
#[derive(clap::Args)]
#[command(mut_arg("queue", |it| it.required(true)), after_help = "Examples:
  tapwright worker --queue redis://trainer.local
  tapwright worker --queue rediss://trainer.local:6380 --pool avd:Pixel_6 --count 16
  tapwright worker --queue redis://trainer.local --endpoint https://models.example.com/v1")]
pub struct Args {
    /// How many jobs at once, on the simulator [default: two for each core]
    #[arg(long, short, value_name = "N", conflicts_with = "phone", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// This machine's folder of the run's pretrained model [default: the run's own name or path for it]
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// A server that may have this worker's OPENAI_API_KEY, as a run's policy or judge; once for each. Any other that a
    /// run names is called without the key. A password or a query that the server needs goes in this URL
    #[arg(long, value_name = "URL", value_parser = TrustedServer::from_str)]
    endpoint: Vec<TrustedServer>,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    queue: QueueFlags,
    #[command(flatten)]
    phones: PhoneFlags,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let config = WorkerConfig {
        queue: args.queue.config().expect("--queue is required"),
        phones: args.phones.config(),
        device: args.device.kind(),
        jobs: args.jobs.map(usize::from),
        model: args.model.clone(),
        endpoints: args.endpoint.clone(),
    };
    work(&config, hooks)
}
