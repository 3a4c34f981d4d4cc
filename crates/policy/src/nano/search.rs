//! Finds the likeliest actions by beam search.

use tapwright_agent::{Action, Rationale};

use super::grammar::{Pick, answer, next_slot};
use super::input::{Input, button_at};
use super::network::{Network, Prefix};
use crate::Error;

const BEAM: usize = 24;
/// A prefix whose log-probability is so far below the best one's is not followed.
const HOPELESS: f32 = 12.0;
/// Complete answers beyond this many hold too little probability to matter.
const MOST_ANSWERS: usize = 512;

pub struct Candidate {
    pub action: Action,
    /// The likeliest of the rationales that lead to the action.
    pub rationale: Option<Rationale>,
    pub probability: f32,
}

/// Picks so far, and their log-probability.
type Path = (Vec<Pick>, f32);

/// For each input the actions found, likeliest first; never none.
///
/// An action's probability is summed over its rationales, so that doubt about the wording of a rationale
/// does not count against it, and is a share of all that the beam found.
pub async fn likeliest_actions(network: &Network, inputs: &[Input<'_>]) -> Result<Vec<Vec<Candidate>>, Error> {
    let memory = network.encode(&inputs.iter().map(|input| &*input.tokens).collect::<Vec<_>>());
    let mut open: Vec<Vec<Path>> = vec![vec![(Vec::new(), 0.0)]; inputs.len()];
    let mut complete: Vec<Vec<Path>> = vec![Vec::new(); inputs.len()];
    while open.iter().any(|paths| !paths.is_empty()) {
        let beams = std::mem::replace(&mut open, vec![Vec::new(); inputs.len()]);
        let paths = || beams.iter().enumerate().flat_map(|(turn, paths)| paths.iter().map(move |path| (turn, path)));
        let prefixes: Vec<Prefix> = paths().map(|(turn, (picks, _))| Prefix::of(turn, picks, &inputs[turn])).collect();
        let scores = network.decode(&memory, &prefixes, 1.0);
        let values = scores.read().await?;
        for ((turn, (picks, so_far)), (options, span)) in paths().zip(scores.options) {
            for (pick, score) in options.into_iter().zip(&values[span]) {
                let path = ([picks.as_slice(), &[pick]].concat(), so_far + score);
                if next_slot(&path.0).is_some() { &mut open[turn] } else { &mut complete[turn] }.push(path);
            }
        }
        for (open, complete) in open.iter_mut().zip(&mut complete) {
            keep_best(open, BEAM);
            keep_best(complete, MOST_ANSWERS);
            let best = open.iter().take(1).chain(complete.first()).map(|path| path.1).fold(f32::MIN, f32::max);
            open.retain(|path| path.1 > best - HOPELESS);
        }
    }
    Ok(complete.iter().zip(inputs).map(|(paths, input)| merge(paths, input)).collect())
}

fn keep_best(paths: &mut Vec<Path>, count: usize) {
    paths.sort_by(|a, b| b.1.total_cmp(&a.1));
    paths.truncate(count);
}

/// The picks, with the button in place of a cell that lies on one.
fn aimed(picks: &[Pick], input: &Input) -> Vec<Pick> {
    if let [before @ .., Pick::Point, Pick::Cell(cell)] = picks
        && let Some(button) = button_at(*cell, input.elements(), input.turn().observation.dump.screen())
    {
        return [before, &[Pick::Element(button)]].concat();
    }
    picks.to_vec()
}

fn merge(best_first: &[Path], input: &Input) -> Vec<Candidate> {
    let weight = |path: &Path| (path.1 - best_first[0].1).exp();
    let total: f32 = best_first.iter().map(weight).sum();
    let mut candidates: Vec<Candidate> = Vec::new();
    for path in best_first {
        let (rationale, action) = answer(&aimed(&path.0, input), input);
        let probability = weight(path) / total;
        if let Some(same) = candidates.iter_mut().find(|candidate| candidate.action == action) {
            same.probability = (same.probability + probability).min(1.0);
            continue;
        }
        candidates.push(Candidate { action, rationale, probability });
    }
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    candidates
}
