//! The server's methods that need no selector.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use super::hierarchy;
use crate::Trouble;
use crate::machine::Machine;
use crate::services::{Console, Mode};
use crate::shell::Shell;
use crate::wire::Stream;

const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMETERS: i32 = -32602;
/// The server's code for any Java exception.
const EXCEPTION: i32 = -32001;
const DEFAULT_DEPTH: f64 = 50.0;
const STEP_MILLISECONDS: f64 = 5.0;

/// The result, or an error's code and message.
pub fn call(method: &str, parameters: &[Value], stream: &Stream, machine: &Machine) -> Result<Value, (i32, String)> {
    machine.record(&format!("jsonrpc {method}"));
    let invalid = || (INVALID_PARAMETERS, "method parameters invalid".to_owned());
    let number = |index: usize| parameters.get(index).and_then(Value::as_f64).ok_or_else(invalid);
    // Input takes the same way into the phone as that of the `input` command.
    let input = |arguments: String| {
        let (mut shell, mode) = (Shell::default(), Mode { is_framed: false, is_terminal: false });
        shell.run(&format!("input {arguments} 2>/dev/null"), machine, &mut Console::new(stream, mode));
        if shell.status() == 0 { Ok(true.into()) } else { Err((EXCEPTION, "java.lang.SecurityException".to_owned())) }
    };
    match method {
        "ping" => Ok("pong".into()),
        "deviceInfo" => Ok(device_info(machine)),
        "dumpWindowHierarchy" => {
            let only_active_window = parameters.get(2).and_then(Value::as_bool).unwrap_or(false);
            Ok(hierarchy::dump(machine, number(1).unwrap_or(DEFAULT_DEPTH) as usize, only_active_window).into())
        }
        "takeScreenshot" => Ok(screenshot(machine, number(0)?, number(1)? as u8).into()),
        "waitForIdle" => {
            machine.input_adapter().wait_until_idle();
            Ok(Value::Null)
        }
        "click" => input(format!("swipe {0} {1} {0} {1} {2}", number(0)?, number(1)?, number(2).unwrap_or(100.0))),
        "swipe" => {
            let milliseconds = number(4)? * STEP_MILLISECONDS;
            input(format!("swipe {} {} {} {} {milliseconds}", number(0)?, number(1)?, number(2)?, number(3)?))
        }
        "pressKeyCode" => input(format!("keyevent {}", number(0)?)),
        "pressKey" => match parameters.first().and_then(Value::as_str).ok_or_else(invalid)?.to_uppercase().as_str() {
            key @ ("HOME" | "BACK" | "ENTER") => input(format!("keyevent {key}")),
            key @ ("LEFT" | "RIGHT") => input(format!("keyevent DPAD_{key}")),
            "DELETE" | "DEL" => input("keyevent DEL".to_owned()),
            _ => Ok(false.into()),
        },
        _ => Err((METHOD_NOT_FOUND, format!("method not found: the simulated phone does not support {method}"))),
    }
}

fn device_info(machine: &Machine) -> Value {
    let (is_turned, is_other_version) = (machine.triggers(Trouble::Rotation), machine.has(Trouble::OtherVersion));
    let mut input_adapter = machine.input_adapter();
    let phone = input_adapter.flush();
    let (size, dp) = (phone.screen_size(), |pixels: u32| (pixels as f32 / phone.density()).round() as u32);
    json!({
        "currentPackageName": phone.foreground_package(),
        "displayWidth": size.width,
        "displayHeight": size.height,
        "displaySizeDpX": dp(size.width),
        "displaySizeDpY": dp(size.height),
        "displayRotation": u8::from(is_turned),
        "naturalOrientation": !is_turned,
        "productName": "tapwright",
        "screenOn": true,
        "sdkInt": if is_other_version { 33 } else { 34 },
    })
}

/// A JPEG file in Base64; `None` on a secure screen.
fn screenshot(machine: &Machine, scale: f64, quality: u8) -> Option<String> {
    if machine.triggers(Trouble::RefusedScreenshot) {
        return None;
    }
    let size = machine.input_adapter().hardware().screen_size();
    let side = (scale * f64::from(size.width.max(size.height))) as u32;
    let image = machine.input_adapter().screenshot(side.min(machine.settings.image_side.unwrap_or(u32::MAX)));
    let black = machine.triggers(Trouble::BlackScreenshot).then(|| vec![0; image.rgb().len()]);
    let (mut jpeg, size) = (Vec::new(), image.size());
    JpegEncoder::new_with_quality(&mut jpeg, quality)
        .encode(black.as_deref().unwrap_or(image.rgb()), size.width, size.height, ExtendedColorType::Rgb8)
        .ok()?;
    Some(BASE64_STANDARD.encode(jpeg))
}
