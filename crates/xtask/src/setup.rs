//! Finding tools, and installing the missing ones into the cache.
//!
//! Every tool goes the same way: what is installed, then each installer in turn, then an error that says what to get.

mod adb;
mod chromium;
mod node;
mod python;
mod redis;
mod vulkan;
mod wasm;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

pub use self::adb::adb;
pub use self::chromium::chromium;
pub use self::node::Npm;
pub use self::python::{
    fastapi, llamafactory, maturin, mcp_client, python_linters, pytorch, smolvlm, tensorflow, trainers, uiautomator2,
};
pub use self::redis::redis;
pub use self::vulkan::vulkan_driver;
pub use self::wasm::WasmTools;
use crate::shell::{self, command, read, run};

/// Makes sure that the host's toolchain has rustfmt and clippy.
pub fn linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        obtain(
            component,
            &format!("run `rustup component add {component}`"),
            || read(command("cargo").args([subcommand, "--version"])),
            &[&|| run(command("rustup").args(["component", "add", component]))],
        )?;
    }
    Ok(())
}

/// What `look` finds, after as many of `installers` as that takes.
fn obtain<T>(
    what: &str,
    advice: &str,
    look: impl Fn() -> Option<T>,
    installers: &[&dyn Fn() -> Result<()>],
) -> Result<T> {
    if let Some(found) = look() {
        return Ok(found);
    }
    shell::heading(&format!("Installing {what}"));
    for install in installers {
        if let Err(error) = install() {
            eprintln!("that way is closed: {error:#}");
        }
        if let Some(found) = look() {
            return Ok(found);
        }
    }
    Err(anyhow!("{what} is missing and could not be installed: {advice}, then try again"))
}

/// The first `program` on `PATH`, or else in `folders`, whose version suits.
fn find(program: &str, folders: &[PathBuf], suits: impl Fn(&[u32]) -> bool) -> Option<PathBuf> {
    let candidates = shell::path().into_iter().chain(folders.iter().cloned()).map(|folder| folder.join(program));
    candidates.filter(|path| path.is_file()).find(|path| {
        // A conda program may look for its siblings on PATH.
        let banner = shell::path_preferring(&[path])
            .ok()
            .and_then(|search| read(command(path).arg("--version").env("PATH", search)));
        banner.is_some_and(|banner| suits(&version(&banner)))
    })
}

/// The numbers of the first version in a program's banner.
fn version(banner: &str) -> Vec<u32> {
    let mut words = banner.split_whitespace().map(|word| word.trim_start_matches('v'));
    let word = words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).unwrap_or_default();
    word.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
}

/// Installs conda-forge packages into a folder of their own.
fn micromamba(prefix: &Path, packages: &[&str]) -> Result<()> {
    ensure!(find("micromamba", &[], |_| true).is_some(), "micromamba is not installed");
    run(command("micromamba")
        .args(["create", "--yes", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages))
}

/// Installs Debian packages.
fn apt(packages: &[&str]) -> Result<()> {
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
    apt(&[&["install", "--yes", "--no-install-recommends"], packages].concat())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use anyhow::bail;

    use super::*;

    #[test]
    fn versions_are_read_from_banners() {
        assert_eq!(version("wasm-bindgen 0.2.130"), [0, 2, 130]);
        assert_eq!(version("wasm-opt version 121 (version_121)"), [121]);
        assert_eq!(version("v20.20.2"), [20, 20, 2]);
        assert_eq!(version("rustc 1.97.0-nightly (abc 2026-01-01)"), [1, 97, 0]);
        assert!(version("no number").is_empty());
    }

    #[test]
    fn installers_run_in_turn_until_the_tool_is_there() {
        let installed = Cell::new(false);
        let install = || {
            installed.set(true);
            Ok(())
        };
        let look = || installed.get().then_some(());
        obtain("tool", "", look, &[&|| bail!("offline"), &|| Ok(()), &install, &|| panic!("already there")]).unwrap();
        obtain("tool", "", look, &[&|| panic!("already there")]).unwrap();
    }

    #[test]
    fn a_tool_that_cannot_be_had_is_named_with_advice() {
        let error = obtain("Chromium", "install it", || None::<()>, &[&|| bail!("offline")]).unwrap_err();
        assert_eq!(error.to_string(), "Chromium is missing and could not be installed: install it, then try again");
    }
}
