//! The kinds of thing that a screen shows.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Widget {
    Row,
    Switch,
    Checkbox,
    Radio,
    Button,
    Icon,
    Fab,
    Tab,
    Chip,
    Field,
    Slider,
    Link,
    /// A cell of a grid.
    Tile,
    /// A day of a calendar or a number on a dial.
    Key,
    /// Plain text or an icon, which serves as a landmark.
    #[default]
    Text,
}

impl Widget {
    /// Its name in phrase keys.
    pub fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Switch | Self::Checkbox | Self::Radio)
    }
}
