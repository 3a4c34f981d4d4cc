//! Gradient accumulation over micro-batches, which run in parallel, one on each core.

use std::collections::HashMap;

use burn::module::Module;
use burn::tensor::Tensor;
use rayon::prelude::*;
use tapwright_policy::{TokenCounts, Trainable};

use super::parameters::parameter_grads;
use crate::partition::partition_by_cost;

/// Each micro-batch holds a full set of gradients until they are summed, so these two bound the memory.
const MICRO_BATCHES_IN_FLIGHT_PER_CORE: usize = 6;
const MAX_FLOATS_IN_FLIGHT: usize = 1 << 28;
/// Longer replies to one prompt are split up, since a language model holds a row of logits for each of their tokens.
const MAX_REPLY_TOKENS_PER_PROMPT: usize = 4096;

pub struct GradAccumulator {
    /// One number for each trainable parameter.
    pub sum: Vec<f32>,
    micro_batch_tokens: usize,
}

impl GradAccumulator {
    pub fn zeros(num_parameters: usize, micro_batch_tokens: usize) -> Self {
        Self { sum: vec![0.0; num_parameters], micro_batch_tokens }
    }

    /// Adds the gradient of `loss` over `items`. `loss` takes a micro-batch and the log-probabilities of its tokens at
    /// `temperature`, and gives the loss and statistics. The statistics of all micro-batches are returned.
    ///
    /// On a small model, data parallelism gains much more than threads inside one operation. The gradients are summed
    /// in a fixed order, so the result does not depend on the number of cores.
    pub fn accumulate<Model: Trainable, Item: Sync, Stats: Send>(
        &mut self,
        model: &Model,
        items: &[Item],
        step_of: impl Fn(&Item) -> &Model::Step + Sync,
        temperature: f32,
        loss: impl Fn(&[&Item], Tensor<1>) -> (Tensor<1>, Stats) + Sync,
    ) -> Vec<Stats> {
        let backward = |micro_batch: &Vec<&Item>| {
            // Each has its own autodiff graph, so the micro-batches never wait for each other.
            let network = model.network().clone().train();
            let steps: Vec<&Model::Step> = micro_batch.iter().map(|item| step_of(item)).collect();
            let (grads, stats) =
                Model::backward(&network, &steps, temperature, |log_probs| loss(micro_batch, log_probs));
            (parameter_grads(&network, grads), stats)
        };
        let in_flight = (MICRO_BATCHES_IN_FLIGHT_PER_CORE * rayon::current_num_threads())
            .min(MAX_FLOATS_IN_FLIGHT / self.sum.len().max(1));
        let micro_batches = micro_batches(items, |item| Model::token_counts(step_of(item)), self.micro_batch_tokens);
        let mut all_stats = Vec::new();
        for chunk in micro_batches.chunks(in_flight.max(1)) {
            let (grads, stats): (Vec<_>, Vec<_>) = chunk.par_iter().with_max_len(1).map(backward).unzip();
            let mut rest = self.sum.as_mut_slice();
            let sums: Vec<_> = grads[0].iter().filter_map(|grad| rest.split_off_mut(..grad.num_elements())).collect();
            sums.into_par_iter().enumerate().for_each(|(tensor, sum)| {
                for grads in &grads {
                    let grad: &[f32] = grads[tensor].as_slice().expect("gradients were converted to f32");
                    sum.iter_mut().zip(grad).for_each(|(sum, grad)| *sum += grad);
                }
            });
            all_stats.extend(stats);
        }
        all_stats
    }
}

/// Splits `items` into balanced micro-batches of about `max_tokens` prompt tokens. Items with the same prompt stay
/// together, so that it is encoded once, unless their replies are very long.
pub fn micro_batches<Item>(
    items: &[Item],
    token_counts: impl Fn(&Item) -> TokenCounts,
    max_tokens: usize,
) -> Vec<Vec<&Item>> {
    // A bucket is a prompt's length and its items. `open` has each prompt's latest bucket, and the reply tokens in it.
    let (mut buckets, mut open) = (Vec::<(usize, Vec<&Item>)>::new(), HashMap::<_, (usize, usize)>::new());
    for item in items {
        let TokenCounts { prompt_hash, prompt_tokens, reasoning_tokens, action_tokens } = token_counts(item);
        let reply_tokens = reasoning_tokens + action_tokens;
        match open.get_mut(&prompt_hash) {
            Some((bucket, total)) if *total + reply_tokens <= MAX_REPLY_TOKENS_PER_PROMPT => {
                *total += reply_tokens;
                buckets[*bucket].1.push(item);
            }
            _ => {
                open.insert(prompt_hash, (buckets.len(), reply_tokens));
                buckets.push((prompt_tokens, vec![item]));
            }
        }
    }
    partition_by_cost(buckets, |(prompt_tokens, _)| *prompt_tokens, max_tokens)
        .into_iter()
        .map(|buckets| buckets.into_iter().flat_map(|(_, items)| items).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_to_one_prompt_stay_together_until_they_are_too_long() {
        let items = [(0, 2000), (1, 10), (0, 2000), (0, 2000), (1, 10), (0, 5000)];
        let token_counts = |&(prompt_hash, reasoning_tokens): &_| TokenCounts {
            prompt_hash,
            prompt_tokens: 100,
            reasoning_tokens,
            action_tokens: 9,
        };
        let expected: [&[_]; 4] = [&[&(0, 2000), &(0, 2000)], &[&(1, 10), &(1, 10)], &[&(0, 2000)], &[&(0, 5000)]];
        assert_eq!(micro_batches(&items, token_counts, 1), expected);
    }
}
