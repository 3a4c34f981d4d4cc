//! All the state of one phone. Each part has a lock of its own, and no one holds two.

mod files;
mod input_adapter;
mod preferences;
mod text_buffer;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard};

pub use files::{Entry, FileError, Files, LARGEST_FILE};
pub use input_adapter::{Capture, InputAdapter};
pub use preferences::{ADB_KEYBOARD, Preferences, STOCK_KEYBOARD};
pub use text_buffer::Edit;

use crate::wire::Links;
use crate::{Settings, Trouble, lock};

pub struct Machine {
    pub settings: Settings,
    pub links: Links,
    input_adapter: Mutex<InputAdapter>,
    files: Mutex<Files>,
    preferences: Mutex<Preferences>,
    /// How many more times each strikes; `None` for every time.
    faults: Mutex<HashMap<Trouble, Option<NonZeroU32>>>,
}

impl Machine {
    pub fn new(settings: Settings) -> Self {
        Self {
            links: Links::default(),
            input_adapter: Mutex::new(InputAdapter::new(&settings)),
            files: Mutex::default(),
            preferences: Mutex::default(),
            faults: Mutex::new(settings.faults.iter().map(|&fault| (fault, None)).collect()),
            settings,
        }
    }

    pub fn input_adapter(&self) -> MutexGuard<'_, InputAdapter> {
        lock(&self.input_adapter)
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
