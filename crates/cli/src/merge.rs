//! `tapwright merge`.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_engine::{Hooks, MergeConfig, merge};

use crate::console::print;

/// Add an adapter into its model's weights, for transformers, vLLM and the like
#[derive(clap::Args, Clone)]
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
    /// Always write 32-bit floats [default: only if the model's own 16 bits would lose over a tenth of the change]
    #[arg(long)]
    f32: bool,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let Args { adapter, policy, out, f32 } = args.clone();
    merge(&MergeConfig { adapter, policy, out, f32 }, hooks)?;
    print(args.out.display())
}
