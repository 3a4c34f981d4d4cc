//! Android phones over adb, and pools of emulators.
