//! The Bluetooth devices in range.

use super::model::{Device, Page, Settings};
use crate::apps::prelude::*;

/// A name, a kind and an icon.
const DEVICES: [(&str, &str, &str); 10] = [
    ("Aurel Buds", "Earbuds", "headset"),
    ("Bassline Go", "Speaker", "speaker"),
    ("Clackboard K2", "Keyboard", "keyboard"),
    ("Drift Headphones", "Headphones", "headset"),
    ("Glide Mouse", "Mouse", "mouse"),
    ("Kitchen Speaker", "Speaker", "speaker"),
    ("Living Room TV", "Television", "tv"),
    ("Roadster Audio", "Car", "directions_car"),
    ("Stride Band", "Fitness tracker", "watch"),
    ("Tock Watch", "Watch", "watch"),
];

pub fn devices(rng: &Rng) -> Vec<Device> {
    let device = |(name, kind, icon)| Device { name, kind, icon, is_paired: rng.bernoulli(0.4) };
    rng.sample(&DEVICES, 6..=9).into_iter().map(device).collect()
}

/// The rows under the Bluetooth switch.
pub fn paired(app: &Settings, ui: &Ui<Settings>) -> Vec<View> {
    if !app.is_on("bluetooth") {
        return vec![ui.empty("bluetooth_disabled", "Turn Bluetooth on to pair and use devices")];
    }
    let pair = Row::new(ui.word(["Pair new device", "Add a device"])).icon("add");
    let head = [ui.link("pair_new_device", Page::Pairing).row(pair), ui.section("Paired devices")];
    let paired = app.devices.iter().enumerate().filter(|(_, device)| device.is_paired);
    let rows = paired.map(|(at, device)| ui.link(("device", at), Page::Device(at)).row(row(device)));
    head.into_iter().chain(rows).collect()
}

fn row(device: &Device) -> Row {
    Row::new(device.name).summary(device.kind).icon(device.icon)
}

pub fn pairing(devices: &[Device], ui: &Ui<Settings>) -> Scaffold {
    let rows = devices.iter().enumerate().filter(|(_, device)| !device.is_paired).map(|(at, device)| {
        let pair = ui.confirm(("device", at), format!("Pair with {}?", device.name), "Pair", move |cx| {
            cx.app.devices[at].is_paired = true;
            cx.close();
        });
        pair.row(row(device))
    });
    Scaffold::new(
        "Pair new device",
        ui.list("recycler_view", [ui.section("Available devices")].into_iter().chain(rows)),
    )
}

/// `None` once the device is forgotten.
pub fn details(device: &Device, at: usize, ui: &Ui<Settings>) -> Option<Scaffold> {
    let question = format!("Your phone will no longer be paired with {}.", device.name);
    let forget = ui.confirm("forget", question, "Forget device", move |cx| cx.app.devices[at].is_paired = false);
    let rows = [
        ui.theme.heading(device.name, 24.0),
        ui.theme.inset(forget.outlined_button("Forget", Some("delete"))),
        ui.fact_row("kind", Row::new("Device type").summary(device.kind).icon(device.icon)),
        ui.fact_row("status", Row::new("Status").summary("Paired").icon("bluetooth")),
    ];
    device.is_paired.then(|| Scaffold::new("Device details", ui.form(rows)))
}

pub fn reconcile(devices: &[Device], wanted: &[Device], guide: &Guide<Settings>) -> Plan {
    let Some(at) = devices.iter().zip(wanted).position(|(device, wanted)| device != wanted) else { return DONE };
    if wanted[at].is_paired {
        guide.press_on(Page::Pairing, ("device", at))
    } else {
        guide.press_on(Page::Device(at), "forget")
    }
}
