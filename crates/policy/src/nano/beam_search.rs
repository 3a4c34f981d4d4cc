//! Finds the likeliest actions by beam search.

use tapwright_agent::{Action, Rationale};

use super::grammar::{Token, detokenize, next_slot};
use super::input::{Input, button_at};
use super::network::{Network, Prefix};
use crate::Error;

const BEAM_WIDTH: usize = 24;
/// A beam whose log-probability is this far below the best one's is pruned.
const PRUNING_MARGIN: f32 = 12.0;
/// Complete answers beyond this many hold too little probability to matter.
const MAX_ANSWERS: usize = 512;
/// What is left of an action's probability when it has been taken on this very screen never, once, or more often.
const REPEAT_DISCOUNTS: [f32; 3] = [1.0, 0.3, 0.01];

pub struct Candidate {
    pub action: Action,
    /// The likeliest of the rationales that lead to the action.
    pub rationale: Option<Rationale>,
    pub probability: f32,
}

/// Tokens so far, and their log-probability.
type Beam = (Vec<Token>, f32);

/// For each input the actions found, likeliest first; never none.
///
/// An action's probability is summed over its rationales, so that doubt about the wording of a rationale
/// does not count against it, and is a share of all that the beam found. `temperature` applies to those shares.
pub async fn search(network: &Network, inputs: &[Input<'_>], temperature: f32) -> Result<Vec<Vec<Candidate>>, Error> {
    let memory = network.encode(&inputs.iter().map(|input| &*input.prompt).collect::<Vec<_>>());
    let mut active: Vec<Vec<Beam>> = vec![vec![(Vec::new(), 0.0)]; inputs.len()];
    let mut complete: Vec<Vec<Beam>> = vec![Vec::new(); inputs.len()];
    while active.iter().any(|beams| !beams.is_empty()) {
        let previous = std::mem::replace(&mut active, vec![Vec::new(); inputs.len()]);
        let beams = || previous.iter().enumerate().flat_map(|(turn, beams)| beams.iter().map(move |beam| (turn, beam)));
        let prefixes: Vec<Prefix> =
            beams().map(|(turn, (tokens, _))| Prefix::of(turn, tokens, &inputs[turn])).collect();
        let scores = network.decode(&memory, &prefixes, 1.0);
        let values = scores.to_vec().await?;
        for ((turn, (tokens, log_probability)), (allowed, span)) in beams().zip(scores.allowed) {
            for (token, score) in allowed.into_iter().zip(&values[span]) {
                let beam = ([tokens.as_slice(), &[token]].concat(), log_probability + score);
                if next_slot(&beam.0).is_some() { &mut active[turn] } else { &mut complete[turn] }.push(beam);
            }
        }
        for (active, complete) in active.iter_mut().zip(&mut complete) {
            keep_best(active, BEAM_WIDTH);
            keep_best(complete, MAX_ANSWERS);
            let best = active.iter().take(1).chain(complete.first()).map(|beam| beam.1).fold(f32::MIN, f32::max);
            active.retain(|beam| beam.1 > best - PRUNING_MARGIN);
        }
    }
    Ok(complete.iter().zip(inputs).map(|(beams, input)| merge(beams, input, temperature)).collect())
}

fn keep_best(beams: &mut Vec<Beam>, count: usize) {
    beams.sort_by(|a, b| b.1.total_cmp(&a.1));
    beams.truncate(count);
}

/// The tokens, with the button in place of a cell that lies on one.
fn snap_to_button(tokens: &[Token], input: &Input) -> Vec<Token> {
    if let [before @ .., Token::Point, Token::Cell(cell)] = tokens
        && let Some(button) = button_at(*cell, input.elements(), input.turn().observation.dump.screen())
    {
        return [before, &[Token::Element(button)]].concat();
    }
    tokens.to_vec()
}

fn merge(best_first: &[Beam], input: &Input, temperature: f32) -> Vec<Candidate> {
    let weight = |beam: &Beam| (beam.1 - best_first[0].1).exp();
    let mut candidates: Vec<Candidate> = Vec::new();
    for beam in best_first {
        let (rationale, action) = detokenize(&snap_to_button(&beam.0, input), input);
        let probability = weight(beam);
        if let Some(same) = candidates.iter_mut().find(|candidate| candidate.action == action) {
            same.probability += probability;
            continue;
        }
        candidates.push(Candidate { action, rationale, probability });
    }
    discount_repeats(&mut candidates, input);
    candidates.iter_mut().for_each(|candidate| candidate.probability = candidate.probability.powf(temperature.recip()));
    let total: f32 = candidates.iter().map(|candidate| candidate.probability).sum();
    candidates.iter_mut().for_each(|candidate| candidate.probability /= total);
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    candidates
}

/// Greedy choices go round in circles, where sampled ones would sooner or later try something else.
fn discount_repeats(candidates: &mut [Candidate], input: &Input) {
    let discount = |action: &Action| REPEAT_DISCOUNTS[input.times_tried(action).min(REPEAT_DISCOUNTS.len() - 1)];
    let favourite = candidates.iter().max_by(|a, b| a.probability.total_cmp(&b.probability));
    // To be stuck is no reason to think the task done.
    let of_finish = favourite.map_or(1.0, |favourite| discount(&favourite.action));
    for Candidate { action, probability, .. } in candidates {
        *probability *= if matches!(action, Action::Finish { .. }) { of_finish } else { discount(action) };
    }
}
