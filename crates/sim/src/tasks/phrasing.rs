//! Phrasings, both ways: parameters to an instruction, and an instruction to parameters.

use std::fmt;
use std::ops::Range;

use super::courtesy;
use super::quotations::{Quotation, is_double_quote, quotations};
use super::words::{Word, is_article, narrow, words};

/// The words of each slot.
pub type Filling = Vec<(&'static str, String)>;

/// More ways than this to share an instruction out among the slots are not tried.
const MOST_READINGS: usize = 64;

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
    /// Without its colon, "Add a task: list" is another wish.
    Slot {
        name: &'static str,
        needs_colon: bool,
    },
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

    /// The ways in which `utterance` is this sentence, with or without polite words around it.
    pub fn read(&self, utterance: &Utterance) -> Vec<Filling> {
        let Utterance { text, said, quotations } = utterance;
        let tokens = self.tokens();
        let is_missing = |word: &str| !is_article(word) && said.iter().all(|it| it.text != word);
        if tokens.iter().any(|token| matches!(token, Token::Word(word) if is_missing(word))) {
            return Vec::new();
        }
        let is_question = self.0.iter().any(|part| matches!(part, Part::Text(text) if text.contains(['?', '？'])));
        let (filling, readings) = (Vec::new(), Vec::new());
        let mut reader = Reader { text, quotations, is_question, filling, readings, tries_left: 10_000 };
        for head in courtesy::heads(said) {
            let start = said[..head].last().map_or(0, |word| word.range.end);
            reader.is_question = is_question || courtesy::is_asked(&text[..start].to_lowercase());
            for tail in courtesy::tails(&said[head..]) {
                let (wish, thanks) = said.split_at(said.len() - tail);
                // 吗 is courtesy only after 能 and the like. Alone, it makes a question.
                if head == 0 && thanks.first().is_some_and(|word| word.text == "吗") {
                    continue;
                }
                reader.text = &text[..thanks.first().map_or(text.len(), |word| word.range.start)];
                reader.read(&tokens, &wish[head..], start);
            }
        }
        reader.readings
    }

    fn tokens(&self) -> Vec<Token> {
        let (mut tokens, mut follows_colon) = (Vec::new(), false);
        // Neighbouring texts may be the halves of one word, as in `alarm[s/]`.
        for run in self.0.chunk_by(|a, b| matches!((a, b), (Part::Text(_), Part::Text(_)))) {
            let text: String = run.iter().map(|part| if let Part::Text(text) = part { *text } else { "" }).collect();
            tokens.extend(words(&text).into_iter().map(|word| Token::Word(word.text)));
            if let [Part::Slot(name)] = run {
                tokens.push(Token::Slot { name, needs_colon: follows_colon && ["text", "title"].contains(name) });
            }
            follows_colon = text.trim_end_matches([' ', '"', '“']).ends_with([':', '：']);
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

/// An instruction, taken apart.
pub struct Utterance<'a> {
    text: &'a str,
    said: Vec<Word>,
    quotations: Vec<Quotation>,
}

impl<'a> Utterance<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut said, quotations) = (words(text), quotations(text));
        // A quotation without letters, such as ":)", needs a slot too.
        let wordless = quotations.iter().filter(|it| !text[it.inner.clone()].contains(char::is_alphanumeric));
        said.extend(wordless.map(|it| Word { text: "\"".to_owned(), range: it.inner.clone() }));
        said.sort_by_key(|word| word.range.start);
        Self { text, said, quotations }
    }
}

struct Reader<'a> {
    text: &'a str,
    quotations: &'a [Quotation],
    /// Then a question mark is the sentence's own.
    is_question: bool,
    filling: Filling,
    readings: Vec<Filling>,
    /// Bounds the search through an instruction that repeats a sentence's words many times.
    tries_left: usize,
}

