//! Phrasings, both ways: parameters to an instruction, and an instruction to parameters.

use std::fmt;

use super::words::{Word, is_article, words};

/// The words of each slot.
pub type Filling = Vec<(&'static str, String)>;

/// More ways than this to share an instruction out among the slots are not tried.
const MOST_READINGS: usize = 16;

/// A phrasing with its `[a/b]` choices made.
pub struct Sentence(Vec<Part>);

#[derive(Clone, Copy)]
enum Part {
    Text(&'static str),
    Slot(&'static str),
}

/// Every sentence that `phrasing` stands for.
pub fn sentences(phrasing: &'static str) -> Vec<Sentence> {
    let mut sentences = vec![Vec::new()];
    for (index, piece) in phrasing.split(['[', ']']).enumerate() {
        let choices: Vec<_> = if index % 2 == 0 { vec![piece] } else { piece.split('/').collect() };
        let grown =
            |start: &Vec<Part>| choices.iter().map(|choice| [&start[..], &parts(choice)].concat()).collect::<Vec<_>>();
        sentences = sentences.iter().flat_map(grown).collect();
    }
    sentences.into_iter().map(Sentence).collect()
}

fn parts(text: &'static str) -> Vec<Part> {
    let part = |(index, piece)| if index % 2 == 0 { Part::Text(piece) } else { Part::Slot(piece) };
    text.split(['{', '}']).enumerate().map(part).collect()
}

enum Token {
    Word(String),
    Slot(&'static str),
}

impl Sentence {
    /// `None` unless it has just the slots of `filling`: a task must say all that it wants.
    pub fn fill(&self, filling: &Filling) -> Option<String> {
        let has = |slot: &str| self.0.iter().any(|part| matches!(part, Part::Slot(name) if *name == slot));
        let text = |part: &Part| match *part {
            Part::Text(text) => Some(text),
            Part::Slot(slot) => filling.iter().find(|(name, _)| *name == slot).map(|(_, words)| words.as_str()),
        };
        self.0.iter().map(text).collect::<Option<String>>().filter(|_| filling.iter().all(|(slot, _)| has(slot)))
    }

    /// How many words it has of its own, without articles. Of two sentences that fit an instruction, the longer
    /// explains more of it.
    pub fn length(&self) -> usize {
        self.tokens().iter().filter(|token| matches!(token, Token::Word(word) if !is_article(word))).count()
    }

    /// The ways in which `instruction` is this sentence.
    pub fn read(&self, instruction: &str) -> Vec<Filling> {
        let mut said = words(instruction);
        let is_polite = |word: Option<&Word>| word.is_some_and(|word| word.text == "please");
        if is_polite(said.first()) {
            said.remove(0);
        }
        let mut reader = Reader { instruction, filling: Vec::new(), readings: Vec::new(), tries_left: 10_000 };
        reader.read(&self.tokens(), &said, 0);
        reader.readings
    }

    fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        // Neighbouring texts may be the halves of one word, as in `alarm[s/]`.
        for run in self.0.chunk_by(|a, b| matches!((a, b), (Part::Text(_), Part::Text(_)))) {
            let text: String = run.iter().map(|part| if let Part::Text(text) = part { *text } else { "" }).collect();
            tokens.extend(words(&text).into_iter().map(|word| Token::Word(word.text)));
            tokens.extend(if let [Part::Slot(slot)] = run { Some(Token::Slot(slot)) } else { None });
        }
        tokens
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => formatter.write_str(text),
            Part::Slot(slot) => write!(formatter, "{{{slot}}}"),
        })
    }
}

struct Reader<'a> {
    instruction: &'a str,
    filling: Filling,
    readings: Vec<Filling>,
    /// Bounds the search through an instruction that repeats a sentence's words many times.
    tries_left: usize,
}

impl Reader<'_> {
    /// `start` is where the last word that was read ends.
    fn read(&mut self, tokens: &[Token], said: &[Word], start: usize) {
        if self.tries_left == 0 || self.readings.len() == MOST_READINGS {
            return;
        }
        self.tries_left -= 1;
        match (tokens, said) {
            ([], []) => self.readings.push(self.filling.clone()),
            ([Token::Word(word), rest @ ..], [first, others @ ..])
                if *word == first.text || (is_article(word) && is_article(&first.text)) =>
            {
                self.read(rest, others, first.range.end);
            }
            ([Token::Word(word), rest @ ..], _) if is_article(word) => self.read(rest, said, start),
            ([Token::Slot(slot), rest @ ..], _) => {
                // The article that comes next may be left out, but not because the slot took it.
                let article_follows = matches!(rest, [Token::Word(next), ..] if is_article(next));
                let is_article_at = |at: usize| said.get(at).is_some_and(|word| is_article(&word.text));
                let takes_article = |count: usize| article_follows && is_article_at(count - 1) && !is_article_at(count);
                for count in (1..=said.len()).filter(|&count| !takes_article(count)) {
                    let end = said.get(count).map_or(self.instruction.len(), |next| next.range.start);
                    if let Some(text) = slot_text(&self.instruction[start..end]) {
                        self.filling.push((slot, text.to_owned()));
                        self.read(rest, &said[count..], said[count - 1].range.end);
                        self.filling.pop();
                    }
                }
            }
            _ => {}
        }
    }
}

/// What stands in quotes, or else all but the punctuation around it. `None` if a quotation is cut in two.
fn slot_text(text: &str) -> Option<&str> {
    let pieces: Vec<&str> = text.split(['"', '“', '”']).collect();
    let mut with_words = (0..pieces.len()).filter(|&at| pieces[at].contains(char::is_alphanumeric));
    let at = with_words.next().filter(|_| with_words.next().is_none())?;
    match (at > 0, at + 1 < pieces.len()) {
        (true, true) => Some(pieces[at]),
        _ => Some(pieces[at].trim_matches(|it: char| it.is_whitespace() || ".,:;!?'‘’".contains(it))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(phrasing: &'static str, instruction: &str, expected: &[&[&str]]) {
        let readings: Vec<Filling> = sentences(phrasing).iter().flat_map(|it| it.read(instruction)).collect();
        let texts: Vec<Vec<&str>> = readings.iter().map(|it| it.iter().map(|slot| slot.1.as_str()).collect()).collect();
        assert_eq!(texts, expected);
    }

    #[test]
    fn instructions_are_read_as_people_type_them() {
        let send = "[Send/Text] \"{text}\" to {name}.";
        check(send, "please  text “Off to bed!” to Hana", &[&["Off to bed!", "Hana"]]);
        check(send, "Send off to bed to Hana.\n", &[&["off", "bed to Hana"], &["off to bed", "Hana"]]);
        check(send, "Send it", &[]);
        let rename = "Open the {note}. The name is {name}.";
        check(rename, "open my list. The name is Al", &[&["list", "Al"]]);
        check(rename, "open list, name is Al", &[&["list", "Al"]]);
        check("Set {name}'s number to {number}", "set Mei’s number to +1 555 0100", &[&["Mei", "+1 555 0100"]]);
    }
}

pub fn is_clearly_delimited(_: &str, _: &str) -> bool {
    true
}
