//! What can lie over a page. The system keeps these, so apps need no state for their dialogs.

use super::{Composer, Control, Key, Kind, MenuLook, Value};
use crate::kit::{Layer, View};
use crate::os::dates::{Date, Time};

#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    Menu(Key),
    /// Cut, Copy and Paste, for the whole text of a field or a fact.
    TextMenu(Key),
    Confirm(Key),
    Choice(Key),
    Prompt {
        key: Key,
        text: String,
    },
    /// `month` is the first day of the month on show.
    Calendar {
        key: Key,
        picked: Date,
        month: Date,
    },
    Dial {
        key: Key,
        picked: Time,
        shows_minutes: bool,
    },
    /// Asks whether to leave an editor.
    Discard,
    /// One of [`POP_UPS`](super::POP_UPS).
    PopUp(usize),
    /// One of [`PERMISSIONS`](super::PERMISSIONS).
    Permission(usize),
}

impl Overlay {
    /// The list inside a dialog or a menu.
    pub const LIST: Key = Key::new("select_dialog_listview");
    /// The dialog or menu itself.
    pub const PANEL: Key = Key::new("panel");

    /// What using `control` opens.
    pub fn of(control: &Control) -> Option<Self> {
        let key = control.key;
        Some(match (&control.kind, &control.value) {
            (Kind::Menu { .. }, _) => Self::Menu(key),
            (Kind::Confirm { .. }, _) => Self::Confirm(key),
            (Kind::Choice { .. }, _) => Self::Choice(key),
            (Kind::Prompt, text) => Self::Prompt { key, text: text.to_string() },
            (Kind::Date, &Value::Date(picked)) => Self::Calendar { key, picked, month: picked.first_of_month() },
            (Kind::Time, &Value::Time(picked)) => Self::Dial { key, picked, shows_minutes: false },
            _ => return None,
        })
    }

    /// The control that it belongs to.
    pub fn key(&self) -> Option<Key> {
        match *self {
            Self::Menu(key) | Self::TextMenu(key) | Self::Confirm(key) | Self::Choice(key) => Some(key),
            Self::Prompt { key, .. } | Self::Calendar { key, .. } | Self::Dial { key, .. } => Some(key),
            Self::Discard | Self::PopUp(_) | Self::Permission(_) => None,
        }
    }

    /// Its views and its kind of window, which is `Activity` if it lies in the page's own; `None` if its control has left the page.
    pub(super) fn build(&self, composer: &Composer) -> Option<(View, Layer)> {
        let controls = composer.controls.borrow();
        let control = || controls.iter().find(|control| Some(control.key) == self.key());
        let (panel, layer) = match *self {
            Self::Menu(_) => {
                let menu = control()?;
                let Kind::Menu { items, look } = &menu.kind else { return None };
                let items = items.iter().filter_map(|&item| controls.iter().find(|control| control.key == item));
                let items = Vec::from_iter(items);
                match look {
                    MenuLook::Popup => (composer.item_menu(&items), Layer::Menu),
                    MenuLook::Sheet => return Some((composer.sheet(menu, &items), Layer::Activity)),
                    MenuLook::Drawer => return Some((composer.drawer(menu, &items), Layer::Activity)),
                }
            }
            Self::TextMenu(_) => (composer.text_menu(control()?), Layer::Menu),
            Self::Confirm(_) => (composer.confirm_dialog(control()?), Layer::Dialog),
            Self::Choice(_) => (composer.choice_dialog(control()?), Layer::Dialog),
            Self::Prompt { ref text, .. } => (composer.prompt_dialog(control()?, text), Layer::Dialog),
            Self::Calendar { picked, month, .. } => (composer.calendar(control()?, picked, month), Layer::Dialog),
            Self::Dial { picked, shows_minutes, .. } => {
                (composer.dial(control()?.key, picked, shows_minutes), Layer::Dialog)
            }
            Self::Discard => (composer.discard_dialog(), Layer::Dialog),
            Self::PopUp(kind) => (composer.pop_up(kind), Layer::Dialog),
            Self::Permission(kind) => (composer.permission_dialog(kind), Layer::Dialog),
        };
        Some((composer.mark(panel, |hotspot| hotspot.key = Some(Self::PANEL)), layer))
    }
}
