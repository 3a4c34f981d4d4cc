//! `tapwright worker`: plays what a queue hands out, on this machine's phones.

use std::path::PathBuf;

use anyhow::Result;
use pollster::block_on;
use tapwright_agent::{Environment, Phone, Task};
use tapwright_policy::Device;
use tapwright_pool::Likeness;
use tapwright_pool::queue::{self, Files, Outfit, Played, Shift, Work, checksum};
use tapwright_sim::{SimPhone, Template};

use super::jobs::Errand;
use super::keys::KeyFlag;
use super::kit::Kit;
use super::playing::{Borrowed, episode, group};
use super::{QueueFlags, TaskSource};
use crate::device::DeviceFlag;
use crate::farm::{Farm, Plan};
use crate::interrupt;
use crate::phones::PhoneFlags;
use crate::player::Player;

/// Play the groups of `train --queue` and the episodes of `eval --queue`, on this machine's simulators or emulators
#[derive(clap::Args)]
#[command(mut_arg("queue", |it| it.required(true)), after_help = "Examples:
  tapwright worker --queue redis://trainer.local
  tapwright worker --queue rediss://trainer.local:6380 --pool avd:Pixel_6 --count 16
  tapwright worker --queue redis://trainer.local --endpoint https://models.example.com/v1")]
pub struct Args {
    /// How many groups at once, on the simulator [default: two for each core]
    #[arg(long, short, value_name = "N", conflicts_with = "phone", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// This machine's folder of the run's pretrained model [default: the run's own name or path for it]
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    #[command(flatten)]
    keys: KeyFlag,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    queue: QueueFlags,
    #[command(flatten)]
    phones: PhoneFlags,
}

struct Hands<'a> {
    args: &'a Args,
    device: Device,
    /// `None` for the simulator in this process.
    farm: Option<Farm>,
}

pub fn run(args: &Args) -> Result<()> {
    let (device, plan) = (args.device.open()?, Plan::new(&args.phones, None, None)?);
    let server = args.queue.connect()?.expect("--queue is required");
    let (adb, own_tasks) = (plan.as_ref().map(|it| it.adb.clone()), plan.as_ref().and_then(|it| it.catalogue.clone()));
    let farm = plan.map(|plan| plan.start(&args.phones, true)).transpose()?;
    let outfit = match (farm.as_ref().map(Farm::likeness).transpose()?, own_tasks) {
        (None, _) => Outfit::new(&[TaskSource::SIMULATOR], simulator_likeness()?),
        (Some(likeness), Some(catalogue)) => {
            let mut outfit = Outfit::new(&[TaskSource::ANDROID_WORLD], likeness);
            outfit.tasks = catalogue.all;
            outfit
        }
        (Some(it), None) if it.is_simulated() => Outfit::new(&[TaskSource::SIMULATOR, TaskSource::FILE], it),
        (Some(likeness), None) => Outfit::new(&[TaskSource::FILE], likeness),
    };
    interrupt::stop_first(adb, "Leaving once the groups under way have ended.")?;
    Ok(queue::serve(&server, outfit, &Hands { args, device, farm }, &interrupt::STOP)?)
}

/// Two builds with one version number may still differ, so the first screen of every task is looked at.
fn simulator_likeness() -> Result<Likeness> {
    let (mut phone, mut seen) = (SimPhone::new(0), String::new());
    for template in Template::all() {
        seen += &block_on(phone.reset(&Task::new(template.name(), 0)))?;
        seen += block_on(phone.observe(None))?.dump.xml();
    }
    Ok(Likeness::simulated(format!("Tapwright's simulator {:.12}", checksum(seen.as_bytes()))))
}

impl Work for Hands<'_> {
    type Kit = Kit;
    type Job = Errand;

    fn phones(&self) -> usize {
        // One computes while the other is on its way.
        let on_the_simulator = self.args.jobs.map_or(2 * rayon::current_num_threads(), usize::from);
        self.farm.as_ref().map_or(on_the_simulator, Farm::usable)
    }

    /// On the simulator, the episodes of a group move in step on one core.
    fn seats(&self, episodes: usize) -> usize {
        if self.farm.is_some() { episodes } else { 1 }
    }

    fn equip(&self, files: &Files, earlier: Option<&Kit>) -> Result<Kit, String> {
        Kit::new(files, earlier, self.args.model.as_deref(), &self.args.keys, &self.device)
            .map_err(|error| format!("{error:#}"))
    }

    fn play(&self, kit: &Kit, errand: Errand, shift: &Shift) -> Result<Played, String> {
        let borrowed = self.farm.as_ref().map(|farm| Borrowed { farm, tasks: kit.tasks.as_ref(), shift });
        let played = match (errand, &kit.player) {
            (Errand::Episode(trial), _) => episode(&trial, kit, borrowed, shift),
            (Errand::Group { task, order }, Player::Model(model)) => group(&**model, task, order, borrowed),
            (Errand::Group { task, order }, Player::Pretrained(model)) => group(&**model, task, order, borrowed),
            (Errand::Group { .. }, _) => return Err("the run's policy cannot be trained".to_owned()),
        };
        played.map_err(|error| format!("{error:#}"))
    }
}
