//! Android's settings, among which are the keyboards that are enabled and the one in use.

use std::collections::BTreeMap;

pub const STOCK_KEYBOARD: &str = "com.android.inputmethod.latin/.LatinIME";
pub const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
const CURRENT_KEYBOARD: &str = "default_input_method";
const ENABLED_KEYBOARDS: &str = "enabled_input_methods";
const MOST_SETTINGS: usize = 1024;
const LONGEST_SETTING: usize = 4096;

const DEFAULTS: [(&str, &str, &str); 9] = [
    ("global", "adb_enabled", "1"),
    ("global", "animator_duration_scale", "1.0"),
    ("global", "transition_animation_scale", "1.0"),
    ("global", "window_animation_scale", "1.0"),
    ("secure", CURRENT_KEYBOARD, STOCK_KEYBOARD),
    ("secure", ENABLED_KEYBOARDS, STOCK_KEYBOARD),
    ("system", "accelerometer_rotation", "0"),
    ("system", "screen_off_timeout", "2147483647"),
    ("system", "user_rotation", "0"),
];

/// Values by namespace and key.
pub struct Preferences(BTreeMap<(String, String), String>);

impl Default for Preferences {
    fn default() -> Self {
        Self(DEFAULTS.map(|(namespace, key, value)| ((namespace.into(), key.into()), value.into())).into())
    }
}

impl Preferences {
    pub fn get(&self, namespace: &str, key: &str) -> Option<&str> {
        self.0.get(&(namespace.into(), key.into())).map(String::as_str)
    }

    /// Whether there was room for it.
    pub fn put(&mut self, namespace: &str, key: &str, value: &str) -> bool {
        let has_place = self.0.len() < MOST_SETTINGS || self.get(namespace, key).is_some();
        let fits = has_place && key.len() + value.len() <= LONGEST_SETTING;
        if fits {
            self.0.insert((namespace.into(), key.into()), value.into());
        }
        fits
    }

    /// Whether it was there.
    pub fn delete(&mut self, namespace: &str, key: &str) -> bool {
        self.0.remove(&(namespace.into(), key.into())).is_some()
    }

    /// A line of `key=value` for each setting.
    pub fn list(&self, namespace: &str) -> String {
        let settings = self.0.iter().filter(|((other, _), _)| other == namespace);
        settings.map(|((_, key), value)| format!("{key}={value}\n")).collect()
    }

    pub fn keyboard(&self) -> Option<&str> {
        self.get("secure", CURRENT_KEYBOARD)
    }

    pub fn select_keyboard(&mut self, id: &str) {
        self.put("secure", CURRENT_KEYBOARD, id);
    }

    fn enabled_keyboards(&self) -> impl Iterator<Item = &str> {
        self.get("secure", ENABLED_KEYBOARDS).unwrap_or_default().split(':').filter(|id| !id.is_empty())
    }

    pub fn is_enabled(&self, id: &str) -> bool {
        self.enabled_keyboards().any(|other| other == id)
    }

    pub fn enable_keyboard(&mut self, id: &str) {
        let ids: Vec<_> = self.enabled_keyboards().filter(|other| *other != id).chain([id]).collect();
        self.put("secure", ENABLED_KEYBOARDS, &ids.join(":"));
    }

    /// Another one takes over if it was in use.
    pub fn disable_keyboard(&mut self, id: &str) {
        let ids: Vec<_> = self.enabled_keyboards().filter(|other| *other != id).map(str::to_owned).collect();
        self.put("secure", ENABLED_KEYBOARDS, &ids.join(":"));
        if self.keyboard() == Some(id) {
            self.select_keyboard(ids.first().map_or("", String::as_str));
        }
    }
}
