//! Input past a stated limit is refused before it is read. The program has 1 GB of addresses here, so one that tried
//! to hold the input would be ended by the system, and not with its own message.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::support::{finish, quirks, repository};

/// The start of a PNG file of 60,000 × 60,000 pixels.
const VAST_PICTURE: &[u8] =
    b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\xea\x60\0\0\xea\x60\x08\x02\0\0\0\x0f\xb0\xe2\x15\0\0\0\x09IDAT";
/// The header of a TFRecord of 8 GB.
const LONG_RECORD: &[u8] = b"\x00\x00\x00\x00\x02\x00\x00\x00\x77\x51\x99\xc4";

#[test]
fn every_kind_of_file_is_refused_past_its_limit() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        folder.path().join(name)
    };
    // They take no room on the disk.
    for name in
        ["huge", "model/weights.safetensors", "model/embedding.safetensors", "set/a.zip", "log/traces/trace.jsonl"]
    {
        File::create(path(name)).unwrap().set_len(8 << 30).unwrap();
    }
    fs::copy(quirks().join("clean.xml"), path("screen.xml")).unwrap();
    fs::copy(repository().join("tests/data/android_control/android_control-00000-of-00002"), path("shard")).unwrap();
    fs::write(
        path("deep.xml"),
        format!("<hierarchy>{}{}</hierarchy>", "<node>".repeat(4_000_000), "</node>".repeat(4_000_000)),
    )
    .unwrap();
    fs::write(path("vast.png"), VAST_PICTURE).unwrap();
    fs::write(path("long-record"), LONG_RECORD).unwrap();
    let mut bomb = zip::ZipWriter::new(File::create(path("bomb/a.zip")).unwrap());
    bomb.start_file("episode.json", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    (0..1200).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    bomb.finish().unwrap();

    let act = "act --dump screen.xml --task";
    for (line, words) in [
        ("prune huge", "64 MB"),
        ("prune - < /dev/zero", "64 MB"),
        ("prune deep.xml", "1000 levels"),
        (&format!("{act} {}", "a".repeat(501)), "500"),
        (&format!("{act} a --screenshot huge"), "64 MB"),
        (&format!("{act} a --screenshot /dev/zero"), "64 MB"),
        (&format!("{act} a --screenshot vast.png"), "8192 pixels"),
        (&format!("{act} a --policy model"), "64 MB"),
        ("train --config huge --out run", "64 MB"),
        ("eval --tasks huge --phone adb:none", "64 MB"),
        ("status --queue rediss://127.0.0.1:1 --queue-ca huge", "64 MB"),
        ("data check set", "1500 MB"),
        ("data check bomb", "64 MB"),
        ("data import log --from mobilerl --out out", "64 MB"),
        ("data import shard --from androidcontrol --splits huge --out out", "64 MB"),
        ("data import long-record --from androidcontrol --out out", "1024 MB"),
        ("data export bomb --to llamafactory --system-prompt huge --out out", "64 MB"),
    ] {
        let mut capped = Command::new("sh");
        capped.args(["-c", &format!("ulimit -v 1000000; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_tapwright")]);
        // Each thread takes addresses of its own.
        capped.current_dir(folder.path()).env("RAYON_NUM_THREADS", "2").stdin(Stdio::piped()).stderr(Stdio::piped());
        println!("{line}");
        finish(capped.spawn().unwrap(), b"").expect(1, &[words]);
    }
}

#[test]
fn counting_tokens_does_not_hold_them_all() {
    let folder = TempDir::new().unwrap();
    let node = format!(r#"<node resource-id="{}" bounds="[0,0][9,9]"/>"#, "a ".repeat(500));
    fs::write(folder.path().join("long.xml"), format!("<hierarchy>{}</hierarchy>", node.repeat(8000))).unwrap();
    let words = r#"{"pre_tokenizer": {"type": "WhitespaceSplit"}, "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}}"#;
    fs::write(folder.path().join("words.json"), words).unwrap();
    let mut capped = Command::new("sh");
    let line = "ulimit -v 1000000; exec \"$0\" prune long.xml --tokenizer words.json";
    capped.args(["-c", line, env!("CARGO_BIN_EXE_tapwright")]).current_dir(folder.path());
    capped.env("RAYON_NUM_THREADS", "2").stdin(Stdio::piped()).stderr(Stdio::piped());
    finish(capped.spawn().unwrap(), b"").expect(0, &["tokens: 4016001 -> 0"]);
}
