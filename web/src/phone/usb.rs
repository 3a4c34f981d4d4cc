//! The agent's rules that the page applies to a phone on USB.

use serde_wasm_bindgen::from_value;
use tapwright_agent::{Action, LOOP_ROUNDS, Observation, ScreenHash, Screenshot};
use tapwright_screen::Dump;
use wasm_bindgen::prelude::*;

use crate::to_js;

/// The two ends of a swipe on a screen of this size, or `null` for another action.
#[wasm_bindgen(js_name = fingerPath)]
pub fn finger_path(action: JsValue, screen: JsValue) -> Result<JsValue, JsError> {
    to_js(&from_value::<Action>(action)?.finger_path(from_value(screen)?))
}

/// What the rule for loops keeps of a screen. `screenshot` is a PNG file.
#[wasm_bindgen(js_name = screenHash)]
pub fn screen_hash(dump: &str, screenshot: Option<Vec<u8>>) -> Result<JsValue, JsError> {
    let screenshot = screenshot.as_deref().map(Screenshot::decode).transpose()?;
    to_js(&ScreenHash::of(&Observation::new(Dump::parse(dump)?, screenshot)))
}

/// Whether `steps`, each a screen's hash and what was done on it, are a loop that has led back to `now`.
#[wasm_bindgen(js_name = isLoop)]
pub fn is_loop(steps: JsValue, now: JsValue) -> Result<bool, JsError> {
    Ok(tapwright_agent::is_loop(&from_value::<Vec<_>>(steps)?, from_value(now)?, LOOP_ROUNDS))
}
