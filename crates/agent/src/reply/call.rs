//! The Python syntax of one call: a name, and arguments that are plain values.

use std::collections::BTreeMap;

use super::ReplyError;
use super::quoting::unquote;
use super::syntax::Syntax;
use super::tags::{ends_line, ends_reply};

pub const NOTHING_MORE: &str = "nothing after the call";

/// A call as it was written.
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: BTreeMap<&'a str, Value>,
    /// From the function's name to the closing bracket.
    pub source: &'a str,
    /// Whether the end of a text had to be guessed.
    pub has_bare_quotes: bool,
}

pub enum Value {
    Text(String),
    /// A list, a tuple or a lone number.
    Numbers(Vec<f64>),
    None,
}

/// Says whether some text may follow the call.
type Ending = fn(&str) -> bool;

impl<'a> Call<'a> {
    /// Whether `text` begins like one of MobileRL's calls.
    pub fn starts(text: &str) -> bool {
        let after_name = text.strip_prefix("do").or_else(|| text.strip_prefix("finish"));
        after_name.is_some_and(|rest| rest.trim_start().starts_with('('))
    }

    /// Whether it is MobileRL's `finish`.
    pub fn finishes(&self) -> bool {
        self.name == "finish"
    }

    /// Whether `text` begins like a call with a named argument, which prose never does by chance.
    pub fn starts_with_keyword(text: &str) -> bool {
        let mut parser = Parser::strict(text);
        parser.function().is_ok() && parser.keyword().is_some()
    }

    /// Reads the call that `text` starts with. Its strings end at their first unescaped quote, or failing that, a
    /// free text runs to the call's last quote.
    pub fn read(text: &'a str) -> Result<Self, ReplyError> {
        let strict = Parser::strict(text).call();
        let reach = match strict.as_ref().map(|call| &text[call.source.len()..]) {
            Ok(after) if ends_line(after) => return strict,
            Ok(after) => &text[..text.len() - after.trim_start_matches(|c| c != '\n').len()],
            Err(_) => text,
        };
        // A text must not swallow the next call, or the phone would type it.
        let is_one_call = |call: &Self| {
            let starts = ["do(action", "finish(message", "type(content", "finished(content", "(start_box", "(point="];
            starts.iter().all(|it| !call.source[1..].contains(it))
        };
        let with_bare_quotes =
            |ending| Parser { rest: reach, ending, bare_quotes: true }.call().ok().filter(is_one_call);
        [ends_reply, ends_line].into_iter().find_map(with_bare_quotes).map_or(strict, Ok)
    }
}

struct Parser<'a> {
    rest: &'a str,
    ending: Ending,
    bare_quotes: bool,
}

impl<'a> Parser<'a> {
    fn strict(text: &'a str) -> Self {
        Self { rest: text, ending: |_| true, bare_quotes: false }
    }

    fn call(mut self) -> Result<Call<'a>, ReplyError> {
        let start = self.rest;
        let function = self.function()?;
        let mut arguments = BTreeMap::new();
        while !self.eat(")") {
            let name = match self.keyword() {
                Some(name) => name,
                None if !arguments.is_empty() => return Err(self.expected("an argument's name and `=`")),
                None => match function {
                    "do" => "action",
                    "finish" => "message",
                    _ => "content",
                },
            };
            if arguments.insert(name, self.value(name)?).is_some() {
                return Err(ReplyError::RepeatedArgument(name.to_owned()));
            }
            self.comma_or(")", "`,` or `)`")?;
        }
        if !(self.ending)(self.rest) {
            return Err(self.expected(NOTHING_MORE));
        }
        let source = &start[..start.len() - self.rest.len()];
        Ok(Call { name: function, arguments, source, has_bare_quotes: self.bare_quotes })
    }

    /// A name and `(`.
    fn function(&mut self) -> Result<&'a str, ReplyError> {
        let start = self.rest;
        match (self.take_while(is_name), self.eat("(")) {
            (name, true) if !name.is_empty() => Ok(name),
            _ => {
                self.rest = start;
                Err(self.expected(Syntax::Do.calls()))
            }
        }
    }

    /// `name=`, if that comes next.
    fn keyword(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let name = self.take_while(is_name);
        if !name.is_empty() && self.eat("=") {
            return Some(name);
        }
        self.rest = start;
        None
    }

    fn value(&mut self, name: &str) -> Result<Value, ReplyError> {
        if let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            let is_free_text = matches!(name, "text" | "message" | "content");
            let end = if self.bare_quotes && is_free_text { self.last_quote(quote) } else { self.first_quote(quote) };
            let (text, rest) = self.rest.split_at(end.ok_or_else(|| self.expected("a text with its closing quote"))?);
            self.rest = &rest[quote.len()..];
            Ok(Value::Text(unquote(text)))
        } else if self.eat("[") {
            self.numbers("]")
        } else if self.eat("(") {
            self.numbers(")")
        } else if self.eat("None") {
            Ok(Value::None)
        } else {
            Ok(Value::Numbers(vec![self.number("a text in quotes or a list of numbers")?]))
        }
    }

    fn first_quote(&self, quote: &str) -> Option<usize> {
        let mut characters = self.rest.char_indices();
        loop {
            match characters.next()? {
                (_, '\\') => _ = characters.next(),
                (at, _) if self.rest[at..].starts_with(quote) => return Some(at),
                _ => {}
            }
        }
    }

    /// The last quote that the call's end follows.
    fn last_quote(&self, quote: &str) -> Option<usize> {
        let closes_call =
            |at: &usize| self.rest[at + quote.len()..].trim_start().strip_prefix(')').is_some_and(self.ending);
        self.rest.rmatch_indices(quote).map(|(at, _)| at).find(closes_call)
    }

    fn numbers(&mut self, close: &str) -> Result<Value, ReplyError> {
        let mut numbers = Vec::new();
        while !self.eat(close) {
            numbers.push(self.number("a number")?);
            self.comma_or(close, "`,` or the end of the list")?;
        }
        Ok(Value::Numbers(numbers))
    }

    fn number(&mut self, expected: &'static str) -> Result<f64, ReplyError> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || matches!(c, '.' | '-')).parse().map_err(|_| {
            self.rest = start;
            self.expected(expected)
        })
    }

    /// Takes a comma, or makes sure that `close` comes next.
    fn comma_or(&mut self, close: &str, expected: &'static str) -> Result<(), ReplyError> {
        if self.eat(",") || self.rest.starts_with(close) { Ok(()) } else { Err(self.expected(expected)) }
    }

    /// Skips white space, then takes `token` if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(wanted);
        &text[..text.len() - self.rest.len()]
    }

    fn expected(&self, expected: &'static str) -> ReplyError {
        ReplyError::syntax(expected, self.rest)
    }
}

pub fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
