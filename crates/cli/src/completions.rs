//! `tapwright completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright completions bash > ~/.local/share/bash-completion/completions/tapwright
  tapwright completions zsh > ~/.zfunc/_tapwright
  tapwright completions fish > ~/.config/fish/completions/tapwright.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Command::command(), "tapwright", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
