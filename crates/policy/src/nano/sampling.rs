//! Samples answers token by token.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tapwright_agent::{Decision, Observation, Turn};

use super::grammar::{Token, decision, detokenize, next_slot, split};
use super::input::Input;
use super::network::Prefix;
use super::policy::Nano;
use super::step::Step;
use crate::batching::unique;
use crate::{Error, Sample};

/// An answer that is being sampled.
struct Sequence {
    /// The index of its turn among the unique ones.
    input: usize,
    rng: ChaCha8Rng,
    tokens: Vec<Token>,
    log_probabilities: Vec<f32>,
    entropy: f32,
}

/// See [`Trainable::sample`](crate::Trainable::sample).
///
/// The episodes of a group often stand at the same turn and sample the same tokens. Such work is done once.
pub async fn sample(nano: &Nano, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
    let (mut inputs, mut sequences) = (Vec::<Input>::new(), Vec::new());
    for turn in turns {
        let known = inputs.iter().rposition(|input| has_same_input(input.turn(), turn));
        if known.is_none() {
            inputs.push(nano.input(turn)?);
        }
        let (input, rng) = (known.unwrap_or(inputs.len() - 1), ChaCha8Rng::seed_from_u64(turn.seed));
        sequences.push(Sequence { input, rng, tokens: Vec::new(), log_probabilities: Vec::new(), entropy: 0.0 });
    }
    let memory = nano.network.encode(&inputs.iter().map(|input| &*input.prompt).collect::<Vec<_>>());
    loop {
        let mut active: Vec<&mut Sequence> =
            sequences.iter_mut().filter(|sequence| next_slot(&sequence.tokens).is_some()).collect();
        if active.is_empty() {
            break;
        }
        active.sort_by_key(|sequence| sequence.input);
        let (unique_prefixes, rows) =
            unique(active.iter().map(|sequence| (sequence.input, sequence.tokens.as_slice())));
        let prefixes: Vec<Prefix> =
            unique_prefixes.iter().map(|&(i, tokens)| Prefix::of(i, tokens, &inputs[i])).collect();
        let scores = nano.network.decode(&memory, &prefixes, if temperature > 0.0 { temperature } else { 1.0 });
        let values = scores.to_vec().await?;
        for (sequence, row) in active.into_iter().zip(rows) {
            let (allowed, span) = &scores.allowed[row];
            sequence.sample_token(allowed, &values[span.clone()], temperature > 0.0);
        }
    }
    let (answers, rows) = unique(sequences.iter().map(|sequence| (sequence.input, sequence.tokens.as_slice())));
    let decide = |&(i, tokens): &(usize, &[Token])| decision(detokenize(tokens, &inputs[i]), &inputs[i]);
    let decisions: Vec<Decision> = answers.iter().map(decide).collect();
    let samples = sequences.into_iter().zip(rows).map(|(sequence, row)| {
        let mut decision = decisions[row].clone();
        let rationale_tokens = split(&sequence.tokens).0.len();
        decision.log_probability = sequence.log_probabilities[rationale_tokens..].iter().sum();
        let entropy = sequence.entropy / sequence.tokens.len() as f32;
        let step = Step::new(&inputs[sequence.input], sequence.tokens);
        Sample { decision, step, log_probabilities: sequence.log_probabilities, entropy }
    });
    Ok(samples.collect())
}

impl Sequence {
    fn sample_token(&mut self, allowed: &[Token], log_probabilities: &[f32], do_sample: bool) {
        let mut left: f32 = self.rng.random();
        let sampled = log_probabilities.iter().position(|log_probability| {
            left -= log_probability.exp();
            left < 0.0
        });
        // Rounding may leave the probabilities a little short of 1.
        let likeliest = || (0..allowed.len()).max_by(|&a, &b| log_probabilities[a].total_cmp(&log_probabilities[b]));
        let chosen = sampled.filter(|_| do_sample).or_else(likeliest).expect("every prefix has an option");
        self.tokens.push(allowed[chosen]);
        self.log_probabilities.push(log_probabilities[chosen]);
        self.entropy -= log_probabilities.iter().map(|log| log * log.exp()).sum::<f32>();
    }
}

/// Whether the turns differ in nothing that `nano` reads.
fn has_same_input(a: &Turn, b: &Turn) -> bool {
    fn screen(observation: &Observation) -> impl PartialEq {
        (observation.dump.xml(), observation.dump.screen(), &observation.app)
    }
    fn actions(turn: &Turn) -> impl Iterator<Item = impl PartialEq> {
        turn.history.iter().rev().map(|decision| (&decision.action, &decision.label))
    }
    (&a.instruction, &a.apps) == (&b.instruction, &b.apps)
        && actions(a).eq(actions(b))
        && a.earlier_screens == b.earlier_screens
        && screen(&a.observation) == screen(&b.observation)
        && a.previous.as_ref().map(screen) == b.previous.as_ref().map(screen)
        && a.observation.screenshot == b.observation.screenshot
}
