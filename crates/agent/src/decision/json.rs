//! Decisions as they are serialised: a touch's point stands inside its action.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
struct DecisionJson {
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
struct ChoiceJson {
    call: String,
    action: Aimed,
    label: Option<String>,
    probability: f32,
}

/// Serialises a struct through another that differs only in where it holds the point.
macro_rules! serialise_as {
    ($plain:ident, $json:ident: $($field:ident),*) => {
        impl Serialize for $plain {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { action, point, $($field),* } = self.clone();
                $json { action: Aimed { action, point }, $($field),* }.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $plain {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $json { action: Aimed { action, point }, $($field),* } = $json::deserialize(deserializer)?;
                Ok(Self { action, point, $($field),* })
            }
        }
    };
}

serialise_as!(Decision, DecisionJson: reply, label, rationale, log_probability, choices, question, warnings, no_effect);
serialise_as!(Choice, ChoiceJson: call, label, probability);
