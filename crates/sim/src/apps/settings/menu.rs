//! The rows of every page that is the same on all phones.

use self::Kind::{Dialog, Fact, Link, Locked, Name, Radios, Slider, Swatches, Switch};
use super::model::Page;
use crate::apps::prelude::*;

pub const TIMEOUTS: &[&str] =
    &["15 seconds", "30 seconds", "1 minute", "2 minutes", "5 minutes", "10 minutes", "30 minutes"];
pub const RINGTONES: &[&str] = &[
    "Afterglow",
    "Bellflower",
    "Cascade",
    "Driftwood",
    "Firefly",
    "Glimmer",
    "Lighthouse",
    "Marimba",
    "Pebbles",
    "Skylark",
    "Tumbleweed",
];
pub const MODELS: &[&str] = &["Corvid 8 Pro", "Halcyon S4", "Kestrel Mini", "Norrland X2", "Tern 6 Lite", "Vireo Max"];

const MAIN: &[Entry] = &[
    entry("network", "Network & internet", Link(Page::Internet, "wifi"))
        .or("Connections")
        .summary("Wi-Fi, mobile data, hotspot"),
    entry("devices", "Connected devices", Link(Page::Bluetooth, "devices_other"))
        .or("Bluetooth & devices")
        .summary("Bluetooth, pairing"),
    entry("apps", "Apps", Link(Page::Apps, "apps")).summary("Permissions, app notifications"),
    entry("notifications", "Notifications", Link(Page::Notifications, "notifications")).summary("History, bubbles"),
    entry("battery", "Battery", Link(Page::Battery, "battery_full")).summary("Battery Saver, charge level"),
    entry("storage", "Storage", Link(Page::Storage, "storage")).summary("Used and free space"),
    entry("sound", "Sound & vibration", Link(Page::Sound, "volume_up"))
        .or("Sound")
        .summary("Volume, ringtone, Do Not Disturb"),
    entry("display", "Display", Link(Page::Display, "brightness_6"))
        .or("Display & touch")
        .summary("Dark theme, font size, brightness"),
    entry("style", "Wallpaper & style", Link(Page::Style, "palette")).summary("Accent color, themed icons"),
    entry("accessibility", "Accessibility", Link(Page::Accessibility, "accessibility")).summary("Vision, audio"),
    entry("places", "Location", Link(Page::Location, "location_on")).summary("Location access and services"),
    entry("about", "About phone", Link(Page::About, "phone_android"))
        .or("About device")
        .summary("Device name, model, Android version"),
];

const INTERNET: &[Entry] = &[
    entry("wifi_settings", "Wi-Fi", Link(Page::Wifi, "")).summary("Nearby and saved networks"),
    entry("airplane_mode", "Airplane mode", Switch(0.15)).or("Flight mode"),
    entry("hotspot", "Wi-Fi hotspot", Locked).or("Mobile hotspot").summary("Not allowed by your carrier"),
    heading("Mobile network"),
    entry("mobile_data", "Mobile data", Switch(0.8)).summary("Access data using the mobile network"),
    entry("roaming", "Roaming", Switch(0.2)).or("Data roaming").summary("Connect to data services abroad"),
    entry("data_saver", "Data Saver", Switch(0.2)).summary("Keep apps from using data in the background"),
    entry("network_type", "Preferred network type", Dialog(&["5G", "LTE", "3G"])),
];

const WIFI: &[Entry] = &[entry("wifi", "Use Wi-Fi", Switch(0.7)).or("Wi-Fi")];

const BLUETOOTH: &[Entry] = &[
    entry("bluetooth", "Use Bluetooth", Switch(0.6)).or("Bluetooth"),
    entry("nfc", "NFC", Switch(0.6)).summary("Tap to pay and to share"),
];

const NOTIFICATIONS: &[Entry] = &[
    heading("Manage"),
    entry("app_notifications", "App notifications", Link(Page::Apps, "")).summary("Choose an app"),
    entry("history", "Notification history", Switch(0.4)).summary("Keep recent and snoozed notifications"),
    entry("bubbles", "Bubbles", Switch(0.6)).summary("Show conversations as floating icons"),
    heading("Privacy"),
    entry("on_lock_screen", "On lock screen", Dialog(&["Show all", "Hide sensitive content", "Show none"])),
    heading("General"),
    entry("snoozing", "Allow snoozing", Switch(0.3)),
    entry("dots", "Notification dot on app icon", Switch(0.8)),
];

