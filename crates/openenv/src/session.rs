//! OpenEnv's messages, and what they do to one phone.

use std::fmt::Display;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tapwright_engine::UsageError;
use tapwright_engine::gym::{Gym, PhoneEnv, ResetOptions, Transition};

pub struct Session {
    env: PhoneEnv,
    episode_id: Option<String>,
    sends_messages: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidJson,
    UnknownType,
    ValidationError,
    ExecutionError,
    CapacityReached,
    SessionError,
}

#[derive(Serialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
}

/// A misspelt key is refused, since it would silently give other tasks than the wanted ones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reset {
    seed: Option<u64>,
    episode_id: Option<String>,
    template: Option<String>,
    split: Option<String>,
    language: Option<String>,
    screenshot: Option<bool>,
    messages: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    reply: String,
    #[serde(rename = "metadata")]
    _metadata: Option<IgnoredAny>,
}

impl Session {
    pub fn new(gym: &Gym) -> Self {
        Self { env: gym.env(), episode_id: None, sends_messages: false }
    }

    /// `None` if the message ends the session.
    pub fn answer(&mut self, message: &[u8]) -> Option<Value> {
        let mut message = match serde_json::from_slice::<Value>(message) {
            Ok(message) => message,
            Err(error) => return Some(Failure::new(Code::InvalidJson, error).to_message()),
        };
        let data = message.get_mut("data").map_or_else(|| json!({}), Value::take);
        let answer = match message["type"].as_str() {
            Some("reset") => self.reset(data).map(|data| ("observation", data)),
            Some("step") => self.step(data).map(|data| ("observation", data)),
            Some("state") => Ok(("state", self.state())),
            Some("mcp") => Ok(("mcp", json_rpc(&data))),
            Some("close") => return None,
            _ => Err(Failure::new(Code::UnknownType, "a message's type is reset, step, state, mcp or close")),
        };
        Some(answer.map_or_else(|it| it.to_message(), |(kind, data)| json!({ "type": kind, "data": data })))
    }

    pub fn reset(&mut self, data: Value) -> Result<Value, Failure> {
        let Reset { seed, episode_id, template, split, language, screenshot, messages } = read(data)?;
        let options = ResetOptions { seed, template, split: parsed(split)?, language: parsed(language)?, screenshot };
        let first = self.env.reset(&options)?;
        let own_id = first.info.start.as_ref().map(|start| format!("{}-{}", start.template, start.seed));
        (self.episode_id, self.sends_messages) = (episode_id.or(own_id), messages.unwrap_or(false));
        self.observation(first)
    }

    fn step(&mut self, data: Value) -> Result<Value, Failure> {
        let next = self.env.step(&read::<Step>(data)?.reply)?;
        self.observation(next)
    }

    pub fn state(&mut self) -> Value {
        let step_count = self.env.turn().map_or(0, |(turn, _)| turn.history.len());
        json!({ "episode_id": self.episode_id, "step_count": step_count, "expert_reply": self.env.expert_reply().ok() })
    }

    fn observation(&self, now: Transition) -> Result<Value, Failure> {
        let (metadata, reward) = (json!(now.info), now.info.start.is_none().then_some(now.reward));
        let mut observation = json!({ "task": now.task, "screen": now.screen, "metadata": metadata });
        if let Some(screenshot) = &now.screenshot {
            observation["screenshot"] = BASE64_STANDARD.encode(screenshot.to_png()).into();
        }
        if self.sends_messages {
            let (turn, view) = self.env.turn()?;
            observation["messages"] = tapwright_served::chat_messages(&view.prompt.messages(turn));
        }
        // OpenEnv's typed clients read the metadata inside the observation, and its generic one reads it outside.
        Ok(json!({ "observation": observation, "reward": reward, "done": now.is_done(), "metadata": metadata }))
    }
}

/// The answer of an environment that has no MCP tools.
pub fn json_rpc(request: &Value) -> Value {
    let (code, message) = match request["method"].is_string() {
        true => (-32601, "this environment has no MCP tools; use reset and step"),
        false => (-32600, "not a JSON-RPC request"),
    };
    json!({ "jsonrpc": "2.0", "id": request["id"], "error": { "code": code, "message": message } })
}

fn read<T: DeserializeOwned>(data: Value) -> Result<T, Failure> {
    serde_json::from_value(data).map_err(|error| Failure::new(Code::ValidationError, error))
}

fn parsed<T: FromStr<Err: Display>>(name: Option<String>) -> Result<Option<T>, Failure> {
    name.map(|name| name.parse()).transpose().map_err(|error| Failure::new(Code::ValidationError, error))
}

impl Failure {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn to_message(&self) -> Value {
        json!({ "type": "error", "data": self })
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let code = if error.is::<UsageError>() { Code::ValidationError } else { Code::ExecutionError };
        Self::new(code, format_args!("{error:#}"))
    }
}
