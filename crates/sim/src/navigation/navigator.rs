//! How each kind of control is worked, whatever its look.

use tapwright_agent::{Action, Cue, Direction, Distance};

use super::plan::{DONE, Plan, make};
use super::subject;
use crate::os::dates::{Date, Time, time};
use crate::os::{Device, System, dates};
use crate::ui::{Key, Kind, Overlay, Screen, Touch, Value};

/// The expert on the open page.
pub struct Navigator<'a> {
    pub system: &'a System,
    pub screen: &'a Screen,
    instruction: &'a str,
}

impl<'a> Navigator<'a> {
    pub fn new(device: &'a Device, instruction: &'a str) -> Self {
        Self { system: &device.system, screen: &device.screen, instruction }
    }

    /// Whether the page has this control, in sight or not.
    pub fn has(&self, key: impl Into<Key>) -> bool {
        self.screen.control(key.into()).is_some()
    }

    /// Whether the instruction has these very words, so that a policy could copy them.
    pub fn is_given(&self, text: &str) -> bool {
        subject::quotes(self.instruction, text)
    }

    /// Ends the episode: the phone offers no way.
    pub fn give_up(&self) -> Plan {
        make(Action::Finish { message: None }, Cue::Impossible, "")
    }

    /// Presses the control, through its menu and its confirmation if it has them. This is never done: a recipe gets
    /// past it only because the press changes the page or the data.
    pub fn press(&self, key: impl Into<Key>) -> Plan {
        let key = key.into();
        if self.overlay() == Some(&Overlay::Confirm(key)) {
            return self.touch(&Touch::Set(key, Value::Nothing));
        }
        let holds_it = |kind: &Kind| matches!(kind, Kind::Menu { items, .. } if items.contains(&key));
        let menu = self.screen.controls.iter().find(|control| holds_it(&control.kind));
        match menu.filter(|_| self.screen.hotspot(&Touch::Use(key)).is_none()) {
            Some(menu) => self.press(menu.key),
            None => self.touch(&Touch::Use(key)),
        }
    }

    /// Until the control has this value.
    pub fn set(&self, key: impl Into<Key>, value: impl Into<Value>) -> Plan {
        let (key, value) = (key.into(), value.into());
        let Some(control) = self.screen.control(key) else { return self.give_up() };
        let direct = Touch::Set(key, value.clone());
        match (&control.kind, value) {
            (_, value) if value == control.value => DONE,
            (Kind::Field { .. }, Value::Text(text)) => self.fill(key, &control.value.to_string(), text),
            // An option on the page, or the OK of a dialog that holds the right value.
            _ if self.screen.hotspot(&direct).is_some() => self.touch(&direct),
            (Kind::Choice { options }, Value::Text(text)) if !options.contains(&text) => self.give_up(),
            (Kind::Number { .. }, Value::Number(number)) => self.step_towards(key, &control.value, number),
            (_, value) => match (self.overlay().filter(|overlay| overlay.key() == Some(key)), value) {
                (Some(Overlay::Prompt { .. }), Value::Text(text)) if text.is_empty() => {
                    self.touch(&Touch::Show(Overlay::Prompt { key, text }))
                }
                (Some(Overlay::Prompt { .. }), Value::Text(text)) => type_in(text),
                (Some(&Overlay::Calendar { picked, month, .. }), Value::Date(date)) => {
                    self.touch(&Touch::Show(towards_date(key, picked, month, date)))
                }
                (Some(&Overlay::Dial { picked, shows_minutes, .. }), Value::Time(wanted)) => {
                    towards_time(key, picked, shows_minutes, wanted)
                        .map_or(self.give_up(), |dial| self.touch(&Touch::Show(dial)))
                }
                _ => self.press(key),
            },
        }
    }

