//! `openai:URL#MODEL`, as a policy, a teacher or a judge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Profile;
use tapwright_served::{Endpoint, Judge, Served, Settings};

use crate::input::read_text;
use crate::note;

const PREFIX: &str = "openai:";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Served models (the key is read from OPENAI_API_KEY)")]
pub struct ServedFlags {
    /// The prompt's layout: `general`, `mobilerl` (MobileRL-9B) or `autoglm` (AutoGLM-Phone) [default: general]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    /// A text file that replaces the profile's system prompt
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// Send no screenshots
    #[arg(long)]
    text_only: bool,
    /// [default: the profile's]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The longest reply [default: the profile's]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Larger screenshots are scaled down [default: the profile's]
    #[arg(long, value_name = "N")]
    max_pixels: Option<u32>,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS")]
    reply_time: Option<u64>,
}

impl ServedFlags {
    /// `None` if `policy` is no served model.
    pub fn load(&self, policy: &Path) -> Result<Option<Served>> {
        let Some(endpoint) = endpoint(policy)? else {
            ensure!(
                *self == Self::default(),
                "--profile and the other flags for served models need --policy {PREFIX}URL#MODEL"
            );
            return Ok(None);
        };
        let mut settings = Settings::default();
        settings.profile = self.profile.unwrap_or_default();
        settings.system_prompt = self.system_prompt.as_deref().map(read_text).transpose()?;
        (settings.text_only, settings.temperature) = (self.text_only, self.temperature);
        (settings.max_tokens, settings.max_pixels) = (self.max_tokens, self.max_pixels);
        settings.time_limit = self.reply_time.unwrap_or(settings.time_limit);
        Ok(Some(Served::new(endpoint, settings)?))
    }
}

pub fn is_served(policy: &str) -> bool {
    policy.starts_with(PREFIX)
}

/// `None` if `policy` is no served model.
pub fn endpoint(policy: &Path) -> Result<Option<Endpoint>> {
    let Some(address) = policy.to_str().and_then(|policy| policy.strip_prefix(PREFIX)) else { return Ok(None) };
    Ok(Some(Endpoint::parse(address)?.on_retry(|why| note(format_args!("warning: {why}")))))
}

pub fn judge(model: &str) -> Result<Judge> {
    Ok(Judge::new(endpoint(model.as_ref())?.with_context(|| format!("--judge takes {PREFIX}URL#MODEL"))?))
}
