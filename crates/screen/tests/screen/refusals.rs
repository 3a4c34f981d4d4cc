//! What cannot be read gets a message with the cause.

use tapwright_screen::{Dump, Error, Format, Options};

use crate::support::{CLEAN, CLEAN_APPIUM};

#[track_caller]
fn check(input: impl AsRef<[u8]>, words: &str) {
    let message = Dump::from_bytes(input.as_ref()).map(drop).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn pruned_text_is_called_that() {
    for &format in Format::ALL {
        check(Dump::parse(CLEAN).unwrap().render(format, &Options::default()), "pruned already");
    }
    check("[1, 2, 3]", "JSON with no <hierarchy>");
}

#[test]
fn a_dump_cut_anywhere_is_truncated() {
    let json = serde_json::to_string(CLEAN_APPIUM).unwrap();
    for whole in [CLEAN, CLEAN_APPIUM, include_str!("../quirks/windows-format.xml")] {
        for (end, _) in whole.trim_end().char_indices().skip(1) {
            check(&whole[..end], "truncated");
        }
    }
    for (end, _) in json[..json.rfind('>').unwrap()].char_indices().skip(100).step_by(7) {
        check(&json[..end], "truncated");
        check(format!("{CLEAN}\n{}\n$ ", &json[..end]), "truncated");
    }
}

#[test]
fn a_later_dump_cut_in_its_first_tag_is_truncated() {
    for start in ["<?xml version='1.0' ?><hierarchy rotation=", "<hierarchy rotation=", "<displays>"] {
        for end in 1..=start.len() {
            check(format!("{CLEAN}\n{}", &start[..end]), "truncated");
            check(format!("{CLEAN}\n{}\nPS C:\\> ", &start[..end]), "truncated");
        }
    }
    check(format!("{CLEAN}<hier^C\n$ "), "truncated");
    check(format!("{}\n<hier", CLEAN.replace("Seed list", "</hierarchy>")), "truncated");
}

#[test]
fn quotes_that_read_two_ways_are_refused() {
    for text in ["a=\"", "<node text=\"x\">"] {
        check(CLEAN.replace("Seed list", text), "&quot;");
    }
}

#[test]
fn a_dump_without_its_start_is_truncated() {
    for whole in [CLEAN, CLEAN_APPIUM, include_str!("../quirks/windows-format.xml")] {
        let root = whole.find("<displays").or(whole.find("<hierarchy")).unwrap();
        for (start, _) in whole.char_indices().filter(|&(at, _)| at > root && at < whole.rfind("/hierarchy").unwrap()) {
            check(&whole[start..], "truncated");
        }
    }
}

#[test]
fn a_dump_without_its_middle_is_refused() {
    let (first, last) = (CLEAN.find("<node index=\"1\"").unwrap(), CLEAN.find("<node index=\"3\"").unwrap());
    check(format!("{}</hierarchy>", &CLEAN[..last]), "truncated");
    check(format!("{}...{}", &CLEAN[..first], &CLEAN[last..]), "truncated");
    check(format!("{}\n[700 characters truncated]\n{}", &CLEAN[..first], &CLEAN[last..]), "truncated");
    check(format!("{}<!-- ... 2 more nodes ... -->{}", &CLEAN[..first], &CLEAN[last..]), "truncated");
    check(format!("{}{}", &CLEAN[..first], &CLEAN[last + 30..]), "truncated");
    check(format!("{}{}", &CLEAN[..first + 24], &CLEAN[last + 5..]), "twice");
    check(format!("{CLEAN}\n{}", &CLEAN[..last]), "truncated");
    check(format!("{CLEAN}\n{}", &CLEAN[last..]), "truncated");
}

#[test]
fn a_fault_has_its_line_and_column() {
    let text = "$ cat d.xml\n<hierarchy>\n  <node text=\"é\" bounds=\"[0,0][9,9]\"/><node class=View/>\n</hierarchy>";
    let error = Dump::parse(text).unwrap_err();
    assert!(matches!(error, Error::Malformed { .. }), "{error}");
    assert_eq!(error.position().map(|at| (at.line, at.column)), Some((3, 45)));
    check(CLEAN.replace("Seed list\"", "Seed list"), "`text` has no closing quote");
}

#[test]
fn other_things_are_named() {
    check(" \r\n\t", "empty");
    check("<hierarchy>\n</hierarchy>", "no nodes");
    check(r#"{"value": "<hierarchy rotation=\"0\"/>"}"#, "no nodes");
    check(r#"<hierarchy><node text="a"/></hierarchy>"#, "no node has usable bounds");
    check("Killed\n", "another automation client");
    check("adb: no devices/emulators found", "adb devices");
    check("UI hierchary dumped to: /data/local/tmp/a.xml", "adb exec-out cat /data/local/tmp/a.xml");
    check(r#"{"value":"<XCUIElementTypeApplication name=\"A\"/>"}"#, "iOS");
    check(r#"<hierarchy><XCUIElementTypeButton x="0" y="0" width="9" height="9"/></hierarchy>"#, "iOS");
    check("<!DOCTYPE html><html><body/></html>", "NATIVE_APP");
    check(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture");
    check(b"PK\x03\x04\0\0a.png\x89PNG", "an archive");
    check(CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "UTF-16 without a byte order mark");
    for bytes in [u32::to_le_bytes, u32::to_be_bytes] {
        check(format!("\u{feff}{CLEAN}").chars().map(u32::from).flat_map(bytes).collect::<Vec<_>>(), "UTF-32");
    }
    check(r#"{"value": {"error": "invalid session id"}}"#, "invalid session id");
}
