//! Reads one value as JSON, Python or JavaScript writes it, into a flat list.
//!
//! serde_json does not fit: it recurses, and so stops at 64 levels of nodes, and it cannot read `UIElement(text='a')`.

use crate::MAX_DEPTH;
use crate::input::{escape, lines};

/// A node is an object in a list, and a few wrappers can stand around the root.
const MAX_OPEN: usize = 2 * MAX_DEPTH + 32;

/// Why a hierarchy cannot be read, and the offset where that shows.
#[derive(Clone, Copy)]
pub(super) struct Fault(pub Cause, pub usize);

#[derive(Clone, Copy)]
pub(super) enum Cause {
    /// The grammar is broken, be it by a cut or by a slip.
    Syntax(&'static str),
    Missing(&'static str),
    Inconsistent(&'static str),
    TooDeep,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Null,
    /// A number or a boolean.
    Word,
    String,
    List,
    /// Its items are keys and values in turn.
    Object,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    /// Of a scalar, its range in [`Literal::strings`]. Of a container, its offset in the text and the token after it.
    span: (u32, u32),
}

/// Values in the order of the text, so that neither a walk nor a drop needs recursion.
#[derive(Default)]
pub(super) struct Literal {
    tokens: Vec<Token>,
    strings: String,
}

impl Literal {
    /// Appends the value that starts at `start`, and gives the offset after it.
    pub fn read(&mut self, text: &str, start: usize) -> Result<usize, Fault> {
        let mut reader = Reader { literal: self, text, rest: &text[start..], open: Vec::new() };
        reader.value().map(|()| reader.offset()).map_err(|cause| Fault(cause, reader.offset()))
    }

    /// The values that were read.
    pub fn values(&self) -> Items<'_> {
        Items { literal: self, next: 0, end: self.tokens.len() }
    }
}

struct Reader<'a> {
    literal: &'a mut Literal,
    text: &'a str,
    rest: &'a str,
    /// The token and the closing bracket of each open container.
    open: Vec<(usize, char)>,
}

impl<'a> Reader<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Result<(), Cause> {
        let mut is_item_due = self.item()?;
        while let Some(&(container, closer)) = self.open.last() {
            if self.eat(closer) {
                self.literal.tokens[container].span.1 = self.literal.tokens.len() as u32;
                self.open.pop();
                is_item_due = false;
            } else if is_item_due {
                if self.literal.tokens[container].kind == Kind::Object {
                    self.key()?;
                }
                is_item_due = self.item()?;
            } else if self.eat(',') {
                is_item_due = true;
            } else {
                return Err(Cause::Syntax("a comma or a closing bracket is missing"));
            }
        }
        Ok(())
    }

    fn key(&mut self) -> Result<(), Cause> {
        match split_word(self.rest) {
            _ if self.rest.starts_with(['"', '\'']) => self.string()?,
            (word, rest) if word.starts_with(char::is_alphanumeric) => self.word(Kind::String, word, rest),
            _ => return Err(Cause::Syntax("a key is missing")),
        }
        if self.eat(':') || self.eat('=') { Ok(()) } else { Err(Cause::Syntax("a key has no colon after it")) }
    }

    /// Reads a scalar, or opens a container and says so.
    fn item(&mut self) -> Result<bool, Cause> {
        self.rest = self.rest.trim_start();
        let (word, rest) = split_word(self.rest);
        let is_number = word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        match (word, rest.chars().next()) {
            ("", Some('{')) => return self.begin(Kind::Object, '}', rest),
            ("", Some('[')) => return self.begin(Kind::List, ']', rest),
            // A dataclass names its fields. A tuple does not, nor does `np.int64(5)`.
            (_, Some('(')) => {
                let has_names = split_word(rest[1..].trim_start()).1.starts_with('=');
                return self.begin(if has_names { Kind::Object } else { Kind::List }, ')', rest);
            }
            // Python 2 puts `u` before a string.
            ("" | "u", Some('"' | '\'')) => {
                self.rest = rest;
                self.string()?;
            }
            ("null" | "None" | "undefined" | "NaN" | "nan" | "Infinity" | "-Infinity" | "inf" | "-inf", _) => {
                self.word(Kind::Null, "", rest)
            }
            ("true" | "True", _) => self.word(Kind::Word, "true", rest),
            ("false" | "False", _) => self.word(Kind::Word, "false", rest),
            _ if is_number => self.word(Kind::Word, word, rest),
            _ => return Err(Cause::Syntax("a value is missing, or is a text without quotes")),
        }
        Ok(false)
    }

    /// `rest` starts with the opening bracket.
    fn begin(&mut self, kind: Kind, closer: char, rest: &'a str) -> Result<bool, Cause> {
        if self.open.len() == MAX_OPEN {
            return Err(Cause::TooDeep);
        }
        self.open.push((self.literal.tokens.len(), closer));
        // The input limit keeps offsets far below 2^32.
        let span = (self.offset() as u32, 0);
        self.literal.tokens.push(Token { kind, span });
        self.rest = &rest[1..];
        Ok(true)
    }

    fn word(&mut self, kind: Kind, word: &str, rest: &'a str) {
        let start = self.literal.strings.len();
        self.literal.strings.push_str(word);
        self.end_scalar(kind, start);
        self.rest = rest;
    }

    fn string(&mut self) -> Result<(), Cause> {
        let strings = &mut self.literal.strings;
        let (start, quote) = (strings.len(), self.rest.as_bytes()[0]);
        self.rest = &self.rest[1..];
        loop {
            let stop = memchr::memchr3(quote, b'\\', b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len());
            strings.push_str(&self.rest[..stop]);
            self.rest = &self.rest[stop..];
            self.rest = match self.rest.bytes().next() {
                None | Some(b'\n') => return Err(Cause::Syntax("a text has no closing quote")),
                Some(b'\\') => escape::literal_escape(self.rest, strings).unwrap_or_else(|| {
                    strings.push('\\');
                    &self.rest[1..]
                }),
                // `pprint` and Node's console write a long text as one literal a line.
                Some(_) => match lines::next_literal(self.rest).filter(|_| quote == b'\'') {
                    Some(rest) => rest,
                    None => break,
                },
            };
        }
        self.rest = &self.rest[1..];
        self.end_scalar(Kind::String, start);
        Ok(())
    }

    fn end_scalar(&mut self, kind: Kind, start: usize) {
        self.literal.tokens.push(Token { kind, span: (start as u32, self.literal.strings.len() as u32) });
    }
}

