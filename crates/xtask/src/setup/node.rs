//! Node.js, and the npm packages of the page and the browser tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{find, micromamba, obtain};
use crate::shell::{self, command, run};
use crate::workspace::Workspace;

/// What ESLint asks for.
const OLDEST_NODE: &[u32] = &[20, 19];

/// npm, with a Node.js that is recent enough.
pub struct Npm {
    /// The `node` program.
    pub(super) node: PathBuf,
    path: OsString,
}

impl Npm {
    /// Finds or installs Node.js and npm.
    pub fn set_up(workspace: &Workspace) -> Result<Self> {
        let prefix = workspace.cache.join("node");
        let folders = [prefix.join("bin")];
        let (node, npm) = obtain(
            "Node.js 20.19 or newer, with npm",
            "install it from https://nodejs.org",
            || find("node", &folders, |version| version >= OLDEST_NODE).zip(find("npm", &folders, |_| true)),
            &[&|| micromamba(&prefix, &["nodejs=22"])],
        )?;
        Ok(Self { path: shell::path_preferring(&[&node, &npm])?, node })
    }

    /// Brings a package's `node_modules` in line with its lock file.
    pub fn install(&self, package: &Path) -> Result<()> {
        // `npm ci` always starts again from nothing, which is slow and needs the network.
        let install: &[&str] = if package.join("node_modules").is_dir() { &["install", "--no-save"] } else { &["ci"] };
        run(self.command(package).args(install).args(["--include=dev", "--prefer-offline", "--no-audit", "--no-fund"]))
    }

    /// npm in a package's folder.
    pub fn command(&self, package: &Path) -> Command {
        let mut npm = command("npm");
        npm.current_dir(package).env("PATH", &self.path).env("npm_config_update_notifier", "false");
        npm
    }
}
