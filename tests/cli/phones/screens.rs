//! What is read of a phone that takes its time.

use std::fs;

use tapwright_adbd::Trouble;
use tapwright_agent::Episode;
use tapwright_data::read_episode;

use super::lab::Lab;
use super::model::Mock;
use super::uiautomator2::{JAR, run_with};

const REPLIES: [&str; 3] = [
    r#"do(action="Launch", app="Settings")"#,
    r#"do(action="Swipe", start=[500,700], end=[500,500])"#,
    r#"do(action="Home")"#,
];

fn lab(is_slow: bool) -> Lab {
    let mut lab = Lab::new(0);
    lab.add_phone(|settings| {
        (settings.image_side, settings.faults) = (Some(320), Vec::from_iter(is_slow.then_some(Trouble::Slow)));
    });
    lab.write("u2.jar", JAR);
    lab
}

fn play(is_slow: bool, uiautomator2: &str) -> Episode {
    let lab = lab(is_slow);
    let line = "run contacts.add --seed 3 --policy expert --phone adb --yes --out e.zip";
    assert_eq!(run_with(&lab, uiautomator2, line).expect(0, &[]).stderr, "");
    read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap()
}

#[test]
fn a_slow_phone_shows_the_same_screens_as_one_that_reacts_at_once() {
    for uiautomator2 in ["off", "u2.jar"] {
        let [quick, slow] = [false, true].map(|is_slow| play(is_slow, uiautomator2));
        assert_eq!((slow.success, slow.steps.len()), (Some(true), quick.steps.len()));
        for (number, (quick, slow)) in quick.steps.iter().zip(&slow.steps).enumerate() {
            let (quick, slow) = (&quick.observation, &slow.observation);
            assert!(quick.dump.xml() == slow.dump.xml(), "the dump of step {number} differs with {uiautomator2}");
            assert!(slow.screenshot.is_some() && quick.screenshot == slow.screenshot, "{number} with {uiautomator2}");
        }
    }
}

fn count(history: &[String], words: &str) -> usize {
    history.iter().filter(|line| line.contains(words)).count()
}

#[test]
fn autoglm_gets_settled_screenshots_and_slow_swipes_without_any_dump() {
    let [quick, slow] = [false, true].map(|is_slow| {
        let (lab, model) = (lab(is_slow), Mock::saying(&REPLIES));
        let run = run_with(&lab, "u2.jar", &(model.playing() + " --yes --profile autoglm"));
        assert_eq!(run.expect(0, &[]).stderr, "");
        let history = lab.phones[0].take_history();
        assert_eq!([count(&history, "uiautomator"), count(&history, "app_process")], [0, 0]);
        assert!(history.iter().any(|line| line.starts_with("input swipe ") && line.contains(" 1000;")), "{history:?}");
        Vec::from_iter(model.requests().into_iter().map(|request| request.body))
    });
    assert!(quick == slow && quick.iter().filter(|body| body.contains("data:image")).count() == 4);
}

#[test]
fn a_model_that_reads_no_dump_is_evaluated_where_dumps_fail() {
    let (lab, model) = (lab(false), Mock::model(|_| "finish()".to_owned()));
    lab.phones[0].inject(Trouble::OtherClient);
    let line = format!("eval --pool adb --template notes.add --episodes 1 --json --policy {}", model.name());
    assert_eq!(lab.run(&format!("{line} --profile autoglm")).expect(0, &[]).json()["faults"], 0);
    assert_eq!(count(&lab.phones[0].take_history(), "uiautomator"), 0);
}

#[test]
fn it_gets_a_dump_on_a_secure_screen_and_for_a_saved_episode() {
    let (lab, model) = (lab(false), Mock::model(|_| "finish()".to_owned()));
    lab.run(&(model.playing() + " --yes --profile autoglm --out e.zip")).expect(0, &[]);
    assert!(read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap().end.has_dump());

    lab.phones[0].inject(Trouble::BlackScreenshot);
    lab.run(&(model.playing() + " --yes --profile autoglm")).expect(0, &["dump alone"]);
    assert!(model.requests().last().unwrap().body.contains("Settings"));
}