const BATTERY: &[Entry] = &[
    entry("battery_level", "Battery level", Fact(|rng| format!("{}%", rng.randint(16..=99)))),
    entry("screen_time", "Screen time since last charge", Fact(|rng| format!("{} min", rng.randint(12..=58)))),
    entry("battery_saver", "Battery Saver", Switch(0.25)).summary("Limit background activity and effects"),
    entry("adaptive_battery", "Adaptive Battery", Switch(0.8)).summary("Save power on apps that you rarely use"),
    entry("battery_percentage", "Battery percentage", Switch(0.5)).summary("Show it in the status bar"),
];

const STORAGE: &[Entry] = &[
    entry("free_space", "Free space", Fact(|rng| format!("{} GB", rng.randint(31..=90)))),
    entry("storage_manager", "Storage manager", Switch(0.3)).summary("Remove photos that are backed up"),
    heading("Used by"),
    entry("apps_size", "Apps", Fact(|rng| format!("{} GB", rng.randint(4..=28)))),
    entry("images_size", "Images", Fact(|rng| format!("{} GB", rng.randint(2..=19)))),
    entry("videos_size", "Videos", Fact(|rng| format!("{} GB", rng.randint(1..=24)))),
    entry("system_size", "System", Fact(|rng| format!("{} GB", rng.randint(11..=16)))),
];

const SOUND: &[Entry] = &[
    entry("media_volume", "Media volume", Slider("music_note")),
    entry("call_volume", "Call volume", Slider("call")),
    entry("ring_volume", "Ring volume", Slider("notifications")),
    entry("alarm_volume", "Alarm volume", Slider("alarm")),
    entry("do_not_disturb", "Do Not Disturb", Switch(0.2)).summary("Silence calls and notifications"),
    entry("ringtone", "Phone ringtone", Dialog(RINGTONES)).or("Ringtone"),
    heading("Other sounds"),
    entry("vibrate", "Vibrate for calls", Switch(0.6)),
    entry("dial_pad_tones", "Dial pad tones", Switch(0.6)),
    entry("touch_sounds", "Touch sounds", Switch(0.4)),
];

const DISPLAY: &[Entry] = &[
    entry("brightness", "Brightness level", Slider("brightness_medium")).or("Brightness"),
    entry("adaptive_brightness", "Adaptive brightness", Switch(0.5)).or("Auto brightness"),
    heading("Appearance"),
    entry("dark_theme", "Dark theme", Switch(0.25)).or("Dark mode"),
    entry("font", "Font size", Link(Page::FontSize, "")),
    entry("night_light", "Night Light", Switch(0.25)).summary("Tint the screen amber"),
    heading("Other display controls"),
    entry("screen_timeout", "Screen timeout", Link(Page::Timeout, "")),
    entry("auto_rotate", "Auto-rotate screen", Switch(0.5)),
    entry("lift_to_wake", "Lift to wake", Switch(0.5)),
];

const TIMEOUT: &[Entry] = &[
    entry("timeout", "Time until the screen turns off", Radios(TIMEOUTS)),
    entry("attention", "Screen attention", Switch(0.3)).summary("Stay on while you look at the screen"),
];

const FONT_SIZE: &[Entry] = &[
    entry("font_size", "Text size", Radios(&["Small", "Default", "Large", "Largest"])),
    entry("bold_text", "Bold text", Switch(0.1)),
];

const STYLE: &[Entry] = &[
    entry("accent", "Accent color", Swatches),
    entry("themed_icons", "Themed icons", Switch(0.3)).summary("Tint app icons to match"),
    entry("app_grid", "App grid", Dialog(&["4 × 4", "4 × 5", "4 × 6"])),
];

