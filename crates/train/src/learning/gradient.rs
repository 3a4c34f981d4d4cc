//! The gradient of a batch, computed one shard a core.

use std::collections::HashMap;

use burn::module::Module;
use burn::tensor::Tensor;
use rayon::prelude::*;
use tapwright_policy::{Shape, Trainable};

use super::parameters::gradients;
use crate::parts::even_parts;

/// So many shards for each core are done before their gradients are added up, which bounds the memory.
const SHARDS_IN_FLIGHT: usize = 6;
/// For a large model on many cores, this is the tighter bound.
const NUMBERS_IN_FLIGHT: usize = 1 << 28;
/// More tokens of replies to one prompt are split, since a language model holds a vocabulary of logits for each.
const REPLY_TOKENS_TOGETHER: usize = 4096;

/// A sum of gradients, one number for each of the trained parameters.
pub struct Gradient {
    pub values: Vec<f32>,
    shard_tokens: usize,
}

impl Gradient {
    pub fn zeros(parameters: usize, shard_tokens: usize) -> Self {
        Self { values: vec![0.0; parameters], shard_tokens }
    }

    /// Adds the gradient of `loss` over `items`, and returns what else `loss` gave for each shard of them. It is given
    /// a shard and the log-probabilities of its tokens at `temperature`.
    ///
    /// Threads inside one operation gain little on a small model; whole shards side by side do. They are added in
    /// their order, so the result does not depend on the number of cores.
    pub fn add<Model: Trainable, Item: Sync, Extra: Send>(
        &mut self,
        model: &Model,
        items: &[Item],
        step: impl Fn(&Item) -> &Model::Step + Sync,
        temperature: f32,
        loss: impl Fn(&[&Item], Tensor<1>) -> (Tensor<1>, Extra) + Sync,
    ) -> Vec<Extra> {
        let shards = shards(items, |item| Model::shape(step(item)), self.shard_tokens);
        let mut extras = Vec::new();
        let at_once =
            (SHARDS_IN_FLIGHT * rayon::current_num_threads()).min(NUMBERS_IN_FLIGHT / self.values.len().max(1));
        for wave in shards.chunks(at_once.max(1)) {
            let of_shard = |shard: &Vec<&Item>| {
                // Each has a graph of its own, so the shards never wait for each other.
                let network = model.network().clone().train();
                let steps: Vec<&Model::Step> = shard.iter().map(|item| step(item)).collect();
                let (found, extra) = Model::backward(&network, &steps, temperature, |tokens| loss(shard, tokens));
                (gradients(&network, found), extra)
            };
            let (parts, more): (Vec<_>, Vec<_>) = wave.par_iter().with_max_len(1).map(of_shard).unzip();
            let mut rest = self.values.as_mut_slice();
            let sums: Vec<_> = parts[0].iter().filter_map(|part| rest.split_off_mut(..part.num_elements())).collect();
            sums.into_par_iter().enumerate().for_each(|(parameter, sum)| {
                for part in &parts {
                    let values: &[f32] = part[parameter].as_slice().expect("gradients were converted to this");
                    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                }
            });
            extras.extend(more);
        }
        extras
    }
}

/// Splits `items` into shards of like cost and about `tokens` each. Those with one prompt stay together, unless
/// their replies are very long.
pub fn shards<Item>(items: &[Item], shape: impl Fn(&Item) -> Shape, tokens: usize) -> Vec<Vec<&Item>> {
    let (mut by_prompt, mut places) = (Vec::<(usize, Vec<&Item>)>::new(), HashMap::<_, (usize, usize)>::new());
    for item in items {
        let Shape { prompt, prompt_tokens, reasoning_tokens, action_tokens } = shape(item);
        let reply_tokens = reasoning_tokens + action_tokens;
        match places.get_mut(&prompt) {
            Some((place, so_far)) if *so_far + reply_tokens <= REPLY_TOKENS_TOGETHER => {
                *so_far += reply_tokens;
                by_prompt[*place].1.push(item);
            }
            _ => {
                places.insert(prompt, (by_prompt.len(), reply_tokens));
                by_prompt.push((prompt_tokens, vec![item]));
            }
        }
    }
    even_parts(by_prompt, |(cost, _)| *cost, tokens)
        .into_iter()
        .map(|shard| shard.into_iter().flat_map(|(_, items)| items).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_to_one_prompt_stay_together_until_they_are_too_long() {
        let items = [(0, 2000), (1, 10), (0, 2000), (0, 2000), (1, 10), (0, 5000)];
        let shape =
            |&(prompt, reasoning_tokens): &_| Shape { prompt, prompt_tokens: 100, reasoning_tokens, action_tokens: 9 };
        let expected: [&[_]; 4] = [&[&(0, 2000), &(0, 2000)], &[&(1, 10), &(1, 10)], &[&(0, 2000)], &[&(0, 5000)]];
        assert_eq!(shards(&items, shape, 1), expected);
    }
}
