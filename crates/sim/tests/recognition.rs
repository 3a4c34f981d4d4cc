//! Tasks in a user's own words.

use pollster::block_on;
use tapwright_agent::{Action, Environment, RunSettings, Task, play};
use tapwright_sim::{Expert, SimPhone, recognise};

/// `text` is a task of `template`, which the expert fulfils, typing `typed` last.
fn check(text: &str, template: &str, typed: Option<&str>) {
    let task = recognise(text, 0).unwrap_or_else(|why| panic!("{text}: {why}"));
    assert_eq!(task.template, template, "{text}");
    let episode =
        block_on(play(&mut SimPhone::new(0), &Expert::new(&task).unwrap(), &task, RunSettings::default())).unwrap();
    assert_eq!(episode.success, Some(true), "{text}");
    let last_typed = episode.steps.iter().rev().find_map(|step| match &step.decision.action {
        Action::Type { text } => Some(text.as_str()),
        _ => None,
    });
    assert!(typed.is_none() || last_typed == typed, "{text}: {last_typed:?}");
}

fn check_refusal(text: &str, causes: &[&str]) {
    let why = recognise(text, 0).unwrap_err().to_string();
    assert!(causes.iter().all(|cause| why.contains(cause)), "{text}: {why}");
}

/// The full name of somebody who can be texted.
fn somebody() -> String {
    let instructions = (0..).map(|seed| block_on(SimPhone::new(0).reset(&Task::new("messages.send", seed))).unwrap());
    let mut names = instructions.filter_map(|it| Some(it.strip_prefix("Text ")?.split_once(" \"")?.0.to_owned()));
    names.find(|name| name.contains(' ') && !name.contains('"')).unwrap()
}

#[test]
fn everyday_variants_of_a_phrasing_are_understood() {
    check("CONTACTS.ADD", "contacts.add", None);
    check("Enable Bluetooth", "settings.switch", None);
    check("disable dark mode", "settings.dark_theme", None);
    check("Set brightness to 80%", "settings.brightness", None);
    check("Open the calendar", "launcher.open", None);
    check("Set an alarm for noon", "clock.add_alarm", None);
    check("Create an event called Dentist at 3 pm this Friday", "calendar.add", Some("Dentist"));
}

#[test]
fn a_surname_is_not_taken_for_the_message() {
    let name = somebody();
    check(&format!("Text {name} I am late"), "messages.send", Some("I am late"));
    check(&format!("Text {name} 'salt and pepper'"), "messages.send", Some("salt and pepper"));
    check(&format!("Send \"Plan A\" to {name}"), "messages.send", Some("Plan A"));
}

#[test]
fn a_further_wish_is_not_taken_for_text_to_type() {
    check_refusal("Rename this phone to Bob and turn on Bluetooth", &["Bob and turn on Bluetooth", "quotes"]);
    check_refusal("Add a task called Buy milk due tomorrow", &["Buy milk due tomorrow", "quotes"]);
    check("Rename this phone to \"Bob and Al\"", "settings.rename_phone", Some("Bob and Al"));
}

#[test]
fn a_refusal_names_its_cause_and_what_would_work() {
    check_refusal("Set an alarm for 7:32 am", &["clock.add_alarm", "\"7:32 am\" for its time", "\"7:30 AM\""]);
    check_refusal("Remove the contact John Smith", &["contacts.delete", "\"John Smith\" for its name", "; try \""]);
    check_refusal("Start the timer now", &["clock.start_timer", "{minutes}"]);
    check_refusal("Timer of 5 minutes", &["matches no template", "clock.start_timer"]);
    check_refusal("contacts.ad", &["no template has that name; try contacts.add"]);
    check_refusal(&"a ".repeat(1001), &["2000 bytes"]);
}
