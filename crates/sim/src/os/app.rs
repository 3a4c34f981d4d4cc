//! What an app must provide.

use std::fmt::Debug;

use super::{DeviceConfig, Entry};
use crate::kit::Toolkit;
use crate::rng::Rng;
use crate::ui::{Scaffold, Ui};

/// How an app shows up in the launcher and in dumps.
#[derive(Clone, Copy, Debug)]
pub struct AppInfo {
    pub name: &'static str,
    pub package: &'static str,
    /// A Material Icons name.
    pub icon: &'static str,
    /// Of its brand, in degrees.
    pub hue: f32,
    pub toolkit: Toolkit,
    /// Kept for the `app` split: it is not even installed in other tasks.
    pub held_out: bool,
}

/// An app. The type itself is the app's saved data, all of which is judged: a task fails if it differs in any way
/// from what the task wants. So whatever changes by merely looking around belongs in [`App::Draft`].
pub trait App: Clone + PartialEq + Send + Sync + 'static {
    /// Which page is open, and about what. The default is the first page.
    type Page: Clone + PartialEq + Debug + Default + Send + Sync;
    /// What is not saved and not judged: half-filled forms, search text, the open tab.
    type Draft: Clone + Default + Send + Sync;

    /// Whether to ask [`App::has_switched_on`]. Asking every app would build the data of each.
    const HAS_PHONE_SETTINGS: bool = false;

    /// Builds `page`. `None` closes it, as when its subject was deleted.
    fn page(&self, page: &Self::Page, ui: &Ui<Self>) -> Option<Scaffold>;

    /// All of its data. Two states that are not equal must differ in their entries.
    fn entries(&self) -> Vec<Entry>;

    /// Whether `page` will do where `wanted` is asked for.
    fn fulfils(page: &Self::Page, wanted: &Self::Page) -> bool {
        page == wanted
    }

    /// Whether `page` comes over the network, and so always loads for a while.
    fn is_slow(_page: &Self::Page) -> bool {
        false
    }

    /// Whether this app has switched on a setting that shows in all apps, such as `dark_theme`.
    fn has_switched_on(&self, _setting: &'static str) -> bool {
        false
    }
}

/// An app that is written in Rust, and so is named by its type.
pub trait CodedApp: App {
    const INFO: AppInfo;

    /// The data that the app starts with.
    fn new(rng: &Rng, config: &DeviceConfig) -> Self;
}
