//! What a slow phone shows between two screens.

use std::sync::LazyLock;
use std::time::Instant;

use regex::{Captures, Regex};
use tapwright_agent::Screenshot;
use tapwright_sim::SimPhone;

/// The seconds until the app reacts, and those of its animation.
const DELAY: f64 = 0.6;
const SLIDE: f64 = 0.9;

static TOP_AND_BOTTOM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"( bounds="\[-?\d+,)(-?\d+)(\]\[-?\d+,)(-?\d+)"#).expect("the pattern is valid"));

pub struct Transition {
    before: SimPhone,
    start: Instant,
    /// The seconds that have passed on the phone alone, where `sleep` takes no time.
    slept: f64,
}

impl From<SimPhone> for Transition {
    fn from(before: SimPhone) -> Self {
        Self { before, start: Instant::now(), slept: 0.0 }
    }
}

impl Transition {
    pub fn pass(&mut self, seconds: f64) {
        self.slept += seconds;
    }

    pub fn skip_delay(&mut self) {
        self.slept = self.slept.max(DELAY);
    }

    pub fn xml(&self, after: &SimPhone) -> String {
        let Some(share) = self.offset() else { return self.before.xml() };
        let pixels = (share * f64::from(after.screen_size().height)) as i32;
        let lower = |edge: &str| edge.parse::<i32>().unwrap_or_default() + pixels;
        let shift = |it: &Captures| format!("{}{}{}{}", &it[1], lower(&it[2]), &it[3], lower(&it[4]));
        TOP_AND_BOTTOM.replace_all(&after.xml(), shift).into_owned()
    }

    pub fn screenshot(&self, after: &SimPhone, side: u32) -> Screenshot {
        let Some(share) = self.offset() else { return self.before.screenshot(side) };
        let (image, rows) = (after.screenshot(side), |it: &Screenshot| (share * f64::from(it.size().height)) as usize);
        let mut rgb = vec![128; rows(&image) * image.size().width as usize * 3];
        rgb.extend_from_slice(&image.rgb()[..image.rgb().len() - rgb.len()]);
        Screenshot::from_rgb(image.size(), rgb).expect("it has as many pixels as before")
    }

    /// How far below its place the new screen is, as a share of its height. `None` while the old one shows.
    fn offset(&self) -> Option<f64> {
        let sliding_for = self.slept + self.start.elapsed().as_secs_f64() - DELAY;
        (sliding_for >= 0.0).then(|| (1.0 - sliding_for / SLIDE).max(0.0) / 2.0)
    }
}
