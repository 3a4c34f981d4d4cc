//! The `nano-cpu` and `nano-webgpu` bundles: the shipped policy, each on one back end.
//!
//! `www/src/policy/types.ts` declares the same shapes for TypeScript.

mod promise;
#[cfg(feature = "webgpu")]
mod webgpu;

use std::rc::Rc;

use js_sys::Promise;
use serde::Deserialize;
use tapwright_agent::{Decision, Observation, Screenshot, Turn};
use tapwright_screen::Dump;
use wasm_bindgen::prelude::*;

use crate::to_js;
use promise::promise;

/// What a turn of an episode has beyond its screen and its task.
#[derive(Default, Deserialize)]
struct Context {
    app: Option<String>,
    apps: Vec<String>,
    history: Vec<Decision>,
    /// The dump of the screen before this one.
    previous: Option<String>,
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
            #[cfg(feature = "webgpu")]
            let device = webgpu::device().await?;
            #[cfg(not(feature = "webgpu"))]
            let device = tapwright_policy::Device::flex();
            Ok(Self(Rc::new(tapwright_policy::Nano::load(&embedding, &weights, &device)?)).into())
        })
    }

    /// The decision for `task` on one screen. `screenshot` is a PNG, JPEG or WebP file, and `size`, such as
    /// `1080x2400`, replaces the size that the dump shows. `context` is left out for a screen that stands alone.
    pub fn act(
        &self,
        dump: String,
        screenshot: Option<Vec<u8>>,
        task: String,
        size: Option<String>,
        context: JsValue,
    ) -> Promise {
        let nano = Rc::clone(&self.0);
        promise(async move {
            let screenshot = screenshot.as_deref().map(Screenshot::decode).transpose();
            let screenshot = screenshot.map_err(|error| JsError::new(&format!("the screenshot is {error}")))?;
            let mut dump = Dump::parse(&dump)?;
            if let Some(size) = size {
                dump = dump.with_screen(size.parse()?);
            }
            let Context { app, apps, history, previous } =
                serde_wasm_bindgen::from_value::<Option<_>>(context)?.unwrap_or_default();
            let previous = previous.as_deref().map(Dump::parse).transpose()?;
            let previous = previous.map(|earlier| Observation::new(earlier.with_screen(dump.screen()), None));
            let mut turn = Turn::new(task, Observation::new(dump, screenshot));
            turn.previous = previous;
            (turn.observation.app, turn.apps, turn.history) = (app, apps, history);
            to_js(&nano.decide(&turn).await?)
        })
    }
}
