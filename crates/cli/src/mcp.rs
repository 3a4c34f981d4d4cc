//! `tapwright mcp`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &tapwright_engine::Hooks) -> anyhow::Result<()> {
    todo!()
}
