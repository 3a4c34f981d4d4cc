//! A phone's dump and screenshot, taken side by side.

use std::sync::LazyLock;

use regex::Regex;
use tapwright_agent::{Observation, Screenshot};
use tapwright_screen::{Dump, Size};

use crate::Error;
use crate::adb::Shell;
use crate::error::excerpt;

const DUMP_FILE: &str = "/data/local/tmp/tapwright-dump.xml";
/// What uiautomator says, which must not land in the middle of the picture.
const LOG_FILE: &str = "/data/local/tmp/tapwright-dump.log";
/// Between two windows there is none to dump, which passes.
const DUMP_ATTEMPTS: usize = 3;
const HELD_BY_ANOTHER: &str = "uiautomator ends at once, as it does beside another automation client such as Appium";

static SIZE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:Physical|Override) size: (\d+x\d+)"));
static IS_SIDEWAYS: LazyLock<Regex> = LazyLock::new(|| regex(r#"<hierarchy[^>]* rotation="[13]""#));
static FOCUS: LazyLock<Regex> = LazyLock::new(|| regex(r" u\d+ ([\w.]+)/"));
static PNG: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r"(?-u)\x89PNG\r\n\x1a\n|IEND\xae\x42\x60\x82").expect("the pattern is valid")
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub fn look(shell: &Shell, picture_side: Option<u32>, needs_dump: bool) -> Result<Observation, Error> {
    // The size is read each time, since a foldable changes it.
    let display = if picture_side.is_some() { "wm size; screencap -p" } else { "wm size" };
    // A failed dump exits with 0 and leaves any older file in place, so that goes first.
    let remove = format!("rm -f {DUMP_FILE} {LOG_FILE}");
    let command = format!(
        "{remove}; uiautomator dump {DUMP_FILE} >{LOG_FILE} 2>&1 & {display}; wait; \
         cat {LOG_FILE} {DUMP_FILE} 2>/dev/null; {remove}"
    );
    let mut said = String::new();
    for attempt in 0..DUMP_ATTEMPTS {
        let printed = Printed::by(shell, &format!("{}{command}", if attempt == 0 { "" } else { "sleep 0.5; " }))?;
        // uiautomator has waited 10 s for a video, a timer or an animation, so it is no use to try again.
        if printed.messages.contains("could not get idle state") {
            return look_without_dump(shell, picture_side, "the screen never settles, so there is no dump");
        }
        match printed.dump() {
            Ok(dump) => return printed.observation(shell, dump, picture_side),
            Err(cause) => said = cause,
        }
    }
    match needs_dump {
        true => Err(shell.problem(format_args!("gives no dump ({said}); wake and unlock it"))),
        false => look_without_dump(shell, picture_side, &format!("the dump failed ({said})")),
    }
}

fn look_without_dump(shell: &Shell, picture_side: Option<u32>, why: &str) -> Result<Observation, Error> {
    // The first screenshot is as old as the failed dump took.
    let printed = Printed::by(shell, "wm size; screencap -p; dumpsys window | grep -E 'mCurrentFocus|mFocusedApp'")?;
    let picture = printed.picture(picture_side.unwrap_or(u32::MAX)).map_err(|no_picture| {
        shell.problem(format_args!("shows nothing: {why}, and {no_picture}; wake and unlock it, or leave this screen"))
    })?;
    let (upright, is_wide) = (printed.upright_size(shell)?, |size: Size| size.width > size.height);
    let screen = turned(upright, is_wide(upright) != is_wide(picture.size()));
    let package = FOCUS.captures(&printed.messages).map(|found| found[1].to_owned());
    let mut observation = Observation::without_dump(screen, package.as_deref(), picture);
    observation.warnings.push(format!("{why}; going on with the screenshot alone"));
    Ok(observation)
}

fn turned(size: Size, is_sideways: bool) -> Size {
    if is_sideways { Size { width: size.height, height: size.width } } else { size }
}

/// A command's output, taken apart. Each part may be empty.
struct Printed {
    /// All else, such as the warning that foldables print ahead of the picture. No text of the screen is in it.
    messages: String,
    png: Vec<u8>,
    xml: String,
}

impl Printed {
    fn by(shell: &Shell, command: &str) -> Result<Self, Error> {
        let _until_the_files_are_gone = shell.adb.unbroken();
        let mut bytes = shell.run(command)?.bytes;
        // A PNG's first and last bytes are no UTF-8, so no text can pass for them.
        let marks: Vec<_> = PNG.find_iter(&bytes).map(|mark| mark.range()).collect();
        let png =
            if let [start, .., end] = &marks[..] { bytes.drain(start.start..end.end).collect() } else { Vec::new() };
        let mut messages = String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
        let xml = messages
            .split_off(messages.find("<?xml").or_else(|| messages.find("<hierarchy")).unwrap_or(messages.len()));
        Ok(Self { messages, png, xml })
    }

    /// Or why there is none.
    fn dump(&self) -> Result<Dump, String> {
        let says = |words: &str| self.messages.lines().find(|line| line.contains(words));
        if says("Killed").or(says("already registered")).is_some() {
            return Err(HELD_BY_ANOTHER.to_owned());
        }
        // Where the old file could not be removed, it follows the error.
        match says("ERROR:") {
            Some(error) => Err(excerpt(error)),
            None if self.xml.is_empty() => match excerpt(SIZE.split(&self.messages).last().unwrap_or_default()) {
                // The shell does not report that a job in the background was killed.
                said if said.is_empty() => Err(HELD_BY_ANOTHER.to_owned()),
                said => Err(said),
            },
            None => Dump::parse(&self.xml).map_err(|error| error.to_string()),
        }
    }

    fn observation(&self, shell: &Shell, dump: Dump, picture_side: Option<u32>) -> Result<Observation, Error> {
        let screen = turned(self.upright_size(shell)?, IS_SIDEWAYS.is_match(dump.xml()));
        let mut observation = Observation::new(dump.with_screen(screen), None);
        match picture_side.map(|side| self.picture(side)) {
            Some(Ok(picture)) => observation.screenshot = Some(picture),
            Some(Err(why)) => observation.warnings.push(format!("{why}; going on with the dump alone")),
            None => {}
        }
        Ok(observation)
    }

    /// An override comes last, and is what touches and dumps go by.
    fn upright_size(&self, shell: &Shell) -> Result<Size, Error> {
        let size = SIZE.captures_iter(&self.messages).last().and_then(|found| found[1].parse().ok());
        size.ok_or_else(|| shell.problem(format_args!("tells no screen size: {}", excerpt(&self.messages))))
    }

    /// Or why there is none.
    fn picture(&self, longest_side: u32) -> Result<Screenshot, String> {
        if self.png.is_empty() {
            return Err("the phone refuses a screenshot, as it does on a secure screen".to_owned());
        }
        let picture = Screenshot::decode(&self.png).map_err(|error| format!("the screenshot is {error}"))?;
        // The system's bars stay visible above and below a secure window.
        let (rgb, margin) = (picture.rgb(), picture.rgb().len() / 10);
        if rgb[margin..rgb.len() - margin].iter().all(|&value| value == 0) {
            return Err("the screenshot is black, as it is on a secure screen".to_owned());
        }
        Ok(picture.shrunk(longest_side.max(1)))
    }
}
