//! `openai:URL#MODEL`, as a policy, a teacher or a judge.

use std::path::Path;

use anyhow::{Context, Result};
use tapwright_served::{Endpoint, Judge, Settings};

use crate::note;
use crate::prompt::PromptFlags;

pub const PREFIX: &str = "openai:";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Served models (the key is read from OPENAI_API_KEY)")]
pub struct ServedFlags {
    /// How freely the model samples [default: 0]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The longest reply [default: the profile's]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// How long one request may take [default: 300]
    #[arg(long, value_name = "SECONDS")]
    reply_time: Option<u64>,
}

impl ServedFlags {
    pub fn settings(&self, prompt: &PromptFlags) -> Result<Settings> {
        let mut settings = Settings::default();
        (settings.profile, settings.system_prompt) = (prompt.profile.unwrap_or_default(), prompt.system_prompt()?);
        (settings.text_only, settings.temperature) = (prompt.text_only, self.temperature);
        (settings.max_tokens, settings.max_pixels) = (self.max_tokens, prompt.max_pixels);
        settings.coordinates = prompt.coordinates;
        settings.time_limit = self.reply_time.unwrap_or(settings.time_limit);
        Ok(settings)
    }
}

pub fn is_served(policy: &str) -> bool {
    policy.starts_with(PREFIX)
}

/// Whether a served model's address has a password or a query, which may hold a key.
pub fn has_secret(address: &str) -> bool {
    address.split('#').next().is_some_and(|url| url.contains(['@', '?']))
}

/// `None` if `policy` is no served model.
pub fn endpoint(policy: &Path) -> Result<Option<Endpoint>> {
    let Some(address) = policy.to_str().and_then(|policy| policy.strip_prefix(PREFIX)) else { return Ok(None) };
    Ok(Some(telling_of_retries(Endpoint::parse(address)?)))
}

pub fn telling_of_retries(endpoint: Endpoint) -> Endpoint {
    endpoint.on_retry(|why| note(format_args!("warning: {why}")))
}

pub fn judge(model: &str) -> Result<Judge> {
    Ok(Judge::new(endpoint(model.as_ref())?.with_context(|| format!("--judge takes {PREFIX}URL#MODEL"))?))
}
