//! Controls, their values, and what touching a view does.

use std::fmt;
use std::ops::RangeInclusive;

use tapwright_agent::Direction;

use super::Overlay;
use crate::os::dates::{self, Date, Time};
use crate::os::{Id, System};

/// Names a control on its page: `"save"`, or `("contact", id)` for one of many. The name is also its resource id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub name: &'static str,
    item: u64,
}

impl Key {
    pub const fn new(name: &'static str) -> Self {
        Self::numbered(name, 0)
    }

    pub const fn numbered(name: &'static str, item: u64) -> Self {
        Self { name, item }
    }
}

impl From<&'static str> for Key {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl From<(&'static str, Id)> for Key {
    fn from((name, id): (&'static str, Id)) -> Self {
        Self { name, item: id.0.into() }
    }
}

impl From<(&'static str, usize)> for Key {
    fn from((name, index): (&'static str, usize)) -> Self {
        Self { name, item: index as u64 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nothing,
    Flag(bool),
    Number(i32),
    /// A field's text, or a choice's option.
    Text(String),
    Date(Date),
    Time(Time),
    Direction(Direction),
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Flag, i32 => Number, &str => Text, &String => Text, String => Text, Date => Date, Time => Time);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing | Self::Direction(_) => Ok(()),
            Self::Flag(on) => f.write_str(if *on { "on" } else { "off" }),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Date(date) => f.write_str(&dates::day_label(*date)),
            Self::Time(time) => f.write_str(&dates::time_label(*time)),
        }
    }
}

/// Each kind is described at the method of [`Ui`](super::Ui) that makes it.
#[derive(Clone, Debug)]
pub enum Kind {
    Press,
    Submit,
    /// `verb` may be several ways to go ahead, with `|` between them.
    Confirm {
        question: String,
        verb: &'static str,
    },
    Toggle,
    Field {
        enter: Option<Key>,
    },
    Prompt,
    Choice {
        options: Vec<String>,
    },
    Date,
    Time,
    Number {
        range: RangeInclusive<i32>,
    },
    Menu {
        items: Vec<Key>,
        look: MenuLook,
    },
    Fact,
    SwipeArea,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuLook {
    Popup,
    Sheet,
    Drawer,
}

pub type Handler = Box<dyn Fn(&mut System, Value) + Send>;

pub struct Control {
    pub key: Key,
    pub kind: Kind,
    pub value: Value,
    /// What its dialog, or its item in a menu, is called.
    pub title: String,
    /// Of its item in a drawer or a sheet.
    pub icon: &'static str,
    /// Whether its dialog of options waits for OK.
    pub needs_ok: bool,
    /// Whether its calendar says what day it is.
    pub shows_today: bool,
    pub handler: Handler,
}

/// What a finger on a view brings about. Any touch also closes the open dialog or menu.
#[derive(Clone, Debug, PartialEq)]
pub enum Touch {
    /// Presses, flips or focuses the control, or opens its dialog.
    Use(Key),
    Set(Key, Value),
    /// Marks an option in a dialog that waits for OK.
    Pick(Key, String),
    Show(Overlay),
    Dismiss,
    Copy(String),
    Cut(Key, String),
    /// The arrow in the app bar.
    Up,
    /// Leaves an editor without saving.
    Discard,
}

/// What a tagged view is for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hotspot {
    /// The control that it shows, or the list that it is.
    pub key: Option<Key>,
    pub tap: Option<Touch>,
    pub hold: Option<Touch>,
}
