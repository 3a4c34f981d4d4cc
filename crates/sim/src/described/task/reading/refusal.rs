//! Why a user's words are no task of an app.

use std::cmp::Reverse;

use crate::tasks::Template;

/// The later ones say more about what was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    NoSentence,
    NoRecord,
    UnclearText,
    /// It names a setting or a field, and a value that this cannot have.
    BadValue,
    Question,
    /// It was read, but as several things, or as one that the app has no task for.
    NoSingleTask,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub cause: Cause,
    pub message: String,
}

impl Refusal {
    /// For words that are a task of two apps.
    pub fn either(one: Template, other: Template) -> Self {
        let message = format!("it may be {} or {}; name the app", one.name(), other.name());
        Self { cause: Cause::NoSingleTask, message }
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.message
    }
}

/// A sentence that fitted, but for the words of one slot.
pub struct Miss {
    pub cause: Cause,
    pub said: String,
    /// What is wrong with those words. For a record, it is the noun of the list that lacks it.
    pub fault: String,
}

/// Tells of the miss that leaves the fewest words unexplained.
pub fn explain(app: &str, misses: &[Miss]) -> Refusal {
    let Some(best) = misses.iter().min_by_key(|miss| (Reverse(miss.cause), miss.said.len())) else {
        let message = format!("it matches no task of {app}; `tapwright tasks` shows how they are worded");
        return Refusal { cause: Cause::NoSentence, message };
    };
    let mut faults = Vec::new();
    for miss in misses.iter().filter(|miss| (miss.cause, &miss.said) == (best.cause, &best.said)) {
        faults.extend((!faults.contains(&miss.fault.as_str())).then_some(miss.fault.as_str()));
    }
    let fault = match best.cause {
        Cause::NoRecord => format!("is the name of no {}", faults.join(" or ")),
        _ => faults.join(", and "),
    };
    Refusal { cause: best.cause, message: format!("in {app}, \"{}\" {fault}", best.said) }
}
