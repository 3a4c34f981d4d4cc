//! LoRA: a change of low rank to each linear layer of the language model.

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use crate::tensors::upload;
use crate::vlm::files::Stored;
use crate::vlm::files::peft::Peft;

/// The default changes nothing.
#[derive(Module, Debug, Default)]
pub struct Adapter {
    /// By slot.
    pub pairs: Vec<Option<LoraPair>>,
    pub scale: f32,
}

#[derive(Module, Debug)]
pub struct LoraPair {
    /// `[rank, inputs]`
    pub down: Param<Tensor<2>>,
    /// `[outputs, rank]`
    pub up: Param<Tensor<2>>,
}

impl Adapter {
    /// Moves the pairs of the layers in `slots` out of `peft`.
    pub fn take(peft: &mut Peft, slots: &[(String, [usize; 2])], device: &Device) -> Self {
        let param = |it: Stored| Param::from_tensor(upload(it.floats(), [it.shape[0], it.shape[1]], device));
        let pairs = slots.iter().map(|(name, _)| peft.pairs.remove(name));
        let pairs = pairs.map(|pair| pair.map(|it| LoraPair { down: param(it.down), up: param(it.up) })).collect();
        Self { pairs, scale: peft.scale }
    }

    /// What it adds to the output of the layer in `slot`.
    pub fn change(&self, slot: usize, rows: &Tensor<2>) -> Option<Tensor<2>> {
        let LoraPair { down, up } = self.pairs.get(slot)?.as_ref()?;
        Some((rows.clone().matmul(down.val().transpose()) * self.scale).matmul(up.val().transpose()))
    }
}
