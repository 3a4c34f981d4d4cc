//! The `vlm-cpu` and `vlm-webgpu` bundles: a pretrained model, with its weights at 8 bits.
//!
//! `www/src/policy/types.ts` declares the same shapes for TypeScript.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use js_sys::{Function, Promise};
use sha2::Digest;
use tapwright_policy::vlm::{self, Event, ModelFiles, Precision, Settings};
use wasm_bindgen::prelude::*;

use crate::model::{device, promise, turn};
use crate::to_js;

#[wasm_bindgen]
extern "C" {
    /// The files of a model and of its adapter, by their names.
    pub type FileSource;

    #[wasm_bindgen(method, js_name = size)]
    fn size_of(this: &FileSource, name: &str) -> Option<f64>;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn part_of(this: &FileSource, name: &str, start: f64, end: f64) -> Result<Vec<u8>, js_sys::Error>;
}

impl ModelFiles for FileSource {
    fn size(&self, name: &str) -> Option<u64> {
        self.size_of(name).map(|size| size as u64)
    }

    fn read(&self, name: &str, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let part = self.part_of(name, bytes.start as f64, bytes.end as f64);
        part.map_err(|error| io::Error::other(String::from(error.message())))
    }
}

/// The model, ready to act.
#[wasm_bindgen]
pub struct Vlm(Rc<vlm::Vlm>);

#[wasm_bindgen]
impl Vlm {
    /// Reads the model one tensor at a time. `on_progress` is told how many are done, and of how many.
    #[wasm_bindgen(unchecked_return_type = "Promise<Vlm>")]
    pub fn load(files: FileSource, on_progress: Function) -> Promise {
        promise(async move {
            let tell = |done: usize, total: usize| _ = on_progress.call2(&JsValue::NULL, &done.into(), &total.into());
            let model = vlm::Vlm::load(&files, &Settings::of(&files)?, Precision::Int8, &device().await?, &tell)?;
            Ok(Self(Rc::new(model)).into())
        })
    }

    /// The decision for `task` on one screen. `on_event` is told how far the step has come.
    pub fn act(
        &self,
        dump: String,
        screenshot: Option<Vec<u8>>,
        task: String,
        size: Option<String>,
        context: JsValue,
        on_event: Function,
    ) -> Promise {
        let model = Rc::clone(&self.0);
        promise(async move {
            let tell = |event: Event| _ = to_js(&event).map(|event| on_event.call1(&JsValue::NULL, &event));
            to_js(&model.decide(&turn(&dump, screenshot, task, size, context)?, &tell).await?)
        })
    }
}

/// The hash by which the hub names a large file, taken a piece at a time.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sha256(sha2::Sha256);

#[wasm_bindgen]
impl Sha256 {
    /// Of nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next piece.
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The hash of all pieces.
    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
