//! `openai:URL#MODEL`, as a policy, a teacher or a judge.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tapwright_served::{Endpoint, Judge, Settings, profile_of_model};

use super::prompt::PromptConfig;
use crate::hooks::Hooks;

pub const PREFIX: &str = "openai:";

/// How a served model is asked. The key is read from `OPENAI_API_KEY`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServedConfig {
    /// The sampling temperature; 0 if unset.
    pub temperature: Option<f64>,
    /// The longest reply; the profile's if unset.
    pub max_tokens: Option<u32>,
    /// How many seconds one request may take; 300 if unset.
    pub reply_time: Option<u64>,
}

impl ServedConfig {
    /// Without a profile, a model that has the name of a phone model gets that one's.
    pub(crate) fn settings(&self, model: &str, prompt: &PromptConfig) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.profile = prompt.profile.or(profile_of_model(model)).unwrap_or_default();
        settings.system_prompt = prompt.read_system_prompt()?;
        (settings.text_only, settings.temperature) = (prompt.text_only, self.temperature);
        (settings.max_tokens, settings.max_pixels) = (self.max_tokens, prompt.max_pixels);
        settings.coordinates = prompt.coordinates;
        settings.time_limit = self.reply_time.unwrap_or(settings.time_limit);
        Ok(settings)
    }
}

/// Refuses an address that would put a secret on the queue, where every worker and the server's own files see it.
pub fn ensure_fit_for_queue(address: &str) -> Result<()> {
    ensure!(
        !Endpoint::has_secret(address),
        "a served model's address is sent to the queue, so it may hold no password or query; \
         leave them out, and give them in each worker's --endpoint URL"
    );
    Ok(())
}

/// The server and model that `name` gives, or `None` if it is no served model. Nothing is sent yet.
pub fn endpoint(name: &Path) -> Result<Option<Endpoint>> {
    Ok(name.to_str().and_then(|name| name.strip_prefix(PREFIX)).map(Endpoint::parse).transpose()?)
}

pub fn reporting_retries(endpoint: Endpoint, hooks: &Hooks) -> Endpoint {
    let hooks = hooks.clone();
    endpoint.on_retry(move |why| hooks.warn(why))
}

pub fn judge(name: &str, hooks: &Hooks) -> Result<Judge> {
    let endpoint = endpoint(name.as_ref())?.with_context(|| format!("--judge takes {PREFIX}URL#MODEL"))?;
    Ok(Judge::new(reporting_retries(endpoint, hooks)))
}
