//! `--queue` and its companions.

use std::path::PathBuf;
use std::time::Duration;

use tapwright_engine::QueueConfig;

use super::time::time_limit;

#[derive(clap::Args)]
#[command(next_help_heading = "Queue (its password may be in TAPWRIGHT_QUEUE_PASSWORD)")]
pub struct QueueFlags {
    /// A Redis or Valkey server, as redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss://… for TLS
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// A PEM file of the authority that signed the server's certificate [default: the system's]
    #[arg(long, value_name = "FILE", requires = "queue")]
    queue_ca: Option<PathBuf>,
    /// A PEM file of this side's certificate, for a server that asks for one
    #[arg(long, value_name = "FILE", requires_all = ["queue", "queue_key"])]
    queue_cert: Option<PathBuf>,
    /// A PEM file of that certificate's key
    #[arg(long, value_name = "FILE", requires = "queue_cert")]
    queue_key: Option<PathBuf>,
}

/// For the commands that hand work out.
#[derive(clap::Args)]
pub struct DispatchFlags {
    #[command(flatten)]
    server: QueueFlags,
    /// Other workers claim the jobs of one that has been silent for this long, 1 or more [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit, requires = "queue")]
    claim_after: Option<Duration>,
}

impl QueueFlags {
    /// `None` without `--queue`.
    pub fn config(&self) -> Option<QueueConfig> {
        let (ca, identity) = (self.queue_ca.clone(), self.queue_cert.clone().zip(self.queue_key.clone()));
        Some(QueueConfig { address: self.queue.clone()?, ca, identity, claim_after: None })
    }
}

impl DispatchFlags {
    /// `None` without `--queue`.
    pub fn config(&self) -> Option<QueueConfig> {
        Some(QueueConfig { claim_after: self.claim_after, ..self.server.config()? })
    }
}
