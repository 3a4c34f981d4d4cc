//! Which servers get a worker's `OPENAI_API_KEY`. A run may name any address, so only the worker's own user decides.

use std::env;

use anyhow::{Context, Result, ensure};
use tapwright_served::Endpoint;

use crate::served;

pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";

#[derive(clap::Args)]
pub struct KeyFlag {
    /// A server that may have this worker's OPENAI_API_KEY, as a run's policy or judge; once for each. Any other that a
    /// run names is called without the key. A password or a query that the server needs goes in this URL
    #[arg(long, value_name = "URL", value_parser = Trusted::parse)]
    endpoint: Vec<Trusted>,
}

#[derive(Clone)]
struct Trusted {
    /// As it was given, with any password and query.
    url: String,
    /// As [`Endpoint::server`] spells it.
    server: String,
}

impl Trusted {
    /// The whole of a run's `--policy` will do too.
    fn parse(text: &str) -> Result<Self, tapwright_served::Error> {
        let url = text.strip_prefix(served::PREFIX).unwrap_or(text);
        let url = url.rsplit_once('#').map_or(url, |it| it.0).to_owned();
        Ok(Self { server: Endpoint::with_key(&format!("{url}#any"), "")?.server(), url })
    }
}

/// Refuses an address that would put a secret on the queue, where every worker and the server's own files see it.
pub fn ensure_no_secret(address: &str) -> Result<()> {
    ensure!(
        !served::has_secret(address),
        "a served model's address is sent to the queue, so it may hold no password or query; \
         leave them out, and give them in each worker's --endpoint URL"
    );
    Ok(())
}

impl KeyFlag {
    /// The model that a run names. Where the key is kept from it, `remarks` gets a line that says so.
    pub fn endpoint(&self, address: &str, remarks: &mut Vec<String>) -> Result<Endpoint> {
        let url = address.strip_prefix(served::PREFIX).context("the run names a served model without an address")?;
        let keyless = Endpoint::with_key(url, "")?;
        let server = keyless.server();
        if let Some(trusted) = self.endpoint.iter().find(|it| it.server == server) {
            return Ok(served::telling_of_retries(Endpoint::parse(&format!("{}#{}", trusted.url, keyless.model()))?));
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
