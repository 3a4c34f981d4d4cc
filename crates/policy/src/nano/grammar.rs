//! Constrained decoding: an answer as a short sequence of output tokens, and which tokens may come next.
//!
//! ```text
//! (the subject's first word, its last word, a cue) | Nothing, for no rationale; a verb; then for
//!   Tap, Long Press   an element | Point, a cell of the screenshot
//!   Type              a first word, a last word | an element, for its label
//!   Finish            the same | Point, an element, for the value in its label | Nothing
//!   Swipe             a direction, a distance, an element | Nothing
//!   Launch            an app; or, with no list of apps, a first word, a last word
//! ```
//!
//! Only these sequences can be decoded, so the model cannot give a malformed action.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Cue, Decision, Direction, Distance, Rationale};

use super::input::{Affordances, CELLS, Input, PromptFeatures, cell_bounds, value_of};
use super::quotes;
use super::sizes::Sizes;
use super::verb::{DIRECTIONS, Verb};

#[rustfmt::skip]
const CUES: [Cue; 14] = {
    use Cue::*;
    [
        Named, Meant, Placed, Beside, Seen, FieldReady, Gesture, OtherApp, Hidden, Loading, InTheWay, Done, Answer,
        Impossible,
    ]
};
const DISTANCES: [Distance; 3] = [Distance::Short, Distance::Medium, Distance::Long];

/// The tokens that are no pointers. Their order is that of the rows of a stored table.
pub const SYMBOLS: usize =
    2 + Verb::BASIC.len() + DIRECTIONS.len() + DISTANCES.len() + CUES.len() + Verb::FURTHER.len();
pub const SLOTS: usize = Slot::App as usize + 1;

/// An output token: a fixed symbol, or a pointer into the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Token {
    Nothing,
    /// Before a cell to touch, or before an element whose [value](value_of) is the answer.
    Point,
    Verb(Verb),
    Direction(Direction),
    Distance(Distance),
    Cue(Cue),
    Word(usize),
    Element(usize),
    App(usize),
    Cell(usize),
}

/// Where a token stands among a turn's candidates: the symbols, its input tokens, and then the cells.
pub fn candidate_index(token: Token, prompt: &PromptFeatures) -> usize {
    let first_word = prompt.symbol_count + 1;
    match token {
        Token::Word(index) => first_word + index,
        Token::Element(index) => first_word + prompt.word_count + index,
        Token::App(index) => first_word + prompt.word_count + prompt.affordances.len() + index,
        Token::Cell(index) => prompt.symbol_count + prompt.len() + index,
        _ => symbol_row(token),
    }
}

fn symbol_row(token: Token) -> usize {
    let symbols = [Token::Nothing, Token::Point].into_iter().chain(Verb::BASIC.map(Token::Verb));
    let symbols = symbols.chain(DIRECTIONS.map(Token::Direction)).chain(DISTANCES.map(Token::Distance));
    let mut symbols = symbols.chain(CUES.map(Token::Cue)).chain(Verb::FURTHER.map(Token::Verb));
    symbols.position(|symbol| symbol == token).expect("the grammar offers no other symbol")
}

/// What the next token decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    SubjectStart,
    SubjectEnd,
    Cue,
    Verb,
    Target,
    Cell,
    TextStart,
    TextEnd,
    Direction,
    Distance,
    SwipeArea,
    App,
}

/// The tokens before the verb, and the verb with its arguments.
pub fn split(tokens: &[Token]) -> (&[Token], &[Token]) {
    tokens.split_at(tokens.iter().position(|token| matches!(token, Token::Verb(_))).unwrap_or(tokens.len()))
}

/// Whether a complete answer touches a cell of the screenshot.
pub fn touches_cell(tokens: &[Token]) -> bool {
    matches!(tokens.last(), Some(Token::Cell(_)))
}

/// `None` once the answer is complete.
pub fn next_slot(tokens: &[Token]) -> Option<Slot> {
    let (_, [Token::Verb(verb), arguments @ ..]) = split(tokens) else {
        return Some(match tokens {
            [] => Slot::SubjectStart,
            [Token::Word(_)] => Slot::SubjectEnd,
            [_, _] => Slot::Cue,
            _ => Slot::Verb,
        });
    };
    Some(match (verb, arguments) {
        (Verb::Tap | Verb::LongPress, []) => Slot::Target,
        (Verb::Tap | Verb::LongPress, [Token::Point]) => Slot::Cell,
        (Verb::Type | Verb::Finish | Verb::LaunchNamed, []) | (Verb::Finish, [Token::Point]) => Slot::TextStart,
        (Verb::Type | Verb::Finish | Verb::LaunchNamed, [Token::Word(_)]) => Slot::TextEnd,
        (Verb::Swipe, []) => Slot::Direction,
        (Verb::Swipe, [_]) => Slot::Distance,
        (Verb::Swipe, [_, _]) => Slot::SwipeArea,
        (Verb::Launch, []) => Slot::App,
        _ => return None,
    })
}

