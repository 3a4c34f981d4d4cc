//! What a user can choose about a served policy.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Coordinates, Profile};

use crate::Error;

const ONE_DAY: u64 = 24 * 60 * 60;
/// One patch of the usual vision encoders, 28 by 28.
const FEWEST_PIXELS: u32 = 784;

/// How a [`Served`](crate::Served) policy asks its model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The layout of the messages, and the defaults of the settings below.
    pub profile: Profile,
    /// What boxes and points count. `None` is the profile's, unless the model has the name of a released one that
    /// counts otherwise, such as Qwen2.5-VL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordinates: Option<Coordinates>,
    /// A text that takes the place of the profile's system prompt.
    pub system_prompt: Option<String>,
    /// Sends no images, for a model that reads none.
    pub text_only: bool,
    /// `None` is the profile's, 0.
    pub temperature: Option<f64>,
    /// The longest reply; `None` is the profile's.
    pub max_tokens: Option<u32>,
    /// The most pixels of one image; `None` is the profile's.
    pub max_pixels: Option<u32>,
    /// Seconds for one request. The default is 300, since a reply may first wait in the server's queue.
    pub time_limit: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            profile: Profile::default(),
            coordinates: None,
            system_prompt: None,
            text_only: false,
            temperature: None,
            max_tokens: None,
            max_pixels: None,
            time_limit: 300,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let rules = [
            (self.temperature.is_none_or(|it| (0.0..=2.0).contains(&it)), "the temperature", "from 0 to 2"),
            (self.max_tokens != Some(0), "the token limit", "at least 1"),
            (self.max_pixels.is_none_or(|it| it >= FEWEST_PIXELS), "the pixel limit", "at least 784 (width × height)"),
            ((1..=ONE_DAY).contains(&self.time_limit), "the time limit", "from 1 to 86400 seconds"),
            (self.system_prompt.as_ref().is_none_or(|it| !it.trim().is_empty()), "the system prompt", "some text"),
        ];
        match rules.into_iter().find(|(holds, ..)| !holds) {
            Some((_, name, expected)) => Err(Error::Setting { name, expected }),
            None => Ok(()),
        }
    }
}
