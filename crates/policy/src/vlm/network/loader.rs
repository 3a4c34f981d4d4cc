//! Makes layers of stored tensors.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use burn::tensor::{Device, Tensor};
use safetensors::Dtype;

use super::OnProgress;
use super::layers::{Linear, Norm};
use crate::Error;
use crate::tensors::upload;
use crate::vlm::Precision;
use crate::vlm::files::peft::Peft;
use crate::vlm::files::{Stored, Tensors, problem};
use crate::vlm::ops::{Encoding, Packed, Rows, Weights};

pub struct Loader<'a> {
    pub tensors: Tensors<'a>,
    pub adapter: Option<&'a Peft>,
    pub precision: Precision,
    pub device: &'a Device,
    on_progress: OnProgress<'a>,
    read: Cell<usize>,
    /// The name and the `[outputs, inputs]` of each layer that training can adapt. Its place here is its slot.
    pub adaptable: RefCell<Vec<(String, [usize; 2])>>,
}

impl<'a> Loader<'a> {
    pub fn new(
        tensors: Tensors<'a>,
        adapter: Option<&'a Peft>,
        precision: Precision,
        device: &'a Device,
        on_progress: OnProgress<'a>,
    ) -> Self {
        Self { tensors, adapter, precision, device, on_progress, read: Cell::new(0), adaptable: RefCell::default() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.entries.contains_key(name)
    }

    /// Too few layers in the configuration would load, and give nonsense.
    pub fn check_depth(&self, stack: &str, count: usize) -> Result<(), Error> {
        let further = format!("{stack}.{count}.");
        match self.tensors.entries.keys().any(|name| name.starts_with(&further)) {
            true => Err(problem(stack, format_args!("has more layers than the {count} that config.json says"))),
            false => Ok(()),
        }
    }

    /// A tensor of `rows` rows with `columns` numbers each, in however many dimensions.
    pub fn stored(&self, name: &str, [rows, columns]: [usize; 2]) -> Result<Stored, Error> {
        (self.on_progress)(self.read.replace(self.read.get() + 1), self.tensors.entries.len());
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
    pub fn norm(&self, name: &str, width: usize, epsilon: f32) -> Result<Norm, Error> {
        Ok(Norm { gain: self.vector(&format!("{name}.weight"), width)?, bias: self.bias(name, width)?, epsilon })
    }

    fn bias(&self, layer: &str, width: usize) -> Result<Option<Tensor<2>>, Error> {
        Some(format!("{layer}.bias")).filter(|name| self.has(name)).map(|name| self.vector(&name, width)).transpose()
    }

    /// A layer that training does not adapt. What a given adapter has for it goes into its weights.
    pub fn linear(&self, name: &str, shape: [usize; 2]) -> Result<Linear, Error> {
        self.joined(name, shape).map(|[whole]| whole)
    }

    /// The same for `N` layers of one `shape` that are stored as one.
    pub fn joined<const N: usize>(&self, name: &str, [outputs, inputs]: [usize; 2]) -> Result<[Linear; N], Error> {
        let mut stored = self.stored(&format!("{name}.weight"), [N * outputs, inputs])?;
        if let Some(merged) = self.adapter.and_then(|adapter| adapter.merged(name, &stored)) {
            stored = Stored::of(&merged, stored.shape, Dtype::F32);
        }
        let bias = self.bias(name, N * outputs)?;
        Ok(std::array::from_fn(|part| Linear {
            weights: self.weights(&stored, part * outputs..(part + 1) * outputs, Weights::new),
            bias: bias.clone().map(|bias| bias.narrow(1, part * outputs, outputs)),
            slot: None,
        }))
    }

    pub fn adaptable(&self, name: &str, shape: [usize; 2]) -> Result<Linear, Error> {
        let weights = self.weights(&self.stored(&format!("{name}.weight"), shape)?, 0..shape[0], Weights::new);
        let mut adaptable = self.adaptable.borrow_mut();
        adaptable.push((name.to_owned(), shape));
        Ok(Linear { weights, bias: self.bias(name, shape[0])?, slot: Some(adaptable.len() - 1) })
    }

    /// A table of embeddings. It stays on the host, since only a few of its rows are needed at a time.
    pub fn table(&self, name: &str, shape: [usize; 2]) -> Result<Packed, Error> {
        let stored = self.stored(&format!("{name}.weight"), shape)?;
        Ok(self.weights(&stored, 0..shape[0], |rows, encoding, _| Packed::new(rows, encoding)))
    }

    fn weights<T>(&self, stored: &Stored, outputs: Range<usize>, make: impl Fn(&Rows, Encoding, &Device) -> T) -> T {
        let encoding = match (self.precision, stored.kind) {
            (Precision::Int8, _) => Encoding::Int8,
            (Precision::Stored, Dtype::BF16) => Encoding::Bf16,
            (Precision::Stored, _) => Encoding::F32,
        };
        let inputs = stored.shape[1..].iter().product();
        let read = |output: usize, row: &mut [f32]| stored.copy((outputs.start + output) * inputs, row);
        make(&Rows { outputs: outputs.len(), inputs, read: &read }, encoding, self.device)
    }
}
