//! `tapwright data stats` and `data check`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tapwright_data::dataset::{DataSplit, Dataset, DatasetStats, OnProgress};
use tapwright_engine::Hooks;

use super::progress::follow;
use crate::console::{note, print, print_report};

const BAR_WIDTH: usize = 30;
const MOST_ROWS: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of episodes
    #[arg(value_name = "DIR")]
    set: PathBuf,
    /// Print all counts as JSON
    #[arg(long)]
    json: bool,
}

pub fn stats(args: &Args, hooks: &Hooks) -> Result<()> {
    let stats = args.read(Dataset::stats, hooks)?;
    let text = if args.json { serde_json::to_string(&stats)? } else { tables(&stats)? };
    print(text.trim_end())
}

pub fn check(args: &Args, hooks: &Hooks) -> Result<()> {
    let stats = args.read(Dataset::check, hooks)?;
    stats.doubtful.iter().for_each(|doubt| note(format_args!("doubtful: {doubt}")));
    let (DatasetStats { episodes, steps, .. }, damaged, doubtful) = (&stats, stats.damaged.len(), stats.doubtful.len());
    let line =
        format!("{episodes} episode(s) with {steps} step(s) can be read; {damaged} damaged, {doubtful} doubtful");
    print_report(&stats, args.json, |_| line)?;
    ensure!(damaged == 0, "{damaged} episode(s) are damaged");
    Ok(())
}

impl Args {
    fn read(&self, look: impl Fn(&Dataset, OnProgress) -> DatasetStats, hooks: &Hooks) -> Result<DatasetStats> {
        let set = Dataset::open(&self.set)?;
        Ok(look(&set, &follow(hooks, "episodes", set.members().len())))
    }
}

fn tables(stats: &DatasetStats) -> Result<String> {
    let DatasetStats { episodes, steps, lengths, packages, .. } = stats;
    let (mut text, damaged) = (String::new(), stats.damaged.len());
    writeln!(text, "{episodes} episode(s) with {steps} step(s), in {} app(s); {damaged} damaged", packages.len())?;
    let name = |split: DataSplit| if split == DataSplit::Unassigned { "unassigned" } else { split.name() };
    table(&mut text, "Episodes", stats.splits.iter().map(|(part, count)| (name(*part), *count)), *episodes)?;
    table(&mut text, "Verdicts", largest_first(&stats.verdicts), *episodes)?;
    let width = lengths.keys().max().map_or(1, |longest| longest / MOST_ROWS + 1);
    let mut spans = BTreeMap::<usize, usize>::new();
    lengths.iter().for_each(|(length, count)| *spans.entry(length / width * width).or_default() += count);
    let span = |from: usize| if width == 1 { from.to_string() } else { format!("{from} to {}", from + width - 1) };
    table(&mut text, "Steps in an episode", spans.into_iter().map(|(from, count)| (span(from), count)), *episodes)?;
    table(&mut text, "Steps with", largest_first(&stats.steps_with), *steps)?;
    table(&mut text, "Actions", largest_first(&stats.actions), *steps)?;
    table(&mut text, "Commonest apps", largest_first(packages).take(MOST_ROWS), *steps)?;
    Ok(text)
}

fn largest_first<Key>(counts: &BTreeMap<Key, usize>) -> impl Iterator<Item = (&Key, usize)> {
    let mut rows: Vec<_> = counts.iter().map(|(key, count)| (key, *count)).collect();
    rows.sort_by_key(|row| Reverse(row.1));
    rows.into_iter()
}

fn table(text: &mut String, title: &str, rows: impl Iterator<Item = (impl Display, usize)>, all: usize) -> Result<()> {
    let rows: Vec<_> = rows.map(|(name, count)| (name.to_string().replace(char::is_control, " "), count)).collect();
    let Some(width) = rows.iter().map(|row| row.0.chars().count().max(14)).max() else { return Ok(()) };
    writeln!(text, "\n{title}")?;
    for (name, count) in rows {
        let (share, bar) = (100.0 * count as f64 / all as f64, "█".repeat((BAR_WIDTH * count).div_ceil(all)));
        writeln!(text, "{}", format!("  {name:<width$} {count:>7} {share:>5.1}%  {bar}").trim_end())?;
    }
    Ok(())
}
