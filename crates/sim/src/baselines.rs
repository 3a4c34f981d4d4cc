//! Policies that know nothing. What they score is the floor of a task.

use tapwright_agent::{Action, Decision, Direction, Distance, Fault, Policy, Turn};
use tapwright_screen::Flag;

use crate::rng::Rng;

/// Finishes at once.
#[derive(Clone, Copy, Debug)]
pub struct Noop;

/// Takes any of the nine actions, on any control, with any words of the instruction. Half of its actions are taps.
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl Policy for Noop {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        Ok(turns
            .iter()
            .map(|turn| Decision::new("", Action::Finish { message: None }, &turn.observation.dump))
            .collect())
    }
}

impl Policy for Random {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        Ok(turns.iter().map(|turn| Decision::new("", any_action(turn), &turn.observation.dump)).collect())
    }
}

fn any_action(turn: &Turn) -> Action {
    let rng = Rng::new(turn.seed);
    let elements = turn.observation.dump.elements();
    let controls: Vec<_> = elements.iter().filter(|it| it.flags.has(Flag::Clickable)).map(|it| it.bounds).collect();
    let control = rng.choose(&controls).copied();
    let words: Vec<&str> = turn.instruction.split_whitespace().collect();
    let phrase = words.iter().skip(rng.randint(0..=words.len().saturating_sub(1))).take(rng.randint(1..=3));
    let text = phrase.copied().collect::<Vec<_>>().join(" ");
    let direction = rng.pick(&[Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    let distance = rng.pick(&[Distance::Short, Distance::Medium, Distance::Long]);
    let actions = [
        (50.0, control.map(|element| Action::Tap { element })),
        (5.0, control.map(|element| Action::LongPress { element })),
        (10.0, Some(Action::Type { text })),
        (12.0, Some(Action::Swipe { direction, distance, element: None })),
        (6.0, rng.choose(&turn.apps).map(|app| Action::Launch { app: app.clone() })),
        (8.0, Some(Action::Back)),
        (2.0, Some(Action::Home)),
        (3.0, Some(Action::Wait)),
        (4.0, Some(Action::Finish { message: rng.choose(&elements).map(|element| element.text.clone()) })),
    ];
    rng.weighted(actions.into_iter().filter_map(|(weight, action)| Some((weight, action?)))).unwrap_or(Action::Wait)
}
