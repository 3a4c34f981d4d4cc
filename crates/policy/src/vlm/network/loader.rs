//! Builds layers from stored tensors.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use burn::tensor::{Device, Tensor};
use safetensors::Dtype;

use super::layers::{Linear, Norm};
use crate::Error;
use crate::cpu::packed::{PackedMatrix, RowReader, WeightDtype};
use crate::ops::FrozenWeights;
use crate::tensors::upload;
use crate::vlm::files::peft::Peft;
use crate::vlm::files::{StoredTensor, WeightFiles, problem};

/// How the weights are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Every weight keeps its value. The CPU computes in f32; a GPU multiplies in bf16 if it and the weights have that.
    #[default]
    Stored,
    /// The matrices are rounded to 8 bits, with one scale for each output, as in the page. The arithmetic is f32.
    Int8,
}

pub struct Loader<'a> {
    pub tensors: WeightFiles<'a>,
    pub adapter: Option<&'a Peft>,
    pub precision: Precision,
    pub device: &'a Device,
    on_progress: &'a dyn Fn(usize, usize),
    tensors_read: Cell<usize>,
    /// The name and the `[outputs, inputs]` of each LoRA target, in the order of their indices.
    pub lora_targets: RefCell<Vec<(String, [usize; 2])>>,
}

impl<'a> Loader<'a> {
    pub fn new(
        tensors: WeightFiles<'a>,
        adapter: Option<&'a Peft>,
        precision: Precision,
        device: &'a Device,
        on_progress: &'a dyn Fn(usize, usize),
    ) -> Self {
        Self {
            tensors,
            adapter,
            precision,
            device,
            on_progress,
            tensors_read: Cell::new(0),
            lora_targets: RefCell::default(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.entries.contains_key(name)
    }

    /// Too few layers in the configuration would load, and give nonsense.
    pub fn check_depth(&self, prefix: &str, count: usize) -> Result<(), Error> {
        let next_layer = format!("{prefix}.{count}.");
        match self.tensors.entries.keys().any(|name| name.starts_with(&next_layer)) {
            true => Err(problem(prefix, format_args!("has more layers than the {count} that config.json says"))),
            false => Ok(()),
        }
    }

    /// A tensor of `rows` rows with `columns` numbers each, in however many dimensions.
    pub fn stored(&self, name: &str, [rows, columns]: [usize; 2]) -> Result<StoredTensor, Error> {
        (self.on_progress)(self.tensors_read.replace(self.tensors_read.get() + 1), self.tensors.entries.len());
        let stored = self.tensors.read(name)?;
        match stored.shape.split_first() {
            Some((&first, rest)) if (first, rest.iter().product()) == (rows, columns) => Ok(stored),
            _ => Err(problem(
                name,
                format_args!("has the shape {:?}, and config.json says {:?}", stored.shape, [rows, columns]),
            )),
        }
    }

    /// `[1, width]`
    fn vector(&self, name: &str, width: usize) -> Result<Tensor<2>, Error> {
        Ok(upload(self.stored(name, [width, 1])?.floats(), [1, width], self.device))
    }

    /// A layer norm if the files have a bias for it, and else an RMS norm.
    pub fn norm(&self, name: &str, width: usize, eps: f32) -> Result<Norm, Error> {
        Ok(Norm { weight: self.vector(&format!("{name}.weight"), width)?, bias: self.bias(name, width)?, eps })
    }

    fn bias(&self, layer: &str, width: usize) -> Result<Option<Tensor<2>>, Error> {
        Some(format!("{layer}.bias")).filter(|name| self.has(name)).map(|name| self.vector(&name, width)).transpose()
    }

    /// A layer that is no LoRA target in training. A loaded adapter's update of it is merged into its weights.
    pub fn linear(&self, name: &str, shape: [usize; 2]) -> Result<Linear, Error> {
        self.fused_linear(name, shape).map(|[whole]| whole)
    }

    /// The same for `N` layers of one `shape` that are stored as one, such as a fused QKV projection.
    pub fn fused_linear<const N: usize>(
        &self,
        name: &str,
        [outputs, inputs]: [usize; 2],
    ) -> Result<[Linear; N], Error> {
        let mut stored = self.stored(&format!("{name}.weight"), [N * outputs, inputs])?;
        if let Some(merged) = self.adapter.and_then(|adapter| adapter.merged(name, &stored)) {
            stored = StoredTensor::of(&merged, stored.shape, Dtype::F32);
        }
        let bias = self.bias(name, N * outputs)?;
        Ok(std::array::from_fn(|part| Linear {
            weight: self.weights(&stored, part * outputs..(part + 1) * outputs, FrozenWeights::new),
            bias: bias.clone().map(|bias| bias.narrow(1, part * outputs, outputs)),
            lora_index: None,
        }))
    }

    pub fn lora_target(&self, name: &str, shape: [usize; 2]) -> Result<Linear, Error> {
        let weight = self.weights(&self.stored(&format!("{name}.weight"), shape)?, 0..shape[0], FrozenWeights::new);
        let mut lora_targets = self.lora_targets.borrow_mut();
        lora_targets.push((name.to_owned(), shape));
        Ok(Linear { weight, bias: self.bias(name, shape[0])?, lora_index: Some(lora_targets.len() - 1) })
    }

    /// A table of embeddings. It stays on the host, since only a few of its rows are needed at a time.
    pub fn embedding(&self, name: &str, shape: [usize; 2]) -> Result<PackedMatrix, Error> {
        let stored = self.stored(&format!("{name}.weight"), shape)?;
        Ok(self.weights(&stored, 0..shape[0], |rows, dtype, _| PackedMatrix::new(rows, dtype)))
    }

    fn weights<T>(
        &self,
        stored: &StoredTensor,
        outputs: Range<usize>,
        make: impl Fn(&RowReader, WeightDtype, &Device) -> T,
    ) -> T {
        let dtype = match (self.precision, stored.dtype) {
            (Precision::Int8, _) => WeightDtype::Int8,
            (Precision::Stored, Dtype::BF16) => WeightDtype::Bf16,
            (Precision::Stored, _) => WeightDtype::F32,
        };
        let inputs = stored.shape[1..].iter().product();
        let read = |output: usize, row: &mut [f32]| stored.copy((outputs.start + output) * inputs, row);
        make(&RowReader { outputs: outputs.len(), inputs, read: &read }, dtype, self.device)
    }
}
