//! Simulated Android screens: widgets, uiautomator XML and screenshots.
