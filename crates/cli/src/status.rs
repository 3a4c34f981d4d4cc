//! `tapwright status`: what a queue's run and workers are doing.

use std::fmt::Write as _;

use anyhow::Result;
use serde::Serialize;
use tapwright_engine::Hooks;
use tapwright_queue::{Status, WorkerStats, WorkerStatus};

use crate::console::print;
use crate::flags::QueueFlags;

/// Show a queue's run, its workers and their phones, rates and faults
#[derive(clap::Args)]
#[command(mut_arg("queue", |it| it.required(true)), after_help = "Example:
  watch tapwright status --queue redis://trainer.local")]
pub struct Args {
    /// Print it as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    queue: QueueFlags,
}

#[derive(Serialize)]
struct Report {
    /// These three are of the workers that are there now.
    phones: usize,
    busy: usize,
    steps_per_second: f64,
    #[serde(flatten)]
    status: Status,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let status = args.queue.config().expect("--queue is required").connect(hooks)?.status()?;
    let present = || status.workers.iter().filter(|worker| matches!(worker.state, "working" | "waiting"));
    let (phones, busy) = (present().map(|it| it.phones).sum(), present().map(|it| it.busy).sum());
    let steps_per_second = present().fold(0.0, |sum, it| sum + it.stats.steps_per_second);
    let report = Report { phones, busy, steps_per_second, status };
    let text = if args.json { serde_json::to_string(&report)? } else { table(&report)? };
    print(text.trim_end())
}

fn table(Report { phones, busy, steps_per_second, status }: &Report) -> Result<String> {
    let (Status { run, workers, waiting, playing, dead_letters, .. }, mut text) = (status, String::new());
    match run {
        Some(run) if run.is_live => writeln!(text, "Run: {}, with version {} of its weights", run.title, run.weights)?,
        Some(run) => writeln!(text, "No run now. The last: {}", run.title)?,
        None => writeln!(text, "No run has used this queue.")?,
    }
    if let Some(run) = run {
        writeln!(text, "{waiting} jobs wait, {playing} are being played; {}", run.stats)?;
    }
    if workers.is_empty() {
        writeln!(text, "No workers.")?;
    } else {
        let width = workers.iter().map(|worker| worker.name.chars().count()).max().unwrap_or(0).max("worker".len());
        writeln!(
            text,
            "\n{:<width$}  state        phones  busy  steps/s    jobs  episodes  faults  claimed",
            "worker"
        )?;
        for WorkerStatus { name, state, phones, busy, stats, .. } in workers {
            let WorkerStats { steps_per_second, groups, episodes, faults, taken_over, .. } = stats;
            writeln!(
                text,
                "{name:<width$}  {state:<11}  {phones:>6}  {busy:>4}  {steps_per_second:>7.1}  {groups:>6}  \
                 {episodes:>8}  {faults:>6}  {taken_over:>7}"
            )?;
        }
        writeln!(text, "{:<width$}  {:<11}  {phones:>6}  {busy:>4}  {steps_per_second:>7.1}\n", "all", "")?;
    }
    for (name, reason) in workers.iter().filter_map(|worker| Some((&worker.name, worker.reason.as_ref()?))) {
        writeln!(text, "{name} was turned away: {reason}")?;
    }
    dead_letters
        .iter()
        .try_for_each(|message| writeln!(text, "Dead letter from {}: {}", message.from, message.reason))?;
    Ok(text)
}
