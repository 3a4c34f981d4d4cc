//! A browser for the tests.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{find, obtain};
use crate::shell::{command, read, run};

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
        &[&install_with_apt],
    )
}

fn install_with_apt() -> Result<()> {
    find("apt-get", &[], |_| true).context("this system has no apt-get")?;
    let is_root = read(command("id").arg("-u")).is_some_and(|user| user == "0");
    let apt = |arguments: &[&str]| {
        let mut apt = command(if is_root { "env" } else { "sudo" });
        if !is_root {
            // `-n` fails instead of asking for a password.
            apt.args(["-n", "env"]);
        }
        run(apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]).args(arguments))
    };
    apt(&["update"])?;
    apt(&["install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation"])
}
