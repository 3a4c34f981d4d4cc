//! The simulated phone as an adb device.
