//! Constrained decoding: a DFA over bytes says which tokens keep a reply well formed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use tapwright_agent::Profile;

use super::files::problem;
use super::reply_form::ReplyForm;
use crate::Error;

/// The most tokens of a reply beyond those of its thought.
pub const MAX_CALL_TOKENS: usize = 256;

/// A DFA that reads a reply byte by byte. State 0 is its start.
pub struct Grammar {
    /// The bytes of each token.
    bytes: Arc<[Box<[u8]>]>,
    states: Vec<State>,
    /// The bytes of what the template puts before a reply.
    prefix_length: usize,
    thought_end: &'static [u8],
    max_thought_tokens: usize,
    /// After so many tokens of a call, its text must end. That may take a few more.
    soft_call_tokens: usize,
}

struct State {
    next: [Option<u16>; 256],
    /// The fewest bytes that end the reply from here.
    distance: usize,
    /// Whether the next byte is a part of a box or a point.
    is_in_coordinates: bool,
    transitions: OnceLock<Vec<Transition>>,
}

/// A token that may come.
struct Transition {
    token: u32,
    /// The state that it leads to.
    next: u16,
    /// Whether it writes or ends a coordinate, so that the screen decides too.
    has_coordinate: bool,
}

/// The box or point that is being decoded. The DFA is the same for all screens, so this keeps the numbers within one.
#[derive(Clone, Copy, Default)]
struct CoordinateState {
    /// The largest x and y.
    limits: [u32; 2],
    /// How many numbers are complete, and the largest of them.
    done: usize,
    largest: u32,
    number: u32,
}

/// How far one reply has come through the grammar.
#[derive(Clone, Default)]
pub struct GrammarState {
    state: u16,
    coordinates: CoordinateState,
    pub text: Vec<u8>,
    /// The tokens up to the thought's closing tag.
    pub thought_tokens: usize,
    call_tokens: usize,
    is_in_call: bool,
}

impl Grammar {
    /// `bytes` are those of each token, and `prefix` is what every reply starts with.
    pub fn new(
        bytes: Arc<[Box<[u8]>]>,
        prefix: &str,
        profile: Profile,
        max_thought_tokens: usize,
    ) -> Result<Self, Error> {
        let config = dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let ReplyForm { pattern, thought_end, closing_tokens } = ReplyForm::of(profile);
        let escaped: String = prefix.chars().map(|c| format!(r"\x{{{:x}}}", u32::from(c))).collect();
        let dfa = dense::Builder::new().configure(config).build(&(escaped + &pattern)).expect("the pattern is valid");
        let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).expect("it is anchored");
        let (mut found, mut numbers, mut states) = (vec![start], HashMap::from([(start, 0)]), Vec::new());
        while let Some(&state) = found.get(states.len()) {
            let is_end = dfa.is_match_state(dfa.next_eoi_state(state));
            let next = std::array::from_fn(|byte| {
                let next = Some(dfa.next_state(state, byte as u8)).filter(|&it| !is_end && !dfa.is_dead_state(it))?;
                Some(*numbers.entry(next).or_insert_with(|| {
                    found.push(next);
                    found.len() as u16 - 1
                }))
            });
            let distance = if is_end { 0 } else { usize::MAX };
            states.push(State { next, distance, is_in_coordinates: false, transitions: OnceLock::new() });
        }
        mark_coordinates(&mut states);

