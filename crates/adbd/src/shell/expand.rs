//! Turns words into arguments: substitution, splitting at blanks, and `*` in file names.

use super::Shell;
use super::syntax::{Source, Word, plain};
use crate::call::{Call, Failure, Outcome};
use crate::io::{Buffer, Io, Sink};

/// Of all a command's arguments together, and of a variable. It stops a value that doubles at each step.
const LONGEST_EXPANSION: usize = 256 << 10;

/// An argument, in the pieces between its unquoted stars.
type Pattern = Vec<String>;

impl Shell {
    /// A word as one text, and the status of its last substitution.
    pub(super) fn text(&self, word: &Word, call: &mut Call) -> Result<(String, Option<u8>), Failure> {
        let (mut text, mut status) = (String::new(), None);
        for part in word {
            let (value, substituted) = self.value(&part.source, call)?;
            text.push_str(&value);
            status = substituted.or(status);
            check_length(text.len())?;
        }
        Ok((text, status))
    }

    pub(super) fn fields(&self, words: &[Word], call: &mut Call) -> Result<Vec<String>, Failure> {
        let (mut fields, mut length) = (Vec::new(), 0);
        let exports = words.first().and_then(plain) == Some("export");
        for word in words {
            let mut patterns = vec![Pattern::new()];
            for part in word {
                let (value, _) = self.value(&part.source, call)?;
                length += value.len();
                check_length(length)?;
                // The values of `export` are assignments, which are not split.
                extend(&mut patterns, &value, part.is_quoted || exports);
            }
            for pattern in patterns.iter().filter(|pattern| !pattern.is_empty()) {
                let paths = matching_paths(pattern, call);
                length += paths.iter().map(String::len).sum::<usize>();
                check_length(length)?;
                fields.extend(if paths.is_empty() { vec![pattern.join("*")] } else { paths });
            }
        }
        Ok(fields)
    }

    fn value(&self, source: &Source, call: &mut Call) -> Result<(String, Option<u8>), Failure> {
        let value = match source {
            Source::Text(text) => text.clone(),
            Source::Variable(name) if name == "?" => self.status.to_string(),
            Source::Variable(name) => self.variables.get(name).map(|it| it.value.clone()).unwrap_or_default(),
            Source::OutputOf(script) => {
                let (mut shell, output) = (self.subshell()?, Buffer::default());
                shell.script(script, &mut call.with(Io { output: Sink::Buffer(output.clone()), ..call.io.clone() }));
                let text = String::from_utf8_lossy(&output.take()).trim_end_matches('\n').to_owned();
                return Ok((text, Some(shell.status)));
            }
        };
        Ok((value, None))
    }
}

fn check_length(length: usize) -> Outcome {
    if length > LONGEST_EXPANSION { Err(Failure::of_shell(126, "Argument list too long")) } else { Ok(()) }
}

/// Adds `value` to the last pattern. Unless it is quoted, each blank in it begins another pattern.
fn extend(patterns: &mut Vec<Pattern>, value: &str, is_quoted: bool) {
    for (index, field) in value.split(|it| !is_quoted && matches!(it, ' ' | '\t' | '\n')).enumerate() {
        let mut pattern = if index == 0 { patterns.pop().unwrap_or_default() } else { Pattern::new() };
        if is_quoted || !field.is_empty() {
            let joined = pattern.len();
            pattern.extend(field.split(|it| !is_quoted && it == '*').map(str::to_owned));
            if joined > 0 {
                let first = pattern.remove(joined);
                pattern[joined - 1].push_str(&first);
            }
        }
        patterns.push(pattern);
    }
}

/// Stars match in the last name of a path only.
fn matching_paths(pattern: &Pattern, call: &Call) -> Vec<String> {
    let [first, middle @ .., last] = &pattern[..] else { return Vec::new() };
    let (folder, start) = first.split_at(first.rfind('/').map_or(0, |slash| slash + 1));
    let matches = |name: &String| {
        let between = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(last.as_str()));
        let found = between.and_then(|rest| middle.iter().try_fold(rest, |rest, it| Some(rest.split_once(it)?.1)));
        found.is_some() && (!name.starts_with('.') || !start.is_empty())
    };
    call.machine.files().list(folder).into_keys().filter(matches).map(|name| format!("{folder}{name}")).collect()
}
