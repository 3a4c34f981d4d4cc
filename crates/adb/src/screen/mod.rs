//! Reads a phone's screen once it has settled, so that the dump and the screenshot show the same thing.

mod display;
mod output;
mod settling;
mod windows;

use tapwright_agent::Observation;
use tapwright_screen::Dump;

use self::display::Display;
use self::output::DumpFailure;
use self::settling::{Look, Pace, Settling};
use crate::error::PhoneError;
use crate::phone::PhoneSettings;
use crate::shell::{Runner, Shell};

const DUMP_FILE: &str = "/data/local/tmp/tapwright-dump.xml";
/// A dump fails for a moment between two windows.
const DUMP_ATTEMPTS: usize = 3;
const FOCUS: &str = "; dumpsys window | grep -E 'mCurrentFocus|mFocusedApp'";
const STILL_MOVING: &str = "the screen keeps changing, so its dump and its screenshot may differ";

/// One reading of a phone's screen.
#[derive(Debug)]
#[non_exhaustive]
pub struct Capture {
    /// What a policy is shown.
    pub observation: Observation,
    /// The observation's screenshot as the phone sent it: a PNG file at full size.
    pub png: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct ScreenReader {
    display: Display,
    /// What the last capture saw, if it had to watch the screen settle.
    last_look: Option<Look>,
    /// Whether nothing has been done since the last capture.
    is_at_rest: bool,
}

impl ScreenReader {
    /// Makes the next capture wait for the screen to react.
    pub fn expect_change(&mut self) {
        self.is_at_rest = false;
    }

    pub async fn capture<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        image_side: Option<u32>,
        settings: &PhoneSettings,
    ) -> Result<Capture, S::Error> {
        let capture = self.read(runner, image_side, settings).await;
        self.is_at_rest = capture.is_ok();
        capture
    }

    async fn read<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        image_side: Option<u32>,
        settings: &PhoneSettings,
    ) -> Result<Capture, S::Error> {
        let side_without_dump = image_side.filter(|_| settings.skip_dump);
        if let Some(side) = side_without_dump
            && let Some(capture) = self.screenshot_alone(runner, side).await?
        {
            return Ok(capture);
        }
        let dumped = match self.live_dump(runner, image_side).await? {
            Some(dumped) => dumped,
            None => self.plain_dump(runner, image_side).await?,
        };
        let why = match dumped {
            Ok(capture) => return Ok(capture),
            Err(DumpFailure::Failed(cause)) if settings.require_dump => {
                return Err(runner.shell.error(PhoneError::NoDump(cause)));
            }
            Err(DumpFailure::Failed(cause)) => format!("the dump failed ({cause})"),
            Err(DumpFailure::Restless) => "the screen never settles, so there is no dump".to_owned(),
            Err(DumpFailure::Hidden) => "the app hides its elements, so there is no dump".to_owned(),
        };
        let output = self.display.capture(runner, "", true, FOCUS).await?;
        let capture = output.without_dump(image_side.unwrap_or(u32::MAX), &why);
        let mut capture = capture.map_err(|error| runner.shell.error(error))?;
        capture.observation.warnings.push(format!("{why}; going on with the screenshot alone"));
        Ok(capture)
    }

    /// `uiautomator dump` itself waits for a second without events, so the screenshot only has to follow it.
    async fn plain_dump<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        image_side: Option<u32>,
    ) -> Result<Result<Capture, DumpFailure>, S::Error> {
        self.last_look = None;
        // A failed dump exits with 0 and leaves any older file in place, so that goes first.
        let dump = format!("rm -f {DUMP_FILE}; uiautomator dump {DUMP_FILE}; ");
        let print = format!("; cat {DUMP_FILE} 2>/dev/null; rm -f {DUMP_FILE}");
        let mut attempt = 1;
        loop {
            let first = if attempt == 1 { dump.clone() } else { format!("sleep 0.5; {dump}") };
            let output = {
                let _until_the_file_is_gone = runner.shell.defer_exit();
                self.display.capture(runner, &first, image_side.is_some(), &print).await?
            };
            match output.dump() {
                Ok(dump) => return output.with_dump(dump, image_side).map(Ok).map_err(|it| runner.shell.error(it)),
                Err(DumpFailure::Failed(_)) if attempt < DUMP_ATTEMPTS => attempt += 1,
                Err(failure) => return Ok(Err(failure)),
            }
        }
    }

    /// Polls [`Shell::live_dump`], and takes the screenshot between the last two readings. `None` if there is none.
    async fn live_dump<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        image_side: Option<u32>,
    ) -> Result<Option<Result<Capture, DumpFailure>>, S::Error> {
        let read = async || Ok(runner.shell.live_dump().await?.map(|xml| windows::parse(&xml)));
        let look = |dump: &Result<Dump, DumpFailure>| match dump {
            Ok(dump) => Look::of_dump(dump),
            Err(DumpFailure::Hidden) => Look::Elements(Vec::new()),
            Err(_) => Look::Nothing,
        };
        let Some(first) = read().await? else { return Ok(None) };
        let mut settling = Settling::new(Pace::DUMPS, self.last_look.take(), self.is_at_rest, look(&first));
        let (dump, output) = loop {
            let output = if settling.may_end_next() {
                Some(self.display.capture(runner, &settling.pause(), image_side.is_some(), FOCUS).await?)
            } else {
                runner.run(&format!("{}true", settling.pause())).await?;
                None
            };
            let Some(dump) = read().await? else { return Ok(None) };
            settling.add(look(&dump));
            if let Some(output) = output.filter(|_| settling.is_over()) {
                break (dump, output);
            }
        };
        let is_still = settling.is_still();
        self.last_look = Some(settling.into_latest());
        let dump = match dump {
            Ok(dump) => windows::arranged(dump, output.focused_package()),
            Err(failure) => return Ok(Some(Err(failure))),
        };
        let mut capture = output.with_dump(dump, image_side).map_err(|error| runner.shell.error(error))?;
        capture.observation.warnings.extend((!is_still).then(|| STILL_MOVING.to_owned()));
        Ok(Some(Ok(capture)))
    }

    /// Polls the screenshot. `None` if there is none, as on a secure screen.
    async fn screenshot_alone<S: Shell>(&mut self, runner: &Runner<S>, side: u32) -> Result<Option<Capture>, S::Error> {
        let mut read = async |pause: &str| {
            let capture = self.display.capture(runner, pause, true, FOCUS).await?.without_dump(side, "");
            Ok(capture.ok().and_then(|it| Some((Look::of_screenshot(it.observation.screenshot.as_ref()?), it))))
        };
        // Screenshots are slow, and one taken at once would only show the start of an animation.
        let first_pause = if self.is_at_rest { String::new() } else { Pace::SCREENSHOTS.pause() };
        let Some((first, _)) = read(&first_pause).await? else { return Ok(None) };
        let mut settling = Settling::new(Pace::SCREENSHOTS, self.last_look.take(), self.is_at_rest, first);
        loop {
            let Some((look, capture)) = read(&settling.pause()).await? else { return Ok(None) };
            settling.add(look);
            if settling.is_over() {
                self.last_look = Some(settling.into_latest());
                return Ok(Some(capture));
            }
        }
    }
}
