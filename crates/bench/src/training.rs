//! `tapwright bench train`: `nano`'s speed beside that of the same model in PyTorch, on the same steps and cores.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{RunSettings, Task, play};
use tapwright_engine::Hooks;
use tapwright_engine::files::write_atomic;
use tapwright_policy::{Device, Nano, Trainable};
use tapwright_sim::{Expert, Seeds, SimPhone, Split};
use tapwright_train::SupervisedTrainer;

use crate::figures::Figures;
use crate::peer::{Peer, median};

const SCRIPT: &str = include_str!("../assets/nano.py");
const BATCH: usize = 48;
const BATCHES: usize = 16;

type Step = <Nano as Trainable>::Step;

#[derive(Serialize)]
struct Report {
    threads: usize,
    batch: usize,
    mean_tokens: f64,
    pytorch_version: Option<String>,
    training: Speeds,
    inference: Speeds,
}

/// In samples a second.
#[derive(Serialize)]
struct Speeds {
    tapwright: f64,
    pytorch: Option<f64>,
    ratio: Option<f64>,
}

/// Times training and batched inference `rounds` times, in turns with PyTorch if `python` has it.
pub fn run(python: &Path, rounds: usize, hooks: &Hooks) -> Result<Figures> {
    // It has the sizes that a run trains. The peer reads its weights rounded, so this one must too.
    let weights = Nano::untrained(Nano::SHIPPED_EMBEDDING, 0, &Device::flex())?.weights();
    let mut nano = Nano::load(Nano::SHIPPED_EMBEDDING, &weights, &Device::flex())?;
    let (steps, folder) = (steps(&nano)?, tempfile::tempdir()?);
    write_atomic(&folder.path().join(Nano::WEIGHTS_FILE), &weights, true)?;
    write_atomic(&folder.path().join("steps.safetensors"), &Nano::export_steps(&steps), true)?;
    let [batch, threads] = [BATCH, rayon::current_num_threads()].map(|number| number.to_string());
    let peer_args = [folder.path().as_os_str(), batch.as_ref(), threads.as_ref()];
    let mut peer = Peer::start(python, &["torch", "safetensors"], SCRIPT, &peer_args)
        .inspect_err(|why| hooks.warn(format_args!("PyTorch is left out: {why:#}; see --python")))
        .ok();
    let (pytorch_version, score) = peer.as_mut().map(Peer::answer::<(String, f64)>).transpose()?.unzip();
    if let Some(score) = score {
        let own = SupervisedTrainer::mean_log_prob(&nano, &steps);
        ensure!(
            (own - score).abs() < 1e-3 * own.abs(),
            "the script has another model: it scores {score}, and nano {own}"
        );
    }

    let mut speeds = |work: &str, pass: &mut dyn FnMut(&[Step]) -> Result<f64>| -> Result<Speeds> {
        hooks.info(format_args!("Timing: {work}"));
        let (mut own, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            let start = Instant::now();
            steps.chunks(BATCH).try_for_each(|batch| pass(batch).map(|loss| _ = black_box(loss)))?;
            own.push(start.elapsed().as_secs_f64());
            theirs.extend(peer.as_mut().map(|peer| peer.ask::<f64>(work)).transpose()?);
        }
        let [own, pytorch] = [own, theirs].map(|seconds| Some(steps.len() as f64 / median(seconds)?));
        let tapwright = own.expect("there is a round");
        Ok(Speeds { tapwright, pytorch, ratio: pytorch.map(|pytorch| tapwright / pytorch) })
    };
    let inference = speeds("infer", &mut |batch| Ok(SupervisedTrainer::mean_log_prob(&nano, batch)))?;
    let mut trainer = SupervisedTrainer::new(&nano);
    let training = speeds("train", &mut |batch| Ok(trainer.step(&mut nano, batch)?))?;

    let mean_tokens =
        steps.iter().map(|step| Nano::token_counts(step).prompt_tokens as f64).sum::<f64>() / steps.len() as f64;
    let threads = rayon::current_num_threads();
    let report = Report { threads, batch: BATCH, mean_tokens, pytorch_version, training, inference };
    Figures::new(&report, table)
}

/// The expert's steps on the training templates. They are sorted by length, which spares PyTorch most of its padding.
fn steps(nano: &Nano) -> Result<Vec<Step>> {
    let of_task = |task: &Task| -> Result<Vec<Step>> {
        let settings = RunSettings::for_policy(nano, 0);
        let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?;
        episode.turns().map(|(turn, answer)| Ok(nano.prepare(&turn, answer)?)).collect()
    };
    let tasks: Vec<Task> = Split::Instance.tasks(Seeds::Training, 0).take(BATCH * BATCHES / 6).collect();
    let mut steps = tasks.par_iter().map(of_task).collect::<Result<Vec<_>>>()?.concat();
    steps.truncate(BATCH * BATCHES);
    steps.sort_by_key(|step| Nano::token_counts(step).prompt_tokens);
    Ok(steps)
}

fn table(Report { threads, batch, mean_tokens, pytorch_version, training, inference }: &Report) -> String {
    let row = |name: &str, Speeds { tapwright, pytorch, ratio }: &Speeds| {
        let peer =
            pytorch.zip(*ratio).map_or(String::new(), |(pytorch, ratio)| format!("  {pytorch:7.0}  {ratio:5.2}"));
        format!("{name:<9}  {tapwright:9.0}{peer}")
    };
    [
        format!("Samples a second on {threads} threads, in batches of {batch} with {mean_tokens:.0} tokens on average"),
        format!("           Tapwright{}", if pytorch_version.is_some() { "  PyTorch  ratio" } else { "" }),
        row("training", training),
        row("inference", inference),
    ]
    .join("\n")
}
