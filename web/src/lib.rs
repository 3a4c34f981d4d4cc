//! The WebAssembly surface of Tapwright.

#[cfg(feature = "model")]
mod model;
#[cfg(feature = "nano")]
mod nano;
#[cfg(feature = "phone")]
mod phone;
#[cfg(feature = "pruner")]
mod pruner;
#[cfg(feature = "vlm")]
mod vlm;

/// Plain objects and `null`, as `JSON.parse` would give.
#[cfg(any(feature = "model", feature = "phone", feature = "pruner"))]
fn to_js(value: &impl serde::Serialize) -> Result<wasm_bindgen::JsValue, wasm_bindgen::JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
