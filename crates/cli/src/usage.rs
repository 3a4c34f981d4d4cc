//! Bad usage that clap cannot see.

use std::fmt;

/// Flags that are malformed or do not go together. It ends the program with clap's exit code, not that of a failed job.
#[derive(Debug)]
pub struct BadUsage(pub &'static str);

impl BadUsage {
    pub const EXIT_CODE: u8 = 2;
}

impl fmt::Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for BadUsage {}
