//! `tapwright bench pool`: a pool of simulated phones behind a real adb server.

mod checked;

use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use checked::{CheckedPool, Counts};
use pollster::block_on;
use serde::Serialize;
use tapwright_adbd::{Settings, SimDevice, Trouble};
use tapwright_agent::{Action, Phone, RunSettings, Task, parallel_map, play};
use tapwright_engine::{Hooks, UsageError};
use tapwright_policy::{Device, Nano};
use tapwright_pool::{PhoneSettings, Pool, PrivateServer, Source, Tasks};
use tapwright_sim::{Random, Seeds, Split};
use tapwright_train::{Phones, Rollouts, ThreadedRollouts};

use crate::clock::Clock;
use crate::figures::Figures;
use crate::groups::{GROUP_SIZE, MAX_STEPS, orders};

/// Episodes for each phone in a measurement. Those of the first two rounds are left out, as they begin in step.
const ROUNDS: usize = 5;

#[derive(Serialize)]
struct Report {
    phones: usize,
    /// In the steady state, with screenshots, setting up and scoring, and a policy that costs nothing.
    steps_per_second: f64,
    /// Of one step for each phone in each `--step-time`.
    share_of_ideal: f64,
    /// The same in the trainer's rollouts, where the model needs the cores too.
    share_of_ideal_with_nano: f64,
    /// What a step takes beyond the phone's own time, with one phone and no policy.
    step_overhead_milliseconds: f64,
    killed: usize,
    hung: usize,
    /// From here on, with those phones failing.
    groups: usize,
    complete_groups: usize,
    faults: usize,
    /// Rewards of all parts that differ from those of the same actions in this process.
    wrong_rewards: usize,
}

/// Times `count` phones whose actions take `step_time`: first all sound, then with a fifth killed or hung.
pub fn run(count: usize, step_time: Duration, hooks: &Hooks) -> Result<Figures> {
    ensure!(!step_time.is_zero(), UsageError::new("--step-time must be above 0, since the ideal rate follows from it"));
    let (server, nano) = (PrivateServer::start()?, Nano::shipped(&Device::flex())?);
    let step_overhead_milliseconds = step_overhead(&server)?.as_secs_f64() * 1e3;
    let (mut devices, pool) = start(&server, count, step_time)?;
    let (sound, failing) = (orders(ROUNDS * count), orders(2 * count));
    let episodes = hooks.counter("episodes", ROUNDS * count + (sound.len() + failing.len()) * GROUP_SIZE);
    let counts = Counts { clock: Clock::new(episodes), wrong_rewards: 0.into() };
    let checked = CheckedPool { pool: &pool, tasks: &Tasks::simulator(), counts: &counts };

    play_at_random(checked, count)?;
    let steps_per_second = counts.clock.take_rate(2 * count);
    let rollouts = ThreadedRollouts::new(checked, count);
    rollouts.play(&nano, 0, &sound)?;
    let with_nano = counts.clock.take_rate(2 * count);
    let ideal = count as f64 / step_time.as_secs_f64();

    let (killed, hung) = (count / 10, count / 5 - count / 10);
    let groups = thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(step_time.mul_f32(1.5));
            devices.truncate(count - killed);
            devices[..hung].iter().for_each(|device| device.inject(Trouble::Hang));
        });
        rollouts.play(&nano, 0, &failing)
    })?;

    let report = Report {
        phones: count,
        steps_per_second,
        share_of_ideal: steps_per_second / ideal,
        share_of_ideal_with_nano: with_nano / ideal,
        step_overhead_milliseconds,
        killed,
        hung,
        groups: groups.len(),
        complete_groups: groups.iter().filter(|group| group.trajectories.len() == GROUP_SIZE).count(),
        faults: groups.iter().map(|group| group.faults.len()).sum(),
        wrong_rewards: counts.wrong_rewards.load(Ordering::Relaxed),
    };
    Figures::new(&report, table)
}

/// The phones draw their screenshots at the size that nano reads, since they share its cores.
fn start(server: &PrivateServer, count: usize, step_time: Duration) -> Result<(Vec<SimDevice>, Pool)> {
    let mut settings = Settings::default();
    (settings.step_time, settings.image_side) = (step_time, Some(Nano::IMAGE_SIDE));
    let devices: Vec<SimDevice> =
        (0..count).map(|_| SimDevice::serve(0, settings.clone())).collect::<Result<_, _>>()?;
    let serials: Vec<String> = devices.iter().map(|device| format!("127.0.0.1:{}", device.port())).collect();
    serials.iter().try_for_each(|serial| server.adb().connect(serial))?;
    let mut settings = PhoneSettings::default();
    (settings.timeout, settings.require_dump) = (step_time + Duration::from_secs(5), true);
    Ok((devices, Pool::start(server.adb(), &Source::Attached { serials, snapshot: None }, settings, |_| {})?))
}

/// The median. It includes the simulated phone's work.
fn step_overhead(server: &PrivateServer) -> Result<Duration> {
    let (_devices, pool) = start(server, 1, Duration::ZERO)?;
    let tasks = Tasks::simulator();
    let (mut phone, mut times) = (pool.phone(&tasks), Vec::new());
    for app in block_on(phone.apps())?.into_iter().cycle().take(101) {
        let begun = Instant::now();
        block_on(phone.act(&Action::Launch { app }))?;
        block_on(phone.observe(Some(Nano::IMAGE_SIDE)))?;
        times.push(begun.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}

fn play_at_random(checked: CheckedPool, count: usize) -> Result<()> {
    let tasks: Vec<Task> = Split::Instance.tasks(Seeds::Training, 1).take(ROUNDS * count).collect();
    let played = parallel_map(&tasks, count, |task| {
        let mut settings = RunSettings::default();
        (settings.seed, settings.max_steps) = (task.seed, MAX_STEPS);
        (settings.picture_side, settings.keeps_screens) = (Some(Nano::IMAGE_SIDE), false);
        block_on(play(&mut checked.phone(), &Random, task, settings)).map(drop)
    });
    Ok(played.into_iter().collect::<Result<(), _>>()?)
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
        format!("{:6.1}% of the ideal while nano plays on the same cores", 100.0 * report.share_of_ideal_with_nano),
        format!("{complete_groups:6} of {groups} groups are complete with {killed} phones killed and {hung} hung"),
        format!("{faults:6} episodes were played again"),
        format!("{wrong_rewards:6} rewards differ from those in this process"),
    ]
    .join("\n")
}
