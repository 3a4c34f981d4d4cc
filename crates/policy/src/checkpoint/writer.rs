//! Writes a model file.

use burn::module::{ModuleVisitor, Param};
use burn::tensor::Tensor;
use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::reader::{HEADER_KEY, Header, VERSION, checksum};
use crate::tensors::values;

/// Collects tensors for a model file. Visiting a module adds each parameter under its path.
#[derive(Default)]
pub struct ModelWriter {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
    path: Vec<String>,
    is_full_precision: bool,
    pub calibration_temperature: Option<f32>,
}

impl ModelWriter {
    /// Writes f32 instead of f16.
    pub fn full_precision() -> Self {
        Self { is_full_precision: true, ..Self::default() }
    }

    pub fn add_bytes(&mut self, name: &str, shape: &[usize], bytes: Vec<u8>) {
        self.tensors.push((name.to_owned(), Dtype::U8, shape.to_vec(), bytes));
    }

    /// By default at half precision, which halves the page's download.
    pub fn add_floats(&mut self, name: &str, shape: &[usize], values: &[f32]) {
        let (kind, bytes) = match self.is_full_precision {
            true => (Dtype::F32, values.iter().flat_map(|value| value.to_le_bytes()).collect()),
            false => (Dtype::F16, values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect()),
        };
        self.tensors.push((name.to_owned(), kind, shape.to_vec(), bytes));
    }

    pub fn finish(self, kind: &str, embedding: Option<&str>) -> Vec<u8> {
        let checksum = Some(checksum(self.tensors.iter().map(|(name, .., bytes)| (&**name, &**bytes))));
        let header = Header {
            version: VERSION,
            kind: kind.to_owned(),
            embedding: embedding.map(str::to_owned),
            calibration_temperature: self.calibration_temperature,
            checksum,
        };
        let header = serde_json::to_string(&header).expect("the header is plain data");
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the bytes fill the shape"))
        });
        safetensors::serialize(views, Some([(HEADER_KEY.to_owned(), header)].into())).expect("the views are valid")
    }
}

impl ModuleVisitor for ModelWriter {
    fn enter_module(&mut self, name: &str, _container: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _name: &str, _container: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.add_floats(&self.path.join("."), &param.dims(), &values(param.val()));
    }
}
