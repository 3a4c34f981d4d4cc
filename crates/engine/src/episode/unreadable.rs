//! Replies that name no action. A score that they have lowered says more about the settings than about the model.

use std::iter::Sum;

use serde::{Deserialize, Serialize};
use tapwright_agent::Action;

/// How many of a policy's replies named no action.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct UnreadableReplies {
    /// All of them, readable or not.
    replies: usize,
    unreadable_replies: usize,
    /// Of the first.
    unreadable_cause: Option<String>,
}

impl UnreadableReplies {
    pub(crate) fn among<'a>(actions: impl Iterator<Item = &'a Action>) -> Self {
        let one = |action: &Action| {
            let cause = if let Action::Unreadable { cause } = action { Some(cause.clone()) } else { None };
            Self { replies: 1, unreadable_replies: cause.is_some().into(), unreadable_cause: cause }
        };
        actions.map(one).sum()
    }

    /// A sentence for people, or `None` if every reply could be read.
    pub fn warning(&self) -> Option<String> {
        let cause = self.unreadable_cause.as_ref()?.replace(char::is_control, " ");
        let (count, all) = (self.unreadable_replies, self.replies);
        let share = 100.0 * count as f64 / all as f64;
        let meaning = if count == all { ", so the score says nothing of the model; see --profile" } else { "" };
        Some(format!("{count} of {all} replies ({share:.1}%) were unreadable{meaning}. The first: {cause}"))
    }
}

impl Sum for UnreadableReplies {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            replies: a.replies + b.replies,
            unreadable_replies: a.unreadable_replies + b.unreadable_replies,
            unreadable_cause: a.unreadable_cause.or(b.unreadable_cause),
        })
    }
}
