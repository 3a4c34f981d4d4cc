//! Supervised training with reasoning.
//!
//! In round 0 a teacher proposes answers for each demonstrated step, and those with the demonstrated action are kept.
//! In each later round the model proposes them, and its best takes the place of what the step had. Every round ends
//! by tuning the model on what is kept.

use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Decision, Episode, Policy, Reply, Turn};
use tapwright_policy::{Sample, Trainable};

use super::material::{examples, read_all};
use super::tuning::{Position, Tuning};
use crate::dice::{Use, dice};
use crate::learning::Descent;
use crate::run::metrics::Event;
use crate::{Error, Material, Purpose, Stage, Trainer};

/// For each demonstration and each of its steps, the answers to learn.
type Answers = Vec<Vec<Vec<Decision>>>;

#[derive(Default, Serialize, Deserialize)]
struct State<A> {
    round: usize,
    /// `None` until this round's answers are chosen.
    at: Option<Position>,
    training: A,
    /// Those of the held-out demonstrations stay the teacher's.
    held_out: A,
}

/// What one step's candidates came to.
struct Choice {
    right: usize,
    answers: Vec<Decision>,
}

pub fn run<Model: Trainable>(trainer: &mut Trainer<Model>, material: &impl Material) -> Result<(), Error> {
    let (mut state, settings) = (trainer.resume::<State<Answers>>()?.unwrap_or_default(), trainer.settings);
    while state.round <= settings.reason.rounds {
        if state.at.is_none() {
            choose_answers(trainer, material, &mut state)?;
            trainer.forget_moments();
        }
        let State { round, at, training, held_out } = &state;
        let mut read = |purpose, answers: &Answers| {
            let stored = |episode: usize, step: usize, demonstrated| {
                let kept = answers.get(episode).and_then(|it| it.get(step).cloned()).unwrap_or_default();
                // Every held-out step counts, or a teacher that gets only the easy ones would give the lowest loss.
                if kept.is_empty() && purpose == Purpose::Validation { vec![demonstrated] } else { kept }
            };
            examples(trainer, (material, purpose), &state, stored)
        };
        let tuning = Tuning {
            training: read(Purpose::Training, training)?,
            held_out: read(Purpose::Validation, held_out)?,
            epochs: settings.reason.epochs,
            descent: Descent { learning_rate: settings.reason.learning_rate, ..settings.sft.descent() },
            round: *round,
            why_empty: "no reasoning of the teacher leads to a demonstrated action",
        };
        tuning.run(trainer, material, at.unwrap_or_default(), |at| State {
            round: *round,
            at: Some(at),
            training,
            held_out,
        })?;
        (state.round, state.at) = (state.round + 1, None);
    }
    Ok(())
}

fn choose_answers<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    material: &impl Material,
    state: &mut State<Answers>,
) -> Result<(), Error> {
    let (seed, settings, round) = (trainer.settings.seed, &trainer.settings.reason, state.round);
    let choose = |model: &Model, index: usize, episode: &Episode| -> Result<Vec<Choice>, Error> {
        let mut dice = dice(seed, Stage::Reason, Use::Candidates, [round as u64, index as u64]);
        let mut turns = Vec::new();
        for (mut turn, _) in episode.turns() {
            turns.extend((0..settings.candidates).map(|_| {
                turn.chance = dice.next_u64();
                turn.clone()
            }));
        }
        let turns: Vec<&Turn> = turns.iter().collect();
        let steps = episode.steps.iter().map(|step| (&step.decision.action, &step.observation.dump));
        Ok(if round == 0 {
            let proposed = pollster::block_on(material.teacher(episode)?.act(&turns))?;
            proposed.chunks(settings.candidates).zip(steps).map(|(it, step)| keep_all(it, step)).collect()
        } else {
            let sampled = model.sample(&turns, settings.temperature as f32)?;
            sampled.chunks(settings.candidates).zip(steps).map(|(it, step)| keep_best::<Model>(it, step)).collect()
        })
    };
    let choices = read_all(trainer, (material, Purpose::Training), "sampling reasoning", state, choose)?;
    let answers = |choices: Vec<Vec<Choice>>| -> Answers {
        choices.into_iter().map(|steps| steps.into_iter().map(|choice| choice.answers).collect()).collect()
    };
    if round == 0 {
        state.held_out =
            answers(read_all(trainer, (material, Purpose::Validation), "sampling reasoning", state, choose)?);
    }
    let all = || choices.iter().flatten();
    let (steps, kept) = (all().count(), all().map(|choice| choice.right).sum());
    let steps_with_one = all().filter(|choice| choice.right > 0).count();
    trainer.log(Event::Candidates { round, steps, candidates: steps * settings.candidates, kept, steps_with_one })?;

    let earlier = std::mem::replace(&mut state.training, answers(choices));
    for (new, old) in state.training.iter_mut().flatten().zip(earlier.into_iter().flatten()) {
        if new.is_empty() {
            *new = old;
        }
    }
    state.at = Some(Position::default());
    Ok(())
}

/// The demonstrated action, and its screen.
type Demonstrated<'a> = (&'a Action, &'a tapwright_screen::Dump);

/// Each different reasoning that led to the right action.
fn keep_all(candidates: &[Decision], demonstrated: Demonstrated) -> Choice {
    let mut choice = Choice { right: 0, answers: Vec::new() };
    for answer in candidates.iter().filter_map(|candidate| corrected(candidate, demonstrated)) {
        choice.right += 1;
        if choice.answers.iter().all(|known| known.reply != answer.reply) {
            choice.answers.push(answer);
        }
    }
    choice
}

/// The reasoning after which the model was surest of the right action.
fn keep_best<Model: Trainable>(candidates: &[Sample<Model::Step>], demonstrated: Demonstrated) -> Choice {
    let scored = |sample: &Sample<Model::Step>| {
        let of_action = &sample.log_probabilities[Model::shape(&sample.step).reasoning_tokens..];
        Some((of_action.iter().sum::<f32>(), corrected(&sample.decision, demonstrated)?))
    };
    let right: Vec<(f32, Decision)> = candidates.iter().filter_map(scored).collect();
    let count = right.len();
    Choice {
        right: count,
        answers: right.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1).into_iter().collect(),
    }
}

/// The candidate's reasoning with the demonstrated action, if it has reasoning and its own action matches.
fn corrected(candidate: &Decision, (action, screen): Demonstrated) -> Option<Decision> {
    let thought = Reply::thought_of(&candidate.reply)?;
    (!thought.is_empty() && candidate.action.matches(action)).then(|| {
        let mut answer = Decision::new(thought, action.clone(), screen);
        answer.rationale.clone_from(&candidate.rationale);
        answer
    })
}
