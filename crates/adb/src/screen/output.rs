//! What the commands of a capture print, taken apart.

use memchr::memmem;
use tapwright_agent::no_effect::excerpt;
use tapwright_agent::{Observation, Screenshot};
use tapwright_screen::{Dump, Size};

use super::Capture;
use crate::error::PhoneError;

const OTHER_CLIENT: &str = "uiautomator ends at once, as it does beside another automation client such as Appium";
/// Neither is UTF-8, so no text can pass for them.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

/// Why there is no dump. Only `Failed` is the phone's fault, and worth another try.
pub enum DumpFailure {
    /// uiautomator has waited 10 s for a video, a timer or an animation.
    Restless,
    /// The app gives one node without a size, as WeChat does.
    Hidden,
    Failed(String),
}

pub fn parse_dump(xml: &str) -> Result<Dump, DumpFailure> {
    Dump::parse(xml).map_err(|error| match error {
        tapwright_screen::Error::NoBounds => DumpFailure::Hidden,
        error => DumpFailure::Failed(error.to_string()),
    })
}

/// Each part may be empty.
pub struct CaptureOutput {
    /// All else, such as the warning that foldables print ahead of the screenshot. No text of the screen is in it.
    messages: String,
    png: Vec<u8>,
    xml: String,
}

impl CaptureOutput {
    pub fn parse(mut bytes: Vec<u8>) -> Self {
        let png = match (memmem::find(&bytes, PNG_START), memmem::rfind(&bytes, PNG_END)) {
            (Some(start), Some(end)) if start < end => bytes.drain(start..end + PNG_END.len()).collect(),
            _ => Vec::new(),
        };
        let mut messages = String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
        let xml_start = messages.find("<?xml").or_else(|| messages.find("<hierarchy"));
        let xml = messages.split_off(xml_start.unwrap_or(messages.len()));
        Self { messages, png, xml }
    }

    pub fn dump(&self) -> Result<Dump, DumpFailure> {
        let line_with = |words: &str| self.messages.lines().find(|line| line.contains(words));
        if line_with("Killed").or(line_with("already registered")).is_some() {
            return Err(DumpFailure::Failed(OTHER_CLIENT.to_owned()));
        }
        // Where the old file could not be removed, it follows the error.
        match line_with("ERROR:") {
            Some(error) if error.contains("could not get idle state") => Err(DumpFailure::Restless),
            Some(error) => Err(DumpFailure::Failed(excerpt(error))),
            None if self.xml.is_empty() => {
                let said = excerpt(self.messages.split("Physical size: ").next().unwrap_or_default());
                // Not every shell reports that a command was killed.
                Err(DumpFailure::Failed(if said.is_empty() { OTHER_CLIENT.to_owned() } else { said }))
            }
            None => parse_dump(&self.xml),
        }
    }

    pub fn warns_of_several_displays(&self) -> bool {
        self.messages.contains("Multiple displays")
    }

    pub fn focused_package(&self) -> Option<&str> {
        focused_package(&self.messages)
    }

    pub fn with_dump(self, dump: Dump, image_side: Option<u32>) -> Result<Capture, PhoneError> {
        let screen = rotated(self.natural_size()?, is_sideways(dump.xml()));
        let mut observation = Observation::new(dump.with_screen(screen), None);
        match image_side.map(|side| self.screenshot(side)) {
            Some(Ok(screenshot)) => observation.screenshot = Some(screenshot),
            Some(Err(why)) => observation.warnings.push(format!("{why}; going on with the dump alone")),
            None => {}
        }
        Ok(Capture { png: observation.screenshot.is_some().then_some(self.png), observation })
    }

    /// `why` there is no dump is for the error.
    pub fn without_dump(self, image_side: u32, why: &str) -> Result<Capture, PhoneError> {
        let no_screen = |screenshot| PhoneError::NoScreen { dump: why.to_owned(), screenshot };
        let screenshot = self.screenshot(image_side).map_err(no_screen)?;
        let (natural, is_wide) = (self.natural_size()?, |size: Size| size.width > size.height);
        let screen = rotated(natural, is_wide(natural) != is_wide(screenshot.size()));
        let observation = Observation::without_dump(screen, self.focused_package(), screenshot);
        Ok(Capture { observation, png: Some(self.png) })
    }

    /// The screen's size before any rotation.
    fn natural_size(&self) -> Result<Size, PhoneError> {
        last_size(&self.messages).ok_or_else(|| PhoneError::NoScreenSize(excerpt(&self.messages)))
    }

    /// The screenshot, or why there is none.
    fn screenshot(&self, longest_side: u32) -> Result<Screenshot, String> {
        if self.png.is_empty() {
            return Err("the phone refuses a screenshot, as it does on a secure screen".to_owned());
        }
        let screenshot = Screenshot::decode(&self.png).map_err(|error| format!("the screenshot is {error}"))?;
        // The system's bars stay visible above and below a secure window.
        let (rgb, margin) = (screenshot.rgb(), screenshot.rgb().len() / 10);
        if rgb[margin..rgb.len() - margin].iter().all(|&value| value == 0) {
            return Err("the screenshot is black, as it is on a secure screen".to_owned());
        }
        Ok(screenshot.downscaled(longest_side.max(1)))
    }
}

// These three parse by hand, because a regex engine would weigh on the page's download.

/// The last size that `wm size` printed. An override comes last, and touches and dumps go by it.
fn last_size(messages: &str) -> Option<Size> {
    ["Override size: ", "Physical size: "].into_iter().find_map(|label| {
        let (_, rest) = messages.rsplit_once(label)?;
        rest.split(|c: char| !c.is_ascii_digit() && c != 'x').next()?.parse().ok()
    })
}

fn is_sideways(xml: &str) -> bool {
    let root = xml.split_once("<hierarchy").and_then(|(_, rest)| rest.split_once('>'));
    root.is_some_and(|(attributes, _)| {
        [r#" rotation="1""#, r#" rotation="3""#].iter().any(|it| attributes.contains(it))
    })
}

/// `dumpsys window` writes `Window{ID uUSER PACKAGE/ACTIVITY}`.
fn focused_package(messages: &str) -> Option<&str> {
    let is_user = |word: &str| word.strip_prefix('u').is_some_and(|number| number.parse::<u32>().is_ok());
    let words = messages.split(' ');
    let mut after_user = words.clone().zip(words.skip(1)).filter(|(word, _)| is_user(word));
    after_user.find_map(|(_, word)| word.split_once('/').map(|(package, _)| package).filter(|it| !it.contains('\n')))
}

fn rotated(size: Size, is_sideways: bool) -> Size {
    if is_sideways { Size { width: size.height, height: size.width } } else { size }
}
