//! A Redis server as a child process, for benchmarks and tests.

use std::path::Path;

use tapwright_agent::no_effect::excerpt;
use tapwright_pool::process::{Process, free_port};

use crate::error::Error;

/// A `redis-server` on loopback that saves nothing. It ends when this is dropped.
pub struct LocalRedis {
    port: u16,
    _process: Process,
}

impl LocalRedis {
    /// On `port`, or on a free one for 0. `flags` come last, so they may change anything. Returns once it listens.
    pub fn start(port: u16, flags: &[&str]) -> Result<Self, Error> {
        let failure = |cause: String| Error(format!("cannot start redis-server: {}", excerpt(&cause)));
        let port = if port == 0 { free_port().map_err(failure)? } else { port };
        let (number, folder) = (port.to_string(), std::env::temp_dir());
        // The file is never written. Its name keeps another server's from being loaded.
        let (folder, file) = (folder.to_string_lossy(), format!("tapwright-{port}.rdb"));
        let usual = ["--bind", "127.0.0.1", "--port", &number, "--save", "", "--dir", &folder, "--dbfilename", &file];
        let process = Process::listening(Path::new("redis-server"), &[&usual, flags].concat(), &[], port);
        Ok(Self { port, _process: process.map_err(failure)? })
    }

    /// Where it listens.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// For [`Queue::connect`](crate::Queue::connect).
    pub fn address(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }
}
