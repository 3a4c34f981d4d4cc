//! All the state of one phone. Each part has a lock of its own, and no one holds two.

mod files;
mod input_adapter;
mod preferences;
mod text_buffer;
mod transition;

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard};

pub use files::{Entry, FileError, Files, LARGEST_FILE};
pub use input_adapter::InputAdapter;
pub use preferences::{ADB_KEYBOARD, Preferences, STOCK_KEYBOARD};
pub use text_buffer::Edit;

use crate::wire::Links;
use crate::{Settings, Trouble, lock};

const HISTORY_LINES: usize = 256;
const HISTORY_LINE_BYTES: usize = 256;
/// What is left of an app that hides from accessibility services.
const HIDDEN_TREE: &str = r#"<node index="0" text="" resource-id="" class="" package="" bounds="[0,0][0,0]" />"#;

/// uiautomator2's server, while its process runs.
#[derive(Clone, Copy)]
pub struct Server {
    pub port: u16,
    pub is_listening: bool,
}

pub struct Machine {
    pub settings: Settings,
    pub links: Links,
    input_adapter: Mutex<InputAdapter>,
    files: Mutex<Files>,
    preferences: Mutex<Preferences>,
    /// How many more times each strikes; `None` for every time.
    faults: Mutex<HashMap<Trouble, Option<NonZeroU32>>>,
    server: Mutex<Option<Server>>,
    history: Mutex<VecDeque<String>>,
}

impl Machine {
    pub fn new(settings: Settings) -> Self {
        Self {
            links: Links::default(),
            input_adapter: Mutex::new(InputAdapter::new(&settings)),
            files: Mutex::default(),
            preferences: Mutex::default(),
            faults: Mutex::new(settings.faults.iter().map(|&fault| (fault, None)).collect()),
            server: Mutex::default(),
            history: Mutex::default(),
            settings,
        }
    }

    pub fn input_adapter(&self) -> MutexGuard<'_, InputAdapter> {
        let is_slow = self.has(Trouble::Slow);
        let mut input_adapter = lock(&self.input_adapter);
        input_adapter.is_slow = is_slow;
        input_adapter
    }

    /// The active window now, as `uiautomator dump` writes it.
    pub fn dump(&self) -> String {
        let mut xml = self.input_adapter().dump();
        if let Some(start) = xml.find("<node").filter(|_| self.triggers(Trouble::HiddenTree)) {
            xml.replace_range(start.., &format!("{HIDDEN_TREE}</hierarchy>"));
        }
        if self.triggers(Trouble::Rotation) {
            xml = xml.replacen("<hierarchy rotation=\"0\"", "<hierarchy rotation=\"1\"", 1);
        }
        xml
    }

    pub fn server(&self) -> MutexGuard<'_, Option<Server>> {
        lock(&self.server)
    }

    pub fn record(&self, line: &str) {
        let mut history = lock(&self.history);
        if history.len() == HISTORY_LINES {
            history.pop_front();
        }
        history.push_back(line[..line.floor_char_boundary(HISTORY_LINE_BYTES)].to_owned());
    }

    pub fn take_history(&self) -> Vec<String> {
        lock(&self.history).drain(..).collect()
    }

    pub fn files(&self) -> MutexGuard<'_, Files> {
        lock(&self.files)
    }

    pub fn preferences(&self) -> MutexGuard<'_, Preferences> {
        lock(&self.preferences)
    }

    /// The installed keyboards. One that is missing also leaves the settings, as it does when it is uninstalled.
    pub fn keyboards(&self) -> &'static [&'static str] {
        if !self.triggers(Trouble::NoAdbKeyboard) {
            return &[STOCK_KEYBOARD, ADB_KEYBOARD];
        }
        self.preferences().disable_keyboard(ADB_KEYBOARD);
        &[STOCK_KEYBOARD]
    }

    pub fn inject(&self, fault: Trouble, times: Option<NonZeroU32>) {
        lock(&self.faults).insert(fault, times);
    }

    /// Whether `fault` is on. This uses up none of its times.
    pub fn has(&self, fault: Trouble) -> bool {
        lock(&self.faults).contains_key(&fault)
    }

    /// Whether `fault` strikes now, which uses up one of its times.
    pub fn triggers(&self, fault: Trouble) -> bool {
        let mut faults = lock(&self.faults);
        let Some(&times) = faults.get(&fault) else { return false };
        match times.map(|times| NonZeroU32::new(times.get() - 1)) {
            Some(None) => faults.remove(&fault),
            left => faults.insert(fault, left.flatten()),
        };
        true
    }

    pub fn mend(&self) {
        lock(&self.faults).clear();
        self.links.go_online();
    }
}
