//! `tapwright bench python`: the Python package beside the same work done natively, in turns.
//!
//! The native step is that of `bench sim`: act, write the XML, parse and prune. Python's also reads the reply, keeps the
//! history, and judges and explains each episode.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use pollster::block_on;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Completion, Phone, Profile, Task, parallel_map};
use tapwright_engine::Hooks;
use tapwright_screen::Format;
use tapwright_sim::SimPhone;

use crate::figures::Figures;
use crate::peer::{Peer, median};
use crate::{prune, sim};

const SCRIPT: &str = include_str!("../assets/package.py");
/// The dumps are repeated until there are so many bytes, which take long enough to be timed.
const PRUNED_BYTES: usize = 50 << 20;

#[derive(Deserialize)]
struct Workload {
    phones: usize,
    image_side: u32,
    episodes: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    template: String,
    seed: u64,
    replies: Vec<String>,
}

#[derive(Serialize)]
struct Report {
    cores: usize,
    phones: usize,
    image_side: u32,
    prune_mb_per_second: Rates,
    steps_per_second_xml: Rates,
    steps_per_second_pixels: Rates,
    bytes_for_1000_phones: f64,
    import_seconds: f64,
}

/// Each is the median over the rounds.
#[derive(Serialize)]
struct Rates {
    native: f64,
    python: f64,
    /// `prune_batch`, or the vector environment.
    python_on_all_cores: f64,
    python_to_native: f64,
    all_cores_to_one: f64,
    /// What the machine's cores give at best: the native work in independent shares, against one core.
    native_all_cores_to_one: f64,
}

/// One thread's part of the native work.
#[derive(Clone, Copy)]
struct Share {
    index: usize,
    threads: usize,
}

impl Share {
    fn of<T>(self, items: &[T]) -> impl Iterator<Item = &T> {
        items.iter().skip(self.index).step_by(self.threads)
    }
}

/// Times pruning on `files`, or on generated screens if there are none, and the expert's episodes on the simulator.
pub fn run(python: &Path, files: &[PathBuf], rounds: usize, hooks: &Hooks) -> Result<Figures> {
    let (corpus, mut dumps, mut bytes) = (prune::corpus(files, hooks)?, Vec::new(), 0);
    while bytes < PRUNED_BYTES {
        dumps.extend(&corpus);
        bytes += corpus.iter().map(String::len).sum::<usize>();
    }
    // Each side reads copies, so that neither has its input in the processor's cache.
    let (dumps, file) = (Vec::from_iter(dumps.into_iter().cloned()), tempfile::NamedTempFile::new()?);
    fs::write(&file, serde_json::to_vec(&dumps)?)?;
    let mut peer = Peer::start(python, &["tapwright"], SCRIPT, &[file.path().as_os_str()])?;
    let Workload { phones, image_side, episodes } = peer.answer()?;
    let scripts: Vec<_> = episodes.into_iter().map(script).collect::<Result<_>>()?;
    let steps = scripts.iter().map(|(_, actions)| actions.len()).sum::<usize>() as f64;

    let (progress, cores) = (hooks.counter("rounds", 3 * rounds), rayon::current_num_threads());
    let mut compare = |amount: f64, native: &(dyn Fn(Share) -> Result<()> + Sync), jobs: [&str; 2]| {
        let mut all = Vec::new();
        for _ in 0..rounds {
            let seconds = [timed(native, 1)?, peer.ask(jobs[0])?, peer.ask(jobs[1])?, timed(native, cores)?];
            all.push(seconds.map(|it| amount / it));
            progress.add(1);
        }
        let of = |figure: fn(&[f64; 4]) -> f64| median(all.iter().map(figure)).expect("there is a round");
        anyhow::Ok(Rates {
            native: of(|it| it[0]),
            python: of(|it| it[1]),
            python_on_all_cores: of(|it| it[2]),
            python_to_native: of(|it| it[1] / it[0]),
            all_cores_to_one: of(|it| it[2] / it[1]),
            native_all_cores_to_one: of(|it| it[3] / it[0]),
        })
    };
    let prune_all = |share: Share| {
        share.of(&dumps).for_each(|dump| prune::prune(dump, Format::Compact));
        Ok(())
    };
    let report = Report {
        cores,
        phones,
        image_side,
        prune_mb_per_second: compare(bytes as f64 / 1e6, &prune_all, ["prune", "batch"])?,
        steps_per_second_xml: compare(steps, &|share| play(share.of(&scripts), None), ["one xml", "all xml"])?,
        steps_per_second_pixels: compare(
            steps,
            &|share| play(share.of(&scripts), Some(image_side)),
            ["one pixels", "all pixels"],
        )?,
        bytes_for_1000_phones: peer.ask("memory")?,
        import_seconds: median((0..rounds).map(|_| peer.ask("import")).collect::<Result<Vec<_>>>()?)
            .unwrap_or_default(),
    };
    Figures::new(&report, table)
}

/// The replies are read beforehand, so that the native side is timed without that.
fn script(Recorded { template, seed, replies }: Recorded) -> Result<(Task, Vec<Action>)> {
    let task = Task::new(template, seed);
    let (mut phone, _) = SimPhone::for_task(&task)?;
    let read = |reply: String| {
        let action = Completion::new(reply).decision(Profile::General, &block_on(phone.observe(None))?.dump).input();
        block_on(phone.act(&action))?;
        Ok(action)
    };
    Ok((task, replies.into_iter().map(read).collect::<Result<_>>()?))
}

fn timed(work: &(dyn Fn(Share) -> Result<()> + Sync), threads: usize) -> Result<f64> {
    let (shares, start) = (Vec::from_iter((0..threads).map(|index| Share { index, threads })), Instant::now());
    parallel_map(&shares, threads, |&share| work(share)).into_iter().collect::<Result<()>>()?;
    Ok(start.elapsed().as_secs_f64())
}

fn play<'a>(mut scripts: impl Iterator<Item = &'a (Task, Vec<Action>)>, image_side: Option<u32>) -> Result<()> {
    scripts.try_for_each(|(task, actions)| {
        let (mut phone, _) = SimPhone::for_task(task)?;
        sim::look(&mut phone, image_side)?;
        actions.iter().try_for_each(|action| sim::step(&mut phone, action, image_side))
    })
}

fn table(report: &Report) -> String {
    let row = |rates: &Rates, what: &str| {
        let Rates { native, python, python_on_all_cores: all, python_to_native, all_cores_to_one, .. } = rates;
        let on_all = format!("{all:9.0}  {all_cores_to_one:5.2}  {:12.2}", rates.native_all_cores_to_one);
        format!("{native:7.0}  {python:7.0}  {python_to_native:5.2}  {on_all}  {what}")
    };
    [
        " native   Python  ratio  all cores  ratio  native ratio".to_owned(),
        row(&report.prune_mb_per_second, "MB a second, pruned to compact"),
        row(&report.steps_per_second_xml, "steps a second"),
        row(&report.steps_per_second_pixels, &format!("with a screenshot of {} pixels", report.image_side)),
        format!("All cores are {}, with {} phones.", report.cores, report.phones),
        format!("A process with 1000 phones takes {:.0} MB.", report.bytes_for_1000_phones / 1e6),
        format!("`import tapwright` takes {:.0} ms.", report.import_seconds * 1e3),
    ]
    .join("\n")
}
