//! The app's data, its pages and its unsaved state.

use std::collections::BTreeMap;

use crate::apps::prelude::*;
use crate::ui::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// By the key of their entry in the menu.
    pub values: BTreeMap<&'static str, Value>,
    pub wifi: Wifi,
    pub devices: Vec<Device>,
    pub apps: Vec<AppSettings>,
}

/// A number is a position among the networks, the devices or the apps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    Internet,
    Wifi,
    SavedNetworks,
    Network(usize),
    Join(usize),
    Bluetooth,
    Pairing,
    Device(usize),
    Apps,
    App(usize),
    Permissions(usize),
    Notifications,
    Battery,
    Storage,
    Sound,
    Display,
    Timeout,
    FontSize,
    Style,
    Accessibility,
    Location,
    About,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    pub password: String,
}

impl Settings {
    pub fn is_on(&self, key: &str) -> bool {
        self.values[key] == Value::Flag(true)
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        *self.values.get_mut(key).expect("only the menu's keys are set") = value.into();
    }
}

/// A name and an icon.
pub const PERMISSIONS: [(&str, &str); 4] =
    [("Camera", "photo_camera"), ("Location", "location_on"), ("Microphone", "mic"), ("Photos", "photo")];

pub const BATTERY_USES: [&str; 3] = ["Unrestricted", "Optimized", "Restricted"];

#[derive(Clone, Debug, PartialEq)]
pub struct AppSettings {
    pub name: &'static str,
    pub may_notify: bool,
    /// In the order of [`PERMISSIONS`].
    pub granted: [bool; PERMISSIONS.len()],
    pub battery_use: &'static str,
    pub megabytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub name: &'static str,
    pub kind: &'static str,
    pub icon: &'static str,
    pub is_paired: bool,
}

pub const SECURED: [&str; 14] = [
    "Alder House",
    "BirchNet-5G",
    "Casa Verde",
    "Dovetail Office",
    "Fernhill Upstairs",
    "Foxglove",
    "Harbor Loft",
    "Maple Court",
    "Nimbus-2G",
    "OtterDen",
    "Pinecone Studio",
    "Quarry Lane",
    "Redwing Lab",
    "Willow Cottage",
];

pub const OPEN: [&str; 4] = ["Beanstalk Cafe Guest", "City Library Free", "Eastgate Mall", "Transit Connect"];

#[derive(Clone, Debug, PartialEq)]
pub struct Wifi {
    pub networks: Vec<Network>,
    /// The network in use whenever Wi-Fi is on.
    pub current: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub name: &'static str,
    pub is_secured: bool,
    /// `None` unless the network is saved. That of an open network is empty.
    pub password: Option<String>,
    pub signal: &'static str,
}

pub fn password(rng: &Rng) -> String {
    let first = rng.pick(&["amber", "brisk", "cedar", "lucky", "mossy", "quiet", "sunny", "velvet"]);
    let second = rng.pick(&["badger", "comet", "harbor", "lemon", "otter", "pebble", "robin", "tulip"]);
    format!("{first}{}{second}{}", rng.pick(&["", "-", "_"]), rng.randint(2..=99))
}

impl Wifi {
    pub fn new(rng: &Rng) -> Self {
        let mut names = [rng.sample(&SECURED, 7..=10), rng.sample(&OPEN, 1..=2)].concat();
        rng.shuffle(&mut names);
        let network = |name| {
            let is_secured = SECURED.contains(&name);
            let password = rng.bernoulli(0.35).then(|| if is_secured { password(rng) } else { String::new() });
            Network { name, is_secured, password, signal: rng.pick(&["Excellent", "Good", "Fair"]) }
        };
        let networks: Vec<_> = names.into_iter().map(network).collect();
        let current = networks.iter().position(|network| network.password.is_some()).filter(|_| rng.bernoulli(0.85));
        Self { networks, current }
    }

    pub fn join(&mut self, at: usize, password: String) {
        self.networks[at].password = Some(password);
        self.current = Some(at);
    }

    pub fn forget(&mut self, at: usize) {
        self.networks[at].password = None;
        self.current = self.current.filter(|&current| current != at);
    }
}
