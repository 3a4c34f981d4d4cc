//! `tapwright doctor`.

use tapwright_adbd::Trouble;

use super::emulators::Host;
use crate::support::finish;

#[track_caller]
fn assert_has_line(report: &str, words: &[&str]) {
    assert!(report.lines().any(|line| words.iter().all(|word| line.contains(word))), "no {words:?} in:\n{report}");
}

#[test]
fn each_part_is_checked_and_only_a_broken_one_fails() {
    let mut host = Host::new();
    assert_has_line(&finish(host.start("doctor"), b"").expect(0, &[]).stdout, &["missing", "phone", "USB debugging"]);

    host.lab.add_phone(|settings| settings.faults = vec![Trouble::NoAdbKeyboard]);
    let report = finish(host.start("doctor"), b"").expect(0, &[]).stdout;
    assert_has_line(&report, &["ok", "phone", &host.lab.serial(0)]);
    for words in [
        &["ok", "adb"][..],
        &["missing", "ADBKeyboard", "adb install", "v2.5-dev"],
        &["dumps", "`uiautomator dump`", "a look takes"],
        &["ok", "AVDs: Pixel_6"],
        &["KVM"],
        &["GPU"],
    ] {
        assert_has_line(&report, words);
    }

    host.lab.add_phone(|settings| settings.faults = vec![Trouble::NoInjection]);
    let report = finish(host.start("doctor"), b"").expect(1, &["1 of the checks"]).stdout;
    assert_has_line(&report, &["BROKEN", &host.lab.serial(1), "Security settings"]);
}
