//! A phone's dump and screenshot, taken side by side.

use std::sync::LazyLock;
use std::thread;

use regex::Regex;
use tapwright_agent::{Observation, Screenshot};
use tapwright_screen::{Dump, Size};

use crate::Error;
use crate::adb::Shell;
use crate::error::excerpt;

/// A failed dump exits with 0 and leaves any older file in place, so that goes first.
const DUMP: &str = "rm -f FILE; uiautomator dump FILE; cat FILE 2>/dev/null; rm -f FILE";
const DUMP_FILE: &str = "/data/local/tmp/tapwright-dump.xml";
/// Between two windows there is none to dump, which passes.
const DUMP_ATTEMPTS: usize = 3;
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";

static SIZE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:Physical|Override) size: (\d+x\d+)"));
static IS_SIDEWAYS: LazyLock<Regex> = LazyLock::new(|| regex(r#"<hierarchy[^>]* rotation="[13]""#));
static PACKAGE: LazyLock<Regex> = LazyLock::new(|| regex(r#" package="([\w.]+)""#));
static FOCUS: LazyLock<Regex> = LazyLock::new(|| regex(r" u\d+ ([\w.]+)/"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The screen, and the package in front.
pub fn look(
    shell: &Shell,
    picture_side: Option<u32>,
    needs_dump: bool,
) -> Result<(Observation, Option<String>), Error> {
    let (dump, display) = thread::scope(|scope| {
        let display = scope.spawn(|| Display::read(shell, picture_side));
        (take_dump(shell), display.join().expect("reading a display does not panic"))
    });
    let (dump, display) = (dump?, display?);
    let why = match dump {
        Ok(dump) => {
            let Size { width, height } = display.upright;
            let screen =
                if IS_SIDEWAYS.is_match(dump.xml()) { Size { width: height, height: width } } else { display.upright };
            let package = PACKAGE.captures(dump.xml()).map(|found| found[1].to_owned());
            let mut observation = Observation::new(dump.with_screen(screen), None);
            match display.picture {
                Some(Ok(picture)) => observation.screenshot = Some(picture),
                Some(Err(why)) => observation.warnings.push(format!("{why}; going on with the dump alone")),
                None => {}
            }
            return Ok((observation, package));
        }
        Err(NoDump::Restless) => "the screen never settles, so there is no dump".to_owned(),
        Err(NoDump::Failed(said)) if needs_dump => {
            return Err(shell.problem(format_args!("gives no dump ({said}); wake and unlock it")));
        }
        Err(NoDump::Failed(said)) => format!("the dump failed ({said})"),
    };
    look_without_dump(shell, picture_side.unwrap_or(u32::MAX), &why)
}

fn look_without_dump(shell: &Shell, picture_side: u32, why: &str) -> Result<(Observation, Option<String>), Error> {
    // The first screenshot is as old as the failed dump took.
    let Display { upright, picture } = Display::read(shell, Some(picture_side))?;
    let picture = picture.expect("a screenshot was asked for").map_err(|no_picture| {
        shell.problem(format_args!("shows nothing: {why}, and {no_picture}; wake and unlock it, or leave this screen"))
    })?;
    let is_wide = |size: Size| size.width > size.height;
    let Size { width, height } = upright;
    let screen =
        if is_wide(upright) == is_wide(picture.size()) { upright } else { Size { width: height, height: width } };
    let focus = shell.run("dumpsys window | grep -E 'mCurrentFocus|mFocusedApp'")?;
    let package = FOCUS.captures(&focus.text()).map(|found| found[1].to_owned());

    let mut observation = Observation::without_dump(screen, package.as_deref(), picture);
    observation.warnings.push(format!("{why}; going on with the screenshot alone"));
    Ok((observation, package))
}

enum NoDump {
    /// A video, a timer or an animation. uiautomator has waited 10 s, so it is no use to try again.
    Restless,
    Failed(String),
}

fn take_dump(shell: &Shell) -> Result<Result<Dump, NoDump>, Error> {
    let _until_the_file_is_gone = shell.adb.unbroken();
    let (dump, mut said) = (DUMP.replace("FILE", DUMP_FILE), String::new());
    for attempt in 0..DUMP_ATTEMPTS {
        let output = shell.run(&if attempt == 0 { dump.clone() } else { format!("sleep 0.5; {dump}") })?;
        let text = output.text();
        let (messages, xml) = text.split_at(text.find("<?xml").or(text.find("<hierarchy")).unwrap_or(text.len()));
        if messages.contains("could not get idle state") {
            return Ok(Err(NoDump::Restless));
        }
        said = match Dump::parse(xml) {
            // Where the old file could not be removed, it follows the error.
            Ok(dump) if !messages.contains("ERROR:") => return Ok(Ok(dump)),
            _ if messages.contains("Killed") || messages.contains("already registered") => {
                "another program, such as Appium, holds the phone's UI automation; stop it".to_owned()
            }
            Err(error) if !xml.is_empty() => error.to_string(),
            _ => excerpt(messages),
        };
    }
    Ok(Err(NoDump::Failed(said)))
}

struct Display {
    /// The size before any rotation. It is read each time, since a foldable changes it.
    upright: Size,
    /// If one was asked for: the screenshot, or why there is none.
    picture: Option<Result<Screenshot, String>>,
}

impl Display {
    fn read(shell: &Shell, picture_side: Option<u32>) -> Result<Self, Error> {
        let bytes = shell.run(if picture_side.is_some() { "wm size; screencap -p" } else { "wm size" })?.bytes;
        // Foldables print a warning ahead of the picture.
        let start = bytes.windows(PNG_START.len()).position(|window| window == PNG_START);
        let (text, png) = bytes.split_at(start.unwrap_or(bytes.len()));
        let text = String::from_utf8_lossy(text);
        // An override comes last, and is what touches and dumps go by.
        let upright = SIZE.captures_iter(&text).last().and_then(|found| found[1].parse().ok());
        let upright = upright.ok_or_else(|| shell.problem(format_args!("tells no screen size: {}", excerpt(&text))))?;
        Ok(Self { upright, picture: picture_side.map(|side| picture(png, side)) })
    }
}

fn picture(png: &[u8], longest_side: u32) -> Result<Screenshot, String> {
    if png.is_empty() {
        return Err("the phone refuses a screenshot, as it does on a secure screen".to_owned());
    }
    let picture = Screenshot::decode(png).map_err(|error| format!("the screenshot is {error}"))?;
    // The system's bars stay visible above and below a secure window.
    let (rgb, margin) = (picture.rgb(), picture.rgb().len() / 10);
    if rgb[margin..rgb.len() - margin].iter().all(|&value| value == 0) {
        return Err("the screenshot is black, as it is on a secure screen".to_owned());
    }
    Ok(picture.shrunk(longest_side.max(1)).unwrap_or(picture))
}
