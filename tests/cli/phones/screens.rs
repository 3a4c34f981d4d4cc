//! What is read of a phone that takes its time.

use std::fs;

use tapwright_adbd::Trouble;
use tapwright_agent::Episode;
use tapwright_data::read_episode;

use super::lab::Lab;
use super::uiautomator2::{JAR, run_with};

fn play(is_slow: bool, uiautomator2: &str) -> Episode {
    let mut lab = Lab::new(0);
    lab.add_phone(|settings| {
        (settings.image_side, settings.faults) = (Some(320), Vec::from_iter(is_slow.then_some(Trouble::Slow)));
    });
    lab.write("u2.jar", JAR);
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
