//! The settings of a prompt, and the images and coordinates that follow from them.

use super::grid::PatchGrid;
use crate::profile::Profile;
use crate::reply::space::Space;
use crate::{Coordinates, Observation, Screenshot, Turn};

/// How turns are put to a model.
///
/// ```
/// use tapwright_agent::{Observation, Prompt, Role, Turn};
/// use tapwright_screen::Dump;
///
/// let dump = Dump::parse(r#"<hierarchy><node text="Wi-Fi" bounds="[0,0][1080,2400]"/></hierarchy>"#)?;
/// let messages = Prompt::default().messages(&Turn::new("Turn on Wi-Fi", Observation::new(dump, None)));
/// assert_eq!(messages.iter().map(|message| message.role).collect::<Vec<_>>(), [Role::System, Role::User]);
/// # Ok::<(), tapwright_screen::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// The layout.
    pub profile: Profile,
    /// What boxes and points count, in the prompt and in replies; `None` for the profile's.
    pub coordinates: Option<Coordinates>,
    /// Takes the place of the profile's system prompt, word for word.
    pub system: Option<String>,
    /// Leaves out all images.
    pub text_only: bool,
    /// The most pixels of one image; `None` for the profile's bound.
    pub max_pixels: Option<u32>,
    /// Today's date in words, which the system prompt of [`Profile::AutoGlm`] states if it is given.
    pub today: Option<String>,
    /// How the model resizes the images that it is given, where that is known; `None` for the profile's way.
    pub grid: Option<PatchGrid>,
}

impl Prompt {
    /// Those that are set, or else the profile's.
    pub fn coordinates(&self) -> Coordinates {
        self.coordinates.unwrap_or(self.profile.coordinates())
    }

    /// The largest x and y that the model is asked for on this screen.
    pub fn max_coordinates(&self, observation: &Observation) -> [u32; 2] {
        self.space(observation).largest()
    }

    pub(crate) fn space(&self, observation: &Observation) -> Space {
        let screenshot = observation.screenshot.as_ref().filter(|_| !self.text_only);
        let sent = screenshot.map(|it| it.size_with_max_pixels(self.pixel_bound().unwrap_or(u32::MAX)));
        let seen = |sent| self.grid.or(self.profile.grid()).map_or(sent, |grid| grid.smart_resize(sent));
        Space::new(self.profile, self.coordinates(), observation.dump.screen(), sent.map(seen))
    }

    /// The longer side of the screenshots that a phone should take; `None` if no image is shown.
    pub fn image_side(&self) -> Option<u32> {
        (!self.text_only).then(|| match self.pixel_bound() {
            // Enough for a screen four times as long as it is wide.
            Some(pixels) if self.profile == Profile::General => (2 * pixels.isqrt()).min(FULL_SIZE),
            _ => FULL_SIZE,
        })
    }

    /// Whether the model is shown the screen's elements whenever there are any. Otherwise a phone need take no dump.
    pub fn reads_dump(&self) -> bool {
        self.text_only || self.profile.reads_dump()
    }

    fn pixel_bound(&self) -> Option<u32> {
        self.max_pixels.or(self.profile.max_pixels())
    }

    /// The screenshot of `observation`, as the model gets it.
    pub fn image(&self, observation: &Observation) -> Option<Screenshot> {
        self.as_shown(observation.screenshot.as_ref()?)
    }

    /// The screenshot that an earlier step of `turn` was decided on, if the profile still shows it.
    pub(crate) fn earlier_image(&self, turn: &Turn, step: usize) -> Option<Screenshot> {
        self.as_shown(turn.screenshot_at(step).filter(|_| step + self.profile.screenshots() > turn.history.len())?)
    }

    fn as_shown(&self, screenshot: &Screenshot) -> Option<Screenshot> {
        (!self.text_only).then(|| screenshot.with_max_pixels(self.pixel_bound().unwrap_or(u32::MAX)))
    }
}

/// No screen is longer.
const FULL_SIZE: u32 = 8192;
