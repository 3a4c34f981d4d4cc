//! What an agent can see and use: the elements of the `compact` format.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Rect;

/// A control with its label, or a text that stands alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Element {
    /// Its index among the screen's elements, which are in the dump's order.
    pub id: usize,
    /// The `id` of the nearest element around it.
    pub parent: Option<usize>,
    /// The class after its last dot, such as `Button`.
    pub class: String,
    /// Its texts, descriptions and hints on one line, in reading order, joined by ` | `.
    pub text: String,
    /// The last part of the resource id, for a control without `text`. Otherwise empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What it does and the state it is in.
    pub flags: Flags,
    /// Its box in pixels, clipped to the screen.
    pub bounds: Rect,
}

/// One ability or state of an [`Element`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// It answers a tap.
    Clickable,
    /// It answers a long press.
    LongClickable,
    /// It answers a swipe.
    Scrollable,
    /// It takes typed text.
    Editable,
    /// It is a toggle, and so either `Checked` or `Unchecked`.
    Checkable,
    /// A toggle that is on.
    Checked,
    /// A toggle that is off.
    Unchecked,
    /// The current one of a set, such as the open tab.
    Selected,
    /// A field that hides what is typed.
    Password,
    /// It is greyed out and does not answer.
    Disabled,
    /// The editable field that typed text goes to.
    Focused,
    /// It cannot be seen. Only [`Options::remain_nodes`](crate::Options::remain_nodes) keeps such an element.
    Offscreen,
}

impl Flag {
    const ALL: [Self; 12] = [
        Self::Clickable,
        Self::LongClickable,
        Self::Scrollable,
        Self::Editable,
        Self::Checkable,
        Self::Checked,
        Self::Unchecked,
        Self::Selected,
        Self::Password,
        Self::Disabled,
        Self::Focused,
        Self::Offscreen,
    ];

    /// The name in JSON, which is the XML attribute's where there is one.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clickable => "clickable",
            Self::LongClickable => "long-clickable",
            Self::Scrollable => "scrollable",
            Self::Editable => "editable",
            Self::Checkable => "checkable",
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Selected => "selected",
            Self::Password => "password",
            Self::Disabled => "disabled",
            Self::Focused => "focused",
            Self::Offscreen => "offscreen",
        }
    }
}

/// A set of [`Flag`]s. As JSON it is a list of their names.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    /// Whether `flag` is in the set.
    #[inline]
    pub const fn has(self, flag: Flag) -> bool {
        self.0 & (1 << flag as u16) != 0
    }

    /// The flags in the set, in the order of their declaration.
    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.has(flag))
    }

    pub(crate) fn add_if(&mut self, condition: bool, flag: Flag) {
        self.0 |= u16::from(condition) << flag as u16;
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Serialize for Flags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Flag::name))
    }
}
