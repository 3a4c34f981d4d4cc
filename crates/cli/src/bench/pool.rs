//! `tapwright bench pool`: the trainer's rollouts on simulated phones behind a real adb server.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tapwright_adbd::{Settings, SimDevice, Trouble};
use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Task};
use tapwright_policy::{Device, Nano};
use tapwright_pool::{PhoneSettings, Pool, PoolPhone, PrivateServer, Source, Tasks};
use tapwright_sim::{Seeds, SimPhone, Split, Template};
use tapwright_train::{Order, Phones, Purpose, Rollouts, ThreadedRollouts};

use crate::heap;
use crate::phones::seconds;

const GROUP_SIZE: usize = 16;
const MAX_STEPS: usize = 15;

/// Play nano's groups on a pool of simulated adb phones: first all sound, then with a fifth killed or hung
#[derive(clap::Args)]
pub struct Args {
    /// How many phones
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(5..=4096))]
    phones: u16,
    /// How long each action takes
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    step_time: Duration,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    phones: usize,
    /// In the steady state, with setting up and scoring.
    steps_per_second: f64,
    /// Of one step for each phone in each `--step-time`.
    share_of_ideal: f64,
    /// What a step takes beyond the phone's own time, with one phone and no policy.
    step_overhead_milliseconds: f64,
    killed: usize,
    hung: usize,
    /// From here on, with those phones failing.
    groups: usize,
    complete_groups: usize,
    faults: usize,
    /// Rewards of both parts that differ from those of the same actions in this process.
    wrong_rewards: usize,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.step_time.is_zero(), "--step-time must be above 0, since the ideal rate follows from it");
    heap::expect_many_threads();
    let (server, count, nano) = (PrivateServer::start()?, usize::from(args.phones), Nano::shipped(&Device::flex())?);
    let step_overhead_milliseconds = step_overhead(&server)?.as_secs_f64() * 1e3;
    let (mut devices, pool) = start(&server, count, args.step_time)?;
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} episodes")?);
    let tally = Tally { bar, steps: AtomicUsize::new(0), wrong_rewards: AtomicUsize::new(0), resets: Mutex::default() };
    let rollouts = ThreadedRollouts::new(Watched { pool: &pool, tally: &tally }, count);
    let (sound, failing) = (orders(6 * count), orders(2 * count));
    tally.bar.set_length(((sound.len() + failing.len()) * GROUP_SIZE) as u64);

    rollouts.play(&nano, 0, &sound)?;
    // From when the phones no longer move in step, to when the first finds no more work.
    let resets = std::mem::take(&mut *tally.resets.lock().expect("no thread has panicked"));
    let ((from, steps_before), (to, steps_after)) = (resets[2 * count], resets[resets.len() - 1]);
    let steps_per_second = (steps_after - steps_before) as f64 / (to - from).as_secs_f64();

    let (killed, hung) = (count / 10, count / 5 - count / 10);
    let groups = thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(args.step_time.mul_f32(1.5));
            devices.truncate(count - killed);
            devices[..hung].iter().for_each(|device| device.inject(Trouble::Hang));
        });
        rollouts.play(&nano, 0, &failing)
    })?;
    tally.bar.finish_and_clear();

    let report = Report {
        phones: count,
        steps_per_second,
        share_of_ideal: steps_per_second * args.step_time.as_secs_f64() / count as f64,
        step_overhead_milliseconds,
        killed,
        hung,
        groups: groups.len(),
        complete_groups: groups.iter().filter(|group| group.trajectories.len() == GROUP_SIZE).count(),
        faults: groups.iter().map(|group| group.faults.len()).sum(),
        wrong_rewards: tally.wrong_rewards.load(Ordering::Relaxed),
    };
    let text = if args.json { serde_json::to_string(&report)? } else { table(&report) };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// The phones draw their screenshots at the size that nano reads, since they share its cores.
