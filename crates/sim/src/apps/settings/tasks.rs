use super::entry::{ACCENTS, PERCENT_A_STOP};
use super::menu::{MODELS, RINGTONES, TIMEOUTS};
use super::model::{Network, PERMISSIONS, Page, Settings, password};
use super::{app_info, wifi};
use crate::apps::prelude::*;
use crate::ui::Value;

const PAGES: [(Page, &str); 7] = [
    (Page::Wifi, "Wi-Fi"),
    (Page::Bluetooth, "Bluetooth"),
    (Page::Battery, "battery"),
    (Page::Storage, "storage"),
    (Page::Sound, "sound"),
    (Page::Display, "display"),
    (Page::Accessibility, "accessibility"),
];
const SWITCHES: [(&str, &str); 12] = [
    ("wifi", "Wi-Fi"),
    ("bluetooth", "Bluetooth"),
    ("airplane_mode", "airplane mode"),
    ("mobile_data", "mobile data"),
    ("roaming", "roaming"),
    ("nfc", "NFC"),
    ("battery_saver", "Battery Saver"),
    ("do_not_disturb", "Do Not Disturb"),
    ("touch_sounds", "touch sounds"),
    ("night_light", "Night Light"),
    ("auto_rotate", "auto-rotate"),
    ("location", "location"),
];
const VOLUMES: [(&str, &str); 4] =
    [("media_volume", "media"), ("call_volume", "call"), ("ring_volume", "ring"), ("alarm_volume", "alarm")];
const DETAILS: [(&str, &str); 5] = [
    ("model", "model"),
    ("android_version", "Android version"),
    ("serial_number", "serial number"),
    ("ip_address", "IP address"),
    ("build_number", "build number"),
];
const PHONE_NAMES: [&str; 8] =
    ["Pocket Rocket", "Work phone", "Bluebird", "Trusty Brick", "Travel phone", "Little Comet", "Juniper", "Spare 2"];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "settings.open",
        &["[Open/Show/Go to] [the /]{page} settings.", "Take me to the phone's {page} settings."],
        |draw| draw.show::<Settings>(labelled(draw, "page", &PAGES)?),
    ),
    Template::new(
        "settings.switch",
        &[
            "[Turn/Switch] {state} {setting}.",
            "[Turn/Switch] {setting} {state}.",
            "In Settings, turn {setting} {state}.",
        ],
        |draw| set(draw, labelled(draw, "setting", &SWITCHES)?, draw.switch("state")?),
    ),
    Template::new(
        "settings.dark_theme",
        &["[Turn/Switch] {state} [the dark theme/dark mode].", "[Turn/Switch] the phone's dark [theme/mode] {state}."],
        |draw| set(draw, "dark_theme", draw.switch("state")?),
    ),
    Template::new(
        "settings.brightness",
        &["[Set/Change] the [screen /]brightness to {level}[%/ percent].", "Put my screen at {level}% brightness."],
        |draw| set(draw, "brightness", stop(draw, "level")?),
    ),
    Template::new(
        "settings.volume",
        &["[Set/Change] the {kind} volume to {level}[%/ percent].", "Put my phone's {kind} volume at {level}%."],
        |draw| set(draw, labelled(draw, "kind", &VOLUMES)?, stop(draw, "level")?),
    ),
    Template::new(
        "settings.timeout",
        &["[Set/Change] the screen timeout to {time}.", "Make the screen [turn off/go to sleep] after {time}."],
        |draw| set(draw, "timeout", draw.one("time", TIMEOUTS)?),
    ),
    Template::new(
        "settings.join_wifi",
        &[
            "[Connect to/Join] the Wi-Fi [network /]{network} with the password {password}.",
            "Get me on the {network} Wi-Fi. The password is \"{password}\".",
            "Use the password {password} to [connect to/join] the network {network}.",
        ],
        join_wifi,
    ),
    Template::new(
        "settings.forget_wifi",
        &["Forget the [Wi-Fi /]network {network}.", "Remove {network} from my saved [Wi-Fi /]networks."],
        |draw| {
            let at = network(draw, |network| network.password.is_some())?;
            draw.change(|app: &mut Settings| app.wifi.forget(at))
        },
    ),
    Template::new(
        "settings.pair",
        &["Pair [my phone /]with {device}[ over Bluetooth/].", "[Pair/Add] the Bluetooth device {device}."],
        |draw| {
            let devices = draw.app::<Settings>().devices.iter().enumerate().filter(|(_, device)| !device.is_paired);
            let (at, _) = draw.named("device", devices, |(_, device)| device.name)?;
            set(draw, "bluetooth", true)?;
            draw.change(|app: &mut Settings| app.devices[at].is_paired = true)
        },
    ),
    Template::new(
        "settings.app_notifications",
        &[
            "[Turn/Switch] {state} notifications [for/from] the {app} app.",
            "In Settings, turn notifications {state} for {app}.",
        ],
        |draw| {
            let (at, on) = (some_app(draw)?, draw.switch("state")?);
            draw.change(|app: &mut Settings| app.apps[at].may_notify = on)
        },
    ),
    Template::new(
        "settings.rename_phone",
        &["Rename [my/this] phone to \"{name}\".", "[Set/Change] the device name to \"{name}\"."],
        |draw| set(draw, "device_name", draw.text("name", &PHONE_NAMES)),
    ),
    Template::new(
        "settings.ask_about",
        &["What is [my/this] phone's {detail}?", "[Tell me/Find/Look up] the {detail} of this [phone/device]."],
        |draw| {
            let key = labelled(draw, "detail", &DETAILS)?;
            let answer = Answer::new(draw.app::<Settings>().values[key].to_string()).rivals(MODELS);
            draw.ask::<Settings>(Page::About, key, answer)
        },
    ),
    Template::new(
        "settings.bedtime",
        &[
            "Get my phone ready for bed: brightness at {brightness}%, dark theme on, a screen timeout of {time}, \
             alarm volume at {volume}% and Do Not Disturb on.",
            "Set the brightness to {brightness}%, turn on dark [theme/mode], set the screen timeout to {time} and the \
             alarm volume to {volume}%, [then/and] turn on Do Not Disturb.",
        ],
        |draw| {
            set(draw, "brightness", stop(draw, "brightness")?)?;
            set(draw, "dark_theme", true)?;
            set(draw, "timeout", draw.one("time", TIMEOUTS)?)?;
            set(draw, "alarm_volume", stop(draw, "volume")?)?;
            set(draw, "do_not_disturb", true)
        },
    ),
    Template::new(
        "settings.accent",
        &[
            "[Set/Change] the [phone's /]accent color to {colour}.",
            "Use {colour} as the [system/phone's] accent color.",
        ],
        |draw| set(draw, "accent", draw.one("colour", ACCENTS)?),
    )
    .in_pixels(),
    Template::new(
        "settings.hotspot",
        &["[Turn on/Switch on/Start] [the/my] [Wi-Fi/mobile] hotspot.", "Share my phone's connection as a hotspot."],
        |draw| set(draw, "hotspot", true),
    )
    .dead_end(),
    Template::new(
        "settings.ringtone",
        &["[Set/Change] [my/the phone] ringtone to {ringtone}.", "Use {ringtone} as my phone's ringtone."],
        |draw| set(draw, "ringtone", draw.one("ringtone", RINGTONES)?),
    )
    .held_out(),
    Template::new(
        "settings.permission",
        &[
            "[Turn/Switch] {state} the {permission} permission [for/of] {app}.",
            "Turn {permission} access {state} for the {app} app.",
        ],
        |draw| {
            let which = draw.named("permission", 0..PERMISSIONS.len(), |&at| PERMISSIONS[at].0.to_lowercase())?;
            let (at, on) = (some_app(draw)?, draw.switch("state")?);
            draw.change(|app: &mut Settings| app.apps[at].granted[which] = on)
        },
    )
    .held_out(),
];

