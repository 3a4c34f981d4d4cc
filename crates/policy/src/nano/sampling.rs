//! Draws answers pick by pick.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tapwright_agent::{Decision, Observation, Turn};

use super::Nano;
use super::grammar::{Pick, answer, decision, next_slot, split};
use super::input::Input;
use super::network::Prefix;
use super::teaching::Step;
use crate::batching::distinct;
use crate::{Error, Sample};

/// An answer under way.
struct Draft {
    /// Its place among the distinct turns.
    input: usize,
    dice: ChaCha8Rng,
    picks: Vec<Pick>,
    log_probabilities: Vec<f32>,
    entropy: f32,
}

/// See [`Trainable::sample`](crate::Trainable::sample).
///
/// The episodes of a group often stand at the same turn and draw the same picks. Such work is done once.
pub async fn sample(nano: &Nano, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
    let (mut inputs, mut drafts) = (Vec::<Input>::new(), Vec::new());
    for turn in turns {
        let known = inputs.iter().rposition(|input| looks_the_same(input.turn(), turn));
        if known.is_none() {
            inputs.push(Input::new(turn, &nano.reader)?);
        }
        let (input, dice) = (known.unwrap_or(inputs.len() - 1), ChaCha8Rng::seed_from_u64(turn.chance));
        drafts.push(Draft { input, dice, picks: Vec::new(), log_probabilities: Vec::new(), entropy: 0.0 });
    }
    let memory = nano.network.encode(&inputs.iter().map(|input| &*input.tokens).collect::<Vec<_>>());
    loop {
        let mut open: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| next_slot(&draft.picks).is_some()).collect();
        if open.is_empty() {
            break;
        }
        open.sort_by_key(|draft| draft.input);
        let (distinct, rows) = distinct(open.iter().map(|draft| (draft.input, draft.picks.as_slice())));
        let prefixes: Vec<Prefix> = distinct.iter().map(|&(at, picks)| Prefix::of(at, picks, &inputs[at])).collect();
        let scores = nano.network.decode(&memory, &prefixes, if temperature > 0.0 { temperature } else { 1.0 });
        let values = scores.read().await?;
        for (draft, row) in open.into_iter().zip(rows) {
            let (options, span) = &scores.options[row];
            draft.draw(options, &values[span.clone()], temperature > 0.0);
        }
    }
    let (answers, rows) = distinct(drafts.iter().map(|draft| (draft.input, draft.picks.as_slice())));
    let decide = |&(at, picks): &(usize, &[Pick])| decision(answer(picks, &inputs[at]), &inputs[at]);
    let decisions: Vec<Decision> = answers.iter().map(decide).collect();
    let samples = drafts.into_iter().zip(rows).map(|(draft, row)| {
        let mut decision = decisions[row].clone();
        let rationale_picks = split(&draft.picks).0.len();
        decision.log_probability = draft.log_probabilities[rationale_picks..].iter().sum();
        let entropy = draft.entropy / draft.picks.len() as f32;
        let step = Step::new(&inputs[draft.input], draft.picks);
        Sample { decision, step, log_probabilities: draft.log_probabilities, entropy }
    });
    Ok(samples.collect())
}

impl Draft {
    fn draw(&mut self, options: &[Pick], log_probabilities: &[f32], is_random: bool) {
        let mut left: f32 = self.dice.random();
        let drawn = log_probabilities.iter().position(|log_probability| {
            left -= log_probability.exp();
            left < 0.0
        });
        // Rounding may leave the shares a little short of 1.
        let likeliest = || (0..options.len()).max_by(|&a, &b| log_probabilities[a].total_cmp(&log_probabilities[b]));
        let chosen = drawn.filter(|_| is_random).or_else(likeliest).expect("every prefix has an option");
        self.picks.push(options[chosen]);
        self.log_probabilities.push(log_probabilities[chosen]);
        self.entropy -= log_probabilities.iter().map(|log| log * log.exp()).sum::<f32>();
    }
}

/// Whether the turns differ in nothing that `nano` reads.
fn looks_the_same(a: &Turn, b: &Turn) -> bool {
    fn screen(observation: &Observation) -> impl PartialEq {
        (observation.dump.xml(), observation.dump.screen(), &observation.app)
    }
    fn actions(turn: &Turn) -> impl Iterator<Item = impl PartialEq> {
        turn.history.iter().rev().map(|decision| (&decision.action, &decision.label))
    }
    (&a.instruction, &a.apps) == (&b.instruction, &b.apps)
        && actions(a).eq(actions(b))
        && screen(&a.observation) == screen(&b.observation)
        && a.previous.as_ref().map(screen) == b.previous.as_ref().map(screen)
        && a.observation.screenshot == b.observation.screenshot
}
