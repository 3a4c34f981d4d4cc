//! A Python script that does the same work, and answers each line with one.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

pub struct Peer {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// Fails if `python` lacks one of `modules`.
    pub fn start(python: &Path, modules: &[&str], script: &str, args: &[&OsStr]) -> Result<Self> {
        let run = |script: &str| {
            let mut command = Command::new(python);
            command.args(["-c", script]);
            command
        };
        let check = run("import importlib.util as it, sys; sys.exit(not all(map(it.find_spec, sys.argv[1:])))")
            .args(modules)
            .output()
            .with_context(|| format!("cannot start {}", python.display()))?;
        ensure!(check.status.success(), "{} lacks {}", python.display(), modules.join(" or "));
        let mut process = run(script).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { lines: BufReader::new(process.stdout.take().expect("it is piped")).lines(), process })
    }

    /// Its next line, which is JSON.
    pub fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line = self.lines.next().context("the Python script failed")??;
        serde_json::from_str(&line).with_context(|| format!("the Python script answered {line:?}"))
    }

    pub fn ask<T: DeserializeOwned>(&mut self, work: &str) -> Result<T> {
        writeln!(self.process.stdin.as_ref().expect("it is piped"), "{work}")
            .context("the Python script has stopped")?;
        self.answer()
    }
}

impl Drop for Peer {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
