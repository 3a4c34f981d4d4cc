//! Listing, starting and stopping apps, and the phone's properties.

use pollster::block_on;
use tapwright_agent::{Phone, Task};

use crate::rig::Rig;

const LAUNCHABLE: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";

#[test]
fn the_launchable_apps_are_the_simulator_s_in_its_order() {
    let rig = Rig::new();
    let all = rig.ok("pm list packages");
    let mut reference = rig.reset(&Task::new("contacts.add", 0));
    assert!(rig.ok("pm list packages").len() < all.len(), "a task leaves the held-out apps out");

    let mut expected = format!("{} activities found:\n", reference.packages().count());
    for (index, (_, package)) in reference.packages().enumerate() {
        let ranking = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true";
        expected += &format!("  Activity #{index}:\n    {ranking}\n    {package}/.MainActivity\n");
    }
    assert_eq!(rig.ok(&format!("cmd package query-activities --brief {LAUNCHABLE}")), expected);
    let in_full = rig.ok(&format!("cmd package query-activities {LAUNCHABLE}"));
    let labels =
        in_full.lines().filter_map(|line| Some(line.split_once("nonLocalizedLabel=")?.1.split_once(" icon")?.0));
    assert_eq!(labels.collect::<Vec<_>>(), block_on(reference.apps()).unwrap());
}

#[test]
fn packages_are_filtered() {
    let rig = Rig::new();
    assert_eq!(rig.ok("pm list packages settings"), "package:com.android.settings\n");
    assert_eq!(rig.ok("pm list packages -3 com.android"), "package:com.android.adbkeyboard\n");
    assert_eq!(rig.ok("pm path com.orrin.contacts"), "package:/data/app/com.orrin.contacts/base.apk\n");
    assert_eq!(rig.shell("pm path org.example").2, 1);
    let resolved = rig.ok("cmd package resolve-activity --brief com.orrin.contacts | tail -n 1");
    assert_eq!(resolved, "com.orrin.contacts/.MainActivity\n");
}

#[test]
fn apps_start_and_stop() {
    let rig = Rig::new();
    for (line, output, status, front) in [
        ("monkey -p com.orrin.contacts 1", "Events injected: 1\n", 0, "com.orrin.contacts"),
        ("monkey -p Settings 1", "** No activities found to run, monkey aborted.\n", 252, "com.orrin.contacts"),
        ("am start -a android.settings.SETTINGS", "{ act=android.settings.SETTINGS }", 0, "com.android.settings"),
        ("am start -W -n com.jotwren.notes/.MainActivity", "Status: ok\n", 0, "com.jotwren.notes"),
        ("am start -n com.orrin.contacts/.Other", "Error type 3\n", 1, "com.jotwren.notes"),
        ("am start -a android.intent.action.VIEW -d tel:1", "unable to resolve", 1, "com.jotwren.notes"),
        ("am force-stop com.orrin.contacts", "", 0, "com.jotwren.notes"),
        ("am force-stop com.jotwren.notes", "", 0, "com.android.launcher3"),
        ("am start com.orrin.contacts", "Starting: ", 0, "com.orrin.contacts"),
        ("am start -c android.intent.category.HOME", "Starting: ", 0, "com.android.launcher3"),
        ("input tap 1.5 x", "NumberFormatException", 255, "com.android.launcher3"),
        ("input swipe -1e30 1e30 500.5 -1e30", "", 0, "com.android.launcher3"),
    ] {
        let reply = rig.shell(&format!("{line} 2>&1"));
        assert!(reply.0.contains(output) && reply.2 == status, "{line}: {reply:?}");
        assert!(rig.dump().contains(&format!(" package=\"{front}\"")), "{line}");
    }
}

#[test]
fn properties_say_that_it_is_simulated_and_has_booted() {
    let rig = Rig::new();
    let values = rig.ok("getprop ro.hardware; getprop sys.boot_completed; getprop init.svc.bootanim; getprop none");
    assert_eq!(values, "tapwright\n1\nstopped\n\n");
    let version = rig.ok("getprop | grep version");
    assert_eq!(version, "[ro.build.version.release]: [14]\n[ro.build.version.sdk]: [34]\n");
}
