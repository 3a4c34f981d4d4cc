//! Supervised training on a stream of examples.

use tapwright_agent::{Action, Cue, Decision, Direction, Distance, Example, Observation, Rationale, Turn};
use tapwright_policy::{Device, Nano};
use tapwright_train::Error;
use tapwright_train::pretraining::train;

use crate::orchard::{FRUIT, list, row, untrained};

fn example(labels: &[&str], instruction: &str, action: Action) -> Example {
    let mut turn = Turn::new(instruction, Observation::new(list(labels), None));
    turn.apps = vec!["Clock".into(), "Notes".into()];
    let earlier = [Action::Home, Action::Tap { element: row(0) }];
    turn.history = earlier.map(|action| Decision::new("", action, &turn.observation.dump)).into();
    Example { turn, rationale: Rationale { subject: instruction.into(), cue: Cue::Named }, action }
}

fn fruit_example(index: usize) -> Example {
    let mut labels = FRUIT;
    labels.rotate_left(index % 8);
    let wanted = index / 8 % 8;
    example(&labels, &format!("tap {}", labels[wanted]), Action::Tap { element: row(wanted) })
}

fn trained(examples: usize, source: impl Fn(usize) -> Example + Sync) -> Result<Nano, Error> {
    let mut nano = untrained();
    train(&mut nano, source, examples, |_, _| Ok::<(), Error>(()))?;
    // Through its file, as a user would get it.
    Ok(Nano::load(Nano::SHIPPED_EMBEDDING, &nano.weights(), &Device::flex()).unwrap())
}

fn is_correct(nano: &Nano, example: &Example) -> bool {
    pollster::block_on(nano.decide(&example.turn)).unwrap().action == example.action
}

#[test]
fn what_it_learns_carries_over_to_unseen_words() {
    let labels = ["hammer", "violin", "Berlin", "tulip", "sofa", "whale"];
    let score = |nano: Nano| {
        let test = |at: usize| example(&labels, &format!("tap {}", labels[at]), Action::Tap { element: row(at) });
        (0..labels.len()).filter(|&at| is_correct(&nano, &test(at))).count()
    };
    assert!(score(trained(0, fruit_example).unwrap()) < 4);
    assert_eq!(score(trained(2000, fruit_example).unwrap()), 6);
}

#[test]
fn each_of_the_nine_actions_can_be_learned() {
    let swipe = Action::Swipe { direction: Direction::Left, distance: Distance::Long, element: None };
    let examples = [
        ("tap melon", Action::Tap { element: row(1) }),
        ("hold cherry", Action::LongPress { element: row(2) }),
        ("write Hello, you!", Action::Type { text: "Hello, you!".into() }),
        ("fling", swipe),
        ("start Notes", Action::Launch { app: "Notes".into() }),
        ("retreat", Action::Back),
        ("desktop", Action::Home),
        ("patience", Action::Wait),
        ("which is yellow?", Action::Finish { message: Some("lemon".into()) }),
        ("stop", Action::Finish { message: None }),
    ]
    .map(|(instruction, action)| example(&FRUIT[..4], instruction, action));
    let nano = trained(3000, |index| examples[index % examples.len()].clone()).unwrap();
    for example in &examples {
        assert!(is_correct(&nano, example), "{}", example.turn.instruction);
    }
}

#[test]
fn examples_that_the_model_cannot_express_are_an_error() {
    let error = trained(10, |_| example(&FRUIT, "type it", Action::Type { text: "never said".into() })).err().unwrap();
    assert!(error.to_string().contains("never said"), "{error}");
}
