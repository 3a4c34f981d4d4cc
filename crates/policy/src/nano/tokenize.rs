//! The tokens that give an answer: the inverse of [`detokenize`](super::grammar::detokenize).

use tapwright_agent::{Action, Rationale};
use tapwright_screen::{Element, Flag, Rect};

use super::grammar::{Token, allowed_tokens};
use super::input::{CELLS, Input, cell_bounds, value_of};
use super::verb::Verb;

/// `None` if the grammar has no such answer.
pub fn tokenize(rationale: Option<&Rationale>, action: &Action, input: &Input) -> Option<Vec<Token>> {
    let mut tokens = match rationale {
        Some(Rationale { subject, cue }) => {
            let [first, last] = exact_span(subject, input).or_else(|| covering_span(subject, input))?;
            vec![first, last, Token::Cue(*cue)]
        }
        None => vec![Token::Nothing],
    };
    tokens.push(Token::Verb(match Verb::of(action)? {
        Verb::Launch if input.turn().apps.is_empty() => Verb::LaunchNamed,
        verb => verb,
    }));
    tokens.extend(arguments(action, input)?);
    (0..tokens.len()).all(|i| allowed_tokens(&tokens[..i], &input.prompt).contains(&tokens[i])).then_some(tokens)
}

fn arguments(action: &Action, input: &Input) -> Option<Vec<Token>> {
    let screen = input.turn().observation.dump.screen();
    // Of nested elements with one box, the innermost takes the touch.
    let last = |fits: &dyn Fn(&Element) -> bool| input.elements().iter().rposition(fits).map(Token::Element);
    let touch = |area: Rect| {
        let cell = || (0..CELLS).find(|&cell| cell_bounds(cell, screen).holds(area.centre()));
        last(&|it| it.bounds == area)
            .map(|token| vec![token])
            .or_else(|| Some(vec![Token::Point, Token::Cell(cell()?)]))
    };
    let copy = |text: &str| {
        let label = || input.elements().iter().position(|element| element.text == text);
        exact_span(text, input).map(Vec::from).or_else(|| Some(vec![Token::Element(label()?)]))
    };
    Some(match action {
        Action::Tap { element } | Action::LongPress { element } => touch(*element)?,
        Action::Type { text } => copy(text)?,
        Action::Finish { message: Some(text) } => {
            let row = || input.elements().iter().position(|element| value_of(&element.text) == Some(text));
            copy(text).or_else(|| Some(vec![Token::Point, Token::Element(row()?)]))?
        }
        Action::Finish { message: None } => vec![Token::Nothing],
        &Action::Swipe { direction, distance, element: area } => {
            let scrolled = |area| last(&|it| it.bounds == area && it.flags.has(Flag::Scrollable));
            vec![Token::Direction(direction), Token::Distance(distance), area.map_or(Some(Token::Nothing), scrolled)?]
        }
        // A launch ignores case, and people seldom type an app's name as the app does.
        Action::Launch { app } if input.turn().apps.is_empty() => {
            let instruction = &input.turn().instruction;
            let start = instruction.to_ascii_lowercase().find(&app.to_ascii_lowercase())?;
            exact_span(&instruction[start..start + app.len()], input)?.into()
        }
        Action::Launch { app } => vec![Token::App(input.turn().apps.iter().position(|name| name == app)?)],
        _ => Vec::new(),
    })
}

/// The first and last word of a place where the instruction has just `text`.
fn exact_span(text: &str, input: &Input) -> Option<[Token; 2]> {
    input.turn().instruction.match_indices(text).find_map(|(start, _)| {
        let first = input.word_ranges().position(|word| word.start == start)?;
        let last = input.word_ranges().position(|word| word.end == start + text.len())?;
        Some([Token::Word(first), Token::Word(last)])
    })
}

/// The fewest words that hold `text`, which may start or end inside one.
fn covering_span(text: &str, input: &Input) -> Option<[Token; 2]> {
    let start = input.turn().instruction.find(text)?;
    let first = input.word_ranges().position(|word| word.end > start)?;
    let last = input.word_ranges().rposition(|word| word.start < start + text.len())?;
    Some([Token::Word(first), Token::Word(last)])
}
