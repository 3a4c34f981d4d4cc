//! LoRA: a low-rank update of each linear layer of the language model.

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use crate::tensors::upload;
use crate::vlm::files::StoredTensor;
use crate::vlm::files::peft::Peft;

/// The default changes nothing.
#[derive(Module, Debug, Default)]
pub struct Adapter {
    /// One for each LoRA target.
    pub pairs: Vec<Option<LoraPair>>,
    pub scale: f32,
}

#[derive(Module, Debug)]
pub struct LoraPair {
    /// `[rank, inputs]`
    pub lora_a: Param<Tensor<2>>,
    /// `[outputs, rank]`
    pub lora_b: Param<Tensor<2>>,
}

impl Adapter {
    /// Moves the pairs of the layers in `targets` out of `peft`.
    pub fn take(peft: &mut Peft, targets: &[(String, [usize; 2])], device: &Device) -> Self {
        let param = |it: StoredTensor| Param::from_tensor(upload(it.floats(), [it.shape[0], it.shape[1]], device));
        let pairs = targets.iter().map(|(name, _)| peft.pairs.remove(name));
        let pairs =
            pairs.map(|pair| pair.map(|it| LoraPair { lora_a: param(it.lora_a), lora_b: param(it.lora_b) })).collect();
        Self { pairs, scale: peft.scale }
    }

    /// What it adds to the output of the target at `index`.
    pub fn delta(&self, index: usize, x: &Tensor<2>) -> Option<Tensor<2>> {
        let LoraPair { lora_a, lora_b } = self.pairs.get(index)?.as_ref()?;
        Some((x.clone().matmul(lora_a.val().transpose()) * self.scale).matmul(lora_b.val().transpose()))
    }
}