        // Only by bytes that are tokens, so that there is always a token which comes nearer to the end.
        let singles: Vec<u8> =
            bytes.iter().filter_map(|token| if let [byte] = **token { Some(byte) } else { None }).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for i in (0..states.len()).rev() {
                let next = singles.iter().filter_map(|&byte| states[i].next[usize::from(byte)]);
                let best = next.map(|next| states[usize::from(next)].distance.saturating_add(1)).min();
                if let Some(best) = best.filter(|&best| best < states[i].distance) {
                    (states[i].distance, has_changed) = (best, true);
                }
            }
        }
        match states[0].distance {
            usize::MAX => Err(problem("tokenizer.json", "lacks letters that every reply needs")),
            _ => Ok(Self {
                bytes,
                states,
                prefix_length: prefix.len(),
                thought_end,
                max_thought_tokens,
                soft_call_tokens: MAX_CALL_TOKENS - closing_tokens,
            }),
        }
    }

    pub fn is_complete(&self, grammar_state: &GrammarState) -> bool {
        self.state(grammar_state.state).distance == 0
    }

    /// The tokens that may come next. Once the thought or the call is too long, those are the ones that end it.
    pub fn allowed(&self, grammar_state: &GrammarState) -> impl Iterator<Item = u32> + use<'_> {
        let must_end = if grammar_state.is_in_call {
            grammar_state.call_tokens >= self.soft_call_tokens
        } else {
            grammar_state.thought_tokens >= self.max_thought_tokens
        };
        let (i, state) = (grammar_state.state, self.state(grammar_state.state));
        let max_distance = if must_end { state.distance } else { usize::MAX };
        let transitions = state.transitions.get_or_init(|| {
            let step = |token: u32| {
                let mut has_coordinate = false;
                let next = self.after(i, token, |_| has_coordinate = true)?;
                Some(Transition { token, next, has_coordinate })
            };
            (0..self.bytes.len() as u32).filter_map(step).collect()
        });
        let coordinates = grammar_state.coordinates;
        let stays_inside = move |token| {
            let mut coordinates = Some(coordinates);
            self.after(i, token, |byte| coordinates = coordinates.and_then(|coordinates| coordinates.with(byte)));
            coordinates.is_some()
        };
        let is_allowed = move |it: &&Transition| {
            self.state(it.next).distance < max_distance && (!it.has_coordinate || stays_inside(it.token))
        };
        transitions.iter().filter(is_allowed).map(|it| it.token)
    }

    /// A token that is not allowed is still counted, as those of a given answer may be.
    pub fn advance(&self, grammar_state: &mut GrammarState, token: u32) {
        let unsearched = grammar_state.text.len().saturating_sub(self.thought_end.len());
        let coordinates = &mut grammar_state.coordinates;
        grammar_state.state = self
            .after(grammar_state.state, token, |byte| *coordinates = coordinates.with(byte).unwrap_or(*coordinates))
            .unwrap_or(grammar_state.state);
        grammar_state.text.extend(&self.bytes[token as usize]);
        *(if grammar_state.is_in_call { &mut grammar_state.call_tokens } else { &mut grammar_state.thought_tokens }) +=
            1;
        grammar_state.is_in_call |=
            grammar_state.text[unsearched..].windows(self.thought_end.len()).any(|bytes| bytes == self.thought_end);
    }

    /// The reply so far, without what the template puts before it or a letter that is not yet whole.
    pub fn reply(&self, grammar_state: &GrammarState) -> String {
        let text = grammar_state.text.get(self.prefix_length..).unwrap_or_default();
        text.utf8_chunks().map(|chunk| chunk.valid()).collect()
    }

    /// The state after `token`. `count` gets those of its bytes that stand inside a box or a point, or close it.
    fn after(&self, state: u16, token: u32, mut count: impl FnMut(u8)) -> Option<u16> {
        let bytes = Some(&self.bytes[token as usize]).filter(|bytes| !bytes.is_empty())?;
        bytes.iter().try_fold(state, |state, &byte| {
            let state = self.state(state);
            if state.is_in_coordinates {
                count(byte);
            }
            state.next[usize::from(byte)]
        })
    }

    fn state(&self, number: u16) -> &State {
        &self.states[usize::from(number)]
    }
}

/// Coordinates run from a bracket that only a digit can follow, unlike one in free text, to the closing one.
fn mark_coordinates(states: &mut [State]) {
    let after = |state: &State, byte: u8| state.next[usize::from(byte)];
    let takes_only_digits = |i: &u16| {
        let mut bytes = (0..=u8::MAX).filter(|&byte| after(&states[usize::from(*i)], byte).is_some());
        bytes.all(|byte| byte.is_ascii_digit())
    };
    let opened = states.iter().flat_map(|state| b"[(".iter().filter_map(move |&byte| after(state, byte)));
    let mut inside: Vec<u16> = opened.filter(takes_only_digits).collect();
    while let Some(i) = inside.pop() {
        let state = &mut states[usize::from(i)];
        if !std::mem::replace(&mut state.is_in_coordinates, true) {
            inside.extend(b"0123456789, ".iter().filter_map(|&byte| after(state, byte)));
        }
    }
}