impl<'a> Reader<'a> {
    /// `start` is where the last word that was read ends.
    fn read(&mut self, tokens: &[Token], said: &[Word], start: usize) {
        if self.tries_left == 0 || self.readings.len() == MOST_READINGS {
            return;
        }
        self.tries_left -= 1;
        match (tokens, said) {
            ([], []) if !self.readings.contains(&self.filling) => self.readings.push(self.filling.clone()),
            ([Token::Word(word), rest @ ..], [first, others @ ..])
                if *word == first.text || (is_article(word) && is_article(&first.text)) =>
            {
                self.read(rest, others, first.range.end);
            }
            ([Token::Word(word), rest @ ..], _) if is_article(word) => self.read(rest, said, start),
            ([Token::Slot { needs_colon: true, .. }, ..], [first, ..])
                if !self.text[start..first.range.start].contains(|it| is_double_quote(it) || ":：'‘".contains(it)) =>
                {}
            ([Token::Slot { name: slot, .. }, rest @ ..], _) => {
                // The article that comes next may be left out, but not because the slot took it.
                let article_follows = matches!(rest, [Token::Word(next), ..] if is_article(next));
                let is_article_at = |at: usize| said.get(at).is_some_and(|word| is_article(&word.text));
                let takes_article = |count: usize| article_follows && is_article_at(count - 1) && !is_article_at(count);
                for count in (1..=said.len()).filter(|&count| !takes_article(count)) {
                    let end = said.get(count).map_or(self.text.len(), |next| next.range.start);
                    let own = said[0].range.start..said[count - 1].range.end;
                    if let Some(text) = self.slot_text(own, start..end) {
                        self.filling.push((slot, text.to_owned()));
                        self.read(rest, &said[count..], said[count - 1].range.end);
                        self.filling.pop();
                    }
                }
            }
            _ => {}
        }
    }

    /// The text of a slot whose words lie in `own`, with the marks that belong to them out of those in `room`.
    /// `None` if it cuts a quotation, or has more than the quotation.
    fn slot_text(&self, own: Range<usize>, mut room: Range<usize>) -> Option<&'a str> {
        let mut quoted = None;
        for Quotation { outer, inner } in self.quotations {
            if outer.end <= own.start {
                room.start = room.start.max(outer.end);
            } else if outer.start >= own.end {
                room.end = room.end.min(outer.start);
            } else if room.start <= inner.start
                && inner.start <= own.start
                && own.end <= inner.end
                && inner.end <= room.end
            {
                quoted = Some((outer, inner));
            } else {
                return None;
            }
        }
        let is_mark = |it: char, marks: &str| it.is_whitespace() || marks.contains(narrow(it));
        if let Some((outer, inner)) = quoted {
            let around = [self.text.get(room.start..outer.start)?, self.text.get(outer.end..room.end)?];
            let is_alone = around.iter().all(|it| it.chars().all(|it| is_mark(it, ".,:;!?()-–—。、")));
            return is_alone.then(|| &self.text[inner.clone()]);
        }
        let ending = if self.is_question { ".,:;'‘’。、(!?" } else { ".,:;'‘’。、(" };
        let (whole, is_lead) = (&self.text[room], |it| is_mark(it, ".,:;!?'‘’。、)"));
        let (lead, mut text) = whole.split_at(whole.len() - whole.trim_start_matches(is_lead).len());
        // The point of ".5" is no full stop.
        if lead.ends_with(" .") || lead.ends_with('.') && text.starts_with(|it: char| it.is_ascii_digit()) {
            text = &whole[lead.len() - 1..];
        }
        text = text.trim_end_matches(|it| is_mark(it, ending));
        if !text.contains(['(', '（']) {
            text = text.trim_end_matches([')', '）']).trim_end_matches(|it| is_mark(it, ending));
        }
        Some(text).filter(|text| !text.contains(is_double_quote))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(phrasing: &'static str, instruction: &str, expected: &[&[&str]]) {
        let readings: Vec<Filling> =
            sentences(phrasing).iter().flat_map(|it| it.read(&Utterance::new(instruction))).collect();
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

    #[test]
    fn a_slot_has_its_own_marks_and_a_whole_quotation() {
        check("Say {text}.", "say Are you coming?", &[&["Are you coming?"]]);
        check("Where is {place}?", "where is Oslo?", &[&["Oslo"]]);
        check("Text {name} {text}", "Text Ann Lee \":)\"", &[&["Ann Lee", ":)"]]);
        check("Send {text} to {name}", "Send 'off to bed' to Ann", &[&["off to bed", "Ann"]]);
        check("Say {text}", "Say \"hi\" twice", &[]);
        check("Wait {count} days", "Wait .5 days", &[&[".5"]]);
        check("Call {name}", "Can you call Ann?", &[&["Ann"]]);
        check("Add a task: {title}", "add a task: list", &[&["list"]]);
        check("Add a task: {title}", "add a task list", &[]);
        check("Join (password {word}), then go", "Join (password a1), then go", &[&["a1"]]);
        check("Call {name}", "could you please call Ann, thanks", &[&["Ann"], &["Ann, thanks"]]);
    }

    #[test]
    fn chinese_is_read_with_its_own_marks() {
        check("把“{text}”发给{name}。", "请帮我把「好的，发给你」发给 Ann Lee。", &[&["好的，发给你", "Ann Lee"]]);
        check("删除{name}的闹钟", "删除Gym闹钟吧", &[&["Gym"]]);
        check("删除{name}的闹钟", "删除Gym的闹钟", &[&["Gym"]]);
    }
}
