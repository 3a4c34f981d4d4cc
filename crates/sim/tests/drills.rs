//! The synthetic grounding data as a trainer sees it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use tapwright_agent::{Action, Cue, Example};
use tapwright_screen::{Element, Flag};
use tapwright_sim::drills::Drills;
use tapwright_sim::{DescribedApp, Split};

static GENERATOR: LazyLock<Drills> = LazyLock::new(Drills::new);
static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| (0..1500).map(|seed| GENERATOR.example(seed, 96)).collect());

fn share(holds: impl Fn(&Example) -> bool) -> f64 {
    EXAMPLES.iter().filter(|example| holds(example)).count() as f64 / EXAMPLES.len() as f64
}

#[test]
fn a_seed_gives_the_same_example_again() {
    let other = Drills::new();
    for (seed, example) in (0..).zip(&EXAMPLES[..60]) {
        let again = other.example(seed, 96);
        assert_eq!(example.turn.instruction, again.turn.instruction);
        assert_eq!((&example.action, &example.rationale), (&again.action, &again.rationale));
        assert_eq!(example.turn.observation.dump.elements(), again.turn.observation.dump.elements());
        assert_eq!(example.turn.observation.screenshot, again.turn.observation.screenshot);
    }
}

#[test]
fn every_answer_can_be_given() {
    for (seed, Example { turn, rationale, action }) in EXAMPLES.iter().enumerate() {
        let context = format!("seed {seed}: {:?}, {rationale:?}, {action:?}", turn.instruction);
        assert!(!rationale.subject.is_empty() && turn.instruction.contains(&rationale.subject), "{context}");
        let elements = turn.observation.dump.elements();
        assert!((4..=70).contains(&elements.len()), "{context}");
        let is_at = |area, flag| elements.iter().any(|element| element.bounds == area && element.flags.has(flag));
        match action {
            Action::Tap { element } | Action::LongPress { element } => {
                let is_target = |other: &Element| other.bounds == *element && !other.flags.has(Flag::Covered);
                assert!(elements.iter().any(is_target), "{context}");
            }
            Action::Type { text } => {
                assert_eq!(*text, rationale.subject, "{context}");
                assert!(elements.iter().any(|element| element.flags.has(Flag::Focused)), "{context}");
            }
            Action::Swipe { element: Some(element), .. } => assert!(is_at(*element, Flag::Scrollable), "{context}"),
            Action::Swipe { .. } => {
                assert!(!elements.iter().any(|element| element.flags.has(Flag::Scrollable)), "{context}");
            }
            Action::Enter => assert!(elements.iter().any(|element| element.flags.has(Flag::Focused)), "{context}"),
            Action::TakeOver { .. } => {
                let could_serve = |it: &Element| it.flags.has(Flag::Scrollable) || it.text == rationale.subject;
                assert!(!elements.iter().any(could_serve), "{context}");
            }
            Action::Back => {}
            _ => panic!("{context}"),
        }
    }
}

#[test]
fn a_named_element_holds_the_words_that_name_it() {
    let letters = |text: &str| text.to_uppercase().replace(" AND ", "").replace(|c: char| !c.is_alphanumeric(), "");
    let named = || EXAMPLES.iter().filter(|example| example.rationale.cue == Cue::Named);
    let holding = named().filter(|Example { turn, rationale, action }| {
        let answer = action.area().unwrap();
        // A switch or a field is named by the row around it or the caption just above.
        turn.observation.dump.elements().iter().any(|element| {
            let near = element.bounds.top < answer.bottom && element.bounds.bottom + 40 > answer.top;
            near && letters(&element.text).contains(&letters(&rationale.subject))
        })
    });
    // The rest have typos.
    assert!(holding.count() * 100 >= named().count() * 96);
}

