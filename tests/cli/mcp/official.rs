//! The official Python client, with the protocol's handshake and without it.

use std::process::Command;
use std::{env, fs};

use tapwright_data::read_episode;

use crate::support::repository;

#[test]
#[ignore = "needs MCP_PYTHON to be a Python with mcp"]
fn we_agree_with_the_official_client() {
    let folder = tempfile::tempdir().unwrap();
    let mut python = Command::new(env::var("MCP_PYTHON").unwrap());
    python.arg(repository().join("tests/mcp/client.py")).arg(env!("CARGO_BIN_EXE_tapwright")).arg(folder.path());
    let output = python.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let versions = String::from_utf8(output.stdout).unwrap();
    let (newest, with_handshake) = versions.trim().split_once(' ').unwrap();
    assert!(newest >= "2026-07-28" && with_handshake < "2026-07-28", "{versions}");
    for name in ["0001.zip", "0002.zip"] {
        let episode = read_episode(&fs::read(folder.path().join(name)).unwrap()).unwrap();
        assert_eq!((episode.success, episode.played_by.as_deref()), (Some(true), Some("mcp+nano")));
    }
}
