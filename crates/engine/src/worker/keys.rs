//! Which servers get a worker's `OPENAI_API_KEY`. A run may name any address, so only the worker's own user decides.

use std::env;
use std::str::FromStr;

use anyhow::{Context, Result};
use tapwright_served::Endpoint;

use crate::hooks::Hooks;
use crate::policy::served;
use crate::redact::impl_debug;

/// A server that may have a worker's key. It is parsed from a URL, or from a whole `openai:URL#MODEL`.
#[derive(Clone)]
pub struct TrustedServer {
    /// As it was given, with any password and query.
    url: String,
    /// As [`Endpoint::server`] spells it.
    server: String,
}

impl_debug!(TrustedServer, redacted: [url], plain: [server]);

impl FromStr for TrustedServer {
    type Err = tapwright_served::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = text.strip_prefix(served::PREFIX).unwrap_or(text);
        let url = url.rsplit_once('#').map_or(url, |it| it.0).to_owned();
        Ok(Self { server: Endpoint::with_key(&format!("{url}#any"), "")?.server(), url })
    }
}

/// The model that a run names. Where the key is kept from it, `warnings` gets a line that says so.
pub fn endpoint(
    address: &str,
    trusted: &[TrustedServer],
    warnings: &mut Vec<String>,
    hooks: &Hooks,
) -> Result<Endpoint> {
    let url = address.strip_prefix(served::PREFIX).context("the run names a served model without an address")?;
    let keyless = Endpoint::with_key(url, "")?;
    let server = keyless.server();
    if let Some(trusted) = trusted.iter().find(|it| it.server == server) {
        return Ok(served::reporting_retries(Endpoint::parse(&format!("{}#{}", trusted.url, keyless.model()))?, hooks));
    }
    if env::var_os(Endpoint::KEY_VARIABLE).is_some_and(|key| !key.is_empty()) {
        warnings.push(format!(
            "the worker calls {server} without its {}; if that server should have the key, start the \
                 worker with --endpoint {server}",
            Endpoint::KEY_VARIABLE
        ));
    }
    Ok(served::reporting_retries(keyless, hooks))
}