/// `str::parse` is exact to the last bit, which no box needs, and would add 13 KB of tables to the pruner's bundle.
pub(super) fn number(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let size = whole.strip_prefix('-').unwrap_or(whole);
    let append = |sum: f64, digit: char| Some(sum * 10.0 + f64::from(digit.to_digit(10)?));
    let prepend = |sum: f64, digit: char| Some((sum + f64::from(digit.to_digit(10)?)) / 10.0);
    let sum = size.chars().try_fold(0.0, append)? + fraction.chars().try_rfold(0.0, prepend)?;
    let sign = if size == whole { 1.0 } else { -1.0 };
    (!size.is_empty()).then_some(sign * sum * 10_f64.powi(exponent.parse().ok()?))
}

fn split_word(text: &str) -> (&str, &str) {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
    text.split_at(text.bytes().take_while(is_part).count())
}

/// One value of a [`Literal`]. Asked for what it is not, it gives nothing.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    literal: &'a Literal,
    index: usize,
}

impl<'a> Value<'a> {
    fn token(self) -> Token {
        self.literal.tokens[self.index]
    }

    fn inside(self, kind: Kind) -> Items<'a> {
        let end = if self.token().kind == kind { self.token().span.1 as usize } else { 0 };
        Items { literal: self.literal, next: self.index + 1, end }
    }

    pub fn is_list(self) -> bool {
        self.token().kind == Kind::List
    }

    pub fn is_object(self) -> bool {
        self.token().kind == Kind::Object
    }

    /// Where a list or an object starts in the text.
    pub fn offset(self) -> usize {
        self.token().span.0 as usize
    }

    pub fn items(self) -> Items<'a> {
        self.inside(Kind::List)
    }

    pub fn members(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let mut items = self.inside(Kind::Object);
        std::iter::from_fn(move || Some((items.next()?.scalar()?, items.next()?)))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.members().find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn string(self) -> Option<&'a str> {
        self.scalar().filter(|_| self.token().kind == Kind::String)
    }

    /// A string, a number or a boolean, as text.
    pub fn scalar(self) -> Option<&'a str> {
        let Token { kind, span: (start, end) } = self.token();
        matches!(kind, Kind::Word | Kind::String).then(|| &self.literal.strings[start as usize..end as usize])
    }

    /// A scalar, or the first one in a list, as Rico keeps a description.
    pub fn text(self) -> Option<&'a str> {
        self.scalar().or_else(|| self.items().find_map(Self::scalar))
    }

    pub fn number(self) -> Option<f64> {
        number(self.text()?)
    }
}

#[derive(Clone)]
pub(super) struct Items<'a> {
    literal: &'a Literal,
    next: usize,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        let value = (self.next < self.end).then_some(Value { literal: self.literal, index: self.next })?;
        self.next = if value.is_list() || value.is_object() { value.token().span.1 as usize } else { self.next + 1 };
        Some(value)
    }
}

pub(super) const NO_START: &str = "the start of the hierarchy is missing";
