//! The picks that give an answer: the inverse of [`answer`](super::grammar::answer).

use tapwright_agent::{Action, Rationale};
use tapwright_screen::{Element, Flag, Rect};

use super::grammar::{Pick, Verb, options};
use super::input::{CELLS, Input, cell_bounds};

/// `None` if the grammar has no such answer.
pub fn spell(rationale: Option<&Rationale>, action: &Action, input: &Input) -> Option<Vec<Pick>> {
    let mut picks = match rationale {
        Some(Rationale { subject, cue }) => {
            let [first, last] = exact_span(subject, input).or_else(|| covering_span(subject, input))?;
            vec![first, last, Pick::Cue(*cue)]
        }
        None => vec![Pick::Nothing],
    };
    picks.push(Pick::Verb(Verb::of(action)?));
    picks.extend(arguments(action, input)?);
    (0..picks.len()).all(|at| options(&picks[..at], &input.tokens).contains(&picks[at])).then_some(picks)
}

fn arguments(action: &Action, input: &Input) -> Option<Vec<Pick>> {
    let screen = input.turn().observation.dump.screen();
    // Of nested elements with one box, the innermost takes the touch.
    let last = |fits: &dyn Fn(&Element) -> bool| input.elements().iter().rposition(fits).map(Pick::Element);
    let touch = |area: Rect| {
        let cell = || (0..CELLS).find(|&cell| cell_bounds(cell, screen).holds(area.centre()));
        last(&|it| it.bounds == area).map(|pick| vec![pick]).or_else(|| Some(vec![Pick::Point, Pick::Cell(cell()?)]))
    };
    let copy = |text: &str| {
        let label = || input.elements().iter().position(|element| element.text == text);
        exact_span(text, input).map(Vec::from).or_else(|| Some(vec![Pick::Element(label()?)]))
    };
    Some(match action {
        Action::Tap { element } | Action::LongPress { element } => touch(*element)?,
        Action::Type { text } | Action::Finish { message: Some(text) } => copy(text)?,
        Action::Finish { message: None } => vec![Pick::Nothing],
        &Action::Swipe { direction, distance, element: area } => {
            let scrolled = |area| last(&|it| it.bounds == area && it.flags.has(Flag::Scrollable));
            vec![Pick::Direction(direction), Pick::Distance(distance), area.map_or(Some(Pick::Nothing), scrolled)?]
        }
        Action::Launch { app } => vec![Pick::App(input.turn().apps.iter().position(|name| name == app)?)],
        _ => Vec::new(),
    })
}

/// The first and last word of a place where the instruction has just `text`.
fn exact_span(text: &str, input: &Input) -> Option<[Pick; 2]> {
    input.turn().instruction.match_indices(text).find_map(|(start, _)| {
        let first = input.word_ranges().position(|word| word.start == start)?;
        let last = input.word_ranges().position(|word| word.end == start + text.len())?;
        Some([Pick::Word(first), Pick::Word(last)])
    })
}

/// The fewest words that hold `text`, which may start or end inside one.
fn covering_span(text: &str, input: &Input) -> Option<[Pick; 2]> {
    let start = input.turn().instruction.find(text)?;
    let first = input.word_ranges().position(|word| word.end > start)?;
    let last = input.word_ranges().rposition(|word| word.start < start + text.len())?;
    Some([Pick::Word(first), Pick::Word(last)])
}
