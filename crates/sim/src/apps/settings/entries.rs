//! The app's data as people would name it.

use super::entry::PERCENT_A_STOP;
use super::menu;
use super::model::{PERMISSIONS, Settings};
use crate::os::Entry;
use crate::ui::Value;

pub fn of(app: &Settings) -> Vec<Entry> {
    let values = menu::entries().filter_map(|(_, row)| {
        Some(match app.values.get(row.key)? {
            Value::Number(stop) => Entry::setting(row.titles[0], format!("{}%", stop * PERCENT_A_STOP)),
            value => Entry::setting(row.titles[0], value),
        })
    });
    let networks = app.wifi.networks.iter().enumerate().map(|(at, network)| {
        Entry::named("network", network.name)
            .flag("saved", network.password.is_some())
            .field("password", network.password.as_deref().unwrap_or_default())
            .flag("in use", app.wifi.current == Some(at))
    });
    let devices = app.devices.iter().map(|device| Entry::named("device", device.name).flag("paired", device.is_paired));
    let apps = app.apps.iter().map(|it| {
        let entry = Entry::named("app", it.name)
            .field("notifications", Value::Flag(it.may_notify))
            .field("battery use", it.battery_use);
        PERMISSIONS.into_iter().zip(it.granted).fold(entry, |entry, ((name, _), is_granted)| {
            entry.field(name, if is_granted { "allowed" } else { "not allowed" })
        })
    });
    values.chain(networks).chain(devices).chain(apps).collect()
}
