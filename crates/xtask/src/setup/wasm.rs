//! The compiler and the tools that make WebAssembly bundles.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Npm, find, micromamba, obtain, version};
use crate::bindgen;
use crate::shell::{self, command, read, run};
use crate::workspace::Workspace;

/// For machines whose Rust has no WebAssembly library and cannot fetch one.
const CONDA_TOOLCHAIN: [&str; 4] =
    ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0", "wasm-pack=0.14.0", "binaryen"];
/// The first wasm-pack that takes a cargo profile by name.
const WASM_PACK: &str = "0.14.0";
/// Older versions of wasm-opt damage the reference table that wasm-bindgen exports.
const OLDEST_WASM_OPT: &[u32] = &[116];

/// Everything that a bundle is built with.
pub struct WasmTools<'a> {
    workspace: &'a Workspace,
    /// Has the right `cargo`, `rustc` and `wasm-bindgen` first.
    path: OsString,
    wasm_pack: PathBuf,
    wasm_opt: PathBuf,
}

impl<'a> WasmTools<'a> {
    /// The compiler's name for browsers.
    pub const TARGET: &'static str = "wasm32-unknown-unknown";

    /// Finds or installs each tool.
    pub fn set_up(workspace: &'a Workspace, npm: &Npm) -> Result<Self> {
        let cache = &workspace.cache;
        let toolchain = cache.join("wasm-toolchain");
        let rustc = rustc(&toolchain)?;
        let wasm_pack = wasm_pack(cache, &toolchain)?;
        let wasm_opt = wasm_opt(cache, &toolchain, npm)?;
        let wasm_bindgen = bindgen::link_into(&workspace.target.join("bundles/bin"))?;
        // npm's wasm-opt is a script for Node.js.
        let path = shell::path_preferring(&[&wasm_bindgen, &rustc, &npm.node])?;
        Ok(Self { workspace, path, wasm_pack, wasm_opt })
    }

    /// The cargo that can build for [`Self::TARGET`].
    pub fn cargo(&self) -> Command {
        self.command(Path::new("cargo"))
    }

    /// wasm-pack, which calls that cargo and then wasm-bindgen.
    pub fn wasm_pack(&self) -> Command {
        self.command(&self.wasm_pack)
    }

    /// Binaryen's optimiser.
    pub fn wasm_opt(&self) -> Command {
        self.command(&self.wasm_opt)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = self.workspace.command(program);
        // Flags meant for the host would replace those of `.cargo/config.toml`, and with them SIMD.
        command.env("PATH", &self.path).env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        command
    }
}

fn rustc(toolchain: &Path) -> Result<PathBuf> {
    let has_library = |rustc: &PathBuf| {
        let folder = read(command(rustc).args(["--print", "target-libdir", "--target", WasmTools::TARGET]));
        folder.is_some_and(|folder| Path::new(&folder).is_dir())
    };
    obtain(
        "Rust's library for WebAssembly",
        "install rustup (https://rustup.rs) and run `rustup target add wasm32-unknown-unknown`",
        // The cache's compiler comes first once it is there: changing compilers would rebuild every bundle.
        || [toolchain.join("bin/rustc")].into_iter().chain(find("rustc", &[], |_| true)).find(has_library),
        &[&|| run(command("rustup").args(["target", "add", WasmTools::TARGET])), &|| {
            micromamba(toolchain, &CONDA_TOOLCHAIN)
        }],
    )
}

fn wasm_pack(cache: &Path, toolchain: &Path) -> Result<PathBuf> {
    let prefix = cache.join("wasm-pack");
    obtain(
        &format!("wasm-pack {WASM_PACK} or newer"),
        "run `cargo install wasm-pack`",
        || find("wasm-pack", &[toolchain.join("bin"), prefix.join("bin")], |found| *found >= *version(WASM_PACK)),
        &[&|| micromamba(&prefix, &[&format!("wasm-pack={WASM_PACK}")]), &|| build_wasm_pack(&prefix)],
    )
}

fn wasm_opt(cache: &Path, toolchain: &Path, npm: &Npm) -> Result<PathBuf> {
    let prefix = cache.join("binaryen");
    let from_npm = cache.join("binaryen-npm");
    let script = from_npm.join("node_modules/.bin/wasm-opt");
    let look = || {
        let native = find("wasm-opt", &[toolchain.join("bin"), prefix.join("bin")], |found| found >= OLDEST_WASM_OPT);
        native.or_else(|| script.is_file().then(|| script.clone()))
    };
    let install_script = || {
        std::fs::create_dir_all(&from_npm)?;
        run(npm.command(&from_npm).args(["install", "--prefix", ".", "--no-audit", "--no-fund", "binaryen@121"]))
    };
    obtain(
        "wasm-opt 116 or newer",
        "install Binaryen (`brew install binaryen`, or https://github.com/WebAssembly/binaryen/releases)",
        look,
        &[&|| micromamba(&prefix, &["binaryen>=116"]), &install_script],
    )
}

/// Builds wasm-pack from source. Optimising it would take longer than it could ever save.
fn build_wasm_pack(prefix: &Path) -> Result<()> {
    let install = |extra: &[&str]| {
        run(command("cargo")
            .args(["install", "wasm-pack", "--version", WASM_PACK, "--debug"])
            .args(["--config", "profile.dev.debug=false", "--root"])
            .arg(prefix)
            .args(extra)
            .env_remove("CARGO_TARGET_DIR"))
    };
    // A registry mirror may lack the versions that the package locks.
    install(&["--locked"]).or_else(|_| install(&[]))
}
