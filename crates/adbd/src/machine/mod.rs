//! All the state of one phone. Each part has a lock of its own, and no one holds two.

mod draft;
mod files;
mod handset;
mod preferences;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard};

pub use draft::Edit;
pub use files::{Entry, FileError, Files, LARGEST_FILE};
pub use handset::{Handset, Look};
pub use preferences::{ADB_KEYBOARD, Preferences, STOCK_KEYBOARD};

use crate::wire::Links;
use crate::{Settings, Trouble, lock};

pub struct Machine {
    pub settings: Settings,
    pub links: Links,
    handset: Mutex<Handset>,
    files: Mutex<Files>,
    preferences: Mutex<Preferences>,
    /// How many more times each strikes; `None` for every time.
    troubles: Mutex<HashMap<Trouble, Option<NonZeroU32>>>,
}

impl Machine {
    pub fn new(settings: Settings) -> Self {
        Self {
            links: Links::default(),
            handset: Mutex::new(Handset::new(settings.seed)),
            files: Mutex::default(),
            preferences: Mutex::default(),
            troubles: Mutex::new(settings.troubles.iter().map(|&trouble| (trouble, None)).collect()),
            settings,
        }
    }

    pub fn handset(&self) -> MutexGuard<'_, Handset> {
        lock(&self.handset)
    }

    pub fn files(&self) -> MutexGuard<'_, Files> {
        lock(&self.files)
    }

    pub fn preferences(&self) -> MutexGuard<'_, Preferences> {
        lock(&self.preferences)
    }

    /// The installed keyboards. One that is missing also leaves the settings, as it does when it is uninstalled.
    pub fn keyboards(&self) -> &'static [&'static str] {
        if !self.strikes(Trouble::NoAdbKeyboard) {
            return &[STOCK_KEYBOARD, ADB_KEYBOARD];
        }
        self.preferences().disable_keyboard(ADB_KEYBOARD);
        &[STOCK_KEYBOARD]
    }

    pub fn inject(&self, trouble: Trouble, times: Option<NonZeroU32>) {
        lock(&self.troubles).insert(trouble, times);
    }

    /// Whether `trouble` strikes now, which uses up one of its times.
    pub fn strikes(&self, trouble: Trouble) -> bool {
        let mut troubles = lock(&self.troubles);
        let Some(&times) = troubles.get(&trouble) else { return false };
        match times.map(|times| NonZeroU32::new(times.get() - 1)) {
            Some(None) => troubles.remove(&trouble),
            left => troubles.insert(trouble, left.flatten()),
        };
        true
    }

    pub fn mend(&self) {
        lock(&self.troubles).clear();
        self.links.go_online();
    }
}
