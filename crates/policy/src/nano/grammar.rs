//! An answer as a short sequence of picks, and which picks may come next.
//!
//! ```text
//! (the subject's first word, its last word, a cue) | Nothing, for no rationale; a verb; then for
//!   Tap, Long Press   an element | Point, a cell of the screenshot
//!   Type              a first word, a last word | an element, for its label
//!   Finish            the same | Nothing
//!   Swipe             a direction, a distance, an element | Nothing
//!   Launch            an app
//! ```
//!
//! Only these sequences can be decoded, so the model cannot give a malformed action.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Cue, Decision, Direction, Distance, Rationale};

use super::input::{CELLS, Input, Role, Tokens, cell_bounds};
use super::quotes;

#[rustfmt::skip]
const CUES: [Cue; 14] = {
    use Cue::*;
    [
        Named, Meant, Placed, Beside, Seen, FieldReady, Gesture, OtherApp, Hidden, Loading, InTheWay, Done, Answer,
        Impossible,
    ]
};
pub const DIRECTIONS: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
const DISTANCES: [Distance; 3] = [Distance::Short, Distance::Medium, Distance::Long];

/// The picks that are no pointers. Their order is that of the rows of a stored table.
pub const SYMBOLS: usize = 2 + Verb::ALL.len() + DIRECTIONS.len() + DISTANCES.len() + CUES.len();
pub const SLOTS: usize = Slot::App as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verb {
    Tap,
    LongPress,
    Type,
    Swipe,
    Launch,
    Back,
    Home,
    Wait,
    Finish,
}

impl Verb {
    pub const ALL: [Self; 9] = {
        use Verb::*;
        [Tap, LongPress, Type, Swipe, Launch, Back, Home, Wait, Finish]
    };

