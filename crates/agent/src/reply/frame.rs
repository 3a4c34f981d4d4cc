//! One pass over a reply, which parts its thought, its prose and its calls.

use super::call::{Call, is_name};
use super::candidates::{Candidate, choose};
use super::tags::{ANSWER_OPENERS, FENCE, STOPS, THOUGHT_CLOSERS, THOUGHT_OPENERS};
use super::{ReplyError, Syntax, prose, tags, tool_call};

/// Reading one call may look at all the rest of the reply, so only a bound on their number keeps the pass linear.
pub const MOST_CALLS: usize = 64;

/// A reply in its parts.
pub struct SplitReply<'a> {
    /// The think blocks, or else the prose before the call. It is still escaped.
    pub thought: String,
    pub call: Call<'a>,
    /// Whether the call is the answer however the reply might have gone on, had it not been cut off.
    pub is_settled: bool,
}

pub fn read(reply: &str) -> Result<SplitReply<'_>, ReplyError> {
    let mut pass = Pass { reply, rest: reply, answer: reply, opens_line: true, ..Pass::default() };
    while !pass.rest.is_empty() {
        pass.advance()?;
    }
    // Beside a tool call, nothing tells which of the two is meant.
    let tool_call = pass.tool_call.filter(|inside| tool_call::starts(inside));
    if let Some(found) = tool_call.or(pass.candidates.is_empty().then_some(pass.answer)) {
        return Err(ReplyError::syntax(Syntax::Do.calls(), found));
    }
    let Candidate { call, after, prose_before, .. } = choose(pass.candidates)?;
    let call = call?;
    let prose = pass.prose[..prose_before].trim_end_matches(|c: char| c.is_whitespace() || "`*".contains(c)).trim();
    let is_closed = tags::stops(after) || tags::ends_reply(after) && !call.has_bare_quotes;
    let thought = pass.thoughts.join("\n");
    Ok(SplitReply {
        thought: if thought.trim().is_empty() && !prose.is_empty() { prose.to_owned() } else { thought },
        is_settled: is_closed && prose.is_empty(),
        call,
    })
}

#[derive(Default)]
struct Pass<'a> {
    reply: &'a str,
    rest: &'a str,
    /// The reply from where its call is due.
    answer: &'a str,
    thoughts: Vec<&'a str>,
    /// The words outside the think blocks.
    prose: String,
    /// How much of it came before the last mark.
    prose_at_mark: usize,
    candidates: Vec<Candidate<'a>>,
    /// The reply from inside its first tool call.
    tool_call: Option<&'a str>,
    calls_read: usize,
    /// No word stands between the last line break or mark and here.
    opens_line: bool,
    follows_colon: bool,
    is_in_answer: bool,
    /// How many fence marks have passed: odd inside a code block.
    fences: usize,
}

impl<'a> Pass<'a> {
    fn advance(&mut self) -> Result<(), ReplyError> {
        if let Some(mark) = tags::mark_at(self.rest) {
            self.opens_line = true;
            return self.mark(mark).map(|()| self.prose_at_mark = self.prose.len());
        }
        if let Some(code) = self.rest.strip_prefix(FENCE) {
            let after_language = code.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
            self.fences += 1;
            self.rest = if after_language.starts_with(['\n', '\r']) { after_language } else { code };
        } else if !self.call()? {
            self.word();
        }
        Ok(())
    }

