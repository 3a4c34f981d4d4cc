//! `tapwright merge`: a pretrained model with its adapter added into its weights.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tapwright_policy::vlm::{self, Source};

use crate::pretrained;
use crate::progress::{advance, bar};

/// Add an adapter into its model's weights, for transformers, vLLM and the like
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright merge runs/smolvlm --out merged")]
pub struct Args {
    /// A run or another LoRA adapter, as a folder or `hf:OWNER/NAME`
    adapter: PathBuf,
    /// The model to add it to [default: the one that the adapter names]
    #[arg(long, value_name = "MODEL")]
    policy: Option<PathBuf>,
    /// The new model's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write 32-bit floats. The model's own 16 bits round small changes away
    #[arg(long)]
    f32: bool,
}

pub fn run(Args { adapter, policy, out, f32 }: &Args) -> Result<()> {
    ensure!(Source::is_one(adapter), "{} holds no adapter of a pretrained model", adapter.display());
    let is_unused = !out.exists() || out.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_unused, "{} is not an empty folder", out.display());
    let files = match policy {
        Some(model) => pretrained::open(model, Some(adapter))?,
        None => pretrained::open(adapter, None)?,
    };
    // Written beside its place, so that a failure leaves no half of a model.
    let (whole, cannot) = (std::path::absolute(out)?, || format!("cannot write {}", out.display()));
    let parent = whole.parent().with_context(cannot)?;
    fs::create_dir_all(parent).with_context(cannot)?;
    let staging = tempfile::Builder::new().prefix("merging-").tempdir_in(parent).with_context(cannot)?;
    let bar = bar("merging {wide_bar} {pos}/{len} tensors");
    vlm::merge(&files, staging.path(), *f32, &|done, total| advance(&bar, done as u64, total as u64))?;
    drop(bar);
    fs::create_dir_all(out).with_context(cannot)?;
    for file in staging.path().read_dir()? {
        let file = file?;
        fs::rename(file.path(), out.join(file.file_name())).with_context(cannot)?;
    }
    Ok(writeln!(io::stdout(), "{}", out.display())?)
}
