//! `tapwright data import`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tapwright_data::dataset::{DataSplit, Dataset, Import, ImportFormat, Imported};
use tapwright_engine::{Hooks, UsageError};

use super::progress::follow;
use crate::console::{note, print_report};

/// Make a set of episodes from another format. The same command goes on with an import that was stopped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright data import downloads/android_control --from androidcontrol --out sets/androidcontrol
  tapwright data import logs/evaluation --from mobilerl --out sets/traces")]
pub struct Args {
    /// Files, or folders that have them in or below them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// `androidcontrol` (TFRecord shards), `mobilerl` or `androidlab` (trace folders), or `page` (saved episodes)
    #[arg(long, value_name = "FORMAT")]
    from: ImportFormat,
    /// The set's folder. What it has already stays
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// AndroidControl's splits.json, which sorts the episodes into train, validation and test [default: the one beside
    /// the shards]
    #[arg(long, value_name = "FILE")]
    splits: Option<PathBuf>,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let is_android_control = args.from == ImportFormat::AndroidControl;
    ensure!(is_android_control || args.splits.is_none(), UsageError::new("--splits is for --from androidcontrol"));
    let import = Import::new(args.from, &args.paths, args.splits.as_deref())?;
    if is_android_control && !import.has_splits() {
        note("warning: there is no splits.json beside the shards, so test episodes are not kept apart; see --splits");
    }
    let imported = import.run(&args.out, &follow(hooks, "bytes", import.bytes() as usize))?;

    let Imported { episodes, steps, present, damaged, .. } = imported;
    let line = format!(
        "{episodes} episode(s) with {steps} step(s) are in {}, {present} of them from before; \
         {damaged} damaged record(s) skipped",
        args.out.display()
    );
    print_report(&imported, args.json, |_| line)?;
    ensure!(episodes > 0, "nothing could be imported");
    let unassigned =
        if import.has_splits() { Dataset::open(&args.out)?.in_splits(&[DataSplit::Unassigned]).len() } else { 0 };
    if unassigned > 0 {
        note(format_args!(
            "warning: {unassigned} episode(s) of the set are in none of the splits, and would be trained on"
        ));
    }
    Ok(())
}