fn start(server: &PrivateServer, count: usize, step_time: Duration) -> Result<(Vec<SimDevice>, Pool)> {
    let mut settings = Settings::default();
    (settings.step_time, settings.picture_side) = (step_time, Some(Nano::PICTURE_SIDE));
    let devices: Vec<SimDevice> =
        (0..count).map(|_| SimDevice::serve(0, settings.clone())).collect::<Result<_, _>>()?;
    let serials: Vec<String> = devices.iter().map(|device| format!("127.0.0.1:{}", device.port())).collect();
    serials.iter().try_for_each(|serial| server.adb().connect(serial))?;
    let mut settings = PhoneSettings::default();
    (settings.time_limit, settings.needs_dumps) = (step_time + Duration::from_secs(5), true);
    Ok((devices, Pool::start(server.adb(), &Source::Attached { serials, snapshot: None }, settings, |_| {})?))
}

/// The median. It includes the simulated phone's work.
fn step_overhead(server: &PrivateServer) -> Result<Duration> {
    let (_devices, pool) = start(server, 1, Duration::ZERO)?;
    let (mut phone, mut times) = (pool.phone(&Tasks::Simulated), Vec::new());
    for app in pollster::block_on(phone.apps())?.into_iter().cycle().take(101) {
        let begun = Instant::now();
        pollster::block_on(phone.act(&Action::Launch { app }))?;
        pollster::block_on(phone.observe(Some(Nano::PICTURE_SIDE)))?;
        times.push(begun.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}

fn orders(episodes: usize) -> Vec<Order> {
    let order = |task: Task| {
        let mut order = Order::new(task.template, Purpose::Training, task.seed);
        (order.episodes, order.temperature, order.max_steps) = (GROUP_SIZE, 1.0, MAX_STEPS);
        order
    };
    Split::Instance.tasks(Seeds::Training, 0).take(episodes.div_ceil(GROUP_SIZE)).map(order).collect()
}

fn table(report: &Report) -> String {
    let Report {
        phones,
        steps_per_second,
        step_overhead_milliseconds,
        killed,
        hung,
        groups,
        complete_groups,
        faults,
        wrong_rewards,
        ..
    } = report;
    [
        format!("{step_overhead_milliseconds:6.1} ms for a step on one phone, beyond the phone's own time"),
        format!(
            "{steps_per_second:6.1} steps a second on {phones} phones, {:.1}% of the ideal",
            100.0 * report.share_of_ideal
        ),
        format!("{complete_groups:6} of {groups} groups are complete with {killed} phones killed and {hung} hung"),
        format!("{faults:6} episodes were played again"),
        format!("{wrong_rewards:6} rewards differ from those in this process"),
    ]
    .join("\n")
}

struct Tally {
    bar: ProgressBar,
    steps: AtomicUsize,
    wrong_rewards: AtomicUsize,
    /// When each episode began, and the steps up to then.
    resets: Mutex<Vec<(Instant, usize)>>,
}

struct Watched<'a> {
    pool: &'a Pool,
    tally: &'a Tally,
}

/// A pool's phone, and one in this process that does the same.
struct Shadowed<'a> {
    phone: PoolPhone<'a>,
    shadow: SimPhone,
    tally: &'a Tally,
}

impl<'a> Phones for Watched<'a> {
    type Phone = Shadowed<'a>;

    const IS_DETERMINISTIC: bool = false;

    fn phone(&self) -> Shadowed<'a> {
        Shadowed { phone: self.pool.phone(&Tasks::Simulated), shadow: SimPhone::new(0), tally: self.tally }
    }

    fn tasks(&self, _: Purpose) -> Vec<String> {
        Template::all().map(|template| template.name().to_owned()).collect()
    }

    fn task(&self, name: &str, _: Purpose, seed: u64) -> Result<Task, Fault> {
        Ok(Task::new(name, seed))
    }
}

impl Phone for Shadowed<'_> {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(picture_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await?;
        // `Finish` takes no time, and would flatter the rate.
        self.tally.steps.fetch_add(action.reaches_the_phone().into(), Ordering::Relaxed);
        self.shadow.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl Environment for Shadowed<'_> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let now = (Instant::now(), self.tally.steps.load(Ordering::Relaxed));
        self.tally.resets.lock().expect("no thread has panicked").push(now);
        self.shadow.reset(task).await?;
        self.phone.reset(task).await
    }

    async fn score(&mut self) -> Result<bool, Fault> {
        let reward = self.phone.score().await?;
        self.tally.wrong_rewards.fetch_add((reward != self.shadow.score().await?).into(), Ordering::Relaxed);
        self.tally.bar.inc(1);
        Ok(reward)
    }
}
