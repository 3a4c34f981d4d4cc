//! The tags, box tokens and code fences around a call.

use super::ReplyError;
use super::call::Call;

const FENCE: &str = "```";
const OPENERS: [&str; 3] = ["<answer>", "<ans>", "<|begin_of_box|>"];
const CLOSERS: [&str; 2] = [FENCE, "<|end_of_box|>"];
/// Decoding stops at these, and keeps them.
const STOPS: [&str; 4] = ["</answer>", "</ans>", "<|user|>", "<|observation|>"];

/// Splits a reply into its thought, still escaped, and its call.
pub fn read(reply: &str) -> Result<(&str, Call<'_>), ReplyError> {
    let (thought, answer) = match reply.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").ok_or(ReplyError::UnfinishedThought)?,
        // A reply that opens with its answer has no thought, whatever tags the call's text holds.
        None if opens_with_answer(reply) => ("", reply),
        // Some chat templates write the opening tag themselves.
        None => reply.split_once("</think>").unwrap_or(("", reply)),
    };
    let thought = thought.strip_prefix('\n').unwrap_or(thought);
    Ok((thought.strip_suffix('\n').unwrap_or(thought), read_answer(answer)?))
}

fn opens_with_answer(text: &str) -> bool {
    let text = skip(text, &OPENERS);
    Call::starts(text) || text.starts_with(FENCE)
}

fn read_answer(answer: &str) -> Result<Call<'_>, ReplyError> {
    let answer = skip(answer, &OPENERS);
    match fenced(answer) {
        // The last line is the call, unless the lines are those of one call's text.
        Some(code) => Call::parse_strictly(code, str::is_empty)
            .or_else(|_| Call::parse(code.lines().last().unwrap_or_default(), ends_reply))
            .or_else(|error| Call::parse(code, str::is_empty).map_err(|_| error)),
        None => Call::parse(answer, ends_reply),
    }
}

/// The code of an answer that ends with a fenced block, without the language's name.
fn fenced(answer: &str) -> Option<&str> {
    if Call::starts(answer) {
        return None;
    }
    let (code, after) = answer.split_once(FENCE)?.1.rsplit_once(FENCE)?;
    let code = code.split_once('\n').filter(|(language, _)| !language.contains('(')).map_or(code, |(_, code)| code);
    ends_reply(after).then_some(code.trim())
}

/// Whether this may follow the call. What a model goes on to say after a stop is ignored.
fn ends_reply(rest: &str) -> bool {
    let rest = skip(rest, &CLOSERS);
    rest.is_empty() || STOPS.iter().any(|stop| rest.starts_with(stop))
}

/// The text after any run of white space and these marks.
fn skip<'a>(mut text: &'a str, marks: &[&str]) -> &'a str {
    loop {
        text = text.trim_start();
        match marks.iter().find_map(|mark| text.strip_prefix(mark)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
