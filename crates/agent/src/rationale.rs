//! The short reasoning that teachers give and small policies learn.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why an action was chosen: some words of the instruction, and one reason from a closed list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rationale {
    /// The words of the instruction that say what is wanted, copied exactly.
    pub subject: String,
    /// How those words lead to the action.
    pub cue: Cue,
}

/// How an instruction leads to its action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue {
    /// It holds an element's own words.
    Named,
    /// It holds other words for an element, or a goal that the element serves.
    Meant,
    /// It gives a place on the screen or in a list.
    Placed,
    /// It names another element near the one wanted.
    Beside,
    /// Only the image tells: an icon, a colour or a marker.
    Seen,
    /// It gives text to enter, and the field has the focus.
    FieldReady,
    /// It asks for a swipe or a key.
    Gesture,
    /// It is about another app than the one in front.
    OtherApp,
    /// What it needs lies further along a list.
    Hidden,
    /// The screen has not loaded yet.
    Loading,
    /// A pop-up, the keyboard or a wrong page is in the way.
    InTheWay,
    /// Nothing is left to do.
    Done,
    /// It is a question, and the answer is on the screen.
    Answer,
    /// The phone offers no way to do it.
    Impossible,
}

/// In the order of [`Cue`]'s variants.
const REASONS: [(Cue, &str); 14] = [
    (Cue::Named, "An element has those words."),
    (Cue::Meant, "An element serves that purpose."),
    (Cue::Placed, "Its position tells which element."),
    (Cue::Beside, "A neighbour tells which element."),
    (Cue::Seen, "The screenshot shows where it is."),
    (Cue::FieldReady, "The field is ready for the text."),
    (Cue::Gesture, "That calls for a gesture or a key."),
    (Cue::OtherApp, "That is done in another app."),
    (Cue::Hidden, "What it needs is out of sight."),
    (Cue::Loading, "The screen is still loading."),
    (Cue::InTheWay, "This screen is in the way."),
    (Cue::Done, "Nothing is left to do."),
    (Cue::Answer, "The screen shows the answer."),
    (Cue::Impossible, "This phone cannot do that."),
];
const OPENING: &str = "The task says";

impl Rationale {
    /// Asks a large model to end its reasoning with a rationale, which [`Rationale::find`] then reads.
    pub fn format_prompt() -> String {
        format!(
            "End your reasoning with one line: {OPENING} \"WORDS\". REASON\nWORDS are the few words of the task that \
             this step serves, copied exactly. REASON is the one of these sentences that fits best: {}",
            REASONS.map(|(_, reason)| reason).join(" ")
        )
    }

    /// The last rationale in a model's reasoning, if its subject is words of `instruction`.
    pub fn find(thought: &str, instruction: &str) -> Option<Self> {
        let line = thought.rsplit_once(OPENING)?.1;
        let found = REASONS.iter().filter_map(|&(cue, reason)| Some((line.find(reason.trim_end_matches('.'))?, cue)));
        let (end, cue) = found.min_by_key(|(at, _)| *at)?;
        let subject = line[..end].trim_matches(|c: char| c.is_whitespace() || "\"“”'.,:*".contains(c));
        (!subject.is_empty() && instruction.contains(subject)).then(|| Self { subject: subject.to_owned(), cue })
    }
}

impl fmt::Display for Rationale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{OPENING} \"{}\". {}", self.subject, REASONS[self.cue as usize].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rationale_is_found_at_the_end_of_other_reasoning() {
        let task = "Call Ana at 7:30";
        for (cue, _) in REASONS {
            let rationale = Rationale { subject: "Ana at 7:30".into(), cue };
            assert_eq!(Rationale::find(&format!("The task says to call. So:\n{rationale}"), task), Some(rationale));
        }
        let loosely = Rationale::find("**The task says: “Ana.”** Nothing is left to do", task);
        assert_eq!(loosely, Some(Rationale { subject: "Ana".into(), cue: Cue::Done }));
        for thought in
            ["I tap Ana.", "The task says \"Bo\". Nothing is left to do.", "The task says \"Ana\". So I tap."]
        {
            assert_eq!(Rationale::find(thought, task), None);
        }
    }
}
