//! `grep`.

use super::lines::lines;
use super::options::Options;
use super::pattern::{self, Dialect};
use crate::call::{Call, Failure, Outcome};

pub fn grep(arguments: &[&str], call: &mut Call) -> Outcome {
    let mut options = Options::read("grep", arguments, "EFivqco", "em")?;
    let mut patterns: Vec<_> = options.values('e').collect();
    if patterns.is_empty() && !options.operands.is_empty() {
        patterns.push(options.operands.remove(0));
    } else if patterns.is_empty() {
        return Err(Failure::new(2, "grep: no REGEX"));
    }
    let dialect = match (options.has('F'), options.has('E')) {
        (true, _) => Dialect::Fixed,
        (false, true) => Dialect::Extended,
        (false, false) => Dialect::Basic,
    };
    let regex = pattern::compile(&patterns, dialect, options.has('i'));
    let regex = regex.map_err(|_| Failure::new(2, format_args!("grep: bad regex '{}'", patterns.join("|"))))?;
    let (most, is_inverted) = (options.number('m')?.unwrap_or(usize::MAX), options.has('v'));

    let (options, mut has_found) = (options.or_operand("-"), false);
    let read = options.for_each_operand(call, |path, call| {
        call.read_file(path).map(|text| {
            let lines = lines(&text).map(|line| line.strip_suffix(b"\n").unwrap_or(line));
            let mut chosen = lines.filter(|line| regex.is_match(line) != is_inverted).take(most).peekable();
            has_found |= chosen.peek().is_some();
            let label = if options.operands.len() > 1 { format!("{path}:") } else { String::new() };
            let mut print = |text: &[u8]| call.write([label.as_bytes(), text, b"\n"].concat());
            match ['q', 'c', 'o'].into_iter().find(|&letter| options.has(letter)) {
                Some('q') => {}
                Some('c') => print(chosen.count().to_string().as_bytes()),
                Some(_) => {
                    let matches = chosen.flat_map(|line| regex.find_iter(line)).filter(|found| !found.is_empty());
                    matches.for_each(|found| print(found.as_bytes()));
                }
                None => chosen.for_each(print),
            }
        })
    });
    read.map_err(|_| Failure::silent(2))?;
    if has_found { Ok(()) } else { Err(Failure::silent(1)) }
}
