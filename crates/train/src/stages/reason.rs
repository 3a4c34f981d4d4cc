//! Reasoning SFT, by rejection sampling.
//!
//! In round 0 a teacher samples candidate answers for each demonstrated step, and those with the demonstrated action
//! are accepted. In each later round the model samples them, and its best accepted candidate replaces the step's
//! targets. Every round ends by fine-tuning on the targets.

use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Decision, Episode, Policy, Reply, Step, Turn};
use tapwright_policy::{Sample, Trainable};

use super::corrections::add_corrections;
use super::dataset::{load_dataset, map_demonstrations, sample_of};
use super::sft_loop::{Chunk, LoopState, SftLoop};
use crate::error::Error;
use crate::material::Material;
use crate::metrics::Event;
use crate::optim::OptimizerConfig;
use crate::rng::{Stream, derive_rng};
use crate::rollouts::{Purpose, Rollouts};
use crate::run::Context;
use crate::stage::Stage;

/// The answers to train on, by demonstration and step.
type Targets = Vec<Vec<Vec<Decision>>>;

/// `T` is [`Targets`], or a reference to them while a checkpoint is saved.
#[derive(Default, Serialize, Deserialize)]
struct State<T> {
    round: usize,
    /// `None` until this round's candidates are sampled.
    #[serde(rename = "at")]
    sft_loop: Option<LoopState>,
    training: T,
    /// These stay the teacher's in every round.
    #[serde(rename = "held_out")]
    validation: T,
}

/// The result of rejection sampling for one step.
struct Selection {
    accepted: usize,
    targets: Vec<Decision>,
}

pub fn run<Model: Trainable>(
    context: &mut Context<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
) -> Result<(), Error> {
    let (mut state, settings) = (context.take_stage_state::<State<Targets>>()?.unwrap_or_default(), context.settings);
    while state.round <= settings.reason.rounds {
        if state.sft_loop.is_none() {
            sample_targets(context, material, &mut state)?;
            context.checkpoint.optimizer.reset_state();
        }
        let State { round, ref training, ref validation, .. } = state;
        let stage_state = |loop_state| State { round, sft_loop: Some(loop_state), training, validation };
        let load = |context: &mut Context<Model>, split, indices: &[usize], targets: &[Vec<Vec<Decision>>], at| {
            load_dataset(context, (material, split, indices), &stage_state(at), |episode, step, demonstrated| {
                let kept = targets.get(episode).and_then(|it| it.get(step).cloned()).unwrap_or_default();
                // Every validation step counts, or a teacher that gets only the easy ones would give the lowest loss.
                if kept.is_empty() && split == Purpose::Validation { vec![demonstrated] } else { kept }
            })
        };
        let [indices, held_out] =
            [Purpose::Training, Purpose::Validation].map(|split| sample_of(material, split, settings.reason.episodes));
        let is_constant = settings.reason.corrections == 0;
        let (chunk, epochs) =
            Chunk::plan(indices.len(), settings.sft.chunk_episodes, settings.reason.epochs, is_constant);
        let mut at = state.sft_loop.unwrap_or_default();
        let held_out = &held_out[..held_out.len().div_ceil(chunk.per_epoch)];
        let validation_set = load(context, Purpose::Validation, held_out, validation, at)?;
        while at.chunks < chunk.total {
            let span = chunk.span(&at, indices.len());
            let targets = training.get(span.start..).unwrap_or_default();
            let mut train_set = load(context, Purpose::Training, &indices[span], targets, at)?;
            let version = round * chunk.total + at.chunks;
            add_corrections(context, material, rollouts, version as u64, at, stage_state, &mut train_set)?;
            let sft_loop = SftLoop {
                train_set,
                validation_set: &validation_set,
                chunk,
                epochs,
                optimizer: OptimizerConfig { peak_lr: settings.reason.learning_rate, ..settings.sft.optimizer() },
                round: version,
                error_if_empty: "no reasoning of the teacher leads to a demonstrated action",
            };
            at = sft_loop.run(context, material, at, stage_state)?;
        }
        (state.round, state.sft_loop) = (round + 1, None);
    }
    Ok(())
}

