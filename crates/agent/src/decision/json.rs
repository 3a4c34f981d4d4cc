//! Decisions as they are serialised: a touch's point stands inside its action, and an unsure one says so.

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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    presses_enter: bool,
    label: Option<String>,
    rationale: Option<Rationale>,
    log_probability: f32,
    /// Derived from the probability, so it is never read.
    #[serde(skip_deserializing, skip_serializing_if = "std::ops::Not::not")]
    unsure: bool,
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

/// Serialises a struct through another that differs only in where it holds the point, and in any derived fields.
macro_rules! serialise_as {
    ($plain:ident, $json:ident: $($field:ident),* $(; $derived:ident = $derive:path)*) => {
        impl Serialize for $plain {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { action, point, $($field),* } = self.clone();
                let action = Aimed { action, point };
                $json { action, $($field,)* $($derived: $derive(self),)* }.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $plain {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $json { action: Aimed { action, point }, $($field,)* .. } = $json::deserialize(deserializer)?;
                Ok(Self { action, point, $($field),* })
            }
        }
    };
}

serialise_as!(
    Decision, DecisionJson:
    reply, presses_enter, label, rationale, log_probability, choices, question, warnings, no_effect;
    unsure = Decision::is_unsure
);
serialise_as!(Choice, ChoiceJson: call, label, probability);

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn unsure_is_written_only_where_it_holds_and_is_never_read() {
        let rewritten = |probability: f32, unsure: bool| {
            let action = json!({"name": "Back"});
            let choices = json!([{"call": "", "action": action, "probability": probability}]);
            let read = json!({
                "reply": "", "action": action, "log_probability": probability.ln(), "choices": choices, "unsure": unsure
            });
            json!(serde_json::from_value::<Decision>(read).unwrap()).get("unsure").cloned()
        };
        assert_eq!((rewritten(0.4, false), rewritten(0.6, true)), (Some(Value::Bool(true)), None));
    }
}
