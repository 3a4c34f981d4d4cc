//! Where things are: the checkout, cargo's build folder and the tool cache.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, io};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::shell;

/// The folders that the xtask works in, all absolute.
pub struct Workspace {
    /// The checkout.
    pub root: PathBuf,
    /// Cargo's build folder.
    pub target: PathBuf,
    /// Installed tools, shared by every checkout.
    pub cache: PathBuf,
}

impl Workspace {
    /// The checkout that `cargo xtask` was called in.
    pub fn open() -> Result<Self> {
        // Read at run time: a shared build folder may hold an xtask that was compiled in another clone.
        let package = variable("CARGO_MANIFEST_DIR").context("run this program as `cargo xtask`")?;
        let root = package.ancestors().nth(2).context("the xtask is not in crates/xtask")?.to_owned();
        let target = path::absolute(variable("CARGO_TARGET_DIR").unwrap_or_else(|| root.join("target")))?;
        let caches = variable("XDG_CACHE_HOME")
            .filter(|folder| folder.is_absolute())
            .or_else(|| env::home_dir().map(|home| home.join(".cache")))
            .context("no folder to keep tools in: set HOME or XDG_CACHE_HOME")?;
        let workspace = Self { root, target, cache: caches.join("tapwright") };
        workspace.claim_target().with_context(|| format!("cannot build in {}", workspace.target.display()))?;
        Ok(workspace)
    }

    /// The static site. It stays in the checkout wherever cargo builds.
    pub fn dist(&self) -> PathBuf {
        self.root.join("target/dist")
    }

    /// A command that runs in the checkout and builds into its build folder.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = shell::command(program.as_ref());
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        command
    }

    /// Reads a TOML file of the checkout.
    pub fn read_toml<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let text = fs::read_to_string(self.root.join(name)).with_context(|| format!("cannot read {name}"))?;
        toml::from_str(&text).with_context(|| format!("cannot understand {name}"))
    }

    /// The version of a package in `Cargo.lock`.
    pub fn locked_version(&self, name: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Lock {
            package: Vec<Package>,
        }
        #[derive(Deserialize)]
        struct Package {
            name: String,
            version: String,
        }
        let lock: Lock = self.read_toml("Cargo.lock")?;
        let package = lock.package.into_iter().find(|package| package.name == name);
        Ok(package.with_context(|| format!("Cargo.lock has no {name}"))?.version)
    }

    /// Cargo tells clones apart only by modification times, so it would take what another clone built more
    /// recently for this one's work. When the build folder changes hands, our sources are marked as new.
    fn claim_target(&self) -> io::Result<()> {
        let stamp = self.target.join("last-checkout");
        let checkout = self.root.as_os_str().as_encoded_bytes();
        if fs::read(&stamp).is_ok_and(|last| last != checkout) {
            touch_sources(&self.root.join("crates"))?;
            touch_sources(&self.root.join("web"))?;
        }
        fs::create_dir_all(&self.target)?;
        fs::write(stamp, checkout)
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn touch_sources(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            touch_sources(&path)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            File::open(path)?.set_modified(SystemTime::now())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_look_new_only_when_the_build_folder_changes_hands() {
        let folder = tempfile::tempdir().unwrap();
        let clone = |name: &str| {
            let root = folder.path().join(name);
            fs::create_dir_all(root.join("web")).unwrap();
            fs::create_dir_all(root.join("crates/a")).unwrap();
            File::create(root.join("crates/a/lib.rs")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            Workspace { root, target: folder.path().join("target"), cache: PathBuf::new() }
        };
        let claim_touches = |workspace: &Workspace| {
            workspace.claim_target().unwrap();
            workspace.root.join("crates/a/lib.rs").metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
        };
        let (first, second) = (clone("first"), clone("second"));
        assert!(!claim_touches(&first));
        assert!(!claim_touches(&first));
        assert!(claim_touches(&second));
        assert!(claim_touches(&first));
    }
}
