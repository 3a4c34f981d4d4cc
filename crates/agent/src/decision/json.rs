//! Decisions as they are serialised: a touch's point stands inside its action.

use serde::{Deserialize, Serialize};

use super::{Choice, Decision};
use crate::{Action, Rationale};

#[derive(Serialize, Deserialize)]
struct Aimed {
    #[serde(flatten)]
    action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    point: Option<(i32, i32)>,
}

#[derive(Serialize, Deserialize)]
pub struct DecisionJson {
    reply: String,
    action: Aimed,
    label: Option<String>,
    rationale: Option<Rationale>,
    log_probability: f32,
    choices: Vec<Choice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    no_effect: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ChoiceJson {
    call: String,
    action: Aimed,
    label: Option<String>,
    probability: f32,
}

/// Converts both ways between two structs that differ only in where they hold the point.
macro_rules! convert {
    ($plain:ident, $json:ident: $($field:ident),*) => {
        impl From<$plain> for $json {
            fn from($plain { action, point, $($field),* }: $plain) -> Self {
                Self { action: Aimed { action, point }, $($field),* }
            }
        }

        impl From<$json> for $plain {
            fn from($json { action: Aimed { action, point }, $($field),* }: $json) -> Self {
                Self { action, point, $($field),* }
            }
        }
    };
}

convert!(Decision, DecisionJson: reply, label, rationale, log_probability, choices, question, warnings, no_effect);
convert!(Choice, ChoiceJson: call, label, probability);
