//! POSIX regular expressions, in the syntax of the `regex` crate.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;
use std::sync::{Arc, Mutex};

use regex::bytes::{Regex, RegexBuilder};

use crate::lock;

const MOST_KEPT: usize = 64;
const LARGEST_COMPILED: usize = 1 << 20;

/// Agents send the same few patterns at every step, and compiling one costs more than the rest of the command.
static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Fixed,
    Basic,
    Extended,
}

/// An expression that matches wherever one of `patterns` does.
pub fn compile(patterns: &[&str], dialect: Dialect, ignores_case: bool) -> Result<Arc<Regex>, regex::Error> {
    let choices: Vec<_> = patterns.iter().flat_map(|it| it.split('\n')).map(|it| translate(it, dialect)).collect();
    let source = format!("{}{}", if ignores_case { "(?i)" } else { "" }, choices.join("|"));
    if let Some(regex) = lock(&COMPILED).get(&source) {
        return Ok(Arc::clone(regex));
    }
    let regex = Arc::new(RegexBuilder::new(&source).size_limit(LARGEST_COMPILED).build()?);
    let mut compiled = lock(&COMPILED);
    if compiled.len() == MOST_KEPT {
        compiled.clear();
    }
    compiled.insert(source, Arc::clone(&regex));
    Ok(regex)
}

fn translate(pattern: &str, dialect: Dialect) -> String {
    if dialect == Dialect::Fixed {
        return regex::escape(pattern);
    }
    let (mut source, mut rest) = (String::new(), pattern.chars().peekable());
    while let Some(next) = rest.next() {
        let escaped = if next == '\\' { rest.next() } else { None };
        let character = escaped.unwrap_or(next);
        // These are operators behind a backslash in the basic dialect, and without one in the extended.
        let is_in_operator_form = escaped.is_some() == (dialect == Dialect::Basic);
        let is_operator = match character {
            '|' | '(' | ')' | '+' | '?' | '}' => is_in_operator_form,
            '{' => is_in_operator_form && rest.peek().is_some_and(char::is_ascii_digit),
            '*' => escaped.is_none() && !matches!(source.as_str(), "" | "^"),
            '.' | '^' | '$' | '[' => escaped.is_none(),
            _ => false,
        };
        if !is_operator && (regex_means(character) || escaped.is_some_and(|it| "bBsSwW<>".contains(it))) {
            source.push('\\');
        }
        source.push(character);
        if is_operator && character == '[' {
            translate_class(&mut rest, &mut source);
        }
    }
    source
}

fn regex_means(character: char) -> bool {
    r"\.+*?()|[]{}^$".contains(character)
}

/// What follows `[`. In POSIX no backslash escapes there, and a bracket that comes first is a member.
fn translate_class(rest: &mut Peekable<Chars>, source: &mut String) {
    source.extend(rest.next_if_eq(&'^'));
    source.extend(rest.next_if_eq(&']').map(|_| r"\]"));
    while let Some(next) = rest.next() {
        match next {
            ']' => return source.push(']'),
            '[' if rest.peek() == Some(&':') => {
                source.extend(['['].into_iter().chain(rest.by_ref().take_while(|&it| it != ']')).chain([']']));
            }
            '[' | '\\' | '&' | '~' => source.extend(['\\', next]),
            _ => source.push(next),
        }
    }
}
