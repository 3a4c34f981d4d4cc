//! The looks of controls that one tap uses: buttons and toggles.

use super::{Handle, Value};
use crate::kit::{Emphasis, Toggle, View};

impl Handle<'_> {
    /// The page's main button.
    pub fn button(self, label: &str) -> View {
        self.on(self.theme().button(label, None, Emphasis::Filled(self.theme().accent)))
    }

    pub fn outlined_button(self, label: &str, icon: Option<&str>) -> View {
        self.on(self.theme().button(label, icon, Emphasis::Outlined))
    }

    pub fn text_button(self, label: &str) -> View {
        self.on(self.theme().button(label, None, Emphasis::Flat))
    }

    /// A Material icon, such as `delete`, with its content description.
    pub fn icon(self, name: &str, description: &str) -> View {
        self.on(self.theme().icon_button(name, description, self.theme().ink))
    }

    /// A floating action button, for [`Scaffold::fab`](super::Scaffold::fab).
    pub fn fab(self, icon: &str, description: &str) -> View {
        self.on(self.theme().fab(icon, description))
    }

    pub fn chip(self, label: &str) -> View {
        self.on(self.theme().chip(label, false).class(View::BUTTON))
    }

    /// A toggle as a bare switch or check box, as at the end of a row that opens something else.
    pub fn bare(self, kind: Toggle, description: &str) -> View {
        self.on(self.theme().toggle(kind, self.state() == Some(true)).described(description))
    }

    /// A toggle as an icon, such as a star. Each of `off` and `on` is an icon and what a tap on it would do.
    pub fn toggle_icon(self, off: (&str, &str), on: (&str, &str)) -> View {
        let is_on = self.state() == Some(true);
        let ((name, description), ink) = if is_on { (on, self.theme().accent) } else { (off, self.theme().ink) };
        self.on(self.theme().icon_button(name, description, ink))
    }

    /// `None` if this is no toggle.
    pub(super) fn state(self) -> Option<bool> {
        if let Value::Flag(on) = self.value() { Some(on) } else { None }
    }
}
