//! Typed text arrives intact or not at all, and the user's keyboard comes back.

use std::time::Duration;

use tapwright_adbd::Trouble;
use tapwright_agent::Action;
use tapwright_screen::RelativeRect;

use super::lab::{Lab, interrupt, wait_until};
use super::model::Mock;

const ASCII: [&str; 4] = ["100%s of 5% 'a' \"b\"", "$(input keyevent 3) `rm x` ; & | > \\ #", "-n  x", ""];
const OTHER: [&str; 3] = ["你好，世界", "👩‍👩‍👧 café", "two\nlines\tand a tab"];

const LINES: &str = "one\n\nthree 5%\nfour";

/// Leaves the phone in an editor, whose focused field has text.
fn focus_a_field(lab: &Lab) {
    lab.run("run contacts.add --seed 3 --policy expert --phone adb --yes --max-steps 4").expect(0, &[]);
    assert_eq!(field(lab), "Freya Fontaine");
}

fn field(lab: &Lab) -> String {
    let xml = lab.shell("uiautomator dump /sdcard/d.xml >/dev/null; cat /sdcard/d.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let focused = document.descendants().find(|node| node.attribute("focused") == Some("true"));
    focused.unwrap().attribute("text").unwrap().to_owned()
}

fn typing(text: &str) -> Mock {
    Mock::saying(&[Action::<RelativeRect>::Type { text: text.into() }])
}

fn keyboards(lab: &Lab) -> String {
    lab.shell("settings get secure default_input_method; ime list -s")
}

#[track_caller]
fn assert_arrives(lab: &Lab, text: &str) {
    assert_eq!(lab.run(&(typing(text).playing() + " --yes")).expect(0, &[]).stderr, "");
    // An empty field may show its hint.
    assert!(field(lab) == text || (text.is_empty() && field(lab) == "Full name"), "{text:?} became {:?}", field(lab));
}

#[test]
fn adb_keyboard_types_anything_and_is_given_back() {
    let lab = Lab::new(1);
    focus_a_field(&lab);
    let before = keyboards(&lab);
    for text in OTHER.into_iter().chain(ASCII).chain([&*"长😀".repeat(600)]) {
        assert_arrives(&lab, text);
        assert_eq!(keyboards(&lab), before);
    }
}

#[test]
fn without_it_ascii_arrives_and_other_text_is_refused_untyped() {
    let lab = Lab::new(1);
    lab.phones[0].inject(Trouble::NoAdbKeyboard);
    focus_a_field(&lab);
    for text in OTHER {
        let report = lab.run(&(typing(text).playing() + " --yes --json")).expect(0, &["ADBKeyboard"]).json();
        assert!(report["steps"][0]["no_effect"].as_str().unwrap().starts_with("nothing was typed"));
        assert_eq!(field(&lab), "Freya Fontaine");
    }
    [&*"long ".repeat(200)].into_iter().chain([LINES]).chain(ASCII).for_each(|text| assert_arrives(&lab, text));
}

#[test]
fn an_adb_keyboard_that_does_not_listen_is_not_relied_on() {
    let lab = Lab::new(1);
    focus_a_field(&lab);
    lab.phones[0].inject(Trouble::DeafAdbKeyboard);
    let before = keyboards(&lab);
    let report = lab.run(&(typing("你好").playing() + " --yes --json")).expect(0, &["v2.5-dev"]).json();
    assert!(report["steps"][0]["no_effect"].as_str().unwrap().starts_with("nothing was typed"));
    assert_eq!(field(&lab), "Freya Fontaine");
    assert_arrives(&lab, LINES);
    assert_eq!(keyboards(&lab), before);
}

#[test]
fn a_field_that_cuts_the_text_short_is_reported() {
    let lab = Lab::new(1);
    focus_a_field(&lab);
    lab.run(&(typing(&"x".repeat(2500)).playing() + " --yes")).expect(0, &["warning: the field shows"]);
}

#[test]
fn ctrl_c_in_the_middle_of_typing_gives_the_keyboard_back() {
    let mut lab = Lab::new(0);
    lab.add_phone(|settings| settings.step_time = Duration::from_secs(1));
    let (before, model) = (keyboards(&lab), typing("你好"));
    let child = lab.command(&(model.playing() + " --yes")).spawn().unwrap();
    wait_until(|| keyboards(&lab) != before);
    // The second asks for an end at once.
    super::lab::signal("TERM", child.id());
    interrupt(child).expect(1, &[]);
    assert_eq!(keyboards(&lab), before);
}
