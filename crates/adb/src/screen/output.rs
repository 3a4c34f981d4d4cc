//! A phone's dump and screenshot, taken in parallel.

use memchr::memmem;
use tapwright_agent::no_effect::excerpt;
use tapwright_agent::{Observation, Screenshot};
use tapwright_screen::{Dump, Size};

use crate::error::PhoneError;
use crate::shell::{Runner, Shell};

const DUMP_FILE: &str = "/data/local/tmp/tapwright-dump.xml";
/// Takes uiautomator's messages, which must not land in the middle of the screenshot.
const LOG_FILE: &str = "/data/local/tmp/tapwright-dump.log";
/// A dump fails for a moment between two windows.
const DUMP_ATTEMPTS: usize = 3;
const OTHER_CLIENT: &str = "uiautomator ends at once, as it does beside another automation client such as Appium";
/// Neither is UTF-8, so no text can pass for them.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

/// One reading of a phone's screen.
#[derive(Debug)]
#[non_exhaustive]
pub struct Capture {
    /// What a policy is shown.
    pub observation: Observation,
    /// The observation's screenshot as the phone sent it: a PNG file at full size.
    pub png: Option<Vec<u8>>,
}

pub async fn capture<S: Shell>(
    runner: &Runner<S>,
    image_side: Option<u32>,
    require_dump: bool,
) -> Result<Capture, S::Error> {
    // The size is read each time, since a foldable changes it.
    let display = if image_side.is_some() { "wm size; screencap -p" } else { "wm size" };
    // A failed dump exits with 0 and leaves any older file in place, so that goes first.
    let remove = format!("rm -f {DUMP_FILE} {LOG_FILE}");
    let command = format!(
        "{remove}; uiautomator dump {DUMP_FILE} >{LOG_FILE} 2>&1 & {display}; wait; \
         cat {LOG_FILE} {DUMP_FILE} 2>/dev/null; {remove}"
    );
    let mut failure = String::new();
    for attempt in 0..DUMP_ATTEMPTS {
        let output = run(runner, &format!("{}{command}", if attempt == 0 { "" } else { "sleep 0.5; " })).await?;
        // uiautomator has waited 10 s for a video, a timer or an animation, so it is no use to try again.
        if output.messages.contains("could not get idle state") {
            return capture_without_dump(runner, image_side, "the screen never settles, so there is no dump").await;
        }
        match output.dump() {
            Ok(dump) => return output.with_dump(dump, image_side).map_err(|error| runner.shell.error(error)),
            Err(cause) => failure = cause,
        }
    }
    if require_dump {
        return Err(runner.shell.error(PhoneError::NoDump(failure)));
    }
    capture_without_dump(runner, image_side, &format!("the dump failed ({failure})")).await
}

async fn capture_without_dump<S: Shell>(
    runner: &Runner<S>,
    image_side: Option<u32>,
    why: &str,
) -> Result<Capture, S::Error> {
    // The first screenshot is as old as the failed dump took.
    let output = run(runner, "wm size; screencap -p; dumpsys window | grep -E 'mCurrentFocus|mFocusedApp'").await?;
    output.without_dump(image_side.unwrap_or(u32::MAX), why).map_err(|error| runner.shell.error(error))
}

async fn run<S: Shell>(runner: &Runner<S>, command: &str) -> Result<CaptureOutput, S::Error> {
    let _until_the_files_are_gone = runner.shell.defer_exit();
    Ok(CaptureOutput::parse(runner.run(command).await?.bytes))
}

/// A capture command's output, taken apart. Each part may be empty.
struct CaptureOutput {
    /// All else, such as the warning that foldables print ahead of the screenshot. No text of the screen is in it.
    messages: String,
    png: Vec<u8>,
    xml: String,
}

impl CaptureOutput {
    fn parse(mut bytes: Vec<u8>) -> Self {
        let png = match (memmem::find(&bytes, PNG_START), memmem::rfind(&bytes, PNG_END)) {
            (Some(start), Some(end)) if start < end => bytes.drain(start..end + PNG_END.len()).collect(),
            _ => Vec::new(),
        };
        let mut messages = String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
        let xml_start = messages.find("<?xml").or_else(|| messages.find("<hierarchy"));
        let xml = messages.split_off(xml_start.unwrap_or(messages.len()));
        Self { messages, png, xml }
    }

    /// The dump, or why there is none.
    fn dump(&self) -> Result<Dump, String> {
        let line_with = |words: &str| self.messages.lines().find(|line| line.contains(words));
        if line_with("Killed").or(line_with("already registered")).is_some() {
            return Err(OTHER_CLIENT.to_owned());
        }
        // Where the old file could not be removed, it follows the error.
        match line_with("ERROR:") {
            Some(error) => Err(excerpt(error)),
            None if self.xml.is_empty() => {
                let rest = excerpt(last_size(&self.messages).map_or(&self.messages, |(_, rest)| rest));
                // The shell does not report that a job in the background was killed.
                Err(if rest.is_empty() { OTHER_CLIENT.to_owned() } else { rest })
            }
            None => Dump::parse(&self.xml).map_err(|error| error.to_string()),
        }
    }

    fn with_dump(self, dump: Dump, image_side: Option<u32>) -> Result<Capture, PhoneError> {
        let screen = rotated(self.natural_size()?, is_sideways(dump.xml()));
        let mut observation = Observation::new(dump.with_screen(screen), None);
        match image_side.map(|side| self.screenshot(side)) {
            Some(Ok(screenshot)) => observation.screenshot = Some(screenshot),
            Some(Err(why)) => observation.warnings.push(format!("{why}; going on with the dump alone")),
            None => {}
        }
        Ok(Capture { png: observation.screenshot.is_some().then_some(self.png), observation })
    }

    fn without_dump(self, image_side: u32, why: &str) -> Result<Capture, PhoneError> {
        let no_screen = |screenshot| PhoneError::NoScreen { dump: why.to_owned(), screenshot };
        let screenshot = self.screenshot(image_side).map_err(no_screen)?;
        let (natural, is_wide) = (self.natural_size()?, |size: Size| size.width > size.height);
        let screen = rotated(natural, is_wide(natural) != is_wide(screenshot.size()));
        let mut observation = Observation::without_dump(screen, focused_package(&self.messages), screenshot);
        observation.warnings.push(format!("{why}; going on with the screenshot alone"));
        Ok(Capture { observation, png: Some(self.png) })
    }

    /// The screen's size before any rotation.
    fn natural_size(&self) -> Result<Size, PhoneError> {
        last_size(&self.messages).map(|(size, _)| size).ok_or_else(|| PhoneError::NoScreenSize(excerpt(&self.messages)))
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

/// The last size that `wm size` printed, and the text after it. An override comes last, and touches and dumps go by it.
fn last_size(messages: &str) -> Option<(Size, &str)> {
    ["Override size: ", "Physical size: "].into_iter().find_map(|label| {
        let (_, rest) = messages.rsplit_once(label)?;
        let (size, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != 'x').unwrap_or(rest.len()));
        Some((size.parse().ok()?, rest))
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
