//! The KV cache of one prompt, shared by all sequences that are generated from it.

use burn::tensor::Tensor;

use crate::ops::SHARED_PREFIX;

/// The fewest tokens by which the cache grows. A tensor cannot grow in place.
const MIN_GROWTH: usize = 256;

pub struct KvCache {
    /// One for each token.
    pub sequence_ids: Vec<u32>,
    /// The keys and the values of each layer, with spare capacity at their end.
    layers: Vec<[Option<Tensor<2>>; 2]>,
}

impl KvCache {
    pub fn new(prompt_tokens: usize) -> Self {
        Self { sequence_ids: vec![SHARED_PREFIX; prompt_tokens], layers: Vec::new() }
    }

    /// Stores the next layer's keys and values from the prefill.
    pub fn push_layer(&mut self, kv: [Tensor<2>; 2]) {
        self.layers.push(kv.map(Some));
    }

    /// Appends the keys and values of the newest tokens in `sequence_ids`, and returns all those of `layer`.
    pub fn update(&mut self, layer: usize, kv: [Tensor<2>; 2]) -> [Tensor<2>; 2] {
        let end = self.sequence_ids.len();
        std::array::from_fn(|i| {
            // Taken out, because burn writes in place only to a tensor that nobody else holds.
            let mut cached = self.layers[layer][i].take().expect("it was put back");
            let ([capacity, width], new) = (cached.dims(), kv[i].clone());
            if capacity < end {
                let spare = Tensor::zeros([end - capacity + MIN_GROWTH.max(end / 8), width], &cached.device());
                cached = Tensor::cat(vec![cached, spare], 0);
            }
            self.layers[layer][i].insert(cached.slice_assign([end - new.dims()[0]..end, 0..width], new)).clone()
        })
    }
}
