//! What the bundles of `nano` and of pretrained models share. Each bundle has one back end.

mod promise;
#[cfg(feature = "webgpu")]
mod webgpu;

use std::sync::Arc;

pub use promise::promise;
use serde::Deserialize;
use tapwright_agent::{Decision, Observation, ScreenSummary, Screenshot, Turn};
use tapwright_screen::Dump;
use wasm_bindgen::prelude::*;
#[cfg(feature = "webgpu")]
pub use webgpu::device;

#[cfg(not(feature = "webgpu"))]
pub async fn device() -> Result<tapwright_policy::Device, JsError> {
    Ok(tapwright_policy::Device::flex())
}

/// What a turn of an episode has beyond its screen and its task.
#[derive(Default, Deserialize)]
struct Context {
    app: Option<String>,
    apps: Vec<String>,
    history: Vec<Decision>,
    /// The dump of the screen before this one.
    previous: Option<String>,
    #[serde(default)]
    earlier_screens: Vec<Arc<ScreenSummary>>,
}

/// `screenshot` is a PNG, JPEG or WebP file, and `size`, such as `1080x2400`, replaces the size that the dump shows.
/// `context` is left out for a screen that stands alone.
pub fn turn(
    dump: &str,
    screenshot: Option<Vec<u8>>,
    task: String,
    size: Option<String>,
    context: JsValue,
) -> Result<Turn, JsError> {
    let screenshot = screenshot.as_deref().map(Screenshot::decode).transpose();
    let screenshot = screenshot.map_err(|error| JsError::new(&format!("the screenshot is {error}")))?;
    let dump = parse_dump(dump, size)?;
    let Context { app, apps, history, previous, mut earlier_screens } =
        serde_wasm_bindgen::from_value::<Option<_>>(context)?.unwrap_or_default();
    let previous = previous.as_deref().map(Dump::parse).transpose();
    let previous = previous.map_err(|error| JsError::new(&format!("the previous dump: {error}")))?;
    let previous = previous.map(|earlier| Observation::new(earlier.with_screen(dump.screen()), None));
    let mut turn = Turn::new(task, Observation::new(dump, screenshot));
    if earlier_screens.is_empty() {
        earlier_screens.extend(previous.as_ref().map(|it| ScreenSummary::of(&it.dump).into()));
    }
    (turn.previous, turn.earlier_screens) = (previous, earlier_screens);
    (turn.observation.app, turn.apps, turn.history) = (app, apps, history);
    Ok(turn)
}

/// `size` is as for [`turn`].
pub fn parse_dump(dump: &str, size: Option<String>) -> Result<Dump, JsError> {
    let dump = Dump::parse(dump)?;
    Ok(match size {
        Some(size) => dump.with_screen(size.parse()?),
        None => dump,
    })
}
