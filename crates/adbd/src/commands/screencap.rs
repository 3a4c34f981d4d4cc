//! `screencap`.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use tapwright_screen::Size;

use super::options::Options;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome};

/// The ids of a foldable's displays, as `dumpsys SurfaceFlinger --display-id` gives them.
const PANELS: [&str; 2] = ["4619827259835644672", "4619827551948147201"];
const SEVERAL_DISPLAYS: &str = "[Warning] Multiple displays were found, but no display id was specified! Defaulting \
    to the first display found, however this default is not guaranteed to be consistent across captures. A display id \
    should be specified.\nA display ID can be specified with the [-d display-id] option.\n\
    See \"dumpsys SurfaceFlinger --display-id\" for valid display IDs.";
const RGBA_8888: u32 = 1;
const SRGB: u32 = 1;

/// The phone's displays. Only the last is on.
pub fn panels(call: &Call) -> &'static [&'static str] {
    if call.machine.has(Trouble::Foldable) { &PANELS } else { &PANELS[..1] }
}

pub fn screencap(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("screencap", arguments, "p", "d")?;
    let path = options.operands.first().unwrap_or(&"/dev/stdout");
    let cannot_write = |error| Failure::new(1, format_args!("Error opening file: {path} ({error})"));
    let failed =
        |status| Failure::new(1, format_args!("Failed to take screenshot. Status: {status}\nCapturing failed."));

    let (panels, panel) = (panels(call), options.values('d').last().unwrap_or(PANELS[0]));
    if call.machine.triggers(Trouble::Foldable) && !options.has('d') {
        call.warn(SEVERAL_DISPLAYS);
    }
    // A capture that fails leaves an empty file.
    call.write_file(path, Vec::new()).map_err(cannot_write)?;
    if !panels.contains(&panel) {
        return Err(failed(-2));
    } else if call.machine.triggers(Trouble::RefusedScreenshot) {
        return Err(failed(-1));
    }

    let side = call.machine.settings.image_side.unwrap_or(u32::MAX);
    let image = call.machine.input_adapter().screenshot(side);
    let black = (call.machine.triggers(Trouble::BlackScreenshot) || panels.last() != Some(&panel))
        .then(|| vec![0; image.rgb().len()]);
    let encode = if options.has('p') || path.ends_with(".png") { png } else { raw };
    call.write_file(path, encode(image.size(), black.as_deref().unwrap_or(image.rgb()))).map_err(cannot_write)
}

/// Most rows of a screen repeat the one above, so trying other filters on each row is not worth its time.
fn png(size: Size, rgb: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(rgb, size.width, size.height, ExtendedColorType::Rgb8)
        .expect("a screenshot encodes into memory");
    png
}

fn raw(size: Size, rgb: &[u8]) -> Vec<u8> {
    let mut raw = [size.width, size.height, RGBA_8888, SRGB].map(u32::to_le_bytes).to_vec();
    raw.extend(rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]));
    raw.into_flattened()
}
