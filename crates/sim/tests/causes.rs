//! The words of causes and changes.

use pollster::block_on;
use tapwright_agent::{Action, CauseKind, Environment, Findings, Phone, RunSettings, play};
use tapwright_sim::{Expert, SimPhone, recognise};

/// After the expert's actions for `text`, each as `alter` leaves it.
fn findings(text: &str, alter: impl Fn(Action) -> Option<Action>) -> Findings {
    let (task, mut phone) = (recognise(text, 0).unwrap(), SimPhone::new(0));
    let episode = block_on(play(&mut phone, &Expert::new(&task).unwrap(), &task, RunSettings::default())).unwrap();
    block_on(phone.reset(&task)).unwrap();
    for action in episode.steps.iter().filter_map(|step| alter(step.decision.input())) {
        block_on(phone.act(&action)).unwrap();
    }
    phone.findings()
}

#[track_caller]
fn check(findings: &Findings, kind: CauseKind, cause: &str) {
    assert_eq!(findings.unmet_goal, Some((kind, cause.to_owned())));
    assert_eq!(findings.has_damage, kind == CauseKind::Damage);
}

const ADD: &str = "Add a contact named Ida Moss with the number 415-555-0199";

#[test]
fn a_success_has_changes_and_no_cause() {
    let done = findings(ADD, Some);
    assert_eq!(
        done.changes,
        [r#"Orrin Contacts: contact "Ida Moss" was added with phone "415-555-0199", label "Mobile""#]
    );
    assert_eq!((done.unmet_goal, done.has_damage), (None, false));
    assert_eq!(
        findings("Turn on Wi-Fi", Some).changes,
        [r#"Settings: setting "Use Wi-Fi" changed from "off" to "on""#]
    );
}

#[test]
fn what_was_left_undone_is_named() {
    let cause = r#"Orrin Contacts: there is no contact "Ida Moss" with phone "415-555-0199", label "Mobile""#;
    check(&findings(ADD, |_| None), CauseKind::NotDone, cause);
    let cause = r#"Settings: setting "Use Wi-Fi" is "off", and should be "on""#;
    check(&findings("Turn on Wi-Fi", |_| None), CauseKind::NotDone, cause);
}

#[test]
fn a_wrong_value_is_shown_beside_the_wanted_one() {
    let mistyped = findings(ADD, |action| match action {
        Action::Type { text } => Some(Action::Type { text: text.replace("0199", "0198") }),
        other => Some(other),
    });
    let cause = r#"Orrin Contacts: contact "Ida Moss": phone is "415-555-0198", and should be "415-555-0199""#;
    check(&mistyped, CauseKind::WrongValue, cause);
}

#[test]
fn a_change_that_nobody_asked_for_is_damage_and_comes_first() {
    // The same seed gives both tasks the same phone.
    let (other, mut phone) = (recognise(ADD, 0).unwrap(), SimPhone::new(0));
    let episode = block_on(play(&mut phone, &Expert::new(&other).unwrap(), &other, RunSettings::default())).unwrap();
    block_on(phone.reset(&recognise("Set an alarm for 7:35 am", 0).unwrap())).unwrap();
    episode.steps.iter().for_each(|step| block_on(phone.act(&step.decision.input())).unwrap());
    let cause = "Orrin Contacts: contact \"Ida Moss\" was added, a change that the task does not ask for; Tickwell Clock: \
                 there is no alarm \"7:35 AM\" with repeat \"Once\", sound \"Daybreak\", vibrate \"yes\", switch \"on\"";
    check(&phone.findings(), CauseKind::Damage, cause);
}
