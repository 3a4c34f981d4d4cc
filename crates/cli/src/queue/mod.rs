//! `--queue`: groups and episodes that are played on other machines. `tapwright_pool::queue` carries them.

mod brief;
pub mod jobs;
mod keys;
mod kit;
pub mod playing;
mod rollouts;
pub mod status;
pub mod worker;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
pub use brief::{Brief, Recipe, TaskSource, Weights};
pub use keys::ensure_no_secret;
pub use rollouts::QueueRollouts;
use tapwright_pool::queue::{Certificates, Counts, Dispatcher, Queue, Terms};

use crate::files::read;
use crate::note;
use crate::phones::time_limit;
use crate::usage::BadUsage;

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
    /// Other workers take over the groups of one that has been silent for so long, 1 or more [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit, requires = "queue")]
    claim_after: Option<Duration>,
}

impl QueueFlags {
    /// `None` without `--queue`.
    pub fn connect(&self) -> Result<Option<Queue>> {
        let Some(address) = &self.queue else { return Ok(None) };
        let [authority, cert, key] =
            [&self.queue_ca, &self.queue_cert, &self.queue_key].map(|file| file.as_deref().map(read).transpose());
        let mut certificates = Certificates::default();
        (certificates.authority, certificates.own) = (authority?, cert?.zip(key?));
        Ok(Some(Queue::connect(address, certificates, |line| note(line))?))
    }
}

impl DispatchFlags {
    pub fn is_given(&self) -> bool {
        self.server.queue.is_some()
    }

    /// Without its login; `None` without `--queue`.
    pub fn address(&self) -> Option<String> {
        self.server.queue.as_deref().map(|address| Queue::without_login(address).unwrap_or_default())
    }

    /// Takes the queue, which must be given.
    pub fn open(&self, mut terms: Terms) -> Result<Dispatcher> {
        // Workers show that they are alive several times within it.
        const SHORTEST: Duration = Duration::from_secs(1);
        terms.claim_after = self.claim_after.unwrap_or(terms.claim_after);
        anyhow::ensure!(terms.claim_after >= SHORTEST, BadUsage("--claim-after must be 1 second or more"));
        Ok(Dispatcher::open(&self.server.connect()?.expect("--queue is given"), terms)?)
    }
}

pub fn summary(&Counts { accepted, stale, doubled, reissued, given_up, malformed, .. }: &Counts) -> String {
    format!(
        "{accepted} groups accepted; dropped {stale} stale, {doubled} doubled and {malformed} malformed; \
         {reissued} handed out again, {given_up} given up"
    )
}
