//! What a failed request means: whether to try again, and what the user can do.

use std::fmt;
use std::time::Duration;

use super::secrets::KEY_VARIABLE;

/// One request's bad outcome. Its texts have been through `Secrets::quote`.
#[derive(Debug)]
pub enum Failure {
    Unreachable(String),
    Dropped(String),
    TimedOut(Duration),
    Redirected(String),
    Refused {
        status: u16,
        said: String,
        /// From `Retry-After`.
        wait: Option<Duration>,
    },
    /// A response that is not what this API gives.
    Unexpected(String),
}

// Servers agree on neither the status nor the wording of these, and some call them internal errors.
const TOO_LONG: [&str; 8] = [
    "context length",
    "context size",
    "context window",
    "model length",
    "max_model_len",
    "maximum allowed length",
    "too long",
    "tokens is too large",
];
const IMAGES: [&str; 5] = ["image", "multimodal", "multi-modal", "vision", "mmproj"];
const UNSUPPORTED: [&str; 9] = [
    "unsupported",
    "not support",
    "only supported",
    "not a multimodal",
    "unrecognized",
    "unknown",
    "not permitted",
    "not allowed",
    "deprecated",
];

impl Failure {
    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Dropped(_) | Self::TimedOut(_) => true,
            Self::Refused { status: 408 | 429, .. } => true,
            Self::Refused { status: 500, .. } => {
                !(self.says(&TOO_LONG) || self.says(&IMAGES) && self.says(&UNSUPPORTED))
            }
            Self::Refused { status, .. } => *status > 501,
            Self::Redirected(_) | Self::Unexpected(_) => false,
        }
    }

    /// Whether the prompt, or it and the token limit together, are more than the model's context holds.
    pub fn is_too_long(&self) -> bool {
        !self.is_transient() && self.says(&TOO_LONG)
    }

    pub fn status(&self) -> Option<u16> {
        if let Self::Refused { status, .. } = self { Some(*status) } else { None }
    }

    /// Which of `parameters` the server says that the model does not take. Of several, it names the culprit first.
    pub fn unsupported(&self, parameters: impl Iterator<Item = &'static str>) -> Option<&'static str> {
        let Self::Refused { status: 400 | 422, said, .. } = self else { return None };
        // Some servers answer in their own spelling, such as `stopSequences`.
        let plain = |words: &str| words.to_lowercase().replace('_', "");
        let said = plain(said);
        let named = parameters.filter_map(|name| Some((said.find(&plain(name))?, name))).min()?;
        (self.says(&UNSUPPORTED) && !self.says(&TOO_LONG)).then_some(named.1)
    }

    pub fn with_advice(&self) -> String {
        format!("{self}; {}", self.advice())
    }

    fn advice(&self) -> String {
        let advice = match self {
            Self::Unreachable(_) => "start the server, or check the URL's scheme, host and port",
            Self::Dropped(_) => "see the server's log, and check whether the URL needs https",
            Self::TimedOut(_) => "allow more with --reply-time, or give the server less to do at once",
            Self::Redirected(_) => "redirects are not followed, so give the final URL",
            Self::Unexpected(_) => "check that the URL is that of an OpenAI-compatible API",
            Self::Refused { status: 401 | 403, .. } => {
                return format!("set {KEY_VARIABLE} to a key that may use this model on this server");
            }
            Self::Refused { status: 402 | 429, .. } => {
                "check the account's credit and limits, or run fewer episodes at once"
            }
            Self::Refused { .. } if self.says(&TOO_LONG) => {
                "serve the model with a longer context, or lower a policy's --max-pixels"
            }
            Self::Refused { status: 413, .. } => "send smaller pictures with --max-pixels",
            Self::Refused { .. } if self.says(&IMAGES) => {
                "serve a vision model that takes five images a request (vLLM: --limit-mm-per-prompt), or run the \
                 policy with --text-only"
            }
            Self::Refused { status: 404 | 405, .. } => "check the URL's path, and the model's name after the #",
            Self::Refused { status: ..500, .. } if self.says(&["model"]) => "check the model's name after the #",
            Self::Refused { .. } => "see the server's log",
        };
        advice.to_owned()
    }

    fn says(&self, phrases: &[&str]) -> bool {
        matches!(self, Self::Refused { said, .. } if phrases.iter().any(|phrase| said.to_lowercase().contains(phrase)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(cause) => write!(f, "cannot connect ({cause})"),
            Self::Dropped(cause) => write!(f, "the connection was lost ({cause})"),
            Self::TimedOut(limit) => write!(f, "no reply within {} s", limit.as_secs_f32()),
            Self::Redirected(target) => write!(f, "the server redirects to {target}"),
            Self::Refused { status, said, .. } if said.is_empty() => write!(f, "status {status}"),
            Self::Refused { status, said, .. } => write!(f, "status {status} ({said})"),
            Self::Unexpected(what) => write!(f, "unexpected response ({what})"),
        }
    }
}
