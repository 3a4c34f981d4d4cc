//! A browser for the tests.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{apt, find, obtain};

const NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "Chromium", "Google Chrome"];
const MACOS_FOLDERS: [&str; 2] =
    ["/Applications/Chromium.app/Contents/MacOS", "/Applications/Google Chrome.app/Contents/MacOS"];

/// The browser that `CHROMIUM` names, or else an installed Chromium or Chrome.
pub fn chromium() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("CHROMIUM").filter(|chosen| !chosen.is_empty()).map(PathBuf::from) {
        ensure!(chosen.is_file(), "CHROMIUM is {}, which is not a file", chosen.display());
        return Ok(std::path::absolute(chosen)?);
    }
    obtain(
        "Chromium",
        "install Chromium or Google Chrome (`sudo apt-get install chromium`, `brew install --cask google-chrome`), \
         or set CHROMIUM to its program",
        || NAMES.iter().find_map(|name| find(name, &MACOS_FOLDERS.map(PathBuf::from), |_| true)),
        &[&|| apt(&["chromium", "fonts-liberation"])],
    )
}