impl CoordinateState {
    /// `None` if the reply would be unreadable: off the screen, or with 1 as its largest number, as fractions have.
    fn with(self, byte: u8) -> Option<Self> {
        let largest = self.largest.max(self.number);
        match byte {
            b',' => Some(Self { done: self.done + 1, largest, number: 0, ..self }),
            b' ' => Some(self),
            b']' | b')' => (largest != 1).then_some(Self { limits: self.limits, ..Self::default() }),
            // Nothing could follow that 0.
            b'0' if self.done == 3 && self.number == 0 && largest == 1 => None,
            _ => {
                let number = 10 * self.number + u32::from(byte.saturating_sub(b'0'));
                // A 1 must be able to go on, even on a screen of a few pixels.
                (number <= self.limits[self.done % 2].max(10)).then_some(Self { number, ..self })
            }
        }
    }
}

impl GrammarState {
    /// At the start of a reply whose coordinates may go up to `max_coordinates`.
    pub fn new(max_coordinates: [u32; 2]) -> Self {
        Self {
            coordinates: CoordinateState { limits: max_coordinates, ..CoordinateState::default() },
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use tapwright_agent::{Action, Completion, Coordinates, Direction, Distance, Observation, Prompt, Reply};
    use tapwright_screen::{Dump, RelativeRect};

    use super::*;

    /// Every byte, then words that tempt a reply out of its form, and a token that is no text.
    fn grammar(profile: Profile, max_thought_tokens: usize) -> Grammar {
        let words = [
            "</answer>",
            "<|im_end|>",
            "\")\n",
            "```",
            "\ndo(action=\"Back\")\n",
            "finish(",
            "\n</think>",
            "é",
            "",
            "=[",
            "99",
            "7,8",
            "1]",
            "\nAction: ",
            "\n<tool_call>",
            "\n{\"action\": \"wait\"}\n",
        ];
        let bytes = (0..=255).map(|byte| [byte].into()).chain(words.map(|word| word.as_bytes().into()));
        Grammar::new(bytes.collect(), " ", profile, max_thought_tokens).unwrap()
    }

    #[test]
    fn any_walk_ends_in_time_with_the_action_that_its_answer_names() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let screen = Dump::parse(r#"<hierarchy><node bounds="[0,0][320,2400]"/></hierarchy>"#).unwrap();
        let (screen, mut kinds) = (Observation::new(screen, None), std::collections::HashSet::new());
        let cases = [(Profile::General, Coordinates::Thousandths), (Profile::AutoGlm, Coordinates::ScreenPixels)];
        let cases = cases.map(|(profile, coordinates)| {
            let mut prompt = Prompt::default();
            (prompt.profile, prompt.coordinates) = (profile, Some(coordinates));
            (grammar(profile, 30), prompt)
        });
        for (grammar, prompt) in cases.iter().cycle().take(1000) {
            let (mut grammar_state, mut count) = (GrammarState::new(prompt.max_coordinates(&screen)), 0);
            while !grammar.is_complete(&grammar_state) {
                let word = grammar.allowed(&grammar_state).filter(|&token| token > 255).choose(&mut rng);
                let token = word.filter(|_| rng.random_bool(0.1)).or(grammar.allowed(&grammar_state).choose(&mut rng));
                grammar.advance(&mut grammar_state, token.unwrap());
                count += 1;
            }
            let text = grammar.reply(&grammar_state);
            assert!(count <= 30 + MAX_CALL_TOKENS && text.len() + 1 == grammar_state.text.len(), "{text}");
            let action = |text: &str| prompt.decision(&Completion::new(text), &screen).action;
            assert!(!matches!(action(&text), Action::Unreadable { .. }), "{text}");
            assert_eq!(action(&text), action(&text[text.find("<answer>").unwrap()..]), "{text}");
            kinds.insert(std::mem::discriminant(&action(&text)));
        }
        assert_eq!(kinds.len(), 13);
    }

    #[test]
    fn any_walk_in_a_published_model_s_form_names_an_action_on_the_screen() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let screen = Dump::parse(r#"<hierarchy><node bounds="[0,0][320,2400]"/></hierarchy>"#).unwrap();
        let screen = Observation::new(screen, None);
        for profile in [Profile::Qwen3Vl, Profile::Qwen35, Profile::GuiOwl, Profile::MaiUi, Profile::UiTars] {
            let (grammar, mut prompt) = (grammar(profile, 30), Prompt::default());
            let mut kinds = std::collections::HashSet::new();
            prompt.profile = profile;
            for _ in 0..300 {
                let (mut grammar_state, mut count) = (GrammarState::new(prompt.max_coordinates(&screen)), 0);
                while !grammar.is_complete(&grammar_state) {
                    let word = grammar.allowed(&grammar_state).filter(|&token| token > 255).choose(&mut rng);
                    let byte = grammar.allowed(&grammar_state).choose(&mut rng);
                    grammar.advance(&mut grammar_state, word.filter(|_| rng.random_bool(0.1)).or(byte).unwrap());
                    count += 1;
                }
                let text = grammar.reply(&grammar_state);
                let action = prompt.decision(&Completion::new(&text), &screen).action;
                assert!(count <= 30 + MAX_CALL_TOKENS, "{count} tokens: {text}");
                assert!(!matches!(action, Action::Unreadable { .. }), "{text}: {action:?}");
                kinds.insert(std::mem::discriminant(&action));
            }
            assert!(kinds.len() >= 12, "{profile} has {} kinds", kinds.len());
        }
    }

    #[test]
    fn coordinates_go_up_to_the_screen_s_edges_and_no_further() {
        let grammar = grammar(Profile::AutoGlm, 100);
        for (numbers, is_allowed) in [
            ("[672,1484]", true),
            ("[0,1,672,1484]", true),
            ("[0,0]", true),
            ("[673,5]", false),
            ("[5,5,5,1485]", false),
            ("[0,0,1,1]", false),
            ("[1,0,0,0", false),
        ] {
            let mut grammar_state = GrammarState::new([672, 1484]);
            let text = format!(" <think>[9999]</think><answer>do(action=\"Swipe\", start=[600,1400], end={numbers}");
            let takes = |token| {
                let takes = grammar.allowed(&grammar_state).any(|allowed| allowed == token);
                grammar.advance(&mut grammar_state, token);
                takes
            };
            assert_eq!(text.bytes().map(u32::from).all(takes), is_allowed, "{numbers}");
        }
    }

    #[test]
    fn printed_replies_are_allowed() {
        let (grammar, element) = (grammar(Profile::General, 100), RelativeRect([0, 40, 999, 120]));
        let actions = [
            Action::Tap { element },
            Action::Type { text: "a \"b\" < 3 <i>\\ 北京\n".into() },
            Action::Swipe { direction: Direction::Up, distance: Distance::Long, element: Some(element) },
            Action::Finish { message: None },
        ];
        for (action, thought) in actions.into_iter().zip(["", "Two\nlines", "1 < 2 <b>", "Größe"]) {
            let (text, mut grammar_state) =
                (format!(" {}", Reply { thought: thought.into(), action }), GrammarState::new([999; 2]));
            for token in text.bytes().map(u32::from) {
                assert!(
                    grammar.allowed(&grammar_state).any(|allowed| allowed == token),
                    "{text} after {}",
                    grammar.reply(&grammar_state)
                );
                grammar.advance(&mut grammar_state, token);
            }
            assert!(grammar.is_complete(&grammar_state));
            assert_eq!(grammar_state.thought_tokens, text.find("\n<answer>").unwrap());
        }
    }
}
