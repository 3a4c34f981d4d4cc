//! A model on the Hugging Face hub. Each file is downloaded into the standard cache when it is first read.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::repository::RepoTreeEntry;
use hf_hub::{HFClientSync, HFError};

use super::{config, problem};
use crate::Error;

/// Is told a file's name, how many of its bytes have come, and its size.
pub type OnDownload = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

pub struct Hub {
    client: HFClientSync,
    owner: String,
    name: String,
    pub sizes: HashMap<String, u64>,
    downloaded: Mutex<HashMap<String, PathBuf>>,
    on_download: OnDownload,
}

pub enum Found {
    Online(Box<Hub>),
    /// Any folder, such as the cache's where the hub does not answer or `HF_HUB_OFFLINE` is set.
    Folder(PathBuf),
}

pub fn find(model: &str, on_download: OnDownload) -> Result<Found, Error> {
    let refusal = |why: &dyn std::fmt::Display| problem(&format!("hf:{model}"), why);
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let (owner, name) = model
        .split_once('/')
        .filter(|(owner, name)| is_plain(owner) && is_plain(name))
        .ok_or_else(|| refusal(&"is no model's name; write hf:OWNER/NAME"))?;
    let client = HFClientSync::new().map_err(|cause| refusal(&format_args!("cannot be reached: {cause}")))?;
    let repository = client.model(owner, name);
    let is_offline =
        std::env::var("HF_HUB_OFFLINE").is_ok_and(|it| ["1", "true", "yes", "on"].contains(&&*it.to_lowercase()));
    let why = match (!is_offline).then(|| repository.list_tree().send()) {
        Some(Ok(entries)) => {
            let file =
                |entry| if let RepoTreeEntry::File { path, size, .. } = entry { Some((path, size)) } else { None };
            let (sizes, downloaded) = (entries.into_iter().filter_map(file).collect(), Mutex::default());
            let (owner, name) = (owner.to_owned(), name.to_owned());
            return Ok(Found::Online(Hub { client, owner, name, sizes, downloaded, on_download }.into()));
        }
        Some(Err(cause)) if is_refusal(&cause) => {
            "is not on the hub, or is closed to you; check its name, and for a gated model set HF_TOKEN".to_owned()
        }
        Some(Err(cause)) => format!("is not in the cache, and the hub does not answer: {cause}"),
        None => "is not in the cache, and HF_HUB_OFFLINE is set".to_owned(),
    };
    let cached = repository.download_file().filename(config::FILE).local_files_only(true).send();
    cached.ok().and_then(|file| Some(Found::Folder(file.parent()?.to_owned()))).ok_or_else(|| refusal(&why))
}

/// Listing a model's files leaves most of the hub's answers as plain HTTP errors.
fn is_refusal(cause: &HFError) -> bool {
    match cause {
        HFError::Http { context } => [401, 403, 404].contains(&context.status.as_u16()),
        _ => matches!(cause, HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. }),
    }
}

impl Hub {
    pub fn path(&self, file: &str) -> io::Result<PathBuf> {
        let mut downloaded = self.downloaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = downloaded.get(file) {
            return Ok(path.clone());
        }
        let watcher = Watcher { file: file.to_owned(), on_download: self.on_download.clone() };
        let repository = self.client.model(&self.owner, &self.name);
        let path = repository.download_file().filename(file).progress(watcher).send().map_err(io::Error::other)?;
        Ok(downloaded.entry(file.to_owned()).or_insert(path).clone())
    }
}

struct Watcher {
    file: String,
    on_download: OnDownload,
}

impl ProgressHandler for Watcher {
    fn on_progress(&self, event: &ProgressEvent) {
        let tell = |done, total| (self.on_download)(&self.file, done, total);
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                files.iter().for_each(|file| tell(file.bytes_completed, file.total_bytes));
            }
            &ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                tell(bytes_completed, total_bytes);
            }
            _ => {}
        }
    }
}
