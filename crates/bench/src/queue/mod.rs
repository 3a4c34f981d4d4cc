//! `tapwright bench queue`: many workers with slow phones behind one Redis server.

mod slow_phones;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;
use slow_phones::SlowPhones;
use tapwright_agent::Task;
use tapwright_engine::remote::{GroupResponse, Request, RunSpec, TaskSpec};
use tapwright_engine::{Hooks, PolicySpec, QueueConfig, SimPhones, UsageError};
use tapwright_policy::{Device, Nano, Trainable};
use tapwright_pool::DeviceFingerprint;
use tapwright_queue::{
    Capabilities, Certificates, DispatchConfig, Dispatcher, Job, JobResult, LocalRedis, Queue, run_worker,
};
use tapwright_sim::Split;
use tapwright_train::{LocalRollouts, Order, Rollouts};

use crate::clock::Clock;
use crate::figures::Figures;
use crate::groups::{GROUP_SIZE, orders};

/// Episodes for each phone. The rate is taken from the third round on, as the first two begin in step.
const ROUNDS: usize = 8;

#[derive(Serialize)]
struct Report {
    workers: usize,
    phones: usize,
    groups: usize,
    complete_groups: usize,
    /// While there was work for every phone.
    steps_per_second: f64,
    /// Of one step for each phone in each `--step-time`.
    share_of_ideal: f64,
    /// The same from the first order to the last answer, with the wait for the slowest episodes.
    share_of_ideal_of_the_batch: f64,
    /// In the messages of this run, where no two steps of a group are alike.
    bytes_per_step: f64,
    /// In groups that nano played, whose episodes share many steps.
    bytes_per_step_of_nano: f64,
    /// What each worker fetches of each version.
    weights_bytes: usize,
}

/// Times `workers` in this process, whose phones take `step_time` for an action. Without a `queue`, it starts a server.
pub fn run(
    workers: usize,
    phones_each: usize,
    step_time: Duration,
    queue: Option<&QueueConfig>,
    hooks: &Hooks,
) -> Result<Figures> {
    let phones = workers * phones_each;
    ensure!(phones <= 4096, UsageError::new("one process takes 4,096 phones at most"));
    let (server, _private) = match queue.map(|queue| queue.connect(hooks)).transpose()? {
        Some(server) => {
            let is_unused = server.status()?.workers.iter().all(|it| matches!(it.state, "silent" | "turned away"));
            ensure!(is_unused, "{server} has workers, which would be turned away; give another database");
            (server, None)
        }
        None => {
            let private = LocalRedis::start(0, &[])?;
            (Queue::connect(&private.address(), Certificates::default(), |_| {})?, Some(private))
        }
    };
    let nano = Nano::shipped(&Device::flex())?;
    // One group of every fourth template, for their sizes and their steps.
    let sample = Vec::from_iter(orders(Split::Instance.templates().len() * GROUP_SIZE).into_iter().step_by(4));
    let real = LocalRollouts(SimPhones::new(Split::Instance.templates())).play(&nano, 0, &sample)?;
    let steps: Vec<_> = real.iter().flat_map(|group| &group.trajectories[0].steps).cloned().collect();
    let real: Vec<_> =
        real.into_iter().map(|it| GroupResponse(it).encode()).collect::<Result<_, _>>().map_err(anyhow::Error::msg)?;
    let real_bytes = real.iter().map(|it| it.bytes()).sum::<usize>() as f64;

    let orders = orders(ROUNDS * phones);
    let clock = Clock::new(hooks.counter("episodes", orders.len() * GROUP_SIZE));
    let mut dispatcher = Dispatcher::open(&server, DispatchConfig::new("bench queue", "a benchmark"))?;
    let (stop, capabilities) =
        (AtomicBool::new(false), Capabilities::new(&["a benchmark"], DeviceFingerprint::simulated("slow")));
    let played = thread::scope(|scope| {
        for _ in 0..workers {
            let worker = SlowPhones::new(phones_each, step_time, &steps, &clock);
            let (server, capabilities, stop) = (&server, capabilities.clone(), &stop);
            scope.spawn(move || run_worker(server, capabilities, &worker, stop));
        }
        let played = play(&mut dispatcher, &nano, &orders);
        stop.store(true, Ordering::Relaxed);
        played
    });
    let (groups, time) = played?;

    let (ideal, steps_per_second) = (phones as f64 / step_time.as_secs_f64(), clock.take_rate(2 * phones));
    let sent_steps: usize = groups.iter().flatten().sum();
    let report = Report {
        workers,
        phones,
        groups: groups.len(),
        complete_groups: groups.iter().filter(|group| group.len() == GROUP_SIZE).count(),
        steps_per_second,
        share_of_ideal: steps_per_second / ideal,
        share_of_ideal_of_the_batch: clock.steps() as f64 / time.as_secs_f64() / ideal,
        bytes_per_step: dispatcher.stats().bytes as f64 / sent_steps as f64,
        bytes_per_step_of_nano: real_bytes / real.iter().map(|it| it.steps).sum::<usize>() as f64,
        weights_bytes: nano
            .full_precision_files()
            .iter()
            .filter(|it| it.0 == Nano::WEIGHTS_FILE)
            .map(|it| it.1.len())
            .sum(),
    };
    Figures::new(&report, table)
}

/// The lengths of each group's episodes, and the time for all. Groups are unpacked as a trainer would, and then dropped,
/// since all together take gigabytes.
fn play(dispatcher: &mut Dispatcher, nano: &Nano, orders: &[Order]) -> Result<(Vec<Vec<usize>>, Duration)> {
    dispatcher.capabilities()?;
    let files =
        RunSpec { tasks: TaskSpec::Simulator, policy: PolicySpec::Nano }.with_files(nano.full_precision_files());
    let job =
        |it: &Order| Job::new(Request::Group { task: Task::new(&it.task, it.seed), order: it.clone() }, it.episodes);
    let (begun, mut groups) = (Instant::now(), Vec::new());
    let on_done = |_, done: Result<JobResult<GroupResponse<<Nano as Trainable>::Step>>, String>| {
        groups.push(done.iter().flat_map(|done| &done.body.0.trajectories).map(|it| it.steps.len()).collect());
    };
    dispatcher.dispatch(&files, orders.iter().map(job), |_| false, on_done)?;
    Ok((groups, begun.elapsed()))
}

fn table(report: &Report) -> String {
    let Report { workers, phones, groups, complete_groups, steps_per_second, .. } = report;
    let [share, of_batch] = [report.share_of_ideal, report.share_of_ideal_of_the_batch].map(|share| 100.0 * share);
    let [bytes, of_nano] = [report.bytes_per_step, report.bytes_per_step_of_nano].map(|bytes| bytes / 1e3);
    [
        format!(
            "{steps_per_second:6.1} steps a second on {phones} phones of {workers} workers, {share:.1}% of the ideal"
        ),
        format!("{of_batch:6.1}% of the ideal over the whole batch, with the wait for its last episodes"),
        format!("{complete_groups:6} of {groups} groups are complete"),
        format!("{bytes:6.1} kB for each step, and {of_nano:.1} kB in groups that nano plays"),
        format!("{:6.1} MB for each version of the weights", report.weights_bytes as f64 / 1e6),
    ]
    .join("\n")
}
