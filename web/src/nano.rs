//! The `nano-cpu` and `nano-webgpu` bundles: the shipped policy.
//!
//! `www/src/policy/types.ts` declares the same shapes for TypeScript.

use std::rc::Rc;

use js_sys::Promise;
use tapwright_agent::ScreenSummary;
use wasm_bindgen::prelude::*;

use crate::model::{device, parse_dump, promise, turn};
use crate::to_js;

/// A screen as one of a context's `earlier_screens`, for the npm package, which has no phone to make them.
#[wasm_bindgen]
pub fn summarise(dump: &str, size: Option<String>) -> Result<JsValue, JsError> {
    to_js(&ScreenSummary::of(&parse_dump(dump, size)?))
}

/// The policy, ready to act.
#[wasm_bindgen]
pub struct Nano(Rc<tapwright_policy::Nano>);

#[wasm_bindgen]
impl Nano {
    /// Puts the model's two safetensors files on this bundle's back end.
    #[wasm_bindgen(unchecked_return_type = "Promise<Nano>")]
    pub fn load(embedding: Vec<u8>, weights: Vec<u8>) -> Promise {
        promise(async move {
            Ok(Self(Rc::new(tapwright_policy::Nano::load(&embedding, &weights, &device().await?)?)).into())
        })
    }

    /// The decision for `task` on one screen.
    pub fn act(
        &self,
        dump: String,
        screenshot: Option<Vec<u8>>,
        task: String,
        size: Option<String>,
        context: JsValue,
    ) -> Promise {
        let nano = Rc::clone(&self.0);
        promise(async move { to_js(&nano.decide(&turn(&dump, screenshot, task, size, context)?).await?) })
    }
}
