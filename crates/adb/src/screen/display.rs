//! The size and the screenshot of the display that is in use. A foldable has two, and `screencap` takes the first even
//! if that is off.

use super::output::CaptureOutput;
use crate::shell::{Runner, Shell};

#[derive(Default)]
pub struct Display {
    /// `None` until the first screenshot.
    has_several: Option<bool>,
}

impl Display {
    /// Runs one command line: `first`, then `wm size` and any screenshot, then `last`.
    pub async fn capture<S: Shell>(
        &mut self,
        runner: &Runner<S>,
        first: &str,
        with_screenshot: bool,
        last: &str,
    ) -> Result<CaptureOutput, S::Error> {
        // Folding changes both the size and the display, so they are read each time.
        let screencap = if with_screenshot { format!("; screencap -p{}", self.flag(runner).await?) } else { "".into() };
        let output = CaptureOutput::parse(runner.run(&format!("{first}wm size{screencap}{last}")).await?.bytes);
        if output.warns_of_several_displays() {
            self.has_several = Some(true);
        }
        Ok(output)
    }

    async fn flag<S: Shell>(&mut self, runner: &Runner<S>) -> Result<String, S::Error> {
        if self.has_several == Some(false) {
            return Ok(String::new());
        }
        let listing = runner.run("dumpsys display | grep -E 'mViewports=|DisplayDeviceInfo.*local:'").await?;
        let listing = listing.text();
        let has_several = *self.has_several.get_or_insert(physical_ids(&listing).min() != physical_ids(&listing).max());
        Ok(main_id(&listing).filter(|_| has_several).map(|id| format!(" -d {id}")).unwrap_or_default())
    }
}

/// A panel's `uniqueId` is `local:` and the id that `screencap` takes.
fn physical_ids(text: &str) -> impl Iterator<Item = u64> {
    text.split("local:").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}

/// The panel behind the logical display 0, which is the one that dumps and touches go by.
fn main_id(listing: &str) -> Option<u64> {
    let viewports = listing.split("DisplayViewport{").skip(1).filter_map(|rest| rest.split('}').next());
    viewports.filter(|viewport| viewport.contains(" displayId=0,")).find_map(|it| physical_ids(it).next())
}