    /// A swipe from the middle of the screen, for [`Ui::swipes`](crate::ui::Ui::swipes).
    pub fn swipe(&self, direction: Direction) -> Plan {
        self.uncover()?;
        make(Action::Swipe { direction, distance: Distance::Medium, element: None }, Cue::Hidden, "")
    }

    fn fill(&self, key: Key, old: &str, text: String) -> Plan {
        let direct = Touch::Set(key, Value::Text(text.clone()));
        if text.is_empty() {
            let has_button = self.screen.hotspot(&direct).is_some();
            return if has_button {
                self.touch(&direct)
            } else {
                self.text_menu(key, &Touch::Cut(key, old.to_owned()))
            };
        }
        if self.system.clipboard == text && !self.is_given(&text) {
            return self.text_menu(key, &direct);
        }
        self.uncover()?;
        if self.system.top().focus == Some(key) { type_in(text) } else { self.press(key) }
    }

    /// Chooses `item` in the menu that a long press on a field or a fact opens.
    pub fn text_menu(&self, key: Key, item: &Touch) -> Plan {
        let menu = Overlay::TextMenu(key);
        if self.overlay() == Some(&menu) {
            return if self.screen.hotspot(item).is_some() { self.touch(item) } else { self.give_up() };
        }
        self.touch(&Touch::Show(menu))
    }

    /// A stepper only offers the numbers next to its own.
    fn step_towards(&self, key: Key, value: &Value, wanted: i32) -> Plan {
        let &Value::Number(number) = value else { return self.give_up() };
        self.touch(&Touch::Set(key, Value::Number(number + (wanted - number).signum())))
    }

    /// One move towards leaving the page.
    pub fn back(&self) -> Plan {
        let way_out = match self.overlay() {
            Some(Overlay::Discard) => Touch::Discard,
            // Back would only close the keyboard.
            None if self.system.top().keyboard && self.screen.hotspot(&Touch::Up).is_some() => Touch::Up,
            _ => return make(Action::Back, Cue::InTheWay, ""),
        };
        self.touch(&way_out).map_break(|it| super::Move { cue: Cue::InTheWay, ..it })
    }

    /// Until no dialog or menu lies over the page.
    pub fn uncover(&self) -> Plan {
        if self.overlay().is_some() { make(Action::Back, Cue::InTheWay, "") } else { DONE }
    }

    fn overlay(&self) -> Option<&'a Overlay> {
        self.system.top().overlay.as_ref()
    }
}

fn type_in(text: String) -> Plan {
    make(Action::Type { text: text.clone() }, Cue::FieldReady, text)
}

/// The calendar after the next tap.
fn towards_date(key: Key, picked: Date, month: Date, wanted: Date) -> Overlay {
    let (picked, day_in_month) = match wanted.first_of_month().cmp(&month) {
        std::cmp::Ordering::Less => (picked, dates::after(month, -1)),
        std::cmp::Ordering::Equal => (wanted, month),
        std::cmp::Ordering::Greater => (picked, dates::after(month.last_of_month(), 1)),
    };
    Overlay::Calendar { key, picked, month: day_in_month.first_of_month() }
}

/// The dial after the next tap: the hour, then the minutes, then AM or PM. `None` for a time between its marks.
fn towards_time(key: Key, picked: Time, shows_minutes: bool, wanted: Time) -> Option<Overlay> {
    let (hour, minute) = (picked.hour(), picked.minute());
    let (hour, minute, shows_minutes) = match (hour % 12 == wanted.hour() % 12, minute == wanted.minute()) {
        (false, _) if shows_minutes => (hour, minute, false),
        (false, _) => (hour / 12 * 12 + wanted.hour() % 12, minute, true),
        (true, false) if wanted.minute() % 5 != 0 => return None,
        (true, false) => (hour, if shows_minutes { wanted.minute() } else { minute }, true),
        (true, true) => (wanted.hour(), minute, shows_minutes),
    };
    Some(Overlay::Dial { key, picked: time(hour, minute, 0, 0), shows_minutes })
}
