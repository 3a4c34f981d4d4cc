//! Runs the program.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Checks the exit code, and that standard error holds each of `words`.
    #[track_caller]
    pub fn expect(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in:\n{}", self.stderr);
        }
        self
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of small dumps, where [`tapwright`] runs.
pub fn quirks() -> PathBuf {
    repository().join("crates/screen/tests/quirks")
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tapwright"));
    command.current_dir(folder).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn tapwright(args: &[&str]) -> Run {
    tapwright_in(&quirks(), args, b"")
}

pub fn tapwright_in(folder: &Path, args: &[&str], stdin: &[u8]) -> Run {
    finish(command(folder, args).spawn().unwrap(), stdin)
}

pub fn finish(mut child: Child, stdin: &[u8]) -> Run {
    // The program may stop reading early, which some tests are about.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// What a successful run prints.
#[track_caller]
pub fn json_of(args: &[&str]) -> serde_json::Value {
    serde_json::from_str(&tapwright(args).expect(0, &[]).stdout).unwrap()
}
