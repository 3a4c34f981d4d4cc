//! Reads lists, pipelines, commands and redirections.

use super::DEEPEST;
use super::syntax::{Command, Condition, Redirection, Script, Step, SyntaxError, Word, leading_name, plain};

/// Words that begin a compound command.
const RESERVED: [&str; 9] = ["if", "for", "while", "until", "case", "select", "function", "{", "!"];

pub struct Parser<'a> {
    pub rest: &'a str,
    depth: usize,
}

pub fn parse(text: &str) -> Result<Script, SyntaxError> {
    let mut parser = Parser { rest: text, depth: 0 };
    let script = parser.script()?;
    parser.peek().map_or(Ok(script), |stray| Err(SyntaxError::Unexpected(stray)))
}

/// Whether `text` goes on in the next line.
pub fn is_unfinished(text: &str) -> bool {
    let backslashes = text.strip_suffix('\n').unwrap_or_default().bytes().rev().take_while(|&byte| byte == b'\\');
    backslashes.count() % 2 == 1 || matches!(parse(text), Err(SyntaxError::Unfinished(_)))
}

impl Parser<'_> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Skips a comment too, so it is for where a word may begin.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|it| it != '\n');
        }
    }

    fn skip_empty_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    /// What follows `$(`, with its closing bracket.
    pub fn substitution(&mut self) -> Result<Script, SyntaxError> {
        if self.depth == DEEPEST {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let script = self.script()?;
        self.depth -= 1;
        if self.eat(")") { Ok(script) } else { Err(SyntaxError::Unfinished("unmatched '('")) }
    }

    /// Stops at the end or at a closing bracket.
    fn script(&mut self) -> Result<Script, SyntaxError> {
        let (mut script, mut condition) = (Vec::new(), Condition::Always);
        loop {
            self.skip_empty_lines();
            if condition == Condition::Always && matches!(self.peek(), None | Some(')')) {
                return Ok(script);
            }
            let pipeline = self.pipeline()?;
            let separator = ["&&", "||", "&", ";"].into_iter().find(|separator| self.eat(separator));
            script.push(Step { condition, pipeline, is_background: separator == Some("&") });
            condition = match separator {
                Some("&&") => Condition::AfterSuccess,
                Some("||") => Condition::AfterFailure,
                _ => Condition::Always,
            };
        }
    }

    fn pipeline(&mut self) -> Result<Vec<Command>, SyntaxError> {
        let mut pipeline = vec![self.command()?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.skip_empty_lines();
            pipeline.push(self.command()?);
        }
        Ok(pipeline)
    }

    fn command(&mut self) -> Result<Command, SyntaxError> {
        let (mut command, unread) = (Command::default(), self.rest.len());
        loop {
            self.skip_blanks();
            if self.redirection(&mut command.redirections)? {
                continue;
            }
            let is_empty = self.rest.len() == unread;
            match self.peek() {
                Some('(') if is_empty => return Err(SyntaxError::Unsupported("( … )".into())),
                Some('(') => return Err(SyntaxError::Unexpected('(')),
                None if is_empty => return Err(SyntaxError::Unfinished("unexpected EOF")),
                Some(end @ (';' | '&' | '|' | ')')) if is_empty => return Err(SyntaxError::Unexpected(end)),
                None | Some(';' | '&' | '|' | ')' | '\n') => return Ok(command),
                Some(_) if command.words.is_empty() => self.assignment_or_name(&mut command)?,
                Some(_) => command.words.push(self.word()?),
            }
        }
    }

    fn assignment_or_name(&mut self, command: &mut Command) -> Result<(), SyntaxError> {
        let name = leading_name(self.rest);
        if !name.is_empty() && self.eat(&format!("{name}=")) {
            command.assignments.push((name.to_owned(), self.word()?));
            return Ok(());
        }
        let word = self.word()?;
        if let Some(reserved) = plain(&word).filter(|text| RESERVED.contains(text)) {
            return Err(SyntaxError::Unsupported(reserved.to_owned()));
        }
        command.words.push(word);
        Ok(())
    }

    /// Whether there was one.
    fn redirection(&mut self, redirections: &mut Vec<Redirection>) -> Result<bool, SyntaxError> {
        let prefix = usize::from(self.rest.starts_with(|it: char| it.is_ascii_digit() || it == '&'));
        let operators = [">>", ">&", ">", "<<", "<&", "<"];
        let Some(operator) = operators.into_iter().find(|it| self.rest[prefix..].starts_with(it)) else {
            return Ok(false);
        };
        let (whole, rest) = self.rest.split_at(prefix + operator.len());
        self.rest = rest;
        let unsupported = || SyntaxError::Unsupported(whole.to_owned());
        let (descriptor, appends) = (if whole.starts_with('2') { 2 } else { 1 }, operator == ">>");
        match (&whole[..prefix], operator) {
            ("" | "0", "<") => redirections.push(Redirection::Read(self.target()?)),
            ("" | "1" | "2", ">&") => {
                let of = plain(&self.target()?).and_then(|text| text.parse().ok()).filter(|of| matches!(of, 1 | 2));
                redirections.push(Redirection::Duplicate { descriptor, of: of.ok_or_else(unsupported)? });
            }
            (prefix @ ("" | "1" | "2" | "&"), ">" | ">>") => {
                redirections.push(Redirection::Write { descriptor, path: self.target()?, appends });
                redirections.extend((prefix == "&").then_some(Redirection::Duplicate { descriptor: 2, of: 1 }));
            }
            _ => return Err(unsupported()),
        }
        Ok(true)
    }

    fn target(&mut self) -> Result<Word, SyntaxError> {
        self.skip_blanks();
        let word = self.word()?;
        match self.peek() {
            _ if !word.is_empty() => Ok(word),
            Some(stray) => Err(SyntaxError::Unexpected(stray)),
            None => Err(SyntaxError::Unfinished("unexpected EOF")),
        }
    }
}