#[test]
fn no_other_control_has_the_label_that_an_instruction_names() {
    for (seed, Example { turn, rationale, action }) in EXAMPLES.iter().enumerate() {
        let Some(answer) = action.area().filter(|_| rationale.cue == Cue::Named) else { continue };
        let is_rival = |other: &Element| {
            let takes_taps = other.flags.has(Flag::Clickable) && !other.flags.has(Flag::Covered);
            let label = other.text.split(" | ").next().unwrap_or_default();
            takes_taps && other.bounds != *answer && label.to_lowercase() == rationale.subject.to_lowercase()
        };
        assert!(!turn.observation.dump.elements().iter().any(is_rival), "seed {seed}: {:?}", turn.instruction);
    }
}

#[test]
fn screens_come_from_the_described_apps_that_are_not_held_out() {
    let packages = BTreeSet::from_iter(
        EXAMPLES.iter().filter_map(|it| it.turn.observation.dump.xml().split(" package=\"").nth(1)?.split('"').next()),
    );
    let is_shown = |app: &&DescribedApp| packages.contains(&*format!("com.{}.android", app.id().replace('-', "_")));
    let (held_out, others): (Vec<_>, Vec<_>) =
        DescribedApp::built_in().partition(|app| app.templates().any(|it| it.split() == Split::DescribedApp));
    assert!(others.iter().copied().filter(is_shown).count() * 10 > others.len() * 9);
    assert!(!held_out.is_empty());
    for app in held_out {
        // The home screen would show its name.
        let name = format!("text=\"{}\"", app.name());
        assert!(!is_shown(&app) && !EXAMPLES.iter().any(|it| it.turn.observation.dump.xml().contains(&name)), "{name}");
    }
}

#[test]
fn many_instructions_are_requests_of_the_lexicon_and_some_are_in_other_scripts() {
    let entries = GENERATOR.lexicon_entries();
    let requests = BTreeSet::from_iter(entries.iter().flat_map(|it| &it.requests).map(|it| it.to_lowercase()));
    assert!(share(|example| requests.contains(&example.rationale.subject.to_lowercase())) > 0.15);
    for script in ['一'..='龥', 'а'..='я', 'ا'..='ي', 'ぁ'..='ん', '가'..='힣', 'अ'..='ह'] {
        assert!(share(|example| example.turn.instruction.contains(|it| script.contains(&it))) > 0.004, "{script:?}");
    }
}

#[test]
fn images_have_the_side_asked_for() {
    for screenshot in EXAMPLES.iter().filter_map(|example| example.turn.observation.screenshot.as_ref()) {
        assert_eq!(screenshot.size().width.max(screenshot.size().height), 96);
    }
    assert!((0.33..0.45).contains(&share(|example| example.turn.observation.screenshot.is_none())));
}

#[test]
fn the_mix_of_tasks_holds() {
    for (cue, expected) in [
        (Cue::Named, 0.20),
        (Cue::Meant, 0.25),
        (Cue::Placed, 0.14),
        (Cue::Beside, 0.21),
        (Cue::Seen, 0.10),
        (Cue::FieldReady, 0.045),
        (Cue::Gesture, 0.055),
    ] {
        let found = share(|example| example.rationale.cue == cue);
        assert!((found / expected - 1.0).abs() < 0.3, "{cue:?} is {found}");
    }
}

#[test]
fn the_vocabulary_is_plain_text() {
    assert!(
        GENERATOR.tap_templates().iter().all(|frame| frame.matches("{}").count() == 1 && !frame.contains(['[', '<']))
    );
    assert!(
        GENERATOR.lexicon_entries().iter().all(|meaning| !meaning.labels.is_empty() && !meaning.requests.is_empty())
    );
    assert!(GENERATOR.corpus().iter().any(|words| words == "magnifying glass"));
}

#[test]
fn every_colour_is_asked_for() {
    for colour in ["red", "green", "blue", "purple"] {
        let names_it = |example: &Example| example.rationale.subject.split(' ').any(|word| word == colour);
        let found = share(|example| example.rationale.cue == Cue::Seen && names_it(example));
        assert!(found > 0.002, "{colour} is {found}");
    }
}
