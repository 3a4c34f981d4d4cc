//! Ties a control to any view. The ready-made looks are in `buttons`, `inputs` and `row`.

use std::cell::RefMut;

use super::{Composer, Control, Key, Kind, Touch, Value};
use crate::kit::{Theme, View};

/// A control that has no look yet.
#[derive(Clone, Copy)]
#[must_use = "a control needs a look"]
pub struct Handle<'a> {
    pub(super) composer: &'a Composer<'a>,
    pub(super) key: Key,
    index: usize,
    pub(super) is_enabled: bool,
}

impl<'a> Handle<'a> {
    pub(super) fn new(composer: &'a Composer<'a>, key: Key, index: usize) -> Self {
        Self { composer, key, index, is_enabled: true }
    }

    pub(super) fn theme(self) -> &'a Theme {
        &self.composer.theme
    }

    pub(super) fn control(self) -> RefMut<'a, Control> {
        RefMut::map(self.composer.controls.borrow_mut(), |controls| &mut controls[self.index])
    }

    pub(super) fn value(self) -> Value {
        self.control().value.clone()
    }

    /// A disabled control is greyed, and ignores touches.
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Names the dialog that the control opens.
    pub fn titled(self, title: &str) -> Self {
        title.clone_into(&mut self.control().title);
        self
    }

    /// Makes a choice's dialog wait for OK.
    pub fn needs_ok(self, needs_ok: bool) -> Self {
        self.control().needs_ok = needs_ok;
        self
    }

    /// Makes a date's calendar say what day it is, without which "next Friday" could not be found.
    pub fn showing_today(self) -> Self {
        self.control().shows_today = true;
        self
    }

    /// Makes the keyboard's enter key in this field press `button`.
    pub fn enter_presses(self, button: impl Into<Key>) -> Self {
        self.control().kind = Kind::Field { enter: Some(button.into()) };
        self
    }

    /// An item for [`Composer::menu`].
    pub fn item(self, label: &str) -> Key {
        self.titled(label).key
    }

    /// An item for a drawer or a sheet.
    pub fn icon_item(self, icon: &'static str, label: &str) -> Key {
        self.control().icon = icon;
        self.item(label)
    }

    /// A tap on `view` uses the control. If `view` is silent, only the screenshot shows where that is.
    pub fn on(self, view: View) -> View {
        self.touched(view, Touch::Use(self.key))
    }

    /// A long press on `view` uses the control.
    pub fn on_hold(self, mut view: View) -> View {
        view.flags.long_clickable = true;
        self.composer.mark(view, |hotspot| hotspot.hold = Some(Touch::Use(self.key)))
    }

    /// A tap on `view` gives the control this value. One control can have many such views.
    pub fn option(self, value: impl Into<Value>, view: View) -> View {
        self.touched(view, Touch::Set(self.key, value.into()))
    }

    /// The look of [`Ui::swipes`](super::Ui::swipes).
    pub fn over(self, view: View) -> View {
        self.composer.mark(view, |hotspot| hotspot.key = Some(self.key))
    }

    fn touched(self, mut view: View, touch: Touch) -> View {
        if view.id.is_empty() {
            self.key.name.clone_into(&mut view.id);
        }
        if !self.is_enabled {
            view.visit_mut(&mut |view| {
                view.flags.disabled = true;
                view.fill = view.fill.map(|_| self.theme().line);
                view.set_ink(self.theme().faint_ink.towards(self.theme().background, 0.4));
            });
            return view.clickable();
        }
        self.composer.mark(view.clickable(), |hotspot| (hotspot.key, hotspot.tap) = (Some(self.key), Some(touch)))
    }
}
