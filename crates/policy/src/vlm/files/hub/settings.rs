//! The environment variables that `huggingface_hub` reads.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

const READ_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Settings {
    pub endpoint: String,
    pub token: Option<String>,
    pub cache: PathBuf,
    pub is_offline: bool,
    /// For a response, and for each part of its body.
    pub read_timeout: Duration,
}

impl Settings {
    pub fn from_env() -> Self {
        let path = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let text = |name| env::var(name).ok().filter(|it| !it.is_empty());
        let is_set = |name| text(name).is_some_and(|it| ["1", "true", "yes", "on"].contains(&&*it.to_lowercase()));
        let caches =
            path("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_else(env::temp_dir).join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let stored_token = || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"))).ok();
        let token = text("HF_TOKEN").or_else(stored_token).map(|it| it.trim().to_owned());
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse::<u32>().ok());
        Self {
            endpoint: text("HF_ENDPOINT")
                .as_deref()
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .to_owned(),
            token: token.filter(|it| !it.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            cache: path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")).unwrap_or_else(|| home.join("hub")),
            is_offline: is_set("HF_HUB_OFFLINE"),
            read_timeout: seconds.map_or(READ_TIMEOUT, |it| Duration::from_secs(it.into())),
        }
    }
}
