//! Which of a reply's calls is its answer. In doubt none is, since a retry costs less than a wrong action.

use super::ReplyError;
use super::call::{Call, NOTHING_MORE};
use super::prose::continuation;

/// Something outside the thought that starts like a call.
pub struct Candidate<'a> {
    pub call: Result<Call<'a>, ReplyError>,
    /// The rest of the reply.
    pub after: &'a str,
    /// It has a line or the answer tag to itself, so it is no mere mention.
    pub stands_alone: bool,
    /// No words of its sentence come before it, but for a label such as `Action:`.
    pub opens_sentence: bool,
    /// Tells the code blocks apart.
    pub code_block: Option<usize>,
    /// The bytes of prose before it.
    pub prose_before: usize,
}

impl Candidate<'_> {
    fn finishes(&self) -> bool {
        self.call.as_ref().is_ok_and(Call::finishes)
    }

    /// Why it is only spoken of, if it is.
    fn mention(&self) -> Option<ReplyError> {
        match continuation(self.after) {
            _ if !self.opens_sentence => Some(ReplyError::MidSentence),
            words => words.map(|words| ReplyError::syntax(NOTHING_MORE, words)),
        }
    }

    fn repeats(&self, other: &Self) -> bool {
        matches!((&self.call, &other.call), (Ok(one), Ok(other)) if one.source == other.source)
    }
}

pub fn choose(mut candidates: Vec<Candidate<'_>>) -> Result<Candidate<'_>, ReplyError> {
    let first_error = candidates.iter().find_map(|candidate| candidate.call.as_ref().err().cloned());
    if candidates.iter().any(|candidate| candidate.stands_alone) {
        candidates.retain(|candidate| candidate.stands_alone);
    }
    let mut chosen = candidates.pop().ok_or(ReplyError::SeveralCalls)?;
    // MobileRL takes a code block's last line. But a script that ends in `finish` has not done its earlier steps.
    let gives_way = |other: &Candidate| {
        other.repeats(&chosen)
            || other.code_block.is_some() && other.code_block == chosen.code_block && !chosen.finishes()
    };
    if !candidates.iter().all(gives_way) {
        return Err(ReplyError::SeveralCalls);
    }
    // A `finish` may be a line of a broken call's text.
    if let Some(error) = first_error.filter(|_| chosen.finishes()) {
        return Err(error);
    }
    let is_made_earlier = candidates.iter().any(|other| other.repeats(&chosen) && other.mention().is_none());
    if let Some(error) = chosen.mention().filter(|_| chosen.call.is_ok() && !is_made_earlier) {
        return Err(error);
    }
    chosen.prose_before = candidates.first().unwrap_or(&chosen).prose_before;
    Ok(chosen)
}
