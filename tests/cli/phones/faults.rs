//! What goes wrong with phones in the field.

use std::fs;

use tapwright_adbd::Trouble;
use tapwright_data::read_episode;

use super::lab::{Lab, wait_until};
use super::model::Mock;

fn troubled(trouble: Trouble) -> Lab {
    let lab = Lab::new(1);
    lab.phones[0].inject(trouble);
    lab
}

#[test]
fn a_stale_dump_is_never_taken_for_the_screen() {
    let lab = Lab::new(1);
    lab.shell(
        "uiautomator dump /data/local/tmp/tapwright-dump.xml; monkey -p com.android.settings 1; sleep 3; sleep 3",
    );
    let settings = lab.run("prune --phone").expect(0, &[]).stdout;
    lab.shell("sim fault stale-dump 2");
    assert_eq!(lab.run("prune --phone").expect(0, &[]).stdout, settings);

    lab.shell("uiautomator dump /data/local/tmp/tapwright-dump.xml; sim fault stale-dump");
    assert_eq!(lab.run("prune --phone").expect(1, &["null root node"]).stdout, "");
    assert_eq!(lab.shell("ls /data/local/tmp; ls /sdcard"), "");
}

#[test]
fn a_screen_that_never_settles_is_played_by_its_screenshot() {
    let lab = troubled(Trouble::Restless);
    lab.run("run 'Open settings' --phone adb --yes --max-steps 2 --out e.zip")
        .expect(0, &["never settles", "screenshot alone"]);
    let seen = read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap().steps.remove(0).observation;
    assert!(!seen.has_dump() && seen.screenshot.is_some() && seen.warnings.len() == 1);
    assert_eq!(seen.app.as_deref(), Some("Home"));
    assert_eq!(lab.run("capture").expect(0, &[]).stdout, "./screen-1.png\n");

    lab.phones[0].inject(Trouble::BlackScreenshot);
    lab.run("capture").expect(1, &["shows nothing", "unlock"]);
}

#[test]
fn a_secure_screen_is_played_by_its_dump() {
    for (trouble, words) in
        [(Trouble::BlackScreenshot, "is black"), (Trouble::RefusedScreenshot, "refuses a screenshot")]
    {
        let lab = troubled(trouble);
        assert_eq!(lab.run("capture").expect(0, &[words, "dump alone"]).stdout, "./screen-1.xml\n");
        lab.run("run 'Open settings' --phone adb --yes --max-steps 2").expect(0, &[words]);
    }
}

#[test]
fn a_foldable_an_overridden_size_and_a_turned_screen_change_nothing() {
    let sound = Lab::new(1).run("run settings.brightness --phone adb --yes --policy expert --json").stdout;
    for trouble in [Trouble::Foldable, Trouble::SizeOverride, Trouble::Rotation] {
        let lab = troubled(trouble);
        let run = lab.run("run settings.brightness --phone adb --yes --policy expert --json --out e.zip");
        assert_eq!((&*run.stderr, &run.stdout), ("", &sound), "{trouble}");
        let end = read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap().end;
        assert!(end.screenshot.is_some());

        lab.phones[0].inject(Trouble::Restless);
        lab.run("run anything --phone adb --policy noop --out blind.zip").expect(0, &[]);
        assert_eq!(
            read_episode(&fs::read(lab.path("blind.zip")).unwrap()).unwrap().end.dump.screen(),
            end.dump.screen()
        );
    }
}

#[test]
fn denied_input_says_which_setting_to_change() {
    for reply in [r#"do(action="Back")"#, r#"do(action="Tap", element=[500,500])"#] {
        let lab = troubled(Trouble::NoInjection);
        lab.run(&(Mock::saying(&[reply]).playing() + " --yes"))
            .expect(1, &["denies injected input", "Security settings"]);
    }
}

#[test]
fn phones_that_cannot_be_used_are_named_with_the_remedy() {
    Lab::new(0).run("capture").expect(1, &["adb has no phone"]);
    Lab::new(1).run("capture --phone adb:R58M").expect(1, &["R58M is not connected"]);
    Lab::new(1).run("capture --phone adb:").expect(2, &["adb:SERIAL"]);
    for (trouble, state, words) in
        [(Trouble::Offline, "offline", "is offline"), (Trouble::Unauthorised, "unauthorized", "Allow USB debugging")]
    {
        let lab = troubled(trouble);
        wait_until(|| lab.adb(&["devices"]).contains(state));
        lab.run("run anything --phone adb").expect(1, &[&lab.serial(0), words]);
    }
    let wrong_port = Lab::new(0).command("capture").env("ANDROID_ADB_SERVER_PORT", "adb").output().unwrap();
    assert!(String::from_utf8(wrong_port.stderr).unwrap().contains("ANDROID_ADB_SERVER_PORT is \"adb\""));
}

#[test]
fn a_hung_command_ends_the_run_with_no_verdict() {
    let lab = std::sync::Arc::new(Lab::new(1));
    let hangs = lab.clone();
    let model = Mock::model(move |_| {
        hangs.phones[0].inject(Trouble::Hang);
        r#"do(action="Back")"#.to_owned()
    });
    let run = lab.run(&format!("run notes.add --phone adb --yes --json --phone-time 3 --policy {}", model.name()));
    assert!(run.expect(1, &["did not finish `input keyevent KEYCODE_BACK", "in 3 s"]).json()["success"].is_null());
}

#[test]
fn an_app_that_hides_its_elements_is_no_fault_of_the_phone() {
    let lab = troubled(Trouble::HiddenTree);
    lab.run("capture").expect(0, &["hides its elements", "screenshot alone"]);
    assert_eq!(lab.phones[0].take_history().iter().filter(|line| line.contains("uiautomator dump")).count(), 1);
    let report =
        lab.run("eval --pool adb --template notes.add --episodes 1 --policy noop --json").expect(0, &[]).json();
    assert_eq!((&report["faults"], report["results"].as_array().unwrap().len()), (&0.into(), 1));
}

#[test]
fn a_secure_folder_does_not_set_a_phone_apart() {
    let lab = Lab::new(3);
    lab.phones[1].inject(Trouble::SecureFolder);
    let run = lab.run("eval --pool adb:all --template notes.add --episodes 12 --policy noop --json").expect(0, &[]);
    assert!(!run.stderr.contains("refused"), "{}", run.stderr);
}