const ACCESSIBILITY: &[Entry] = &[
    heading("Vision"),
    entry("magnification", "Magnification", Switch(0.1)).summary("Zoom in on the screen"),
    entry("high_contrast", "High contrast text", Switch(0.1)),
    entry("remove_animations", "Remove animations", Switch(0.15)),
    heading("Audio"),
    entry("captions", "Live captions", Switch(0.15)).summary("Caption speech automatically"),
    entry("mono_audio", "Mono audio", Switch(0.1)).summary("Combine channels when playing audio"),
    heading("Interaction"),
    entry("hold_delay", "Touch & hold delay", Dialog(&["Short", "Medium", "Long"])),
];

const LOCATION: &[Entry] = &[
    entry("location", "Use location", Switch(0.7)),
    heading("Location services"),
    entry("accuracy", "Improve accuracy", Switch(0.7)).summary("Use networks and sensors as well as GPS"),
    entry("emergency_location", "Emergency location", Switch(0.9)).summary("Share it with emergency responders"),
    entry("scanning", "Network scanning", Switch(0.5)).summary("Let apps look for networks at any time"),
];

const ABOUT: &[Entry] = &[
    heading("Basic info"),
    entry("device_name", "Device name", Name(&["My phone", "Android phone", "Personal", "Daily driver"])),
    entry("model", "Model", Fact(|rng| rng.pick(MODELS).to_owned())),
    entry("carrier", "Carrier", Fact(|rng| rng.pick(&["Brightwave", "Northlink", "Quillcell"]).to_owned())),
    heading("Device details"),
    entry("android_version", "Android version", Fact(|rng| rng.randint(12..=16).to_string())),
    entry("kernel_version", "Kernel version", Fact(|rng| format!("6.1.{}", rng.randint(21..=99)))),
    entry("serial_number", "Serial number", Fact(|rng| format!("RK{}", rng.randint(1_000_000..=9_999_999)))),
    entry("ip_address", "IP address", Fact(|rng| format!("192.0.2.{}", rng.randint(11..=249)))),
    entry("uptime", "Up time", Fact(|rng| format!("{} hours", rng.randint(2..=96)))),
    entry("build_number", "Build number", Fact(|rng| format!("TW2A.{}", rng.randint(240_101..=251_231)))),
];

const PAGES: &[(Page, &[Entry])] = &[
    (Page::Main, MAIN),
    (Page::Internet, INTERNET),
    (Page::Wifi, WIFI),
    (Page::Bluetooth, BLUETOOTH),
    (Page::Notifications, NOTIFICATIONS),
    (Page::Battery, BATTERY),
    (Page::Storage, STORAGE),
    (Page::Display, DISPLAY),
    (Page::Timeout, TIMEOUT),
    (Page::FontSize, FONT_SIZE),
    (Page::Sound, SOUND),
    (Page::Style, STYLE),
    (Page::Accessibility, ACCESSIBILITY),
    (Page::Location, LOCATION),
    (Page::About, ABOUT),
];

/// Every entry, with the page that it is on. The expert changes them in this order.
pub fn entries() -> impl Iterator<Item = (Page, &'static Entry)> {
    PAGES.iter().flat_map(|&(page, entries)| entries.iter().map(move |entry| (page, entry)))
}

pub fn on(page: Page) -> impl Iterator<Item = &'static Entry> {
    entries().filter(move |(other, _)| *other == page).map(|(_, entry)| entry)
}

/// The first entry that opens `page`, with the page that it is on.
pub fn link_to(page: Page) -> Option<(Page, &'static Entry)> {
    entries().find(|(_, entry)| matches!(entry.kind, Link(to, _) if to == page))
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: &'static str,
    /// A phone shows one of the two.
    pub titles: [&'static str; 2],
    pub summary: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Heading,
    /// With its icon, which may be empty.
    Link(Page, &'static str),
    /// With the probability that it starts on.
    Switch(f32),
    /// A switch that is off and disabled.
    Locked,
    /// With its icon.
    Slider(&'static str),
    Dialog(&'static [&'static str]),
    Radios(&'static [&'static str]),
    Swatches,
    /// Text that is edited in a dialog, and starts as one of these.
    Name(&'static [&'static str]),
    Fact(fn(&Rng) -> String),
}

pub const fn entry(key: &'static str, title: &'static str, kind: Kind) -> Entry {
    Entry { key, titles: [title; 2], summary: "", kind }
}

pub const fn heading(title: &'static str) -> Entry {
    entry("", title, Kind::Heading)
}
