//! The tokens that keep a reply within the reply grammar.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use super::files::problem;
use crate::Error;

/// After so many tokens of a call, its text must end. That may take a few more.
const CALL_LIMIT: usize = 224;
/// The most tokens of a reply beyond those of its thought.
pub const CALL_TOKENS: usize = CALL_LIMIT + 32;
const THOUGHT_END: &[u8] = b"</think>";

/// A machine that reads a reply byte by byte. State 0 is its start.
pub struct Grammar {
    /// By token.
    bytes: Arc<[Box<[u8]>]>,
    states: Vec<State>,
    max_thought_tokens: usize,
}

struct State {
    next: [Option<u16>; 256],
    /// The fewest bytes that end the reply from here.
    distance: usize,
    /// The tokens that may come, each with the state that it leads to.
    moves: OnceLock<Vec<(u32, u16)>>,
}

/// A reply so far.
#[derive(Clone, Default)]
pub struct Cursor {
    state: u16,
    pub text: Vec<u8>,
    /// Those up to the thought's closing tag.
    pub thought_tokens: usize,
    call_tokens: usize,
    is_in_call: bool,
}

/// Replies as [`Reply`](tapwright_agent::Reply) prints them, after `lead`. Free text can open no tag.
fn pattern(lead: &str) -> String {
    let lead: String = lead.chars().map(|c| format!(r"\x{{{:x}}}", u32::from(c))).collect();
    let text = r#""([^"\\<\p{Cc}\u{2028}\u{2029}]|<[ 0-9=]|\\["\\nrt]|\\u00[0-9a-f]{2})*""#;
    let area = r"\[N,N(,N,N)?\]".replace('N', "(0|[1-9][0-9]{0,2})");
    let arguments = [
        format!(r#"(Tap|Long Press|Double Tap)", element={area}(, message={text})?"#),
        format!(r#"Type", text={text}"#),
        format!(r#"Swipe", direction="(up|down|left|right)", dist="(short|medium|long)"(, element={area})?"#),
        format!(r#"Swipe", start={area}, end={area}"#),
        format!(r#"Launch", app={text}"#),
        format!(r#"Take_over", message={text}"#),
        r#"(Back|Home|Enter|Wait)""#.to_owned(),
    ];
    let call = format!(r#"do\(action="({})\)|finish\((message={text})?\)"#, arguments.join("|"));
    format!(r"{lead}<think>\n([^<\p{{Cc}}]|\n|<[ 0-9=])*\n</think>\n<answer>\n({call})\n</answer>")
}

impl Grammar {
    /// `bytes` are those of each token, and `lead` is what every reply starts with.
    pub fn new(bytes: Arc<[Box<[u8]>]>, lead: &str, max_thought_tokens: usize) -> Result<Self, Error> {
        let config = dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let machine = dense::Builder::new().configure(config).build(&pattern(lead)).expect("the pattern is valid");
        let start = machine.start_state(&start::Config::new().anchored(Anchored::Yes)).expect("it is anchored");
        let (mut found, mut numbers, mut states) = (vec![start], HashMap::from([(start, 0)]), Vec::new());
        while let Some(&state) = found.get(states.len()) {
            let is_end = machine.is_match_state(machine.next_eoi_state(state));
            let next = std::array::from_fn(|byte| {
                let next =
                    Some(machine.next_state(state, byte as u8)).filter(|&it| !is_end && !machine.is_dead_state(it))?;
                Some(*numbers.entry(next).or_insert_with(|| {
                    found.push(next);
                    found.len() as u16 - 1
                }))
            });
            states.push(State { next, distance: if is_end { 0 } else { usize::MAX }, moves: OnceLock::new() });
        }

        // Only by bytes that are tokens, so that there is always a token which comes nearer to the end.
        let singles: Vec<u8> =
            bytes.iter().filter_map(|token| if let [byte] = **token { Some(byte) } else { None }).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for at in (0..states.len()).rev() {
                let next = singles.iter().filter_map(|&byte| states[at].next[usize::from(byte)]);
                let best = next.map(|next| states[usize::from(next)].distance.saturating_add(1)).min();
                if let Some(best) = best.filter(|&best| best < states[at].distance) {
                    (states[at].distance, has_changed) = (best, true);
                }
            }
        }
        match states[0].distance {
            usize::MAX => Err(problem("tokenizer.json", "lacks letters that every reply needs")),
            _ => Ok(Self { bytes, states, max_thought_tokens }),
        }
    }

    pub fn is_complete(&self, cursor: &Cursor) -> bool {
        self.state(cursor.state).distance == 0
    }

    /// The tokens that may come next. Once the thought or the call is too long, those are the ones that end it.
    pub fn allowed(&self, cursor: &Cursor) -> impl Iterator<Item = u32> + use<'_> {
        let must_end = if cursor.is_in_call {
            cursor.call_tokens >= CALL_LIMIT
        } else {
            cursor.thought_tokens >= self.max_thought_tokens
        };
        let (at, state) = (cursor.state, self.state(cursor.state));
        let within = if must_end { state.distance } else { usize::MAX };
        let moves = state.moves.get_or_init(|| {
            (0..self.bytes.len() as u32).filter_map(|token| Some((token, self.after(at, token)?))).collect()
        });
        moves.iter().filter(move |&&(_, next)| self.state(next).distance < within).map(|&(token, _)| token)
    }

    /// A token that is not allowed is still counted, as those of a given answer may be.
    pub fn advance(&self, cursor: &mut Cursor, token: u32) {
        let unsearched = cursor.text.len().saturating_sub(THOUGHT_END.len());
        cursor.state = self.after(cursor.state, token).unwrap_or(cursor.state);
        cursor.text.extend(&self.bytes[token as usize]);
        *(if cursor.is_in_call { &mut cursor.call_tokens } else { &mut cursor.thought_tokens }) += 1;
        cursor.is_in_call |= cursor.text[unsearched..].windows(THOUGHT_END.len()).any(|bytes| bytes == THOUGHT_END);
    }

    fn after(&self, state: u16, token: u32) -> Option<u16> {
        let bytes = Some(&self.bytes[token as usize]).filter(|bytes| !bytes.is_empty())?;
        bytes.iter().try_fold(state, |state, &byte| self.state(state).next[usize::from(byte)])
    }

    fn state(&self, number: u16) -> &State {
        &self.states[usize::from(number)]
    }
}

impl Cursor {
    /// The reply so far, without what the template puts before it or a letter that is not yet whole.
    pub fn reply(&self) -> String {
        let text: String = self.text.utf8_chunks().map(|chunk| chunk.valid()).collect();
        text.find('<').map_or(String::new(), |start| text[start..].to_owned())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use tapwright_agent::{Action, Completion, Direction, Distance, Profile, Reply};
    use tapwright_screen::{Dump, RelativeRect};

    use super::*;

    /// Every byte, then words that tempt a reply out of its form, and a token that is no text.
    fn grammar(max_thought_tokens: usize) -> Grammar {
        let words =
            ["</answer>", "<|im_end|>", "\")\n", "```", "\ndo(action=\"Back\")\n", "finish(", "\n</think>", "é", ""];
        let bytes = (0..=255).map(|byte| [byte].into()).chain(words.map(|word| word.as_bytes().into()));
        Grammar::new(bytes.collect(), " ", max_thought_tokens).unwrap()
    }

    #[test]
    fn any_walk_ends_in_time_with_the_action_that_its_answer_names() {
        let (grammar, mut dice) = (grammar(30), ChaCha8Rng::seed_from_u64(0));
        let screen = Dump::parse(r#"<hierarchy><node bounds="[0,0][1080,2400]"/></hierarchy>"#).unwrap();
        let mut kinds = std::collections::HashSet::new();
        for _ in 0..500 {
            let (mut cursor, mut count) = (Cursor::default(), 0);
            while !grammar.is_complete(&cursor) {
                let word = grammar.allowed(&cursor).filter(|&token| token > 255).choose(&mut dice);
                let token = word.filter(|_| dice.random_bool(0.1)).or(grammar.allowed(&cursor).choose(&mut dice));
                grammar.advance(&mut cursor, token.unwrap());
                count += 1;
            }
            let text = cursor.reply();
            assert!(count <= 30 + CALL_TOKENS && text.len() + 1 == cursor.text.len(), "{text}");
            let action = |text: &str| Completion::new(text).decision(Profile::General, &screen).action;
            assert!(!matches!(action(&text), Action::Unreadable { .. }), "{text}");
            assert_eq!(action(&text), action(&text[text.find("<answer>").unwrap()..]), "{text}");
            kinds.insert(std::mem::discriminant(&action(&text)));
        }
        assert_eq!(kinds.len(), 13);
    }

    #[test]
    fn printed_replies_are_allowed() {
        let (grammar, element) = (grammar(100), RelativeRect([0, 40, 999, 120]));
        let actions = [
            Action::Tap { element },
            Action::Type { text: "a \"b\" < 3 <i>\\ 北京\n".into() },
            Action::Swipe { direction: Direction::Up, distance: Distance::Long, element: Some(element) },
            Action::Finish { message: None },
        ];
        for (action, thought) in actions.into_iter().zip(["", "Two\nlines", "1 < 2 <b>", "Größe"]) {
            let (text, mut cursor) = (format!(" {}", Reply { thought: thought.into(), action }), Cursor::default());
            for token in text.bytes().map(u32::from) {
                assert!(grammar.allowed(&cursor).any(|allowed| allowed == token), "{text} after {}", cursor.reply());
                grammar.advance(&mut cursor, token);
            }
            assert!(grammar.is_complete(&cursor));
            assert_eq!(cursor.thought_tokens, text.find("\n<answer>").unwrap());
        }
    }
}
