//! Finds the likeliest actions by beam search.

use tapwright_agent::{Action, Rationale};

use super::grammar::{Pick, answer, next_slot, options};
use super::input::Input;
use super::network::Network;
use crate::Error;
use crate::tensors::download;

const BEAM: usize = 24;
/// Complete answers beyond this many hold too little probability to matter.
const MOST_ANSWERS: usize = 512;

pub struct Candidate {
    pub action: Action,
    /// The likeliest of the rationales that lead to the action.
    pub rationale: Rationale,
    pub probability: f32,
}

/// Picks so far, and their log-probability.
type Path = (Vec<Pick>, f32);

/// The actions found, likeliest first; never empty.
///
/// An action's probability is summed over its rationales, so that doubt about the wording of a rationale
/// does not count against it, and is a share of all that the beam found.
pub async fn likeliest_actions(network: &Network, input: &Input) -> Result<Vec<Candidate>, Error> {
    let memory = network.encode(&[input]);
    let mut open: Vec<Path> = vec![(Vec::new(), 0.0)];
    let mut complete: Vec<Path> = Vec::new();
    while !open.is_empty() {
        let prefixes = open.iter().map(|(picks, _)| picks.as_slice()).collect();
        let scores = download(network.decode(&memory, &[input], &[prefixes])).await?;
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::Compute("it gave numbers that are not finite".to_owned()));
        }
        let rows = scores.chunks(scores.len() / open.len());
        for ((picks, so_far), row) in std::mem::take(&mut open).into_iter().zip(rows) {
            for pick in options(&picks, input) {
                let path = ([picks.as_slice(), &[pick]].concat(), so_far + row[memory.column(pick, input)]);
                if next_slot(&path.0).is_some() { &mut open } else { &mut complete }.push(path);
            }
        }
        keep_best(&mut open, BEAM);
    }
    keep_best(&mut complete, MOST_ANSWERS);
    Ok(merge(&complete, input))
}

fn keep_best(paths: &mut Vec<Path>, count: usize) {
    paths.sort_by(|a, b| b.1.total_cmp(&a.1));
    paths.truncate(count);
}

fn merge(best_first: &[Path], input: &Input) -> Vec<Candidate> {
    let weight = |path: &Path| (path.1 - best_first[0].1).exp();
    let total: f32 = best_first.iter().map(weight).sum();
    let mut candidates: Vec<Candidate> = Vec::new();
    for path in best_first {
        let (rationale, action) = answer(&path.0, input);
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
