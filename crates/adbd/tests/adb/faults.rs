//! Each fault, as an agent meets it.

use tapwright_adbd::Trouble;
use tapwright_agent::Screenshot;
use tapwright_screen::Size;
use tapwright_sim::SimPhone;

use crate::rig::{ADB_KEYBOARD, Rig, STOCK_KEYBOARD, eventually};

#[test]
fn names_parse_back() {
    for &fault in Trouble::ALL {
        assert_eq!(fault.to_string().parse(), Ok(fault));
    }
}

#[test]
fn a_dump_that_fails_exits_with_0_and_leaves_the_old_file() {
    let rig = Rig::new();
    for (name, error) in [
        ("stale-dump", "ERROR: null root node returned by UiTestAutomationBridge.\n"),
        ("restless", "ERROR: could not get idle state.\n"),
    ] {
        rig.ok(&format!("echo old > /sdcard/window_dump.xml; sim fault {name} 2; sim reset contacts.add"));
        for _ in 0..2 {
            assert_eq!(rig.shell("uiautomator dump"), (String::new(), error.into(), 0));
            assert_eq!(rig.ok("cat /sdcard/window_dump.xml"), "old\n");
        }
        assert!(rig.dump().ends_with("</hierarchy>"));
    }
}

#[test]
fn screenshots_are_black_or_refused_or_come_after_a_warning() {
    let rig =
        Rig::with(|settings| (settings.image_side, settings.faults) = (Some(100), vec![Trouble::BlackScreenshot]));
    let black = Screenshot::decode(&rig.exec_out("screencap -p")).unwrap();
    rig.ok("sim mend");
    let png = rig.exec_out("screencap -p");
    let image = Screenshot::decode(&png).unwrap();
    assert!(black.size() == image.size() && black != image && black.rgb().iter().all(|&byte| byte == 0));

    let (output, errors, status) = rig.shell("sim fault refused-screenshot 1; screencap -p /sdcard/a.png");
    assert!(output.is_empty() && errors.starts_with("Failed to take screenshot.") && status == 1, "{errors}");
    assert_eq!(rig.ok("cat /sdcard/a.png"), "");

    rig.device().inject(Trouble::Foldable);
    let output = rig.exec_out("sleep 0; screencap -p");
    assert!(
        output.starts_with(b"[Warning] Multiple displays were found")
            && Screenshot::decode(&output[347..]).unwrap() == black
    );
    let panels = rig.ok("dumpsys SurfaceFlinger --display-id");
    let id = panels.lines().nth(1).unwrap().split(' ').nth(1).unwrap();
    assert!(rig.ok("dumpsys display").contains(&format!("isActive=true, displayId=0, uniqueId='local:{id}'")));
    assert!(rig.exec_out(&format!("sleep 0; screencap -p -d {id}")) == png);
}

#[test]
fn without_the_permission_no_input_arrives() {
    let rig = Rig::with(|settings| settings.faults = vec![Trouble::NoInjection]);
    rig.ok("am start com.orrin.contacts");
    for line in ["input keyevent 3", "input tap 5 5", "input text a", "monkey -p com.android.settings 1"] {
        let (_, errors, status) = rig.shell(line);
        assert!(errors.contains("SecurityException") && errors.contains("INJECT_EVENTS") && status != 0, "{line}");
    }
    assert!(rig.dump().contains(" package=\"com.orrin.contacts\""));
}

#[test]
fn the_physical_size_is_not_the_one_in_use() {
    let (rig, Size { width, height }) = (Rig::new(), SimPhone::new(0).screen_size());
    let sizes = format!("Physical size: {}x{}\nOverride size: {width}x{height}\n", width * 4 / 3, height * 4 / 3);
    assert_eq!(rig.ok("sim fault size-override 1; wm size"), sizes);

    assert_eq!(rig.ok("sim fault rotation; wm size"), format!("Physical size: {height}x{width}\n"));
    assert!(rig.dump() == SimPhone::new(0).xml().replace("rotation=\"0\"", "rotation=\"1\""));
    let displays = rig.ok("dumpsys window displays");
    for part in ["mRotation=1 ", "mCurrentRotation=ROTATION_90\n", &format!("cur={width}x{height} ")] {
        assert!(displays.contains(part), "{displays}");
    }
}

#[test]
fn adb_keyboard_is_gone_and_the_version_is_another() {
    let rig = Rig::new();
    let build =
        || rig.ok("getprop ro.build.version.release; getprop ro.build.version.sdk; getprop ro.build.fingerprint");
    let usual = build();
    rig.ok(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}"));
    rig.ok("sim fault no-adb-keyboard; sim fault other-version");
    assert!(build().lines().zip(usual.lines()).all(|(other, usual)| other != usual));
    let keyboards = rig.ok("settings get secure default_input_method; ime list -a -s; pm list packages adbkeyboard");
    assert_eq!(keyboards, format!("{STOCK_KEYBOARD}\n{STOCK_KEYBOARD}\n"));
    assert_eq!(rig.shell(&format!("ime enable {ADB_KEYBOARD}")).2, 255);
}

#[test]
fn adb_lists_it_as_offline_until_it_is_mended() {
    let rig = Rig::new();
    assert_eq!(rig.ok("sim fault offline; echo last words"), "last words\n");
    rig.wait_for_state("offline");
    assert!(rig.shell("true").1.contains("device offline"));
    rig.device().mend();
    rig.wait_for_state("device");
    rig.ok("true");
}

#[test]
fn adb_lists_it_as_unauthorized_until_it_is_mended() {
    let rig = Rig::new();
    rig.device().inject(Trouble::Unauthorised);
    rig.wait_for_state("unauthorized");
    assert!(rig.shell("true").1.contains("device unauthorized"));
    rig.device().mend();
    rig.wait_for_state("device");
    rig.ok("true");
}

#[test]
fn a_command_hangs_while_sim_gets_through() {
    let rig = Rig::new();
    rig.device().inject(Trouble::Hang);
    let mut hung = rig.adb(&["exec-out", "touch /sdcard/ran"]).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(rig.exec_out("sim help >/dev/null; ls /sdcard; echo \"#$?\""), b"#0\n");
    assert_eq!(hung.try_wait().unwrap(), None);
    drop(rig);
    eventually("the client has ended", || hung.try_wait().unwrap().is_some());
    hung.wait().unwrap();
}

#[test]
fn a_counted_disconnection_ends_with_a_new_connection() {
    let rig = Rig::new();
    rig.ok("sim fault unauthorised 1");
    rig.wait_for_state("unauthorized");
    rig.run(&["disconnect", &rig.serial]);
    eventually("adb has forgotten it", || !rig.run(&["devices"]).0.contains(&rig.serial));
    rig.run(&["connect", &rig.serial]);
    rig.wait_for_state("device");
}
