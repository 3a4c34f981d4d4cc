//! The phone's settings. Most are rows of the table in `menu`; networks, devices and apps have a file each.

mod app_info;
mod bluetooth;
mod entries;
mod entry;
mod menu;
mod model;
mod pages;
pub mod tasks;

pub use tasks::TEMPLATES;
mod wifi;

pub use model::Settings;
use model::{Draft, Page, Wifi};

use super::prelude::*;
use crate::os::Entry;
use crate::ui::Key;

impl App for Settings {
    type Page = Page;
    type Draft = Draft;

    const HAS_PHONE_SETTINGS: bool = true;

    fn page(&self, &page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Main => pages::main(self, ui),
            Page::Wifi => pages::of_menu(self, page, wifi::in_range(self, ui), ui),
            Page::SavedNetworks => wifi::saved(&self.wifi, ui),
            Page::Network(at) => wifi::details(self, at, ui)?,
            Page::Join(at) => wifi::join(&self.wifi, at, ui),
            Page::Bluetooth => pages::of_menu(self, page, bluetooth::paired(self, ui), ui),
            Page::Pairing => bluetooth::pairing(&self.devices, ui),
            Page::Device(at) => bluetooth::details(&self.devices[at], at, ui)?,
            Page::Apps => pages::of_menu(self, page, app_info::list(self, ui), ui),
            Page::App(at) => app_info::details(&self.apps[at], at, ui),
            Page::Permissions(at) => app_info::permissions(&self.apps[at], at, ui),
            _ => pages::of_menu(self, page, Vec::new(), ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }

    fn is_slow(page: &Page) -> bool {
        *page == Page::Pairing
    }

    fn has_switched_on(&self, setting: &'static str) -> bool {
        self.is_on(setting)
    }
}

impl CodedApp for Settings {
    const INFO: AppInfo = AppInfo {
        name: "Settings",
        package: "com.android.settings",
        icon: "settings",
        hue: 205.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, _: &DeviceConfig) -> Self {
        Self {
            values: menu::entries().filter_map(|(_, entry)| Some((entry.key, entry.first_value(rng)?))).collect(),
            wifi: Wifi::new(rng),
            devices: bluetooth::devices(rng),
            apps: app_info::apps(rng),
        }
    }
}

impl Guided for Settings {
    fn route(&self, &to: &Page, guide: &Guide<Self>) -> Plan {
        let (from, key): (Page, Key) = match to {
            Page::SavedNetworks => (Page::Wifi, "saved_networks".into()),
            Page::Network(at) => (Page::SavedNetworks, ("network", at).into()),
            Page::Join(at) => return wifi::tap_network(at, guide),
            Page::Pairing => (Page::Bluetooth, "pair_new_device".into()),
            Page::Device(at) => (Page::Bluetooth, ("device", at).into()),
            Page::App(at) => (Page::Apps, ("app", at).into()),
            Page::Permissions(at) => (Page::App(at), "permissions".into()),
            _ => {
                let Some((from, link)) = menu::link_to(to) else { return DONE };
                (from, link.key.into())
            }
        };
        guide.go(from)?;
        match from {
            Page::Main => guide.set("search", "")?,
            Page::Bluetooth => guide.set("bluetooth", true)?,
            _ => {}
        }
        guide.press(key)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        // These two may switch their radio on, so the switches come after them.
        wifi::reconcile(self, &wanted.wifi, guide)?;
        bluetooth::reconcile(&self.devices, &wanted.devices, guide)?;
        app_info::reconcile(&self.apps, &wanted.apps, guide)?;
        let mut entries = menu::entries();
        let differing = entries.find(|(_, entry)| self.values.get(entry.key) != wanted.values.get(entry.key));
        let Some((page, entry)) = differing else { return DONE };
        guide.go(page)?;
        guide.set(entry.key, wanted.values[entry.key].clone())
    }
}
