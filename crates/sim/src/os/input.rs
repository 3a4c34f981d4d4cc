//! What each action does to the phone.

use tapwright_agent::no_effect::{NO_FOCUS, no_such_app};
use tapwright_agent::{Action, Direction};

use super::perturbations::{ACTION_TIME, WAIT_TIME};
use super::{System, World};
use crate::kit::SystemKey;
use crate::ui::{Key, Kind, Overlay, POP_UPS, Screen, Touch, Value};

/// A field takes no more characters than this.
const LONGEST_TEXT: usize = 2000;

/// A system, and the screen that it shows.
pub struct Device {
    pub system: System,
    pub screen: Screen,
    /// Why the last action did nothing, where a real phone's driver would know that too.
    pub no_effect: Option<String>,
    /// Whether the last action was a tap that got lost.
    pub dropped_tap: bool,
}

/// A screen's handlers cannot be copied, but the same system always gives the same screen.
impl Clone for Device {
    fn clone(&self) -> Self {
        Self { no_effect: self.no_effect.clone(), dropped_tap: self.dropped_tap, ..Self::new(self.system.clone()) }
    }
}

impl Device {
    pub fn new(mut system: System) -> Self {
        Self { screen: Screen::of(&mut system), system, no_effect: None, dropped_tap: false }
    }

    pub fn act(&mut self, action: &Action) {
        self.no_effect = None;
        self.dropped_tap = false;
        if !action.reaches_the_phone() {
            return;
        }
        let elapsed = if *action == Action::Wait { WAIT_TIME } else { ACTION_TIME };
        let page = self.system.top_mut();
        page.loading = page.loading.saturating_sub(elapsed);
        let had_keyboard_for = page.focus.filter(|_| page.keyboard);
        self.system.toast = None;

        match action {
            Action::Tap { .. } if self.system.perturbations.drops_tap() => self.dropped_tap = true,
            Action::Tap { element } => self.touch_at(element.centre(), false),
            Action::LongPress { element } => self.touch_at(element.centre(), true),
            Action::DoubleTap { element } => {
                self.touch_at(element.centre(), false);
                self.screen = Screen::of(&mut self.system);
                self.touch_at(element.centre(), false);
            }
            Action::Type { .. } if self.focused_text().is_none() => self.no_effect = Some(NO_FOCUS.to_owned()),
            Action::Type { text } => self.edit_text(|old| *old = text.chars().take(LONGEST_TEXT).collect()),
            Action::Swipe { .. } | Action::SwipeBetween { .. } => self.swipe(action),
            Action::Launch { app } => self.launch(app),
            Action::Back => self.back(),
            Action::Home => self.system.home(),
            Action::Enter => self.enter(),
            _ => {}
        }
        self.maybe_pop_up();
        self.screen = Screen::of(&mut self.system);
        self.show_new_focus(had_keyboard_for);
    }

    fn touch_at(&mut self, point @ (x, y): (i32, i32), is_long: bool) {
        let size = self.system.config.display.size;
        match self.screen.key_at(point) {
            Some(SystemKey::Letter(letter)) => self.edit_text(|text| text.push(letter)),
            Some(SystemKey::Delete) => self.edit_text(|text| _ = text.pop()),
            Some(SystemKey::Back) => self.back(),
            Some(SystemKey::Home) => self.system.home(),
            None if self.screen.is_outside_overlay(point) => self.system.top_mut().overlay = None,
            None => {
                let Some(touch) = self.screen.touch_at(point, is_long).cloned() else { return };
                if self.system.top().overlay.is_none() {
                    self.system.last_touch = (x as f32 / size.width as f32, y as f32 / size.height as f32);
                }
                self.perform(touch);
            }
        }
    }

    fn perform(&mut self, touch: Touch) {
        self.system.top_mut().overlay = None;
        match touch {
            Touch::Use(key) => self.use_control(key),
            Touch::Set(key, value) => self.set(key, value),
            Touch::Pick(key, option) => {
                self.show(Overlay::Choice(key));
                self.system.top_mut().picked = Some(option);
            }
            Touch::Show(overlay) => self.show(overlay),
            Touch::Dismiss => {}
            Touch::Copy(text) => {
                self.system.clipboard = text;
                self.system.toast = Some(self.system.config.language.pick("Copied", "已复制").to_owned());
            }
            Touch::Cut(key, text) => {
                self.system.clipboard = text;
                self.set(key, "".into());
            }
            Touch::Up => self.leave(),
            Touch::Discard => self.system.close(),
        }
    }

