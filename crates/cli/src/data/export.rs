//! `tapwright data export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tapwright_data::dataset::{Dataset, Export, Exported};
use tapwright_engine::{Hooks, UsageError, contamination};

use super::progress::follow;
use crate::console::{note, print_report};
use crate::flags::PromptFlags;

/// Write a set as LLaMA-Factory's sharegpt with images, and its dataset_info.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright data export sets/androidcontrol --to llamafactory --profile mobilerl --out lf/data
  tapwright data export sets/traces --to llamafactory --reasoning --out lf/data")]
pub struct Args {
    /// A folder of episodes
    #[arg(value_name = "DIR")]
    set: PathBuf,
    /// The format
    #[arg(long, value_name = "FORMAT", value_parser = ["llamafactory"], ignore_case = true)]
    to: String,
    /// LLaMA-Factory's `dataset_dir`. The data sets that it has already stay
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The data set's name there [default: that of the folder]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// Keep the replies' reasoning, and leave out the steps that have none
    #[arg(long)]
    reasoning: bool,
    /// Replace data sets of that name
    #[arg(long)]
    overwrite: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    prompt: PromptFlags,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let (set, mut export) = (Dataset::open(&args.set)?, Export::new(args.name()?));
    (export.prompt, export.with_reasoning) = (args.prompt.config().prompt()?, args.reasoning);
    export.may_overwrite = args.overwrite;
    let exported = export.run(&set, &args.out, contamination, &follow(hooks, "episodes", set.members().len()))?;

    let Exported { datasets, failed, unfinished, without_reasoning, damaged, .. } = &exported;
    if failed + unfinished + without_reasoning + damaged > 0 {
        note(format_args!(
            "left out: {failed} failed episode(s), {unfinished} that never reached Finish, \
             {without_reasoning} step(s) without reasoning, and {damaged} damaged episode(s)"
        ));
    }
    ensure!(!datasets.is_empty(), "no step is left to export");
    let lines = Vec::from_iter(datasets.iter().map(|(name, samples)| format!("{name}: {samples} sample(s)")));
    print_report(&exported, args.json, |_| lines.join("\n"))
}

impl Args {
    /// It is a file's name, and one of a list with commas in LLaMA-Factory's settings.
    fn name(&self) -> Result<String> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        let of_folder = self.set.canonicalize()?.file_stem().unwrap_or("set".as_ref()).to_string_lossy().into_owned();
        let name = self.name.clone().unwrap_or(of_folder.replace(|c| !is_plain(c), "_"));
        let is_usable = !name.is_empty() && name.chars().all(is_plain) && name != "dataset_info";
        ensure!(is_usable, UsageError::new("--name takes letters, digits, `_` and `-`, and is not dataset_info"));
        Ok(name)
    }
}