/// The tokens that may follow `tokens`. Each can be completed to an answer.
pub fn allowed_tokens(tokens: &[Token], prompt: &PromptFeatures) -> Vec<Token> {
    let words = |first: usize| (first..prompt.word_count).map(Token::Word);
    let elements = |fits: fn(&Affordances) -> bool| {
        prompt
            .affordances
            .iter()
            .enumerate()
            .filter(move |(_, element)| fits(element))
            .map(|(index, _)| Token::Element(index))
    };
    let targets = || elements(|element| element.takes_touch).chain(prompt.has_image.then_some(Token::Point));
    let values = || elements(|element| element.has_value);
    let possible = |verb: &Verb| match verb {
        _ if symbol_row(Token::Verb(*verb)) >= prompt.symbol_count => false,
        Verb::LaunchNamed => prompt.app_count == 0,
        Verb::Tap | Verb::LongPress => targets().next().is_some(),
        Verb::Launch => prompt.app_count > 0,
        _ => true,
    };
    match (next_slot(tokens), tokens.last()) {
        (None, _) => Vec::new(),
        (Some(Slot::SubjectEnd | Slot::TextEnd), Some(&Token::Word(first))) => words(first).collect(),
        (Some(Slot::SubjectStart | Slot::SubjectEnd | Slot::TextEnd), _) => words(0).chain([Token::Nothing]).collect(),
        (Some(Slot::Cue), _) => CUES.map(Token::Cue).to_vec(),
        (Some(Slot::Verb), _) => {
            Verb::BASIC.into_iter().chain(Verb::FURTHER).filter(possible).map(Token::Verb).collect()
        }
        (Some(Slot::Target), _) => targets().collect(),
        (Some(Slot::Cell), _) => (0..CELLS).map(Token::Cell).collect(),
        (Some(Slot::TextStart), Some(Token::Verb(Verb::LaunchNamed))) => words(0).collect(),
        (Some(Slot::TextStart), Some(Token::Point)) => values().collect(),
        (Some(Slot::TextStart), verb) => {
            let is_answer = verb == Some(&Token::Verb(Verb::Finish));
            // A checkpoint of the first sizes never learned to point at a value.
            let offers_value = is_answer && prompt.symbol_count > Sizes::FIRST.symbols && values().next().is_some();
            let symbols = is_answer.then_some(Token::Nothing).into_iter().chain(offers_value.then_some(Token::Point));
            words(0).chain(elements(|element| element.has_text)).chain(symbols).collect()
        }
        (Some(Slot::Direction), _) => DIRECTIONS.map(Token::Direction).to_vec(),
        (Some(Slot::Distance), _) => DISTANCES.map(Token::Distance).to_vec(),
        (Some(Slot::SwipeArea), _) => elements(|element| element.scrolls).chain([Token::Nothing]).collect(),
        (Some(Slot::App), _) => (0..prompt.app_count).map(Token::App).collect(),
    }
}

/// What a complete sequence of tokens says.
pub fn detokenize(tokens: &[Token], input: &Input) -> (Option<Rationale>, Action) {
    let turn = input.turn();
    let span = |first: usize, last: usize| {
        let word = |index: usize| input.word_ranges().nth(index).expect("the grammar offers only these words");
        word(first).start..word(last).end
    };
    let (rationale_tokens, &[Token::Verb(verb), ref arguments @ ..]) = split(tokens) else {
        unreachable!("the grammar gives every answer a verb")
    };
    let rationale = match *rationale_tokens {
        [Token::Word(first), Token::Word(last), Token::Cue(cue)] => {
            Some(Rationale { subject: turn.instruction[span(first, last)].to_owned(), cue })
        }
        _ => None,
    };
    let area = match *arguments {
        [.., Token::Element(index)] => Some(input.elements()[index].bounds),
        [.., Token::Cell(cell)] => Some(cell_bounds(cell, turn.observation.dump.screen())),
        _ => None,
    };
    let text = match *arguments {
        [Token::Word(first), Token::Word(last)] => Some(quotes::copy(&turn.instruction, span(first, last)).to_owned()),
        [Token::Element(index)] => Some(input.elements()[index].text.clone()),
        [Token::Point, Token::Element(index)] => value_of(&input.elements()[index].text).map(str::to_owned),
        _ => None,
    };
    let action = match (verb, arguments, area, text) {
        (Verb::Tap, _, Some(element), _) => Action::Tap { element },
        (Verb::LongPress, _, Some(element), _) => Action::LongPress { element },
        (Verb::Type, _, _, Some(text)) => Action::Type { text },
        (Verb::Swipe, &[Token::Direction(direction), Token::Distance(distance), _], element, _) => {
            Action::Swipe { direction, distance, element }
        }
        (Verb::Launch, &[Token::App(index)], ..) => Action::Launch { app: turn.apps[index].clone() },
        (Verb::LaunchNamed, _, _, Some(app)) => Action::Launch { app },
        (Verb::Enter, ..) => Action::Enter,
        (Verb::TakeOver, ..) => Action::give_up(),
        (Verb::Back, ..) => Action::Back,
        (Verb::Home, ..) => Action::Home,
        (Verb::Wait, ..) => Action::Wait,
        (Verb::Finish, _, _, message) => Action::Finish { message },
        _ => unreachable!("the grammar gives each verb its arguments"),
    };
    (rationale, action)
}

/// A rationale, if there is one, and an action as a policy gives them.
pub fn decision((rationale, action): (Option<Rationale>, Action), input: &Input) -> Decision {
    let screen = &input.turn().observation.dump;
    match rationale {
        Some(rationale) => Decision::reasoned(rationale, action, screen),
        None => Decision::new("", action, screen),
    }
}
