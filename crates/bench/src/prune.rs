//! `tapwright bench prune`: the pruner against a bare XML parse, and against itself on ten times the nodes.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;
use tapwright_engine::Hooks;
use tapwright_engine::files::read_input;
use tapwright_screen::{Dump, Format, Options};

use crate::figures::{Figures, HeapMeter};
use crate::screens;

#[derive(Serialize)]
struct Report {
    files: usize,
    bytes: usize,
    roxmltree_mb_per_second: f64,
    compact_mb_per_second: f64,
    /// The time from text to `compact` output, over that of the bare parse.
    ratio_to_roxmltree: f64,
    scaling: Vec<Scaling>,
}

/// Each pair is for the small dump and the one with ten times its nodes.
#[derive(Serialize)]
struct Scaling {
    shape: &'static str,
    format: &'static str,
    nodes: [usize; 2],
    seconds: [f64; 2],
    peak_bytes: [usize; 2],
    time_ratio: f64,
    memory_ratio: f64,
}

/// Times the pruner on `files`, or on generated screens if there are none. Each comparison runs for `budget`.
pub fn run(files: &[PathBuf], budget: Duration, meter: HeapMeter, hooks: &Hooks) -> Result<Figures> {
    let texts = corpus(files, hooks)?;
    let bytes = texts.iter().map(String::len).sum();
    let [bare, compact] = fastest(
        budget,
        [&|| texts.iter().for_each(|text| drop(black_box(roxmltree::Document::parse(text)))), &|| {
            texts.iter().for_each(|text| prune(text, Format::Compact))
        }],
    );

    let mut scaling = Vec::new();
    // The larger nest is 990 levels deep, just inside the limit.
    for (shape, dumps) in [("flat", [1000, 10_000].map(screens::flat)), ("deep", [198, 1980].map(screens::deep))] {
        for format in [Format::Paper, Format::Compact] {
            scaling.push(scale(shape, format, &dumps, budget, meter)?);
        }
    }

    let speed = |seconds: f64| bytes as f64 / 1e6 / seconds;
    let report = Report {
        files: texts.len(),
        bytes,
        roxmltree_mb_per_second: speed(bare),
        compact_mb_per_second: speed(compact),
        ratio_to_roxmltree: compact / bare,
        scaling,
    };
    Figures::new(&report, table)
}

/// The files that both contestants read, since a parse that fails early is no yardstick.
pub(crate) fn corpus(files: &[PathBuf], hooks: &Hooks) -> Result<Vec<String>> {
    if files.is_empty() {
        return Ok([20, 60, 200].into_iter().flat_map(|nodes| [screens::flat(nodes), screens::deep(nodes)]).collect());
    }
    let mut texts = Vec::new();
    for file in files {
        let text = String::from_utf8(read_input(file)?).ok();
        texts.extend(text.filter(|text| roxmltree::Document::parse(text).is_ok() && Dump::parse(text).is_ok()));
    }
    ensure!(!texts.is_empty(), "no input is a dump that roxmltree reads as it is, so there is nothing to compare");
    if texts.len() < files.len() {
        hooks
            .info(format_args!("left out {} file(s) that are not dumps in well-formed XML", files.len() - texts.len()));
    }
    Ok(texts)
}

pub(crate) fn prune(text: &str, format: Format) {
    drop(black_box(Dump::parse(black_box(text)).map(|dump| dump.render(format, &Options::default()))));
}

fn scale(
    shape: &'static str,
    format: Format,
    [small, large]: &[String; 2],
    budget: Duration,
    meter: HeapMeter,
) -> Result<Scaling> {
    let count = |text| anyhow::Ok(Dump::parse(text)?.stats(format, &Options::default()).nodes_in);
    // Ten small runs last as long as one large one, so interruptions hit both alike.
    let [ten_small, one_large] =
        fastest(budget, [&|| (0..10).for_each(|_| prune(small, format)), &|| prune(large, format)]);
    let seconds = [ten_small / 10.0, one_large];
    let peak_bytes = [small, large].map(|text| meter(&mut || prune(text, format)));
    Ok(Scaling {
        shape,
        format: format.name(),
        nodes: [count(small)?, count(large)?],
        seconds,
        peak_bytes,
        time_ratio: seconds[1] / seconds[0],
        memory_ratio: peak_bytes[1] as f64 / peak_bytes[0] as f64,
    })
}

/// Runs the two jobs in turn until the time is up, and gives the best seconds of each: noise only ever adds time.
fn fastest(budget: Duration, jobs: [&dyn Fn(); 2]) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    let start = Instant::now();
    loop {
        for (job, best) in jobs.iter().zip(&mut best) {
            let lap = Instant::now();
            job();
            *best = best.min(lap.elapsed().as_secs_f64());
        }
        if start.elapsed() >= budget {
            return best;
        }
    }
}

fn table(report: &Report) -> String {
    let mut lines = vec![
        format!("{} files, {:.2} MB, one core", report.files, report.bytes as f64 / 1e6),
        format!("bare roxmltree parse {:7.1} MB/s", report.roxmltree_mb_per_second),
        format!(
            "text to compact      {:7.1} MB/s, {:.2} times the parse's time",
            report.compact_mb_per_second, report.ratio_to_roxmltree
        ),
        String::new(),
        format!("{:<7}{:<9}{:>15}{:>9}{:>14}", "shape", "format", "nodes", "time", "peak memory"),
    ];
    lines.extend(report.scaling.iter().map(|row| {
        let nodes = format!("{} -> {}", row.nodes[0], row.nodes[1]);
        format!("{:<7}{:<9}{nodes:>15}{:>8.1}x{:>13.1}x", row.shape, row.format, row.time_ratio, row.memory_ratio)
    }));
    lines.join("\n")
}
