//! The check of a served model.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tapwright_engine::{Hooks, PolicyConfig};

use super::Finding::{self, Broken, Missing, Works};

#[derive(clap::Args)]
#[group(id = "model")]
pub struct Args {
    /// A served model to check too
    #[arg(long, value_name = "openai:URL#MODEL")]
    policy: Option<PathBuf>,
}

/// Each finding comes with its subject.
pub fn check(args: &Args, hooks: &Hooks) -> Vec<(&'static str, Finding)> {
    let checked = |policy: &Path| -> Result<Option<String>> {
        let Some(endpoint) = PolicyConfig::named(policy).endpoint(hooks)? else { return Ok(None) };
        endpoint.check()?;
        Ok(Some(endpoint.model().to_owned()))
    };
    let finding = match args.policy.as_deref().map_or(Ok(None), checked) {
        Ok(Some(name)) => Works(format!("the server has {name}")),
        Ok(None) => Missing("to check a served model, give --policy openai:URL#MODEL".to_owned()),
        Err(error) => Broken(format!("{error:#}")),
    };
    vec![("model", finding)]
}
