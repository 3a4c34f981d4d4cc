//! The browser's GPU: what it is, and burn's device on it.

use std::cell::RefCell;

use js_sys::{JSON, Promise, Reflect};
use serde::Serialize;
use tapwright_policy::Device;
use wasm_bindgen::prelude::*;
use wgpu::{AdapterInfo, DeviceType, Instance, PowerPreference, RequestAdapterOptions};

use super::{promise, to_js};

thread_local! {
    /// Burn refuses to set up the same GPU twice.
    static DEVICE: RefCell<Option<Device>> = RefCell::default();
}

#[derive(Serialize)]
struct Adapter {
    name: String,
    /// Emulated on the CPU, and far slower than the `nano-cpu` bundle.
    software: bool,
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "gpu"], js_name = requestAdapter, catch)]
    async fn request_browser_adapter(options: &JsValue) -> Result<JsValue, JsValue>;
}

/// The adapter that the model would run on, or `null` if the browser offers none.
#[wasm_bindgen(unchecked_return_type = "Promise<{ name: string, software: boolean } | null>")]
pub fn adapter() -> Promise {
    promise(async {
        let Some(AdapterInfo { name, device_type, .. }) = adapter_info().await else {
            return Ok(JsValue::NULL);
        };
        let name = if name.is_empty() { make().await.unwrap_or_default() } else { name };
        to_js(&Adapter { name, software: device_type == DeviceType::Cpu })
    })
}

/// Burn's device on that adapter.
pub async fn device() -> Result<Device, JsError> {
    if let Some(device) = DEVICE.with_borrow(Clone::clone) {
        return Ok(device);
    }
    if adapter_info().await.is_none() {
        return Err(JsError::new("this browser offers no WebGPU adapter"));
    }
    let device = Device::wgpu_options().init_async().await;
    let device = device.map_err(|error| JsError::new(&format!("WebGPU could not be started: {error}")))?;
    DEVICE.set(Some(device.clone()));
    Ok(device)
}

async fn adapter_info() -> Option<AdapterInfo> {
    // Burn's own preference.
    let options = RequestAdapterOptions { power_preference: PowerPreference::HighPerformance, ..Default::default() };
    Some(Instance::default().request_adapter(&options).await.ok()?.get_info())
}

/// Such as "nvidia ampere". Most browsers withhold the adapter's name and give only this, which wgpu leaves out.
async fn make() -> Result<String, JsValue> {
    let adapter = request_browser_adapter(&JSON::parse(r#"{"powerPreference": "high-performance"}"#)?).await?;
    let info = Reflect::get(&adapter, &"info".into())?;
    let field = |name: &str| Reflect::get(&info, &name.into()).map(|value| value.as_string().unwrap_or_default());
    Ok(format!("{} {}", field("vendor")?, field("architecture")?).trim().to_owned())
}