fn sample_targets<Model: Trainable>(
    context: &mut Context<Model>,
    material: &impl Material,
    state: &mut State<Targets>,
) -> Result<(), Error> {
    let (seed, settings, round) = (context.settings.seed, &context.settings.reason, state.round);
    let select = |model: &Model, index: usize, episode: &Episode| -> Result<Vec<Selection>, Error> {
        let mut rng = derive_rng(seed, Stage::Reason, Stream::Candidates, [round as u64, index as u64]);
        let mut turns = Vec::new();
        for (mut turn, _) in episode.turns() {
            turns.extend((0..settings.candidates).map(|_| {
                turn.seed = rng.next_u64();
                turn.clone()
            }));
        }
        let (turns, steps): (Vec<&Turn>, _) = (turns.iter().collect(), &episode.steps);
        Ok(if round == 0 {
            let candidates = pollster::block_on(material.teacher(episode)?.act(&turns))?;
            candidates.chunks(settings.candidates).zip(steps).map(|(it, step)| keep_all(it, step)).collect()
        } else {
            let candidates = model.sample(&turns, settings.temperature as f32)?;
            candidates.chunks(settings.candidates).zip(steps).map(|(it, step)| keep_best::<Model>(it, step)).collect()
        })
    };
    let mut sample = |split| {
        let indices = sample_of(material, split, settings.episodes);
        map_demonstrations(context, (material, split, &indices), "sampling reasoning", state, select)
    };
    let targets = |selections: Vec<Vec<Selection>>| -> Targets {
        selections.into_iter().map(|steps| steps.into_iter().map(|step| step.targets).collect()).collect()
    };
    let selections = sample(Purpose::Training)?;
    if round == 0 {
        state.validation = targets(sample(Purpose::Validation)?);
    }
    let accepted = || selections.iter().flatten().map(|step| step.accepted);
    let (steps, kept, steps_with_one) = (accepted().count(), accepted().sum(), accepted().filter(|&n| n > 0).count());
    context.log(Event::Candidates { round, steps, candidates: steps * settings.candidates, kept, steps_with_one })?;

    let previous = std::mem::replace(&mut state.training, targets(selections));
    for (new, old) in state.training.iter_mut().flatten().zip(previous.into_iter().flatten()) {
        if new.is_empty() {
            *new = old;
        }
    }
    state.sft_loop = Some(LoopState::default());
    Ok(())
}

/// Keeps every accepted candidate, without duplicates.
fn keep_all(candidates: &[Decision], demonstrated: &Step) -> Selection {
    let mut selection = Selection { accepted: 0, targets: Vec::new() };
    for target in candidates.iter().filter_map(|candidate| accept(candidate, demonstrated)) {
        selection.accepted += 1;
        if selection.targets.iter().all(|kept| kept.reply != target.reply) {
            selection.targets.push(target);
        }
    }
    selection
}

/// Keeps the accepted candidate whose reasoning gave its action the highest log-probability.
fn keep_best<Model: Trainable>(candidates: &[Sample<Model::Step>], demonstrated: &Step) -> Selection {
    let scored = candidates.iter().filter_map(|sample| {
        let action_log_probs = &sample.log_probabilities[Model::token_counts(&sample.step).reasoning_tokens..];
        Some((action_log_probs.iter().sum::<f32>(), accept(&sample.decision, demonstrated)?))
    });
    let scored: Vec<(f32, Decision)> = scored.collect();
    let (accepted, best) = (scored.len(), scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)));
    Selection { accepted, targets: best.into_iter().map(|(_, target)| target).collect() }
}

pub fn reasoning_of(decision: &Decision) -> Option<String> {
    Reply::thought_of(&decision.reply).filter(|reasoning| !reasoning.is_empty())
}

/// If the candidate has reasoning and its action matches, that reasoning followed by the exact demonstrated action.
fn accept(candidate: &Decision, demonstrated: &Step) -> Option<Decision> {
    let (reasoning, action) = (reasoning_of(candidate)?, &demonstrated.decision.action);
    candidate.action.matches(action).then(|| {
        let mut target = Decision::new(reasoning, action.clone(), &demonstrated.observation.dump);
        target.rationale.clone_from(&candidate.rationale);
        target.presses_enter = demonstrated.decision.presses_enter;
        target
    })
}
