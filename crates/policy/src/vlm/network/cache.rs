//! The keys and values of one prompt, and of the replies that are being written to it.

use burn::tensor::Tensor;

use crate::vlm::ops::SHARED_LANE;

/// The least room that is made for further tokens. A tensor cannot grow in place.
const SPARE: usize = 256;

pub struct Cache {
    /// Each token's lane.
    pub lanes: Vec<u32>,
    /// For each block. They may have spare rows at their end.
    blocks: Vec<[Option<Tensor<2>>; 2]>,
}

impl Cache {
    pub fn new(prompt_tokens: usize) -> Self {
        Self { lanes: vec![SHARED_LANE; prompt_tokens], blocks: Vec::new() }
    }

    /// Keeps the next block's keys and values of the prompt.
    pub fn add_block(&mut self, offered: [Tensor<2>; 2]) {
        self.blocks.push(offered.map(Some));
    }

    /// Adds those of the latest tokens in `lanes` to `block`, and gives all that it has.
    pub fn extend(&mut self, block: usize, offered: [Tensor<2>; 2]) -> [Tensor<2>; 2] {
        let end = self.lanes.len();
        std::array::from_fn(|at| {
            // Taken out, because burn writes in place only to a tensor that nobody else holds.
            let mut kept = self.blocks[block][at].take().expect("it was put back");
            let ([room, width], new) = (kept.dims(), offered[at].clone());
            if room < end {
                let spare = Tensor::zeros([end - room + SPARE.max(end / 8), width], &kept.device());
                kept = Tensor::cat(vec![kept, spare], 0);
            }
            self.blocks[block][at].insert(kept.slice_assign([end - new.dims()[0]..end, 0..width], new)).clone()
        })
    }
}
