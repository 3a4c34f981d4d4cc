//! Options of one letter, as `getopt` reads them.

use crate::call::{Call, Failure, Outcome};

pub struct Options<'a> {
    command: &'static str,
    given: Vec<(char, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// `flags` are the letters that stand alone, and `valued` those that take a value.
    pub fn read(command: &'static str, arguments: &[&'a str], flags: &str, valued: &str) -> Result<Self, Failure> {
        let mut options = Self { command, given: Vec::new(), operands: Vec::new() };
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            match argument.strip_prefix('-') {
                None | Some("") => options.operands.push(argument),
                Some("-") => options.operands.extend(&mut arguments),
                Some(letters) => {
                    let rest = letters.trim_start_matches(|letter| flags.contains(letter));
                    options.given.extend(letters[..letters.len() - rest.len()].chars().map(|letter| (letter, "")));
                    let Some(letter) = rest.chars().next() else { continue };
                    if !valued.contains(letter) {
                        return Err(Failure::unsupported(command, &[argument]));
                    }
                    let attached = Some(&rest[letter.len_utf8()..]).filter(|value| !value.is_empty());
                    let missing = || Failure::new(2, format_args!("{command}: Missing argument to -{letter}"));
                    options.given.push((letter, attached.or_else(|| arguments.next()).ok_or_else(missing)?));
                }
            }
        }
        Ok(options)
    }

    pub fn has(&self, letter: char) -> bool {
        self.values(letter).next().is_some()
    }

    pub fn values(&self, letter: char) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |(given, _)| *given == letter).map(|(_, value)| *value)
    }

    pub fn number(&self, letter: char) -> Result<Option<usize>, Failure> {
        let parse = |value: &str| {
            value.parse().map_err(|_| Failure::new(2, format_args!("{}: not integer: {value}", self.command)))
        };
        self.values(letter).last().map(parse).transpose()
    }

    /// Goes on after an operand that fails, and then fails itself.
    pub fn for_each_operand<Error: std::fmt::Display>(
        &self,
        call: &mut Call,
        mut work: impl FnMut(&'a str, &mut Call) -> Result<(), Error>,
    ) -> Outcome {
        let mut outcome = Ok(());
        for operand in &self.operands {
            if let Err(error) = work(operand, call) {
                call.warn(format_args!("{}: {operand}: {error}", self.command));
                outcome = Err(Failure::silent(1));
            }
        }
        outcome
    }

    /// Makes `operand` the only one if there is none.
    pub fn or_operand(mut self, operand: &'a str) -> Self {
        if self.operands.is_empty() {
            self.operands.push(operand);
        }
        self
    }
}
