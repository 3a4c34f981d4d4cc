//! A `nano` checkpoint from nothing.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use tapwright_policy::{Corpus, Device, Meaning, Nano, build_embedding};
use tapwright_sim::drills::Drills;
use tapwright_train::pretraining::{self, Metrics};

use crate::files::{lock, read, write_atomic};
use crate::hooks::Hooks;

/// How often in a run the weights are saved and the losses reported.
const CHECKPOINTS: usize = 20;

/// What [`pretrain`] does.
#[derive(Clone, Debug)]
pub struct PretrainConfig {
    /// The folder for the checkpoint's two files.
    pub out: PathBuf,
    /// An embedding file. If unset, one is built, which downloads two sentence models.
    pub embedding: Option<PathBuf>,
    /// How many generated screens to learn from.
    pub examples: usize,
    /// Decides the initial weights and the screens.
    pub seed: u32,
    /// Replaces a checkpoint that is already in the folder.
    pub overwrite: bool,
}

/// Makes a `nano` checkpoint from random weights, by training on synthetic grounding data.
pub fn pretrain(config: &PretrainConfig, hooks: &Hooks) -> Result<()> {
    let _lock = lock(&config.out)?;
    let occupied = [Nano::EMBEDDING_FILE, Nano::WEIGHTS_FILE].iter().any(|file| config.out.join(file).exists());
    ensure!(
        config.overwrite || !occupied,
        "{} already holds a checkpoint; add --overwrite to replace it",
        config.out.display()
    );

    let grounding = Drills::new();
    let current_stage = Mutex::new(String::new());
    let on_progress = |stage: &str, done, total| {
        let mut current = current_stage.lock().unwrap_or_else(PoisonError::into_inner);
        if *current != stage {
            hooks.info(stage);
            stage.clone_into(&mut current);
        }
        hooks.progress(stage, done, total);
    };
    let embedding = match &config.embedding {
        Some(path) => read(path)?,
        None => build_embedding(&corpus(&grounding), &on_progress)?,
    };
    let mut nano = Nano::untrained(&embedding, config.seed.into(), &Device::flex())?;
    write_atomic(&config.out.join(Nano::EMBEDDING_FILE), &embedding, true)?;
    write_atomic(&config.out.join(Nano::WEIGHTS_FILE), &nano.weights(), true)?;

    let example = |index: usize| grounding.example(u64::from(config.seed) << 32 | index as u64, Nano::IMAGE_SIDE);
    let mut saved = 0;
    pretraining::train(&mut nano, example, config.examples, |nano, metrics| -> Result<()> {
        let Metrics { examples, skipped, action_loss, reasoning_loss, .. } = *metrics;
        hooks.cancel.check()?;
        on_progress("Training", examples, config.examples);
        let due = examples * CHECKPOINTS / config.examples;
        if due > saved {
            saved = due;
            write_atomic(&config.out.join(Nano::WEIGHTS_FILE), &nano.weights(), true)?;
            let losses = format!("action loss {action_loss:.3}, rationale loss {reasoning_loss:.3}");
            hooks.info(format_args!("{examples} examples ({skipped} skipped): {losses}"));
        }
        Ok(())
    })?;
    Ok(())
}

fn corpus(grounding: &Drills) -> Corpus {
    let meanings = grounding.lexicon_entries().into_iter();
    Corpus {
        meanings: meanings.map(|it| Meaning { screen: it.screen, labels: it.labels, requests: it.requests }).collect(),
        frames: grounding.tap_templates(),
        other_texts: grounding.corpus(),
    }
}
