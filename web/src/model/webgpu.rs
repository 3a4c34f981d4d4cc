//! Burn's device on the browser's GPU.

use std::cell::RefCell;

use tapwright_policy::Device;
use wasm_bindgen::prelude::*;
use wgpu::{Instance, PowerPreference, RequestAdapterOptions};

thread_local! {
    /// Burn refuses to set up the same GPU twice.
    static DEVICE: RefCell<Option<Device>> = RefCell::default();
}

pub async fn device() -> Result<Device, JsError> {
    if let Some(device) = DEVICE.with_borrow(Clone::clone) {
        return Ok(device);
    }
    // Asking first, with burn's own preference, gives a plain message where there is no adapter.
    let options = RequestAdapterOptions { power_preference: PowerPreference::HighPerformance, ..Default::default() };
    if Instance::default().request_adapter(&options).await.is_err() {
        return Err(JsError::new("this browser offers no WebGPU adapter"));
    }
    let device = Device::wgpu_options().init_async().await;
    let device = device.map_err(|error| JsError::new(&format!("WebGPU could not be started: {error}")))?;
    DEVICE.set(Some(device.clone()));
    Ok(device)
}
