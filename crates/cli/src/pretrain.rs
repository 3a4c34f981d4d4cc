//! `tapwright pretrain`: makes a `nano` checkpoint from nothing.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use tapwright_policy::{Corpus, Device, Meaning, Nano, build_embedding};
use tapwright_sim::drills::Drills;
use tapwright_train::pretraining::{self, Report};

use crate::files::{lock, read, save};
use crate::note;

/// How often in a run the weights are saved and the losses printed.
const CHECKPOINTS: usize = 20;

/// Make a `nano` checkpoint from nothing, by training on generated screens
#[derive(clap::Args)]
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

pub fn run(args: &Args) -> Result<()> {
    let _lock = lock(&args.out)?;
    let occupied = [Nano::EMBEDDING_FILE, Nano::WEIGHTS_FILE].iter().any(|file| args.out.join(file).exists());
    ensure!(
        args.overwrite || !occupied,
        "{} already holds a checkpoint; add --overwrite to replace it",
        args.out.display()
    );

    let drills = Drills::new();
    let bar = crate::progress::bar("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    let embedding = match &args.embedding {
        Some(path) => read(path)?,
        None => build_embedding(&corpus(&drills), &|stage, done, total| show(&bar, stage, done, total))?,
    };
    let mut nano = Nano::untrained(&embedding, args.seed.into(), &Device::flex())?;
    save(&args.out.join(Nano::EMBEDDING_FILE), &embedding)?;
    save(&args.out.join(Nano::WEIGHTS_FILE), &nano.weights())?;

    let example = |index: usize| drills.example(u64::from(args.seed) << 32 | index as u64, Nano::PICTURE_SIDE);
    let mut saved = 0;
    pretraining::train(&mut nano, example, args.examples, |nano, report| -> Result<()> {
        let Report { examples, skipped, action_loss, rationale_loss, .. } = *report;
        show(&bar, "Training", examples, args.examples);
        let due = examples * CHECKPOINTS / args.examples;
        if due > saved {
            saved = due;
            save(&args.out.join(Nano::WEIGHTS_FILE), &nano.weights())?;
            let losses = format!("action loss {action_loss:.3}, rationale loss {rationale_loss:.3}");
            bar.suspend(|| note(format_args!("{examples} examples ({skipped} skipped): {losses}")));
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    Ok(writeln!(std::io::stdout(), "{}", args.out.display())?)
}

fn corpus(drills: &Drills) -> Corpus {
    let meanings = drills.meanings().into_iter();
    Corpus {
        meanings: meanings.map(|it| Meaning { screen: it.screen, labels: it.labels, requests: it.requests }).collect(),
        frames: drills.frames(),
        other_texts: drills.words(),
    }
}

fn show(bar: &ProgressBar, stage: &str, done: usize, total: usize) {
    if bar.message() != stage {
        bar.suspend(|| note(stage));
        bar.set_message(stage.to_owned());
        bar.reset();
    }
    bar.set_length(total as u64);
    bar.set_position(done as u64);
}
