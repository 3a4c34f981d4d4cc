//! `tapwright pretrain`.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_engine::{Hooks, PretrainConfig, pretrain};

use crate::console::print;

/// Make a `nano` checkpoint from nothing, by training on generated screens
#[derive(clap::Args, Clone)]
#[command(after_help = "Example:\n  tapwright pretrain --out checkpoints/fresh")]
pub struct Args {
    /// The folder for the checkpoint's two files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use this embedding file. Without it one is built, which downloads two sentence models (560 MB)
    #[arg(long, value_name = "FILE")]
    embedding: Option<PathBuf>,
    /// How many generated screens to learn from
    #[arg(long, value_name = "N", default_value_t = 300_000)]
    examples: usize,
    /// Decides the first weights and the screens
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Replace a checkpoint that is already in the folder
    #[arg(long)]
    overwrite: bool,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let Args { out, embedding, examples, seed, overwrite } = args.clone();
    pretrain(&PretrainConfig { out, embedding, examples, seed, overwrite }, hooks)?;
    print(args.out.display())
}
