//! `tapwright sim serve`: simulated phones that adb or OpenEnv's clients can connect to.

use std::io::{self, Write};
use std::net::IpAddr;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use tapwright_adbd::{Settings, SimDevice, Trouble};
use tapwright_engine::gym::{Gym, GymConfig};
use tapwright_engine::{Coordinates, Hooks, Language, Profile, Split};
use tapwright_openenv::{Server, ServerConfig};

use crate::console::note;
use crate::flags::{AppsFlags, seconds};
use crate::heap;

/// Work with the simulated phone
#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Args),
}

/// Let adb or OpenEnv's clients connect to simulated phones on this machine, and print their addresses
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tapwright sim serve --adb-port 6520 &\n  adb connect 127.0.0.1:6520\n  \
    adb shell sim reset contacts.add\n  tapwright sim serve --openenv-port 8000 --split described")]
#[command(group = clap::ArgGroup::new("port").args(["adb_port", "openenv_port"]).multiple(true).required(true))]
pub struct Args {
    /// The longer side of screenshots [default: over adb the screen's, and over OpenEnv the profile's]
    #[arg(long = "picture-side", value_name = "N", value_parser = clap::value_parser!(u32).range(16..))]
    image_side: Option<u32>,
    #[command(flatten)]
    adb: AdbFlags,
    #[command(flatten)]
    openenv: OpenEnvFlags,
    #[command(flatten)]
    apps: AppsFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Over adb")]
#[group(requires = "adb_port")]
struct AdbFlags {
    /// The first phone's port; the others follow it. 0 takes any free ones
    #[arg(long, value_name = "PORT")]
    adb_port: Option<u16>,
    /// How many phones
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4096))]
    count: u16,
    /// Decides the phones' screen, look and data until a task is set
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How long each action takes
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    step_time: Duration,
    /// A fault that is on from the start; `adb shell sim help` lists them
    #[arg(long, value_name = "NAME")]
    fault: Vec<Trouble>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Over OpenEnv")]
#[group(requires = "openenv_port")]
struct OpenEnvFlags {
    /// The server's port; 0 takes any free one. Each connection gets a phone, and a message may have 1 MB
    #[arg(long, value_name = "PORT")]
    openenv_port: Option<u16>,
    /// The address to listen on. The server asks for no password, so give another only on a network that you trust
    #[arg(long, value_name = "ADDRESS", default_value_t = ServerConfig::default().host)]
    host: IpAddr,
    /// Further connections are refused
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_connections)]
    max_connections: usize,
    /// The split that a reset draws its task from [default: instance, unless there is --template or --apps]
    #[arg(long)]
    split: Option<Split>,
    /// Only these templates, or those of the apps with these ids
    #[arg(long = "template", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    templates: Vec<String>,
    /// `en` or `zh`: of the instructions, and of the apps that have an interface in it
    #[arg(long, value_name = "CODE", default_value_t)]
    language: Language,
    /// The layout of the screen and the messages, and the form of replies [default: general]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    /// What boxes and points count [default: the profile's]
    #[arg(long, value_name = "SPACE")]
    coordinates: Option<Coordinates>,
    /// An episode that has not finished after this many steps has failed
    #[arg(long, value_name = "N", default_value_t = GymConfig::default().episode.max_steps)]
    max_steps: usize,
}

pub fn run(Command::Serve(args): &Command, hooks: &Hooks) -> Result<()> {
    let phones = args.adb.adb_port.map(|port| serve_adb(port, args)).transpose()?.unwrap_or_default();
    let server = args.openenv.openenv_port.map(|port| serve_openenv(port, args, hooks)).transpose()?;

    let (stop, stopped) = mpsc::channel();
    ctrlc::set_handler(move || _ = stop.send(()))?;
    let addresses =
        phones.iter().map(|phone| format!("127.0.0.1:{}", phone.port())).chain(server.iter().map(Server::url));
    // The phones stay when the reader has gone.
    let _ = io::stdout().write_all(String::from_iter(addresses.map(|address| address + "\n")).as_bytes());
    note(match (phones.is_empty(), &server) {
        (_, None) => "Give each address to `adb connect`. Ctrl-C stops the phones.",
        (true, Some(_)) => "Give the URL to an OpenEnv client. Ctrl-C stops the server.",
        (false, Some(_)) => "Give the URL to an OpenEnv client, and each address to `adb connect`. Ctrl-C stops all.",
    });
    Ok(stopped.recv()?)
}

fn serve_adb(first_port: u16, Args { adb, image_side, apps, .. }: &Args) -> Result<Vec<SimDevice>> {
    heap::expect_many_threads();
    let mut settings = Settings::default();
    (settings.seed, settings.step_time) = (adb.seed, adb.step_time);
    (settings.image_side, settings.faults) = (*image_side, adb.fault.clone());
    settings.apps = apps.config().read()?;
    let serve = |index| {
        let port = if first_port == 0 { Some(0) } else { first_port.checked_add(index) };
        let port = port.context("the ports would run past 65535")?;
        SimDevice::serve(port, settings.clone()).with_context(|| format!("cannot listen on port {port}"))
    };
    (0..adb.count).map(serve).collect()
}

fn serve_openenv(port: u16, Args { openenv, image_side, apps, .. }: &Args, hooks: &Hooks) -> Result<Server> {
    let &OpenEnvFlags { host, max_connections, split, language, profile, coordinates, max_steps, .. } = openenv;
    let templates = openenv.templates.clone();
    let mut config = GymConfig { split, templates, image_side: *image_side, ..GymConfig::default() };
    (config.episode.apps, config.episode.language, config.episode.max_steps) = (apps.config(), language, max_steps);
    (config.episode.policy.prompt.profile, config.episode.policy.prompt.coordinates) = (profile, coordinates);
    Server::start(Gym::open(&config, hooks)?, ServerConfig { host, port, max_connections })
}
