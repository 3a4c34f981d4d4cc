//! Replays on phones behind the real adb server.

use crate::phones::lab::Lab;
use crate::phones::model::Mock;

#[test]
fn a_pool_shares_the_episodes_and_checks_their_tasks() {
    let lab = Lab::new(2);
    lab.run("eval --template contacts.add settings.switch --episodes 4 --policy expert --out episodes").expect(0, &[]);
    let report = lab.run("replay episodes --pool adb:all --json").expect(0, &[]).json();
    assert_eq!(report["passed"], 4);
    assert!(report["episodes"].as_array().unwrap().iter().all(|episode| episode["checked"] == true));
}

#[test]
fn without_its_set_up_a_switch_that_is_on_already_is_not_turned_off() {
    let lab = Lab::new(1);
    lab.run("run settings.switch --seed 2 --policy expert --phone adb --yes --out switch.zip").expect(0, &[]);
    lab.run("replay switch.zip --phone adb").expect(0, &[]);
    lab.shell("input keyevent KEYCODE_BACK; input keyevent KEYCODE_HOME");
    let again = lab.run("replay switch.zip --phone adb --no-setup").expect(1, &[]).stdout;
    assert!(again.contains("start from the same state"), "{again}");
    assert_eq!(lab.shell("sim score >/dev/null; echo $?"), "0");
}

#[test]
fn a_files_task_is_set_up_and_its_check_has_the_last_word() {
    let lab = Lab::new(1);
    let mut replies = [r#"do(action="Launch", app="Settings")"#, r#"do(action="Wait")"#, "finish()"].into_iter();
    let model = Mock::model(move |_| replies.next().unwrap().to_owned());
    let tasks = |package: &str| {
        let task = "[[task]]\nname = 'open'\ninstruction = 'Open the settings'\nsetup = 'sim reset'";
        lab.write("tasks.toml", format!("{task}\ncheck.shell = 'dumpsys window | grep -q {package}'"));
    };
    tasks("com.android.settings");
    lab.run(&format!("run open --phone adb --tasks tasks.toml --yes --policy {} --out open.zip", model.name()))
        .expect(0, &[]);
    lab.run("replay open.zip --phone adb --tasks tasks.toml").expect(0, &[]);
    tasks("org.example.other");
    let failed = lab.run("replay open.zip --phone adb --tasks tasks.toml").expect(1, &[]).stdout;
    assert!(failed.contains("the task's check fails: check.shell"), "{failed}");
    assert!(lab.run("replay open.zip").expect(1, &[]).stdout.contains("the simulator has no task open"));
}

#[test]
fn a_task_in_the_users_own_words_keeps_its_parameters() {
    let lab = Lab::new(1);
    lab.run("run 'Set an alarm for 7:30 am' --policy expert --out alarm.zip").expect(0, &[]);
    assert_eq!(lab.run("replay alarm.zip --phone adb --json").expect(0, &[]).json()["episodes"][0]["checked"], true);
}
