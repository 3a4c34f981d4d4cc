//! What a scene knows about each thing on it, so that tasks can refer to it.

use tapwright_screen::Rect;

use super::lexicon::Control;
use super::widget::Widget;
use crate::kit::Colour;

pub struct Target<'a> {
    pub widget: Widget,
    /// Its own words in the dump; empty if it has none.
    pub label: String,
    /// Its second line.
    pub detail: String,
    /// What it means, where its app or the lexicon says.
    pub control: Option<&'a Control>,
    /// The well-known icon that it shows.
    pub icon: Option<&'a Control>,
    /// Whether its resource id says what it does.
    pub telling_id: bool,
    /// Unless it is grey.
    pub colour: Option<Colour>,
    /// The list or strip that it can be counted in, as a key under `noun`.
    pub series: Option<&'static str>,
    /// The row or caption that it belongs to.
    pub owner: Option<usize>,
    /// The switch, field or slider that this row or caption names.
    pub operates: Option<usize>,
    /// Checked or selected, for what can be.
    pub on: Option<bool>,
    pub bounds: Rect,
    /// Whether most of it is on screen.
    pub visible: bool,
    /// Whether it is visible, takes touches and is an element of the dump.
    pub tappable: bool,
    pub focused: bool,
}

impl Target<'_> {
    /// What it looks like, where `widget` is what it does: a row that holds a switch is a row.
    pub fn shape(&self) -> Widget {
        if self.operates.is_some() { Widget::Row } else { self.widget }
    }

    /// Whether it has this id in the lexicon, or that control's icon.
    pub fn is(&self, id: &str) -> bool {
        [self.control, self.icon].iter().flatten().any(|control| control.id == id)
    }

    /// Whether only its image says what it does.
    pub fn is_mute(&self) -> bool {
        self.label.is_empty() && !self.telling_id
    }
}
