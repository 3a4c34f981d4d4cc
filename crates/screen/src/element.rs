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
    ///
    /// A field's value comes first, unless the field is [`Flag::Empty`]. It is a JSON string if it could be misread.
    pub text: String,
    /// Exactly what a field holds, with dots for a password. Where the dump has no hints, this may be the hint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The last part of the resource id, for a control without `text`. Otherwise empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What it does and the state it is in.
    pub flags: Flags,
    /// Its box in pixels, clipped to the screen. That of a toast is empty, since a dump does not give its place.
    pub bounds: Rect,
    /// For a [`Flag::Covered`] element, the `id` of the control that takes a touch on its middle, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<usize>,
    /// The index of its node in [`Trace::nodes`](crate::Trace::nodes).
    #[serde(skip)]
    pub node: usize,
}

impl Element {
    /// Whether it answers a touch or takes text.
    pub fn is_control(&self) -> bool {
        [Flag::Clickable, Flag::LongClickable, Flag::Checkable, Flag::Editable].iter().any(|&flag| self.flags.has(flag))
    }

    /// Whether a touch can reach it.
    pub fn is_reachable(&self) -> bool {
        !self.flags.has(Flag::Covered) && !self.bounds.is_empty()
    }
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
    /// It has the focus: typed text goes to it if it is `Editable`, and a television's remote acts on it.
    Focused,
    /// It cannot be seen. Only [`Options::remain_nodes`](crate::Options::remain_nodes) keeps such an element.
    Offscreen,
    /// A field without a value, so that its label is only its hint or description.
    Empty,
    /// No touch can reach it: it lies under something that takes touches, or is scrolled out of its list.
    Covered,
}

impl Flag {
    const ALL: [Self; 14] = [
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
        Self::Empty,
        Self::Covered,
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
            Self::Empty => "empty",
            Self::Covered => "covered",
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
