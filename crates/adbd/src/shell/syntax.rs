//! A command line as a tree.

pub type Script = Vec<Step>;

/// A pipeline. `&&` and `||` bind alike and from the left, so a list of them needs no nesting.
#[derive(Debug)]
pub struct Step {
    pub condition: Condition,
    pub pipeline: Vec<Command>,
    /// It is followed by `&`.
    pub is_background: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Debug, Default)]
pub struct Command {
    pub assignments: Vec<(String, Word)>,
    pub words: Vec<Word>,
    pub redirections: Vec<Redirection>,
}

/// Descriptors are 1 or 2.
#[derive(Debug)]
pub enum Redirection {
    Read(Word),
    Write { descriptor: usize, path: Word, appends: bool },
    Duplicate { descriptor: usize, of: usize },
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub struct Part {
    pub source: Source,
    pub is_quoted: bool,
}

#[derive(Debug)]
pub enum Source {
    Text(String),
    Variable(String),
    OutputOf(Script),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    /// More lines could complete it.
    #[error("{0}")]
    Unfinished(&'static str),
    #[error("unexpected '{0}'")]
    Unexpected(char),
    #[error("the simulated phone's shell does not support '{0}'")]
    Unsupported(String),
    #[error("nested too deeply")]
    TooDeep,
}

/// The text of a word without quotes or substitutions.
pub fn plain(word: &Word) -> Option<&str> {
    match &word[..] {
        [Part { source: Source::Text(text), is_quoted: false }] => Some(text),
        _ => None,
    }
}

/// The variable's name that `text` starts with, which may be empty.
pub fn leading_name(text: &str) -> &str {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return "";
    }
    &text[..text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len())]
}
