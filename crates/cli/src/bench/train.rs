//! `tapwright bench train`: `nano`'s speed beside that of its twin in PyTorch, on the same steps and cores.

use std::hint::black_box;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{RunSettings, Task, play};
use tapwright_policy::{Device, Nano, Trainable};
use tapwright_sim::{Expert, Seeds, SimPhone, Split};
use tapwright_train::Imitation;

use super::peer::{Peer, median};
use crate::files::save;
use crate::note;
use crate::policy::{SINGLE_STEP, load_model};

const TWIN: &str = include_str!("../../assets/twin.py");
const BATCH: usize = 48;
const BATCHES: usize = 16;

type Step = <Nano as Trainable>::Step;

/// Time training and batched inference on all cores, beside the same model in PyTorch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench train --python .venv/bin/python")]
pub struct Args {
    /// A Python that has `torch` and `safetensors`. Without them, only Tapwright is timed
    #[arg(long, value_name = "FILE", default_value = "python3")]
    python: PathBuf,
    /// How often each side makes its pass, in turns. The medians are reported
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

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

pub fn run(args: &Args) -> Result<()> {
    let mut nano = load_model(SINGLE_STEP.as_ref(), "", &Device::flex())?;
    let (steps, folder) = (steps(&nano)?, tempfile::tempdir()?);
    save(&folder.path().join(Nano::WEIGHTS_FILE), &nano.weights())?;
    save(&folder.path().join("steps.safetensors"), &Nano::steps_for_twin(&steps))?;
    let [batch, threads] = [BATCH, rayon::current_num_threads()].map(|number| number.to_string());
    let twin_args = [folder.path().as_os_str(), batch.as_ref(), threads.as_ref()];
    let mut twin = Peer::start(&args.python, &["torch", "safetensors"], TWIN, &twin_args)
        .inspect_err(|why| note(format_args!("warning: PyTorch is left out: {why:#}; see --python")))
        .ok();
    let (pytorch_version, score) = twin.as_mut().map(Peer::answer::<(String, f64)>).transpose()?.unzip();
    if let Some(score) = score {
        let own = Imitation::score(&nano, &steps);
        ensure!((own - score).abs() < 1e-3 * own.abs(), "the twin is another model: it scores {score}, and nano {own}");
    }

    let mut speeds = |work: &str, pass: &mut dyn FnMut(&[Step]) -> Result<f64>| -> Result<Speeds> {
        note(format_args!("Timing: {work}"));
        let (mut own, mut peer) = (Vec::new(), Vec::new());
        for _ in 0..args.rounds {
            let start = Instant::now();
            steps.chunks(BATCH).try_for_each(|batch| pass(batch).map(|loss| _ = black_box(loss)))?;
            own.push(start.elapsed().as_secs_f64());
            peer.extend(twin.as_mut().map(|twin| twin.ask::<f64>(work)).transpose()?);
        }
        let [own, pytorch] = [own, peer].map(|seconds| Some(steps.len() as f64 / median(seconds)?));
        let tapwright = own.expect("there is a round");
        Ok(Speeds { tapwright, pytorch, ratio: pytorch.map(|pytorch| tapwright / pytorch) })
    };
    let inference = speeds("infer", &mut |batch| Ok(Imitation::score(&nano, batch)))?;
    let mut imitation = Imitation::new(&nano);
    let training = speeds("train", &mut |batch| Ok(imitation.update(&mut nano, batch)?))?;

    let mean_tokens = steps.iter().map(|step| Nano::shape(step).prompt_tokens as f64).sum::<f64>() / steps.len() as f64;
    let threads = rayon::current_num_threads();
    let report = Report { threads, batch: BATCH, mean_tokens, pytorch_version, training, inference };
    Ok(writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { table(&report) })?)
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
    steps.sort_by_key(|step| Nano::shape(step).prompt_tokens);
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
