//! The `wasm-bindgen` program that wasm-pack calls: the xtask itself, started under that name.
//!
//! The work is done by wasm-bindgen's own library, which `Cargo.lock` keeps at the version of the crate, as it must be.
//! Installing `wasm-bindgen-cli` would also compile a test runner, a web server and a TLS stack.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

const NAME: &str = "wasm-bindgen";

/// Those that wasm-pack passes for our bundles.
#[derive(Parser)]
#[command(name = NAME, version = &*wasm_bindgen_shared::version().leak())]
struct Flags {
    input: PathBuf,
    #[arg(long)]
    out_dir: PathBuf,
    #[arg(long)]
    out_name: String,
    #[arg(long, value_parser = ["web"])]
    target: String,
    #[arg(long)]
    typescript: bool,
}

/// Makes the program in `folder`, and returns its path.
pub fn link_into(folder: &Path) -> Result<PathBuf> {
    let (link, xtask) = (folder.join(NAME), env::current_exe()?);
    if fs::read_link(&link).ok().as_ref() != Some(&xtask) {
        fs::create_dir_all(folder)?;
        let _ = fs::remove_file(&link);
        symlink(xtask, &link).with_context(|| format!("cannot make {}", link.display()))?;
    }
    Ok(link)
}

/// Whether this process was started through that link.
pub fn is_called() -> bool {
    env::args_os().next().is_some_and(|program| Path::new(&program).ends_with(NAME))
}

/// Does what the command line asks of wasm-bindgen.
pub fn run() -> Result<()> {
    let flags = Flags::parse();
    Bindgen::new()
        .input_path(flags.input)
        .out_name(&flags.out_name)
        .web(flags.target == "web")?
        .typescript(flags.typescript)
        .omit_default_module_path(false)
        .generate(flags.out_dir)
}
