//! The Redis server, which each test of the queue starts on loopback.

use anyhow::Result;

use super::{apt, find, obtain};
use crate::shell::{command, read};

/// It must be on `PATH`. `openssl` comes with it, which makes the certificates for the test of TLS.
pub fn redis() -> Result<()> {
    obtain(
        "redis-server",
        "install Redis and OpenSSL (`sudo apt-get install redis-server openssl`, `brew install redis openssl`)",
        || find("redis-server", &[], |_| true).and(read(command("openssl").arg("version"))).map(drop),
        &[&|| apt(&["redis-server", "openssl"])],
    )
}
