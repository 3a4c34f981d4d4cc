//! How a queue's server is reached.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use tapwright_queue::{Certificates, DispatchConfig, Dispatcher, Queue};

use crate::error::{DAY, UsageError, check_range};
use crate::files::read;
use crate::hooks::Hooks;
use crate::redact::impl_debug;

/// A Redis or Valkey server. Its password may be in `TAPWRIGHT_QUEUE_PASSWORD`.
#[derive(Clone, Default)]
pub struct QueueConfig {
    /// `redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`, or `rediss://…` for TLS.
    pub address: String,
    /// A PEM file of the authority that signed the server's certificate. If unset, the system's are used.
    pub ca: Option<PathBuf>,
    /// PEM files of this side's certificate and of its key, for a server that asks for one.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// How long a worker may go without a heartbeat before others claim its jobs; 30 seconds if unset. A worker
    /// ignores this field.
    pub claim_after: Option<Duration>,
}

impl_debug!(QueueConfig, redacted: [address], plain: [ca, identity, claim_after]);

impl QueueConfig {
    /// Connects to the server.
    pub fn connect(&self, hooks: &Hooks) -> Result<Queue> {
        let mut certificates = Certificates::default();
        certificates.authority = self.ca.as_deref().map(read).transpose()?;
        certificates.own =
            self.identity.as_ref().map(|(cert, key)| anyhow::Ok((read(cert)?, read(key)?))).transpose()?;
        Ok(Queue::connect(&self.address, certificates, hooks.log())?)
    }

    /// Takes the queue, to hand jobs out.
    pub(crate) fn dispatch(&self, mut run: DispatchConfig, hooks: &Hooks) -> Result<Dispatcher> {
        // Workers send several heartbeats within it.
        const SHORTEST: Duration = Duration::from_secs(1);
        run.claim_after = self.claim_after.unwrap_or(run.claim_after);
        ensure!(run.claim_after >= SHORTEST, UsageError::new("--claim-after must be 1 second or more"));
        check_range("claim_after", self.claim_after, SHORTEST..=DAY)?;
        Ok(Dispatcher::open(&self.connect(hooks)?, run)?)
    }
}
