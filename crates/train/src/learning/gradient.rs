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

/// A sum of gradients, one number for each of the trained parameters.
pub struct Gradient {
    pub values: Vec<f32>,
    shard_tokens: usize,
}

impl Gradient {
    pub fn zeros(parameters: usize, shard_tokens: usize) -> Self {
        Self { values: vec![0.0; parameters], shard_tokens }
    }

    /// Adds the gradient of `loss` over `items`, and returns what else `loss` gave for each shard of them.
    ///
    /// Threads inside one operation gain little on a small model; whole shards side by side do. They are added in
    /// their order, so the result does not depend on the number of cores.
    pub fn add<Model: Trainable, Item: Sync, Extra: Send>(
        &mut self,
        model: &Model,
        items: &[Item],
        step: impl Fn(&Item) -> &Model::Step,
        loss: impl Fn(&Model::Network, &[&Item]) -> (Tensor<1>, Extra) + Sync,
    ) -> Vec<Extra> {
        let shards = shards(items, |item| Model::shape(step(item)), self.shard_tokens);
        let mut extras = Vec::new();
        for wave in shards.chunks(SHARDS_IN_FLIGHT * rayon::current_num_threads()) {
            let of_shard = |shard: &Vec<&Item>| {
                // Each has a graph of its own, so the shards never wait for each other.
                let network = model.network().clone().train();
                let (loss, extra) = loss(&network, shard);
                (gradients(&network, loss.backward()), extra)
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

/// Splits `items` into shards of like cost and about `tokens` each. Those with one prompt stay together.
pub fn shards<Item>(items: &[Item], shape: impl Fn(&Item) -> Shape, tokens: usize) -> Vec<Vec<&Item>> {
    let (mut by_prompt, mut places) = (Vec::<(usize, Vec<&Item>)>::new(), HashMap::new());
    for item in items {
        let Shape { prompt, prompt_tokens, .. } = shape(item);
        let place = *places.entry(prompt).or_insert_with(|| {
            by_prompt.push((prompt_tokens, Vec::new()));
            by_prompt.len() - 1
        });
        by_prompt[place].1.push(item);
    }
    even_parts(by_prompt, |(cost, _)| *cost, tokens)
        .into_iter()
        .map(|shard| shard.into_iter().flat_map(|(_, items)| items).collect())
        .collect()
}
