//! The adb program, whose server the tests of phones go through.

use anyhow::Result;

use super::{apt, find, obtain};

/// It must be on `PATH`. `ps` comes with it, by which the tests see that no emulator is left.
pub fn adb() -> Result<()> {
    obtain(
        "adb",
        "install Android's platform tools (`sudo apt-get install adb procps`, `brew install android-platform-tools`)",
        || {
            find("adb", &[], |_| true)
                .filter(|_| cfg!(target_os = "macos") || find("ps", &[], |_| true).is_some())
                .map(drop)
        },
        &[&|| apt(&["adb", "procps"])],
    )
}
