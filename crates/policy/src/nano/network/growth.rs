//! Upgrades a network to larger [`Sizes`].

use burn::module::Param;
use burn::tensor::Tensor;

use super::Network;
use crate::nano::sizes::Sizes;

impl Network {
    /// The new inputs have zero weights, so every token is encoded as before.
    pub(in crate::nano) fn grown(mut self, sizes: Sizes) -> Self {
        let encoder = &mut self.encoder;
        for (table, rows) in [
            (&mut encoder.situation.weight, sizes.global_features),
            (&mut encoder.word.weight, sizes.word_features),
            (&mut encoder.item.weight, sizes.item_features),
            (&mut self.decoder.symbols, sizes.symbols),
        ] {
            let (old, [old_rows, columns]) = (table.val(), table.dims());
            if rows > old_rows {
                let zeros = Tensor::zeros([rows - old_rows, columns], &old.device());
                *table = Param::from_tensor(Tensor::cat(vec![old, zeros], 0));
            }
        }
        self
    }
}
