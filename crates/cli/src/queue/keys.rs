//! Which servers get a worker's `OPENAI_API_KEY`. A run may name any address, so only the worker's own user decides.

use std::env;

use anyhow::{Context, Result};
use tapwright_served::Endpoint;

use crate::served;

pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";

#[derive(clap::Args)]
pub struct KeyFlag {
    /// A server that may have this worker's OPENAI_API_KEY, as a run's policy or judge; once for each. Any other that a
    /// run names is called without the key
    #[arg(long, value_name = "URL", value_parser = server)]
    endpoint: Vec<String>,
}

/// As [`Endpoint::server`] spells it. The whole of a run's `--policy` will do too.
fn server(text: &str) -> Result<String, tapwright_served::Error> {
    let url = text.strip_prefix(served::PREFIX).unwrap_or(text);
    Ok(Endpoint::with_key(&format!("{}#any", url.rsplit_once('#').map_or(url, |it| it.0)), "")?.server())
}

impl KeyFlag {
    /// The model that a run names. Where the key is kept from it, `remarks` gets a line that says so.
    pub fn endpoint(&self, address: &str, remarks: &mut Vec<String>) -> Result<Endpoint> {
        let url = address.strip_prefix(served::PREFIX).context("the run names a served model without an address")?;
        let keyless = Endpoint::with_key(url, "")?;
        let server = keyless.server();
        if self.endpoint.contains(&server) {
            return Ok(served::telling_of_retries(Endpoint::parse(url)?));
        }
        if env::var_os(KEY_VARIABLE).is_some_and(|key| !key.is_empty()) {
            remarks.push(format!(
                "the worker calls {server} without its {KEY_VARIABLE}; if that server should have the key, start the \
                 worker with --endpoint {server}"
            ));
        }
        Ok(served::telling_of_retries(keyless))
    }
}
