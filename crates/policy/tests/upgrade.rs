//! A checkpoint of the first sizes, before and after it gains the inputs and outputs that came later.
#![cfg(feature = "native")]

use tapwright_agent::{Action, Decision, Observation, ScreenSummary, Turn};
use tapwright_policy::{Device, Nano, Trainable};
use tapwright_screen::{Dump, Rect};

const SOUND: Action = Action::Tap { element: Rect::new(0, 400, 1000, 600) };

fn page(title: &str) -> Dump {
    let xml = format!(
        r#"<hierarchy><node bounds="[0,0][1000,2000]"><node text="{title}" bounds="[0,0][1000,200]"/>
        <node text="Battery" clickable="true" bounds="[0,200][1000,400]"/>
        <node text="Sound" clickable="true" bounds="[0,400][1000,600]"/></node></hierarchy>"#
    );
    Dump::parse(&xml).unwrap()
}

/// It has tapped "Sound" and come back.
fn turn() -> Turn {
    let mut turn = Turn::new("open the battery settings in pocket tools", Observation::new(page("Settings"), None));
    turn.history = [SOUND, Action::Back].map(|action| Decision::new("", action, &page("Settings"))).into();
    let other = ScreenSummary { title: "Sound".into(), labels: vec!["Sound".into(), "Volume".into()], state: 0 };
    turn.earlier_screens = vec![ScreenSummary::of(&page("Settings")).into(), other.into()];
    turn
}

fn of_the_first_sizes() -> Nano {
    let weights = include_bytes!("../../engine/assets/single-step.safetensors");
    Nano::load(Nano::SHIPPED_EMBEDDING, weights, &Device::flex()).unwrap()
}

fn before_and_after() -> [Nano; 2] {
    let [old, mut new] = [(); 2].map(|()| of_the_first_sizes());
    new.upgrade();
    [old, new]
}

fn log_probabilities(nano: &Nano, turn: &Turn) -> Vec<f32> {
    let step = nano.prepare(turn, &Decision::new("", SOUND, &turn.observation.dump)).unwrap();
    Nano::log_probabilities(nano.network(), &[&step], 1.0).into_data().iter().collect()
}

#[test]
fn only_the_choice_of_verb_changes_and_the_new_sizes_are_saved() {
    let [old, new] = before_and_after();
    let reloaded = Nano::load(Nano::SHIPPED_EMBEDDING, &new.weights(), &Device::flex()).unwrap();
    assert!(reloaded.weights() == new.weights() && new.weights().len() > old.weights().len());
    let [before, after] = [&old, &reloaded].map(|nano| log_probabilities(nano, &turn()));
    let ([rationale, verb, element], [same_rationale, rarer_verb, same_element]) =
        (before[..].try_into().unwrap(), after[..].try_into().unwrap());
    let is_close = |a: f32, b: f32| (a - b).abs() < 1e-3;
    assert!(is_close(rationale, same_rationale) && is_close(element, same_element), "{before:?} {after:?}");
    assert!(rarer_verb <= verb + 1e-3, "{before:?} {after:?}");
}

#[test]
fn the_upgrade_stores_a_temperature_that_flattens_the_choices_and_keeps_their_order() {
    let [_, new] = before_and_after();
    let with_temperature = |stated: &str| {
        let (mut weights, key) = (new.weights(), br#"calibration_temperature\":"#);
        let at = weights.windows(key.len()).position(|it| it == key).unwrap() + key.len();
        weights[at..at + stated.len()].copy_from_slice(stated.as_bytes());
        Nano::load(Nano::SHIPPED_EMBEDDING, &weights, &Device::flex())
    };
    let [plain, flat] =
        ["1.0", "4.0"].map(|it| pollster::block_on(with_temperature(it).unwrap().decide(&turn())).unwrap().choices);
    assert!(plain.iter().map(|it| &it.action).eq(flat.iter().map(|it| &it.action)));
    let [plain, flat] = [plain, flat].map(|it| (it[0].probability / it[1].probability).ln());
    assert!(plain > 0.1 && (plain - 4.0 * flat).abs() < 1e-3, "{plain} {flat}");
    assert!(with_temperature("0.0").err().unwrap().to_string().contains("calibration temperature"));
}

#[test]
fn enter_take_over_and_launch_by_name_come_with_the_upgrade() {
    let [old, new] = before_and_after();
    let take_over = |message: &str| Action::TakeOver { message: message.into() };
    let launch = |app: &str| Action::Launch { app: app.into() };
    for (shown, expressed) in [
        (Action::Enter, Action::Enter),
        (take_over("Please log in."), take_over("I found no way to do this.")),
        (launch("Pocket Tools"), launch("pocket tools")),
    ] {
        assert_eq!([&old, &new].map(|nano| nano.nearest_action(&turn(), &shown)), [None, Some(expressed)]);
    }
    let mut with_a_list = turn();
    with_a_list.apps = vec!["Clock".into()];
    assert_eq!(new.nearest_action(&with_a_list, &launch("Pocket Tools")), None);
}

#[test]
fn an_answer_may_be_the_value_of_a_row_after_the_upgrade() {
    let [old, new] = before_and_after();
    let answer = Action::Finish { message: Some("Fri, Jul 3".into()) };
    for label in ["Due | Fri, Jul 3", "Due, Fri, Jul 3"] {
        let turn = Turn::new("when is it due?", Observation::new(page(label), None));
        assert_eq!([&old, &new].map(|nano| nano.nearest_action(&turn, &answer)), [None, Some(answer.clone())]);
    }
}

#[test]
fn an_action_that_led_nowhere_twice_gives_way_to_another() {
    let (nano, screen) = (of_the_first_sizes(), page("Settings"));
    let mut turn = Turn::new("tap an item", Observation::new(screen.clone(), None));
    turn.history = [SOUND, Action::Back, SOUND, Action::Back].map(|it| Decision::new("", it, &screen)).into();
    let odds = |turn: &Turn| {
        let choices = pollster::block_on(nano.decide(turn)).unwrap().choices;
        let of_sound = choices.iter().find(|it| it.action == SOUND).map_or(0.0, |it| it.probability);
        of_sound / (1.0 - of_sound)
    };
    let on_other_screens = odds(&turn);
    turn.earlier_screens =
        ["Settings", "Sound"].repeat(2).iter().map(|it| ScreenSummary::of(&page(it)).into()).collect();
    assert!(on_other_screens > 0.0 && odds(&turn) < on_other_screens / 50.0, "{on_other_screens} {}", odds(&turn));
}

#[test]
fn earlier_screens_matter_only_to_a_network_that_has_inputs_for_them() {
    let mut forgetful = turn();
    forgetful.earlier_screens.clear();
    let differs = |nano: &Nano| log_probabilities(nano, &turn()) != log_probabilities(nano, &forgetful);
    assert!(!differs(&of_the_first_sizes()));
    assert!(differs(&Nano::untrained(Nano::SHIPPED_EMBEDDING, 0, &Device::flex()).unwrap()));
}