    fn mark(&mut self, mark: &str) -> Result<(), ReplyError> {
        let before = &self.reply[..self.reply.len() - self.rest.len()];
        self.rest = &self.rest[mark.len()..];
        if THOUGHT_OPENERS.contains(&mark) {
            match tags::split_at_mark(self.rest, &THOUGHT_CLOSERS) {
                Some((thought, rest)) => self.take_thought(thought, rest),
                None if self.candidates.iter().any(|candidate| candidate.stands_alone) => self.rest = "",
                None => return Err(ReplyError::UnfinishedThought),
            }
        } else if THOUGHT_CLOSERS.contains(&mark) && self.thoughts.is_empty() {
            // Some chat templates write the opening tag themselves, so all up to here was the thought.
            (self.prose, self.candidates, self.tool_call) = Default::default();
            (self.is_in_answer, self.fences) = (false, 0);
            self.take_thought(before, self.rest);
        } else if ANSWER_OPENERS.contains(&mark) && !self.is_in_answer {
            self.candidates.clear();
            (self.is_in_answer, self.answer) = (true, self.rest);
        } else if mark == tool_call::OPENER {
            self.tool_call.get_or_insert(self.rest);
        } else if STOPS.contains(&mark) && (!self.candidates.is_empty() || mark.starts_with("<|")) {
            self.rest = self.end_of_open_thought().unwrap_or_default();
        }
        Ok(())
    }

    fn take_thought(&mut self, thought: &'a str, rest: &'a str) {
        let thought = thought.strip_prefix('\n').unwrap_or(thought);
        self.thoughts.push(thought.strip_suffix('\n').unwrap_or(thought));
        (self.rest, self.answer) = (rest, rest);
    }

    /// The reply from its `</think>` on, if the pass is still inside a thought that the chat template opened.
    fn end_of_open_thought(&self) -> Option<&'a str> {
        if !self.thoughts.is_empty() || self.prose.trim().is_empty() {
            return None;
        }
        let (more, _) = tags::split_at_mark(self.rest, &THOUGHT_CLOSERS)?;
        tags::split_at_mark(more, &THOUGHT_OPENERS).is_none().then(|| &self.rest[more.len()..])
    }

    /// Takes the call that starts here, if one does. The tags and calls inside its texts are passed over with it.
    fn call(&mut self) -> Result<bool, ReplyError> {
        let is_expected = self.opens_line || self.follows_colon;
        if !Call::starts(self.rest) || !is_expected && !Call::starts_with_keyword(self.rest) {
            return Ok(false);
        }
        self.calls_read += 1;
        if self.calls_read > MOST_CALLS {
            return Err(ReplyError::SeveralCalls);
        }
        let call = Call::read(self.rest);
        match &call {
            // Prose such as "finish (at last)".
            Err(_) if !self.rest.starts_with("do(") && !self.rest.starts_with("finish(") => return Ok(false),
            Err(error) if self.thoughts.is_empty() && self.prose.trim().is_empty() => return Err(error.clone()),
            _ => {}
        }
        let (source, after) = self.rest.split_at(call.as_ref().map_or(0, |call| call.source.len()));
        let has_its_line = self.opens_line && !prose::rejects_next_call(&self.prose[self.prose_at_mark..]);
        self.candidates.push(Candidate {
            stands_alone: has_its_line && (self.is_in_answer || call.is_err() || tags::ends_line(after)),
            opens_sentence: has_its_line || !self.opens_line && prose::may_follow(&self.prose),
            code_block: (self.fences % 2 == 1).then_some(self.fences),
            prose_before: self.prose.len(),
            after,
            call,
        });
        if !source.is_empty() {
            self.prose.push_str(source);
            (self.rest, self.opens_line, self.follows_colon) = (after, false, false);
        }
        Ok(!source.is_empty())
    }

    /// Takes a whole word, so that `undo(` starts no call, or else one character.
    fn word(&mut self) {
        let Some(first) = self.rest.chars().next() else { return };
        let letters = self.rest.len() - self.rest.trim_start_matches(is_name).len();
        let (word, rest) = self.rest.split_at(letters.max(first.len_utf8()));
        self.prose.push_str(word);
        self.rest = rest;
        if first == '\n' {
            self.opens_line = true;
        } else if !first.is_whitespace() && !"`*".contains(first) {
            (self.opens_line, self.follows_colon) = (false, matches!(first, ':' | '：'));
        }
    }
}
