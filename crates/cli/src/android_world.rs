//! `tapwright android-world`.

use anyhow::Result;
use tapwright_pool::Tasks;

use crate::console::print;

/// Print the Python script that starts AndroidWorld's server for --pool androidworld:URL#SERIAL
#[derive(clap::Args)]
#[command(after_help = "Example:
  tapwright android-world > tapwright_server.py")]
pub struct Args {}

pub fn run(Args {}: &Args) -> Result<()> {
    print(Tasks::ANDROID_WORLD_WRAPPER.trim_end())
}