    /// `None` for an action outside MobileRL's nine.
    pub fn of(action: &Action) -> Option<Self> {
        Some(match action {
            Action::Tap { .. } => Self::Tap,
            Action::LongPress { .. } => Self::LongPress,
            Action::Type { .. } => Self::Type,
            Action::Swipe { .. } => Self::Swipe,
            Action::Launch { .. } => Self::Launch,
            Action::Back => Self::Back,
            Action::Home => Self::Home,
            Action::Wait => Self::Wait,
            Action::Finish { .. } => Self::Finish,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pick {
    Nothing,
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

/// Where a pick stands among a turn's candidates: the symbols, its tokens, and then the cells.
pub fn candidate(pick: Pick, tokens: &Tokens) -> usize {
    let first_word = SYMBOLS + 1;
    match pick {
        Pick::Word(index) => first_word + index,
        Pick::Element(index) => first_word + tokens.word_count + index,
        Pick::App(index) => first_word + tokens.word_count + tokens.roles.len() + index,
        Pick::Cell(index) => SYMBOLS + tokens.len() + index,
        _ => symbol_row(pick),
    }
}

fn symbol_row(pick: Pick) -> usize {
    let symbols = [Pick::Nothing, Pick::Point].into_iter().chain(Verb::ALL.map(Pick::Verb));
    let symbols = symbols.chain(DIRECTIONS.map(Pick::Direction)).chain(DISTANCES.map(Pick::Distance));
    symbols.chain(CUES.map(Pick::Cue)).position(|symbol| symbol == pick).expect("the grammar offers no other symbol")
}

/// What the next pick decides.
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

/// The picks before the verb, and the verb with its arguments.
pub fn split(picks: &[Pick]) -> (&[Pick], &[Pick]) {
    picks.split_at(picks.iter().position(|pick| matches!(pick, Pick::Verb(_))).unwrap_or(picks.len()))
}

/// `None` once the answer is complete.
pub fn next_slot(picks: &[Pick]) -> Option<Slot> {
    let (_, [Pick::Verb(verb), arguments @ ..]) = split(picks) else {
        return Some(match picks {
            [] => Slot::SubjectStart,
            [Pick::Word(_)] => Slot::SubjectEnd,
            [_, _] => Slot::Cue,
            _ => Slot::Verb,
        });
    };
    Some(match (verb, arguments) {
        (Verb::Tap | Verb::LongPress, []) => Slot::Target,
        (Verb::Tap | Verb::LongPress, [Pick::Point]) => Slot::Cell,
        (Verb::Type | Verb::Finish, []) => Slot::TextStart,
        (Verb::Type | Verb::Finish, [Pick::Word(_)]) => Slot::TextEnd,
        (Verb::Swipe, []) => Slot::Direction,
        (Verb::Swipe, [_]) => Slot::Distance,
        (Verb::Swipe, [_, _]) => Slot::SwipeArea,
        (Verb::Launch, []) => Slot::App,
        _ => return None,
    })
}

/// The picks that may follow `picks`. Each can be completed to an answer.
pub fn options(picks: &[Pick], tokens: &Tokens) -> Vec<Pick> {
    let words = |first: usize| (first..tokens.word_count).map(Pick::Word);
    let elements = |fits: fn(&Role) -> bool| {
        tokens.roles.iter().enumerate().filter(move |(_, role)| fits(role)).map(|(index, _)| Pick::Element(index))
    };
    let targets = || elements(|role| role.takes_touch).chain(tokens.has_picture.then_some(Pick::Point));
    let possible = |verb: &Verb| match verb {
        Verb::Tap | Verb::LongPress => targets().next().is_some(),
        Verb::Launch => tokens.app_count > 0,
        _ => true,
    };
    match (next_slot(picks), picks.last()) {
        (None, _) => Vec::new(),
        (Some(Slot::SubjectEnd | Slot::TextEnd), Some(&Pick::Word(first))) => words(first).collect(),
        (Some(Slot::SubjectStart | Slot::SubjectEnd | Slot::TextEnd), _) => words(0).chain([Pick::Nothing]).collect(),
        (Some(Slot::Cue), _) => CUES.map(Pick::Cue).to_vec(),
        (Some(Slot::Verb), _) => Verb::ALL.into_iter().filter(possible).map(Pick::Verb).collect(),
        (Some(Slot::Target), _) => targets().collect(),
        (Some(Slot::Cell), _) => (0..CELLS).map(Pick::Cell).collect(),
        (Some(Slot::TextStart), verb) => {
            let nothing = (verb == Some(&Pick::Verb(Verb::Finish))).then_some(Pick::Nothing);
            words(0).chain(elements(|role| role.has_text)).chain(nothing).collect()
        }
        (Some(Slot::Direction), _) => DIRECTIONS.map(Pick::Direction).to_vec(),
        (Some(Slot::Distance), _) => DISTANCES.map(Pick::Distance).to_vec(),
        (Some(Slot::SwipeArea), _) => elements(|role| role.scrolls).chain([Pick::Nothing]).collect(),
        (Some(Slot::App), _) => (0..tokens.app_count).map(Pick::App).collect(),
    }
}

/// What a complete sequence of picks says.
pub fn answer(picks: &[Pick], input: &Input) -> (Option<Rationale>, Action) {
    let turn = input.turn();
    let span = |first: usize, last: usize| {
        let word = |index: usize| input.word_ranges().nth(index).expect("the grammar offers only these words");
        word(first).start..word(last).end
    };
    let (reasons, &[Pick::Verb(verb), ref arguments @ ..]) = split(picks) else {
        unreachable!("the grammar gives every answer a verb")
    };
    let rationale = match *reasons {
        [Pick::Word(first), Pick::Word(last), Pick::Cue(cue)] => {
            Some(Rationale { subject: turn.instruction[span(first, last)].to_owned(), cue })
        }
        _ => None,
    };
    let area = match *arguments {
        [.., Pick::Element(index)] => Some(input.elements()[index].bounds),
        [.., Pick::Cell(cell)] => Some(cell_bounds(cell, turn.observation.dump.screen())),
        _ => None,
    };
    let text = match *arguments {
        [Pick::Word(first), Pick::Word(last)] => Some(quotes::copy(&turn.instruction, span(first, last)).to_owned()),
        [Pick::Element(index)] => Some(input.elements()[index].text.clone()),
        _ => None,
    };
    let action = match (verb, arguments, area, text) {
        (Verb::Tap, _, Some(element), _) => Action::Tap { element },
        (Verb::LongPress, _, Some(element), _) => Action::LongPress { element },
        (Verb::Type, _, _, Some(text)) => Action::Type { text },
        (Verb::Swipe, &[Pick::Direction(direction), Pick::Distance(distance), _], element, _) => {
            Action::Swipe { direction, distance, element }
        }
        (Verb::Launch, &[Pick::App(index)], ..) => Action::Launch { app: turn.apps[index].clone() },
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
