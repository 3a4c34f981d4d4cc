//! `head`, `tail` and `wc`.

use super::options::Options;
use crate::call::{Call, Failure, Outcome};

const DEFAULT_LINES: usize = 10;

/// Each with its newline.
pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

pub fn head(arguments: &[&str], call: &mut Call) -> Outcome {
    excerpt("head", arguments, call, |text, count| &text[..lines(text).take(count).map(<[u8]>::len).sum()])
}

pub fn tail(arguments: &[&str], call: &mut Call) -> Outcome {
    if arguments.iter().any(|argument| argument.trim_start_matches("-n").starts_with('+')) {
        return Err(Failure::unsupported("tail", arguments));
    }
    excerpt("tail", arguments, call, |text, count| {
        &text[text.len() - lines(text).rev().take(count).map(<[u8]>::len).sum::<usize>()..]
    })
}

fn excerpt(command: &'static str, arguments: &[&str], call: &mut Call, cut: fn(&[u8], usize) -> &[u8]) -> Outcome {
    // `-3` is short for `-n 3`.
    let short = arguments.first().and_then(|first| first.strip_prefix('-')?.parse().ok());
    let options = Options::read(command, &arguments[usize::from(short.is_some())..], "", "n")?.or_operand("-");
    let count = options.number('n')?.or(short).unwrap_or(DEFAULT_LINES);
    options.for_each_operand(call, |path, call| call.read_file(path).map(|text| call.write(cut(&text, count))))
}

pub fn wc(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("wc", arguments, "lc", "")?.or_operand("-");
    if options.has('l') == options.has('c') {
        return Err(Failure::new(2, "wc: the simulated phone needs either -l or -c"));
    }
    options.for_each_operand(call, |path, call| {
        call.read_file(path).map(|text| {
            let count = if options.has('l') { text.iter().filter(|&&byte| byte == b'\n').count() } else { text.len() };
            call.say(if path == "-" { count.to_string() } else { format!("{count} {path}") });
        })
    })
}
