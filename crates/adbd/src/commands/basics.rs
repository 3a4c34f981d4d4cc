//! `echo` and `test`.

use crate::call::{Call, Failure, Outcome};
use crate::machine::Entry;

/// Android's `echo` reads backslash escapes unless told not to.
pub fn echo(arguments: &[&str], call: &mut Call) -> Outcome {
    let is_option = |argument: &&&str| {
        argument.strip_prefix('-').is_some_and(|it| !it.is_empty() && it.chars().all(|letter| "neE".contains(letter)))
    };
    let (options, words) = arguments.split_at(arguments.iter().take_while(is_option).count());
    let (options, mut text) = (options.concat(), words.join(" "));
    if !options.contains('E') {
        let unescape = |piece: &str| piece.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
        text = text.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\");
    }
    call.write(if options.contains('n') { text } else { text + "\n" });
    Ok(())
}

pub fn bracket(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        [condition @ .., "]"] => test(condition, call),
        _ => Err(Failure::of_shell(2, "[: missing ]")),
    }
}

pub fn test(arguments: &[&str], call: &mut Call) -> Outcome {
    let (is_negated, condition) = match arguments {
        [_, "=" | "==" | "!=", _] => (false, arguments),
        ["!", condition @ ..] if !condition.is_empty() => (true, condition),
        _ => (false, arguments),
    };
    let entry = |path| call.machine.files().entry(path).filter(|_| !path.is_empty());
    let number = |text: &str| text.parse::<i64>().map_err(|_| Failure::of_shell(2, format_args!("{text}: bad number")));
    let holds = match *condition {
        [] => false,
        [text] | ["-n", text] => !text.is_empty(),
        ["-z", text] => text.is_empty(),
        ["-e", path] => entry(path).is_some(),
        ["-d", path] => entry(path) == Some(Entry::Folder),
        ["-f", path] => matches!(entry(path), Some(Entry::File { .. })),
        ["-s", path] => entry(path).is_some_and(|entry| entry != Entry::File { size: 0 }),
        [left, "=" | "==", right] => left == right,
        [left, "!=", right] => left != right,
        [left, "-eq", right] => number(left)? == number(right)?,
        [left, "-ne", right] => number(left)? != number(right)?,
        _ => return Err(Failure::unsupported("test", arguments)),
    };
    if holds != is_negated { Ok(()) } else { Err(Failure::silent(1)) }
}
