//! `tapwright sim serve`: simulated phones that adb can connect to.

use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use tapwright_adbd::{Settings, SimDevice, Trouble};

use crate::console::note;
use crate::flags::{AppsFlags, seconds};
use crate::heap;

/// Work with the simulated phone
#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Args),
}

/// Let adb connect to simulated phones on this machine, and print their addresses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright sim serve --adb-port 6520 &\n  adb connect 127.0.0.1:6520\n  \
    adb shell sim reset contacts.add")]
pub struct Args {
    /// The first phone's port; the others follow it. 0 takes any free ones
    #[arg(long, value_name = "PORT")]
    adb_port: u16,
    /// How many phones
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4096))]
    count: u16,
    /// Decides the phones' screen, look and data until a task is set
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How long each action takes
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    step_time: Duration,
    /// The longer side of screenshots [default: the screen's]
    #[arg(long = "picture-side", value_name = "N", value_parser = clap::value_parser!(u32).range(16..))]
    image_side: Option<u32>,
    /// A fault that is on from the start; `adb shell sim help` lists them
    #[arg(long, value_name = "NAME")]
    fault: Vec<Trouble>,
    #[command(flatten)]
    apps: AppsFlags,
}

pub fn run(Command::Serve(args): &Command) -> Result<()> {
    heap::expect_many_threads();
    let mut settings = Settings::default();
    (settings.seed, settings.step_time) = (args.seed, args.step_time);
    (settings.image_side, settings.faults) = (args.image_side, args.fault.clone());
    settings.apps = args.apps.config().read()?;
    let serve = |index| {
        let port = if args.adb_port == 0 { Some(0) } else { args.adb_port.checked_add(index) };
        let port = port.context("the ports would run past 65535")?;
        SimDevice::serve(port, settings.clone()).with_context(|| format!("cannot listen on port {port}"))
    };
    let phones: Vec<SimDevice> = (0..args.count).map(serve).collect::<Result<_>>()?;

    let (stop, stopped) = mpsc::channel();
    ctrlc::set_handler(move || _ = stop.send(()))?;
    let addresses: String = phones.iter().map(|phone| format!("127.0.0.1:{}\n", phone.port())).collect();
    // The phones stay when the reader has gone.
    let _ = io::stdout().write_all(addresses.as_bytes());
    note("Give each address to `adb connect`. Ctrl-C stops the phones.");
    Ok(stopped.recv()?)
}
