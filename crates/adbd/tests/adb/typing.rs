//! Keyboards, and text that reaches a field.

use tapwright_agent::{Action, Task};
use tapwright_sim::SimPhone;

use crate::episodes::{command, expert_episode};
use crate::rig::{ADB_KEYBOARD, Rig, STOCK_KEYBOARD, act, quoted};

/// A phone with an empty field in focus, and the same phone in process.
fn at_a_field() -> (Rig, SimPhone) {
    let (rig, task) = (Rig::new(), Task::new("contacts.add", 7));
    let mut reference = rig.reset(&task);
    let actions = expert_episode(&task).steps.into_iter().map(|step| step.decision.action);
    for action in actions.take_while(|action| !matches!(action, Action::Type { .. })) {
        rig.ok(&command(&action, &reference, false));
        act(&mut reference, action);
    }
    assert_eq!(reference.focused_text().as_deref(), Some(""));
    (rig, reference)
}

#[track_caller]
fn check(rig: &Rig, reference: &mut SimPhone, line: &str, text: &str) {
    rig.ok(line);
    act(reference, Action::Type { text: text.into() });
    assert_eq!(reference.focused_text().as_deref(), Some(text));
    assert!(rig.dump() == reference.xml(), "{line} does not leave {text:?}");
}

#[test]
fn keys_edit_the_text_that_is_there() {
    let (rig, mut reference) = at_a_field();
    for (line, text) in [
        ("input text 'a%sb%%sc'", "a b% c"),
        ("input text %; input keyboard text s", "a b% c%s"),
        ("input keyevent 67 KEYCODE_DEL DEL", "a b% "),
        ("input keyevent 122 112 22 29 KEYCODE_7 8 123 21 62 Z KEYCODE_CAMERA", " a71b% z "),
        ("input keyevent KEYCODE_MOVE_END 67 67 67 67 67 67 67 67 67 67 67; input text cut short", "cut"),
    ] {
        check(&rig, &mut reference, line, text);
    }
    let (_, errors, status) = rig.shell("input text Zoë");
    assert!(errors.contains("java.lang.NullPointerException") && status == 255, "{errors}");
    check(&rig, &mut reference, "input text !", "cut!");
}

#[test]
fn broadcasts_append_but_only_with_adb_keyboard_in_use() {
    let (rig, mut reference) = at_a_field();
    let output = rig.ok("am broadcast -a ADB_INPUT_TEXT --es msg unheard");
    assert_eq!(output, "Broadcasting: Intent { act=ADB_INPUT_TEXT (has extras) }\nBroadcast completed: result=0\n");
    rig.ok(&format!("ime enable {ADB_KEYBOARD}; am broadcast -a ADB_INPUT_B64 --es msg YQ=="));
    rig.ok(&format!("ime set {ADB_KEYBOARD}"));
    for (line, text) in [
        ("am broadcast -a ADB_INPUT_TEXT --es msg 'Zoë '", "Zoë "),
        ("am broadcast -a ADB_INPUT_B64 --es msg 5L2g5aW9IQ==", "Zoë 你好!"),
        ("am broadcast -a ADB_INPUT_CODE --ei code 67; input keyevent 67", "Zoë 你"),
        ("am broadcast -a ADB_CLEAR_TEXT", ""),
    ] {
        check(&rig, &mut reference, line, text);
    }
}

#[test]
fn hostile_text_stays_text_unless_it_is_badly_quoted() {
    let (rig, mut reference) = at_a_field();
    rig.ok(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}"));
    let text = r#"'; touch /sdcard/a # "$(touch /sdcard/b)" `touch /sdcard/c` \ $HOME * > /sdcard/d & <b>"#;
    for line in [
        command(&Action::Type { text: text.into() }, &reference, false),
        command(&Action::Type { text: text.into() }, &reference, true),
        format!("am broadcast -a ADB_CLEAR_TEXT; am broadcast -a ADB_INPUT_TEXT --es msg {}", quoted(text)),
    ] {
        check(&rig, &mut reference, &line, text);
        check(&rig, &mut reference, &format!("input text -; sh -c {}", quoted(&line)), text);
    }
    assert_eq!(rig.ok("ls /sdcard"), "");
    check(&rig, &mut reference, r#"am broadcast -a ADB_CLEAR_TEXT; input text "a$(touch /sdcard/b)$5""#, "a");
    assert_eq!(rig.ok("ls /sdcard"), "b\n");
}

#[test]
fn a_keyboard_must_be_enabled_before_it_is_set() {
    let rig = Rig::new();
    let current = || rig.ok("settings get secure default_input_method").trim_end().to_owned();
    let both = format!("{STOCK_KEYBOARD}\n{ADB_KEYBOARD}\n");
    assert_eq!((rig.ok("ime list -a -s"), rig.ok("ime list -s")), (both.clone(), format!("{STOCK_KEYBOARD}\n")));
    let refusal = format!("Unknown input method {ADB_KEYBOARD} cannot be selected for user #0\n");
    assert_eq!(rig.shell(&format!("ime set {ADB_KEYBOARD}")), (String::new(), refusal, 255));
    assert_eq!(current(), STOCK_KEYBOARD);

    assert_eq!(
        rig.ok(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}")),
        format!(
            "Input method {ADB_KEYBOARD}: now enabled for user #0\nInput method {ADB_KEYBOARD} selected for user #0\n"
        )
    );
    rig.ok("sim reset contacts.add");
    assert_eq!((current(), rig.ok("ime list -s")), (ADB_KEYBOARD.into(), both));
    assert!(rig.ok(&format!("ime disable {ADB_KEYBOARD}")).contains(": now disabled"));
    assert_eq!(current(), STOCK_KEYBOARD);
}

#[test]
fn settings_are_kept_by_namespace() {
    let rig = Rig::new();
    assert_eq!(rig.ok("settings put global a 'b c'; settings get global a; settings get system a"), "b c\nnull\n");
    assert!(rig.ok("settings list global").starts_with("a=b c\nadb_enabled=1\n"));
    assert_eq!(rig.ok("settings delete global a; cmd settings get global a"), "Deleted 1 rows\nnull\n");
    assert_eq!(rig.shell("settings get local a").2, 255);
    assert_eq!(rig.shell(&format!("settings put global a {}", "b".repeat(5000))).2, 255);
}