    fn use_control(&mut self, key: Key) {
        let Some(control) = self.screen.control(key) else { return };
        match (&control.kind, &control.value) {
            (Kind::Press | Kind::Submit, _) => self.set(key, Value::Nothing),
            (Kind::Toggle, &Value::Flag(on)) => self.set(key, Value::Flag(!on)),
            (Kind::Field { .. }, _) => self.system.top_mut().focus(Some(key)),
            _ => {
                self.system.top_mut().scrolls.retain(|(list, _)| *list != Overlay::LIST);
                Overlay::of(control).into_iter().for_each(|overlay| self.show(overlay));
            }
        }
    }

    fn show(&mut self, overlay: Overlay) {
        let page = self.system.top_mut();
        page.keyboard = false;
        (page.overlay, page.picked) = (Some(overlay), None);
    }

    fn set(&mut self, key: Key, value: Value) {
        let Some(control) = self.screen.control(key) else { return };
        let edited = &mut self.system.top_mut().edited;
        if value != control.value && !edited.contains(&key) {
            edited.push(key);
        }
        (control.handler)(&mut self.system, value);
    }

    pub fn focused_text(&self) -> Option<String> {
        let page = self.system.top();
        match &page.overlay {
            Some(Overlay::Prompt { text, .. }) => Some(text.clone()),
            Some(_) => None,
            None => Some(self.screen.control(page.focus?)?.value.to_string()),
        }
    }

    fn edit_text(&mut self, edit: impl FnOnce(&mut String)) {
        let page = self.system.top_mut();
        match (&mut page.overlay, page.focus.and_then(|key| self.screen.control(key))) {
            (Some(Overlay::Prompt { text, .. }), _) => edit(text),
            (None, Some(field)) => {
                let mut text = field.value.to_string();
                edit(&mut text);
                self.set(field.key, Value::Text(text));
            }
            _ => {}
        }
    }

    fn enter(&mut self) {
        let page = self.system.top_mut();
        match (page.overlay.clone(), page.focus.and_then(|key| self.screen.control(key))) {
            (Some(Overlay::Prompt { key, text }), _) => self.perform(Touch::Set(key, Value::Text(text))),
            (None, Some(field)) => {
                page.keyboard = false;
                if let Kind::Field { enter: Some(button) } = field.kind
                    && (self.screen.hotspot(&Touch::Use(button)).is_some()
                        || self.screen.control(button).is_some_and(|it| matches!(it.kind, Kind::Submit)))
                {
                    self.use_control(button);
                }
            }
            _ => {}
        }
    }

    fn swipe(&mut self, action: &Action) {
        let Some(path @ [start, end]) = action.finger_path(self.system.config.display.size) else { return };
        if start == end {
            self.touch_at(start, true);
        } else if let Some(touch) = self.screen.slide(path).cloned() {
            self.perform(touch);
        } else if let Some((list, dp)) = self.screen.scroll(path) {
            self.system.top_mut().scroll(list, dp);
        } else if let Some(area) = self.screen.swipe_area_at(start) {
            (area.handler)(&mut self.system, Value::Direction(Direction::of(path)));
        }
    }

    /// Back closes a dialog, else the keyboard, else the page.
    fn back(&mut self) {
        let page = self.system.top_mut();
        if page.overlay.take().is_none() && !std::mem::take(&mut page.keyboard) {
            self.leave();
        }
    }

    fn leave(&mut self) {
        if self.screen.is_editor && !self.system.top().edited.is_empty() {
            self.show(Overlay::Discard);
        } else {
            self.system.close();
        }
    }

    /// An app goes by its name, its package or one word of its name, in any letter case.
    fn launch(&mut self, name: &str) {
        let is_it = |other: &str| other.eq_ignore_ascii_case(name.trim());
        let apps = || self.system.world.apps();
        let found = apps().find(|app| is_it(app.name) || is_it(app.package));
        let found = found.or_else(|| apps().find(|app| app.name.split(' ').any(is_it)));
        match found.map(|app| self.system.world.position(app.package)) {
            Some(app) => self.system.launch(app),
            None => self.no_effect = Some(no_such_app(name)),
        }
    }

    fn maybe_pop_up(&mut self) {
        let page = self.system.top();
        let is_idle = page.overlay.is_none() && page.loading == 0 && !page.keyboard;
        if is_idle
            && self.system.front != World::LAUNCHER
            && let Some(kind) = self.system.perturbations.pop_up(POP_UPS.len())
        {
            self.show(Overlay::PopUp(kind));
        }
    }

    /// The keyboard shortens the page, which then scrolls to keep the field in sight.
    fn show_new_focus(&mut self, had_keyboard_for: Option<Key>) {
        let page = self.system.top_mut();
        let field = page.focus.filter(|&field| page.keyboard && had_keyboard_for != Some(field));
        if let Some((list, dp)) = field.and_then(|field| self.screen.scroll_to_show(field)) {
            page.scroll(list, dp);
            self.screen = Screen::of(&mut self.system);
        }
    }
}
