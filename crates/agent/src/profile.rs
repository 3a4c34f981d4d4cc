//! The families of models, by how they expect to be asked.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::reply::Syntax;
use crate::{Coordinates, PatchGrid};

/// A layout of messages and a form of replies, with its image size and its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Profile {
    /// For any instruction-tuned model: the `compact` list, one screenshot, the apps and the steps so far.
    #[default]
    General,
    /// For MobileRL-9B: the `mobilerl` tree, two screenshots and all earlier replies; boxes in 0-999.
    MobileRl,
    /// For AutoGLM-Phone: one screenshot and all earlier replies; points in thousandths.
    AutoGlm,
    /// For Qwen3-VL: one screenshot and a sentence for each step; a `mobile_use` call in JSON.
    Qwen3Vl,
    /// For Qwen3.5 and OpenMobile-2: three screenshots and all earlier replies; a `mobile_use` call in XML.
    Qwen35,
    /// For GUI-Owl: five screenshots with their replies, and a sentence for each older step; a `mobile_use` call.
    GuiOwl,
    /// For MAI-UI: three screenshots and all earlier replies; a `mobile_use` call.
    MaiUi,
    /// For UI-TARS: five screenshots and all earlier replies; calls such as `click(...)`, in the image's pixels.
    UiTars,
}

/// A name that is not a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown profile `{0}`; choose general, mobilerl, autoglm, qwen3vl, qwen35, guiowl, maiui or uitars")]
pub struct UnknownProfile(String);

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[
        Self::General,
        Self::MobileRl,
        Self::AutoGlm,
        Self::Qwen3Vl,
        Self::Qwen35,
        Self::GuiOwl,
        Self::MaiUi,
        Self::UiTars,
    ];

    /// No profile shows more [screenshots](Self::screenshots).
    pub const MOST_SCREENSHOTS: usize = 5;

    /// The name that `--profile` takes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::MobileRl => "mobilerl",
            Self::AutoGlm => "autoglm",
            Self::Qwen3Vl => "qwen3vl",
            Self::Qwen35 => "qwen35",
            Self::GuiOwl => "guiowl",
            Self::MaiUi => "maiui",
            Self::UiTars => "uitars",
        }
    }

    /// What its prompts and replies count in, unless a [`Prompt`](super::Prompt) says otherwise.
    pub const fn coordinates(self) -> Coordinates {
        match self {
            Self::UiTars => Coordinates::ImagePixels,
            _ => Coordinates::Thousandths,
        }
    }

    /// How many of the latest screenshots a prompt shows, with that of the screen now.
    pub const fn screenshots(self) -> usize {
        match self {
            Self::General | Self::AutoGlm | Self::Qwen3Vl => 1,
            Self::MobileRl => 2,
            Self::Qwen35 | Self::MaiUi => 3,
            Self::GuiOwl | Self::UiTars => Self::MOST_SCREENSHOTS,
        }
    }

    /// Whether a prompt lists the screen's elements even where it has a screenshot.
    pub const fn reads_dump(self) -> bool {
        matches!(self, Self::General | Self::MobileRl)
    }

    /// The special tokens that its prompts hold on purpose. In anybody else's words they are escaped.
    pub const fn special_tokens(self) -> &'static [&'static str] {
        match self.syntax() {
            Syntax::Do => &[],
            Syntax::ToolCall => &["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"],
            Syntax::UiTars => &crate::reply::ui_tars::BOX_TOKENS,
        }
    }

    pub(crate) const fn syntax(self) -> Syntax {
        match self {
            Self::General | Self::MobileRl | Self::AutoGlm => Syntax::Do,
            Self::Qwen3Vl | Self::Qwen35 | Self::GuiOwl | Self::MaiUi => Syntax::ToolCall,
            Self::UiTars => Syntax::UiTars,
        }
    }

    /// What its authors divide thousandths by.
    pub(crate) const fn far_edge(self) -> u32 {
        match self {
            Self::AutoGlm | Self::Qwen35 | Self::UiTars => 1000,
            _ => 999,
        }
    }

    pub(super) const fn max_pixels(self) -> Option<u32> {
        match self {
            Self::General => Some(1_000_000),
            // As in MobileRL's released configurations.
            Self::MobileRl => Some(500_000),
            _ => None,
        }
    }

    /// How its models resize an image, where their coordinates depend on that.
    pub(super) fn grid(self) -> Option<PatchGrid> {
        (self == Self::UiTars).then_some(PatchGrid::QWEN2_5_VL)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Also takes a name as its model spells it, such as `UI-TARS` or `qwen3.5`.
impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        let spelt = name.replace(['-', '_', '.'], "");
        let found = Self::ALL.iter().copied().find(|profile| profile.name().eq_ignore_ascii_case(&spelt));
        found.ok_or_else(|| UnknownProfile(name.to_owned()))
    }
}
