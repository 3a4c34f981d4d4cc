//! What a policy answers. As JSON, this is the output of `tapwright act --json` and of the page's worker.

use serde::Serialize;
use tapwright_agent::Action;

/// The chosen action, and the ones that came close.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The rationale and the action in MobileRL's reply format, with boxes in 0-999.
    pub reply: String,
    /// The action, with boxes in pixels.
    pub action: Action,
    /// The label of the element that the action touches.
    pub label: Option<String>,
    /// The natural logarithm of the action's probability.
    pub log_probability: f32,
    /// The likeliest actions, best first; the chosen one is the first.
    pub choices: Vec<Choice>,
}

/// One action that the policy considered.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The action as the reply would write it.
    pub call: String,
    /// The action, with boxes in pixels.
    pub action: Action,
    /// The label of the element that the action touches.
    pub label: Option<String>,
    /// From 0 to 1, summed over the rationales that lead to this action.
    pub probability: f32,
}
