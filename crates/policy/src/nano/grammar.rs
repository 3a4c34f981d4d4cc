//! An answer as a short sequence of picks, and which picks may come next.
//!
//! ```text
//! subject's first word, its last word, cue, verb, then for
//!   Tap, Long Press   an element | Point, a cell of the screenshot
//!   Type              a first word, a last word | an element, for its label
//!   Finish            the same | Nothing
//!   Swipe             a direction, a distance, an element | Nothing
//!   Launch            an app
//! ```
//!
//! Only these sequences can be decoded, so the model cannot give a malformed action.

use tapwright_agent::{Action, Cue, Direction, Distance, Rationale};
use tapwright_screen::{Element, Flag};

use super::input::{CELLS, Input, cell_bounds, is_control};

/// The picks before the verb.
pub const RATIONALE_PICKS: usize = 3;

const CUES: [Cue; 7] = [Cue::Named, Cue::Meant, Cue::Placed, Cue::Beside, Cue::Seen, Cue::FieldReady, Cue::Gesture];
const DIRECTIONS: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
const DISTANCES: [Distance; 3] = [Distance::Short, Distance::Medium, Distance::Long];

/// The picks that are no pointers. Their order is that of the rows of a stored table.
pub const SYMBOLS: usize = 2 + Verb::ALL.len() + DIRECTIONS.len() + DISTANCES.len() + CUES.len();
pub const SLOTS: usize = Slot::App as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The row of a pick that is no pointer.
pub fn symbol_row(pick: Pick) -> usize {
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

/// `None` once the answer is complete.
pub fn next_slot(picks: &[Pick]) -> Option<Slot> {
    let Some((Pick::Verb(verb), arguments)) = picks.get(RATIONALE_PICKS..).and_then(<[Pick]>::split_first) else {
        return Some([Slot::SubjectStart, Slot::SubjectEnd, Slot::Cue, Slot::Verb][picks.len()]);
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
pub fn options(picks: &[Pick], input: &Input) -> Vec<Pick> {
    let words = |first: usize| (first..input.word_ranges.len()).map(Pick::Word);
    let elements = |fits: fn(&Element) -> bool| {
        input.elements.iter().enumerate().filter(move |(_, it)| fits(it)).map(|(index, _)| Pick::Element(index))
    };
    let possible = |verb: &Verb| match verb {
        Verb::Tap | Verb::LongPress => input.elements.iter().any(takes_touch) || input.has_picture,
        Verb::Launch => !input.apps.is_empty(),
        _ => true,
    };
    match (next_slot(picks), picks.last()) {
        (None, _) => Vec::new(),
        (Some(Slot::SubjectEnd | Slot::TextEnd), Some(&Pick::Word(first))) => words(first).collect(),
        (Some(Slot::SubjectStart | Slot::SubjectEnd | Slot::TextEnd), _) => words(0).collect(),
        (Some(Slot::Cue), _) => CUES.map(Pick::Cue).to_vec(),
        (Some(Slot::Verb), _) => Verb::ALL.into_iter().filter(possible).map(Pick::Verb).collect(),
        (Some(Slot::Target), _) => elements(takes_touch).chain(input.has_picture.then_some(Pick::Point)).collect(),
        (Some(Slot::Cell), _) => (0..CELLS).map(Pick::Cell).collect(),
        (Some(Slot::TextStart), verb) => {
            let nothing = (verb == Some(&Pick::Verb(Verb::Finish))).then_some(Pick::Nothing);
            words(0).chain(elements(|element| !element.text.is_empty())).chain(nothing).collect()
        }
        (Some(Slot::Direction), _) => DIRECTIONS.map(Pick::Direction).to_vec(),
        (Some(Slot::Distance), _) => DISTANCES.map(Pick::Distance).to_vec(),
        (Some(Slot::SwipeArea), _) => {
            elements(|element| element.flags.has(Flag::Scrollable)).chain([Pick::Nothing]).collect()
        }
        (Some(Slot::App), _) => (0..input.apps.len()).map(Pick::App).collect(),
    }
}

/// Plain text does: in lists and web pages, what takes the touch is often missing from the dump.
fn takes_touch(element: &Element) -> bool {
    is_control(element) || !element.flags.has(Flag::Scrollable)
}

/// What a complete sequence of picks says.
pub fn answer(picks: &[Pick], input: &Input) -> (Rationale, Action) {
    let span = |first: usize, last: usize| {
        input.instruction[input.word_ranges[first].start..input.word_ranges[last].end].to_owned()
    };
    let [Pick::Word(first), Pick::Word(last), Pick::Cue(cue), Pick::Verb(verb), ref arguments @ ..] = *picks else {
        unreachable!("the grammar starts every answer so")
    };
    let area = match *arguments {
        [.., Pick::Element(index)] => Some(input.elements[index].bounds),
        [.., Pick::Cell(cell)] => Some(cell_bounds(cell, input.screen)),
        _ => None,
    };
    let text = match *arguments {
        [Pick::Word(first), Pick::Word(last)] => Some(span(first, last)),
        [Pick::Element(index)] => Some(input.elements[index].text.clone()),
        _ => None,
    };
    let action = match (verb, arguments, area, text) {
        (Verb::Tap, _, Some(element), _) => Action::Tap { element },
        (Verb::LongPress, _, Some(element), _) => Action::LongPress { element },
        (Verb::Type, _, _, Some(text)) => Action::Type { text },
        (Verb::Swipe, &[Pick::Direction(direction), Pick::Distance(distance), _], element, _) => {
            Action::Swipe { direction, distance, element }
        }
        (Verb::Launch, &[Pick::App(index)], ..) => Action::Launch { app: input.apps[index].clone() },
        (Verb::Back, ..) => Action::Back,
        (Verb::Home, ..) => Action::Home,
        (Verb::Wait, ..) => Action::Wait,
        (Verb::Finish, _, _, message) => Action::Finish { message },
        _ => unreachable!("the grammar gives each verb its arguments"),
    };
    (Rationale { subject: span(first, last), cue }, action)
}
