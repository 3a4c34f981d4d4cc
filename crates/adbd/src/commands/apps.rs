//! The simulator's apps as Android's packages and activities.

use crate::call::Call;

pub const LAUNCHER: &str = "com.android.launcher3";

/// The name and the package of each app that can be launched.
pub fn launchable(call: &Call) -> Vec<(&'static str, &'static str)> {
    call.machine.input_adapter().hardware().packages().collect()
}

pub fn is_launchable(package: &str, call: &Call) -> bool {
    launchable(call).iter().any(|(_, other)| *other == package)
}

/// Each app has one activity. Its class is the package followed by this.
pub fn activity_of(package: &str) -> &'static str {
    if package == LAUNCHER { ".Launcher" } else { ".MainActivity" }
}
