//! A baseline of a few untuned rules. What a model scores above it is what the model has learned.

use std::collections::HashSet;

use tapwright_agent::{Action, Decision, Direction, Distance, Fault, Policy, Turn};
use tapwright_screen::{Element, Flag};

const FILLERS: [&str; 16] =
    ["a", "an", "and", "app", "click", "for", "from", "go", "in", "my", "of", "on", "open", "tap", "the", "to"];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '「', '」'];

/// Taps whatever shares the most unused words with the task, types what the task quotes, and then finishes.
#[derive(Clone, Copy, Debug)]
pub struct Rules;

impl Policy for Rules {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        Ok(turns.iter().map(|turn| Decision::new("", choose(turn), &turn.observation.dump)).collect())
    }
}

fn choose(Turn { instruction, observation, history, apps, .. }: &Turn) -> Action {
    let mut wanted = words(instruction);
    let named_app =
        apps.iter().filter(|app| !words(app).is_empty() && words(app).is_subset(&wanted)).max_by_key(|app| app.len());
    if let Some(app) = named_app.filter(|_| history.is_empty()) {
        return Action::Launch { app: app.clone() };
    }
    let mut elements = observation.dump.elements();
    elements.retain(|element| !element.flags.has(Flag::Covered));
    let is_typed = |text: &str| history.iter().any(|it| it.action == Action::Type { text: text.to_owned() });
    let untyped = instruction.split(QUOTES).skip(1).step_by(2).find(|text| !is_typed(text));
    let has_focus = elements.iter().any(|it| it.flags.has(Flag::Editable) && it.flags.has(Flag::Focused));
    if let Some(text) = untyped.filter(|_| has_focus) {
        return Action::Type { text: text.to_owned() };
    }
    for used in history.iter().filter_map(|decision| decision.label.as_deref()).map(words) {
        wanted.retain(|word| !used.contains(word));
    }
    // Of two labels with as many words in common, the shorter wins, and then the first.
    let score = |element: &Element| {
        let label = words(if element.text.is_empty() { &element.name } else { &element.text });
        (label.intersection(&wanted).count(), usize::MAX - label.len())
    };
    let controls = elements.iter().rev().filter(|it| it.flags.has(Flag::Clickable) || it.flags.has(Flag::Editable));
    let last = history.last().map(|decision| &decision.action);
    match controls.max_by_key(|element| score(element)).filter(|element| score(element).0 > 0) {
        Some(element) => Action::Tap { element: element.bounds },
        None if matches!(last, Some(Action::Type { .. })) => Action::Enter,
        None if last.is_none() => Action::Swipe { direction: Direction::Up, distance: Distance::Medium, element: None },
        None => Action::Finish { message: None },
    }
}

fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !FILLERS.contains(&word.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use tapwright_agent::Observation;
    use tapwright_screen::{Dump, Rect};

    use super::*;

    #[test]
    fn it_types_what_is_quoted_taps_each_match_once_and_finishes() {
        let xml = r#"<hierarchy><node bounds="[0,0][1000,2000]">
            <node class="android.widget.EditText" focused="true" clickable="true" bounds="[0,0][1000,100]"/>
            <node text="Save as draft" clickable="true" bounds="[0,100][1000,200]"/>
            <node text="Save" clickable="true" bounds="[0,200][1000,300]"/>
        </node></hierarchy>"#;
        let mut turn = Turn::new("Write \"milk\" and save", Observation::new(Dump::parse(xml).unwrap(), None));
        for expected in [
            Action::Type { text: "milk".to_owned() },
            Action::Tap { element: Rect::new(0, 200, 1000, 300) },
            Action::Finish { message: None },
        ] {
            assert_eq!(choose(&turn), expected);
            turn.history.push(Decision::new("", expected, &turn.observation.dump));
        }
    }
}
