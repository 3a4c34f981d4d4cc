//! A phone on USB: the driver of `tapwright-adb` over the page's connection, and the agent's rules for its steps.

use std::time::Duration;

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::from_value;
use tapwright_adb::{AdbPhone, Capture, MAX_OUTPUT_BYTES, PhoneError, PhoneSettings, SavedKeyboard, Shell};
use tapwright_agent::{Decision, LOOP_ROUNDS, Observation, ScreenHash, ScreenSummary, Screenshot};
use tapwright_screen::{Dump, Rect, Size};
use wasm_bindgen::prelude::*;

use crate::to_js;

#[wasm_bindgen]
extern "C" {
    /// `DriverHost` of `www/src/real/types.ts`.
    pub type DriverHost;

    #[wasm_bindgen(method, catch, js_name = exec)]
    async fn js_exec(this: &DriverHost, line: &str, timeout_ms: f64, max_bytes: usize) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = saveKeyboard)]
    async fn js_save_keyboard(this: &DriverHost, keyboard: JsValue) -> Result<JsValue, JsValue>;
}

impl Shell for DriverHost {
    /// Whole sentences for the user.
    type Error = String;

    async fn exec(&self, line: &str, timeout: Duration) -> Result<Option<Vec<u8>>, String> {
        match self.js_exec(line, timeout.as_millis() as f64, MAX_OUTPUT_BYTES).await {
            Ok(output) => Ok(output.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec)),
            Err(error) => Err(error.unchecked_into::<js_sys::Error>().message().into()),
        }
    }

    fn error(&self, error: PhoneError) -> String {
        match (&error, error.advice()) {
            (PhoneError::KeyboardNotRestored { cause, .. }, _) => {
                format!("{cause} It {error}: connect it here again, or choose your keyboard in its settings.")
            }
            (PhoneError::Booting, _) => format!("The phone {error}. Connect it again in a moment."),
            (PhoneError::Truncated, _) => format!("The phone {error}. Reconnect it."),
            (_, Some(advice)) => format!("The phone {error}. {}{}.", advice[..1].to_uppercase(), &advice[1..]),
            (_, None) => format!("The phone {error}."),
        }
    }

    async fn save_keyboard(&self, keyboard: Option<&SavedKeyboard>) {
        // The driver keeps its own copy, so typing can go on without the stored one.
        if let Ok(keyboard) = to_js(&keyboard) {
            _ = self.js_save_keyboard(keyboard).await;
        }
    }
}

/// The driver of one connection. A call must end before the next begins.
#[wasm_bindgen]
pub struct UsbPhone(AdbPhone<DriverHost>);

#[wasm_bindgen]
impl UsbPhone {
    /// `saved_keyboard` is what an earlier connection to this phone last gave to `saveKeyboard`.
    pub async fn open(host: DriverHost, saved_keyboard: JsValue) -> Result<UsbPhone, JsError> {
        let mut phone = AdbPhone::open(host, PhoneSettings::default()).await.map_err(js_error)?;
        // A damaged record is no reason to refuse the phone.
        phone.restore_keyboard(from_value(saved_keyboard).ok()).await.map_err(js_error)?;
        Ok(Self(phone))
    }

    /// The names that `Launch` takes, read afresh, since the user may have installed an app.
    pub async fn apps(&mut self) -> Result<Vec<String>, JsError> {
        self.0.forget();
        self.0.app_names().await.map_err(js_error)
    }

    /// Reads the screen, with a screenshot at full size.
    pub async fn capture(&mut self) -> Result<JsValue, JsError> {
        let capture = self.0.capture(Some(u32::MAX)).await.map_err(js_error)?;
        to_js(&CaptureView::new(capture, self.0.focused_field()))
    }

    /// Performs a decision's action. If the phone cannot, this returns the reason in words for the model.
    pub async fn perform(&mut self, decision: JsValue) -> Result<Option<String>, JsError> {
        for input in from_value::<Decision>(decision)?.inputs() {
            if let Some(why) = self.0.perform(&input).await.map_err(js_error)? {
                return Ok(Some(why));
            }
        }
        Ok(None)
    }
}

fn js_error(message: String) -> JsError {
    JsError::new(&message)
}

/// A capture as plain data, which the page keeps and hands back.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CaptureView {
    size: Size,
    /// A blank stand-in if the phone gave no dump.
    xml: String,
    screenshot: Option<ScreenshotView>,
    /// The name of the app in front.
    app: Option<String>,
    focused_field: Option<Rect>,
    warnings: Vec<String>,
    /// Why the action before this capture did nothing, if that is known.
    no_effect: Option<String>,
    hash: ScreenHash,
    summary: ScreenSummary,
}

#[derive(Serialize, Deserialize)]
struct ScreenshotView {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    png: Uint8Array,
    size: Size,
}

impl CaptureView {
    fn new(capture: Capture, focused_field: Option<Rect>) -> Self {
        let (hash, summary) = (ScreenHash::of(&capture.observation), ScreenSummary::of(&capture.observation.dump));
        let Observation { dump, screenshot, app, warnings, no_effect, .. } = capture.observation;
        let screenshot =
            capture.png.zip(screenshot).map(|(png, image)| ScreenshotView { png: png[..].into(), size: image.size() });
        let (size, xml) = (dump.screen(), dump.xml().to_owned());
        Self { size, xml, screenshot, app, focused_field, warnings, no_effect, hash, summary }
    }

    fn into_observation(self) -> Result<Observation, JsError> {
        let screenshot = self.screenshot.map(|it| Screenshot::decode(&it.png.to_vec())).transpose()?;
        let mut observation = Observation::new(Dump::parse(&self.xml)?.with_screen(self.size), screenshot);
        observation.app = self.app;
        Ok(observation)
    }
}

/// Whether `decision`, made on the capture `before`, may no longer do what was meant on the capture `now`.
#[wasm_bindgen(js_name = screenChanged)]
pub fn screen_changed(before: JsValue, now: JsValue, decision: JsValue) -> Result<bool, JsError> {
    let observation = |capture| from_value::<CaptureView>(capture)?.into_observation();
    Ok(tapwright_adb::screen_changed(&observation(before)?, &observation(now)?, &from_value(decision)?))
}

/// The two ends of a decision's swipe on a screen of this size, or `null` for another action.
#[wasm_bindgen(js_name = fingerPath)]
pub fn finger_path(decision: JsValue, screen: JsValue) -> Result<JsValue, JsError> {
    to_js(&from_value::<Decision>(decision)?.input().finger_path(from_value(screen)?))
}

/// Whether `steps`, each a screen's hash and what was done on it, are a loop that has led back to `now`.
#[wasm_bindgen(js_name = isLoop)]
pub fn is_loop(steps: JsValue, now: JsValue) -> Result<bool, JsError> {
    Ok(tapwright_agent::is_loop(&from_value::<Vec<_>>(steps)?, from_value(now)?, LOOP_ROUNDS))
}
