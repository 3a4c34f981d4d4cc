//! Looking at the screen.

use tapwright_agent::{Screenshot, Task};
use tapwright_screen::Size;
use tapwright_sim::SimPhone;

use crate::rig::Rig;

#[test]
fn a_dump_goes_to_a_file_or_the_terminal() {
    let (rig, xml) = (Rig::new(), SimPhone::new(0).xml());
    assert_eq!(rig.ok("uiautomator dump --compressed"), "UI hierchary dumped to: /sdcard/window_dump.xml\n");
    assert!(rig.ok("cat /storage/emulated/0/window_dump.xml") == xml);
    let streamed = rig.exec_out("sleep 0; uiautomator dump /dev/tty; echo \"#$?\"");
    assert!(streamed == format!("{xml}UI hierchary dumped to: /dev/tty\n#0\n").into_bytes());
}

#[test]
fn a_screenshot_is_the_simulator_s_image_in_each_form() {
    let rig = Rig::with(|settings| settings.image_side = Some(200));
    let image = SimPhone::new(0).screenshot(200);
    for line in [
        "screencap -p",
        "screencap -p /sdcard/a; cat /sdcard/a",
        "screencap /sdcard/b.png; cat /sdcard/b.png",
        "screencap -p > /sdcard/c; cat /sdcard/c",
    ] {
        assert!(Screenshot::decode(&rig.exec_out(line)).unwrap() == image, "{line}");
    }
    assert!(rig.adb(&["shell", "screencap", "-p"]).output().unwrap().stdout == rig.exec_out("screencap -p"));
    assert!(rig.shell("screencap /a.png").1.starts_with("Error opening file: /a.png (Read-only"));
}

#[test]
fn a_raw_screenshot_has_the_screen_s_own_size_over_many_packets() {
    let (rig, image) = (Rig::new(), SimPhone::new(0).screenshot(u32::MAX));
    let (raw, Size { width, height }) = (rig.exec_out("screencap"), SimPhone::new(0).screen_size());
    let (header, pixels) = raw.as_chunks::<4>().0.split_at(4);
    assert_eq!(header, [width, height, 1, 1].map(u32::to_le_bytes));
    assert_eq!(pixels.len(), (width * height) as usize);
    assert!(pixels.iter().zip(image.rgb().chunks(3)).all(|(rgba, rgb)| rgba[..3] == *rgb && rgba[3] == 255));
}

#[test]
fn the_size_follows_each_reset() {
    let rig = Rig::new();
    let sizes = [0, 1, 2, 3].map(|seed| {
        let reference = rig.reset(&Task::new("contacts.add", seed));
        let (Size { width, height }, dpi) = (reference.screen_size(), reference.density() * 160.0);
        assert_eq!(
            rig.ok("wm size; wm density"),
            format!("Physical size: {width}x{height}\nPhysical density: {dpi}\n")
        );
        (width, height)
    });
    assert!(sizes.iter().any(|size| *size != sizes[0]));
}

#[test]
fn dumpsys_names_the_app_in_front() {
    let rig = Rig::new();
    rig.ok("monkey -p com.orrin.contacts 1");
    assert_eq!(
        rig.ok("dumpsys window | grep -E 'mCurrentFocus|mFocusedApp|mRotation|mCurrentRotation'"),
        "    mRotation=0 mDeferredRotationPauseCount=0
    mCurrentRotation=ROTATION_0
  mCurrentFocus=Window{5e1a7c3 u0 com.orrin.contacts/com.orrin.contacts.MainActivity}
  mFocusedApp=ActivityRecord{9b04d62 u0 com.orrin.contacts/.MainActivity t7}\n"
    );
    rig.ok("input keyevent KEYCODE_HOME");
    for section in ["window windows", "window displays", "activity activities"] {
        assert!(rig.ok(&format!("dumpsys {section}")).contains(" u0 com.android.launcher3/.Launcher "), "{section}");
    }
}
