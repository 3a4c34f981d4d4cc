//! What real apps do and the simulator's do not, on screens that are written out here.

use pollster::block_on;
use tapwright_agent::{Action, Decision, Episode, Fault, Observation, Phone, Step};
use tapwright_engine::replay::{Replay, Replayer};
use tapwright_screen::{Dump, Size};

/// A heading, and a row for each label. A label that starts with `:` is only a text.
fn screen(heading: &str, rows: &[&str]) -> Observation {
    let node = |at: usize, label: &str| {
        let (top, is_control) = (100 + 150 * at, at > 0 && !label.starts_with(':'));
        let text = label.trim_start_matches(':');
        format!(r#"<node text="{text}" clickable="{is_control}" bounds="[0,{top}][1000,{}]"/>"#, top + 140)
    };
    let nodes = String::from_iter([heading].iter().chain(rows).enumerate().map(|(at, label)| node(at, label)));
    let xml = format!(r#"<hierarchy><node package="org.example" bounds="[0,0][1000,2000]">{nodes}</node></hierarchy>"#);
    Observation::new(Dump::parse(&xml).unwrap().with_screen(Size { width: 1000, height: 2000 }), None)
}

/// Taps each label on its screen.
fn episode(taps: &[(&Observation, &str)], end: &Observation) -> Episode {
    let step = |&(seen, label): &(&Observation, &str)| {
        let element = seen.dump.as_elements().iter().find(|it| it.text == label).unwrap().bounds;
        Step::new(seen.clone(), Decision::new("", Action::Tap { element }, &seen.dump))
    };
    Episode::new("Do it", taps.iter().map(step).collect(), end.clone())
}

/// Shows its next screen after a tap, or where the screen says so after a wait.
struct Slides {
    screens: Vec<(Observation, Option<Action>)>,
    tapped: Vec<String>,
}

impl Phone for Slides {
    async fn observe(&mut self, _: Option<u32>) -> Result<Observation, Fault> {
        Ok(self.screens[0].0.clone())
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        let (seen, awaited) = &self.screens[0];
        let touched = action.touched().and_then(|area| seen.dump.element_at(area.centre()));
        let goes_on = awaited.as_ref().map_or(touched.is_some(), |awaited| awaited == action);
        self.tapped.extend(touched.map(|element| element.text));
        if goes_on && self.screens.len() > 1 {
            self.screens.remove(0);
        }
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }
}

fn play(replayer: &Replayer, episode: &Episode, screens: &[(&Observation, Option<Action>)]) -> (Replay, Vec<String>) {
    let screens = screens.iter().map(|(seen, awaited)| ((*seen).clone(), awaited.clone())).collect();
    let mut phone = Slides { screens, tapped: Vec::new() };
    (block_on(replayer.play(episode, &mut phone)).unwrap(), phone.tapped)
}

/// Why it fails on these screens, which follow each other at a tap.
fn reason(episode: &Episode, screens: &[&Observation]) -> Option<String> {
    let screens = Vec::from_iter(screens.iter().map(|seen| (*seen, None)));
    play(&Replayer::default(), episode, &screens).0.failure.map(|failure| failure.reason)
}

#[test]
fn a_slow_app_is_waited_for_and_gets_each_tap_once() {
    let (cart, blank, done) = (screen("Cart", &["Pay"]), screen("Cart", &[]), screen("Paid", &[":Thank you"]));
    let wait = || Some(Action::Wait);
    let screens = [(&blank, wait()), (&blank, wait()), (&cart, None), (&cart, wait()), (&blank, wait()), (&done, None)];
    let (replay, tapped) = play(&Replayer::default(), &episode(&[(&cart, "Pay")], &done), &screens);
    assert!(replay.failure.is_none(), "{replay:?}");
    assert_eq!(tapped, ["Pay"]);
}

#[test]
fn the_result_may_differ_in_the_time_of_day_and_in_what_is_ignored_but_in_nothing_else() {
    let cart = screen("Cart", &["Pay"]);
    let done = |time, number, total| screen("Paid", &[":Thank you", ":Sent to you", time, number, total]);
    let recorded = episode(&[(&cart, "Pay")], &done(":At 9:41 AM", ":Order #17", ":$20"));
    assert_eq!(reason(&recorded, &[&cart, &done(":At 12:07 PM", ":Order #17", ":$20")]), None);
    assert_eq!(reason(&recorded, &[&cart, &done(":At 9:41 AM", ":Order #17", ":$25")]).unwrap(), "\"$20\" is missing");
    let other_order = done(":At 9:41 AM", ":Order #18", ":$20");
    assert!(reason(&recorded, &[&cart, &other_order]).is_some());
    let mut replayer = Replayer::default();
    replayer.ignored.push("#[0-9]+".parse().unwrap());
    assert!(play(&replayer, &recorded, &[(&cart, None), (&other_order, None)]).0.failure.is_none());

    let (times, set) = (screen("Pick", &["7:30", "8:00"]), |time| screen("Alarm", &[":Rings daily", time]));
    assert!(reason(&episode(&[(&times, "7:30")], &set(":7:30")), &[&times, &set(":8:30")]).is_some());
}

#[test]
fn an_offer_is_turned_down_and_an_error_is_not() {
    let (cart, done) = (screen("Cart", &["Pay"]), screen("Paid", &[":Thank you"]));
    let recorded = episode(&[(&cart, "Pay")], &done);
    let offer = screen("Rate us", &["Pay", "Not now"]);
    let (replay, tapped) = play(&Replayer::default(), &recorded, &[(&offer, None), (&cart, None), (&done, None)]);
    assert_eq!(tapped, ["Not now", "Pay"]);
    assert_eq!(replay.notes[0].text, r#"closed the pop-up "Rate us" with "Not now""#);
    assert!(reason(&recorded, &[&cart, &screen("The payment failed", &["Help", "Later"]), &done]).is_some());
    assert_eq!(reason(&episode(&[(&offer, "Not now"), (&cart, "Pay")], &done), &[&cart, &done]), None);
}

#[test]
fn one_of_two_like_rows_is_not_guessed() {
    let (one, two) = (screen("Files", &["Report"]), screen("Files", &["Report", "Report"]));
    let opened = screen("Report", &[":Page one"]);
    let failure = reason(&episode(&[(&one, "Report")], &opened), &[&two, &opened]).unwrap();
    assert!(failure.starts_with("2 elements look like it"), "{failure}");
}

#[test]
fn a_deletion_that_does_not_happen_fails_even_if_the_episode_goes_on_elsewhere() {
    let (all, rest) = (screen("Files", &["Ann", "Bo", "Help"]), screen("Files", &["Bo", "Help"]));
    let (question, help) = (screen("Delete it?", &["Cancel", "Delete"]), screen("Help", &[":Ask us"]));
    let recorded = episode(&[(&all, "Ann"), (&question, "Delete"), (&rest, "Help")], &help);
    assert_eq!(reason(&recorded, &[&all, &question, &rest, &help]), None);
    assert_eq!(reason(&recorded, &[&all, &question, &all, &help]).unwrap(), "it was done, but \"Ann\" is still there");
}

#[test]
fn a_step_that_needed_consent_needs_it_again() {
    let (cart, done) = (screen("Cart", &["Pay"]), screen("Paid", &[":Thank you"]));
    let (mut recorded, mut replayer) = (episode(&[(&cart, "Pay")], &done), Replayer::default());
    recorded.steps[0].decision.question = Some("This pays $20.".to_owned());
    for has_consent in [false, true] {
        replayer.has_consent = has_consent;
        let (replay, tapped) = play(&replayer, &recorded, &[(&cart, None), (&done, None)]);
        assert_eq!((replay.failure.is_none(), tapped.len()), (has_consent, usize::from(has_consent)));
    }
}
