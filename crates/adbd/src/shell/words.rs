//! Reads a word: quotes, backslashes and what follows a dollar sign.

use super::grammar::Parser;
use super::syntax::{Part, Source, SyntaxError, Word, leading_name};

const NO_CLOSING_QUOTE: SyntaxError = SyntaxError::Unfinished("no closing quote");

impl Parser<'_> {
    /// It has no parts if none begins here.
    pub fn word(&mut self) -> Result<Word, SyntaxError> {
        let mut word = Word::new();
        while let Some(next) = self.peek().filter(|&next| !" \t\n;&|<>()".contains(next)) {
            self.take();
            match next {
                '\'' => {
                    let (text, rest) = self.rest.split_once('\'').ok_or(NO_CLOSING_QUOTE)?;
                    push_text(&mut word, text, true);
                    self.rest = rest;
                }
                '"' => self.double_quoted(&mut word)?,
                '\\' if self.eat("\n") => {}
                '\\' => push_character(&mut word, self.take().unwrap_or('\\'), true),
                _ => self.character(&mut word, next, false)?,
            }
        }
        Ok(word)
    }

    fn double_quoted(&mut self, word: &mut Word) -> Result<(), SyntaxError> {
        // Empty quotes are still an argument.
        push_text(word, "", true);
        loop {
            match self.take().ok_or(NO_CLOSING_QUOTE)? {
                '"' => return Ok(()),
                '\\' if self.eat("\n") => {}
                '\\' => {
                    let escaped = ["$", "`", "\"", "\\"].into_iter().find(|special| self.eat(special));
                    push_text(word, escaped.unwrap_or("\\"), true);
                }
                next => self.character(word, next, true)?,
            }
        }
    }

    fn character(&mut self, word: &mut Word, character: char, is_quoted: bool) -> Result<(), SyntaxError> {
        match character {
            '`' => return Err(SyntaxError::Unsupported("`".into())),
            '$' if let Some(source) = self.after_dollar(is_quoted)? => word.push(Part { source, is_quoted }),
            _ => push_character(word, character, is_quoted),
        }
        Ok(())
    }

    /// `None` if the dollar sign stands for itself.
    fn after_dollar(&mut self, is_quoted: bool) -> Result<Option<Source>, SyntaxError> {
        let unsupported = |what: String| Err(SyntaxError::Unsupported(what));
        if self.eat("((") {
            return unsupported("$((".into());
        } else if self.eat("(") {
            return Ok(Some(Source::OutputOf(self.substitution()?)));
        }
        let is_braced = self.eat("{");
        let name = match self.peek() {
            Some('?' | '0'..='9') => &self.rest[..1],
            Some(special @ ('$' | '!' | '#' | '@' | '*' | '-')) => return unsupported(format!("${special}")),
            Some(quote @ ('\'' | '"')) if !is_quoted => return unsupported(format!("${quote}")),
            _ => leading_name(self.rest),
        };
        self.eat(name);
        if is_braced && (name.is_empty() || !self.eat("}")) {
            return unsupported(format!("${{{name}…"));
        }
        Ok((!name.is_empty()).then(|| Source::Variable(name.to_owned())))
    }
}

fn push_character(word: &mut Word, character: char, is_quoted: bool) {
    push_text(word, character.encode_utf8(&mut [0; 4]), is_quoted);
}

fn push_text(word: &mut Word, more: &str, is_quoted: bool) {
    match word.last_mut() {
        Some(Part { source: Source::Text(text), is_quoted: was_quoted }) if *was_quoted == is_quoted => {
            text.push_str(more);
        }
        _ => word.push(Part { source: Source::Text(more.to_owned()), is_quoted }),
    }
}