/// Wants the phone on a new network, from the slots `network` and `password`.
pub fn join_wifi(draw: &Draw) -> Option<()> {
    // It would be unclear whether airplane mode is to stay on.
    if draw.app::<Settings>().is_on("airplane_mode") {
        return None;
    }
    let at = network(draw, |network| network.is_secured && network.password.is_none())?;
    let password = draw.text_with("password", password);
    if password.len() < wifi::SHORTEST_PASSWORD {
        return draw.refuse("password", "is too short");
    }
    set(draw, "wifi", true)?;
    draw.change(|app: &mut Settings| app.wifi.join(at, password))
}

/// Wants this value for the menu's entry `key`.
pub fn set(draw: &Draw, key: &str, value: impl Into<Value>) -> Option<()> {
    draw.change(|app: &mut Settings| app.set(key, value))
}

fn labelled<T: Copy>(draw: &Draw, slot: &'static str, options: &[(T, &str)]) -> Option<T> {
    draw.named(slot, options, |option| option.1).map(|option| option.0)
}

/// A slider's stop, from a slot in percent.
fn stop(draw: &Draw, slot: &'static str) -> Option<i32> {
    Some(draw.number(slot, (PERCENT_A_STOP..=100).step_by(PERCENT_A_STOP as usize))? / PERCENT_A_STOP)
}

fn network(draw: &Draw, fits: impl Fn(&Network) -> bool) -> Option<usize> {
    let networks = draw.app::<Settings>().wifi.networks.iter().enumerate().filter(|(_, network)| fits(network));
    draw.named("network", networks, |(_, network)| network.name).map(|(at, _)| at)
}

fn some_app(draw: &Draw) -> Option<usize> {
    let mut apps = app_info::installed(draw.app(), &draw.system.world);
    apps.retain(|(_, info)| info.package != Settings::INFO.package);
    draw.named("app", apps, |(_, info)| info.name).map(|(at, _)| at)
}
