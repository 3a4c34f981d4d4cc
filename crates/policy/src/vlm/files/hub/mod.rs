//! A model on the Hugging Face hub. Each file is downloaded into the standard cache when it is first read.
//!
//! The `hf-hub` crate is not used: its Xet client is a fifth of the program's build, and its older releases bring a
//! second HTTP client that ignores the system's certificates.

mod cache;
mod http;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cache::{Cache, with_parent};
use http::{Api, Failure, next_page, retry, send};
use reqwest::StatusCode;
use reqwest::header::RANGE;
use serde::Deserialize;
use settings::Settings;

use super::{config, problem};
use crate::Error;

const REFUSED: &str = "is not on the hub, or is closed to you; check its name, and for a gated model set HF_TOKEN";

/// Is told a file's name, how many of its bytes have come, and its size.
pub type OnDownload = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

/// One commit of a model, so that its files belong together even if it is updated meanwhile.
pub struct Hub {
    api: Api,
    model: String,
    commit: String,
    pub sizes: HashMap<String, u64>,
    /// Each file's hash, which is its name among the cache's blobs.
    hashes: HashMap<String, String>,
    cache: Cache,
    on_download: OnDownload,
}

pub enum Found {
    Online(Box<Hub>),
    /// Any folder, such as the cache's where the hub does not answer or `HF_HUB_OFFLINE` is set.
    Folder(PathBuf),
}

/// The path of a file of the model `OWNER/NAME` in the hub's standard cache, to which it is downloaded if need be.
///
/// `HF_ENDPOINT`, `HF_HOME`, `HF_HUB_CACHE`, `HF_TOKEN` and `HF_HUB_OFFLINE` apply as they do in `huggingface_hub`.
pub fn hf_hub_download(model: &str, file: &str) -> Result<PathBuf, Error> {
    match open(model, file, &Settings::from_env(), Arc::new(|_, _, _| ()))? {
        Found::Online(hub) => hub.path(file).map_err(|cause| problem(file, format_args!("cannot be read: {cause}"))),
        Found::Folder(folder) => Ok(folder.join(file)),
    }
}

pub fn find(model: &str, on_download: OnDownload) -> Result<Found, Error> {
    open(model, config::FILE, &Settings::from_env(), on_download)
}

/// Without the hub, the cache serves if it has the file `needed`.
fn open(model: &str, needed: &str, settings: &Settings, on_download: OnDownload) -> Result<Found, Error> {
    let refusal = |why: &str| problem(&format!("hf:{model}"), why);
    if !model.split_once('/').is_some_and(|(owner, name)| is_plain(owner) && is_plain(name)) {
        return Err(refusal("is no model's name; write hf:OWNER/NAME"));
    }
    let cache = Cache::new(&settings.cache, model);
    let cached = cache.main().map(|commit| cache.snapshot(&commit)).filter(|folder| folder.join(needed).is_file());
    let why = match (!settings.is_offline).then(|| Hub::list(model, settings, cache, on_download)) {
        Some(Ok(hub)) => return Ok(Found::Online(hub.into())),
        Some(Err(Failure::Refused)) => REFUSED.to_owned(),
        Some(Err(cause)) => format!("is not in the cache, and the hub does not answer: {cause}"),
        None => "is not in the cache, and HF_HUB_OFFLINE is set".to_owned(),
    };
    cached.map(Found::Folder).ok_or_else(|| refusal(&why))
}

/// Whether a name is safe as a part of a URL and of a path. Those that the hub sends are checked too.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Hub {
    fn list(model: &str, settings: &Settings, cache: Cache, on_download: OnDownload) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Revision {
            sha: String,
        }
        #[derive(Deserialize)]
        struct Entry {
            r#type: String,
            path: String,
            #[serde(default)]
            size: u64,
            oid: String,
            lfs: Option<Lfs>,
        }
        #[derive(Deserialize)]
        struct Lfs {
            oid: String,
        }

        let api = Api::new(settings)?;
        let about = format!("{}/api/models/{model}", api.endpoint);
        let Revision { sha: commit } = retry(|| Ok(send(api.get(&format!("{about}/revision/main")))?.json()?))?;
        if !is_plain(&commit) {
            return Err(Failure::Lasting(format!("{commit:?} is no commit")));
        }
        let (mut sizes, mut hashes) = (HashMap::new(), HashMap::new());
        let mut page = Some(format!("{about}/tree/{commit}"));
        while let Some(url) = page {
            let entries: Vec<Entry>;
            (page, entries) = retry(|| {
                let response = send(api.get(&url))?;
                Ok((next_page(&response), response.json()?))
            })?;
            for file in entries.into_iter().filter(|it| it.r#type == "file" && is_plain(&it.path)) {
                sizes.insert(file.path.clone(), file.size);
                hashes.insert(file.path, file.lfs.map_or(file.oid, |lfs| lfs.oid));
            }
        }
        Ok(Self { api, model: model.to_owned(), commit, sizes, hashes, cache, on_download })
    }

    pub fn path(&self, file: &str) -> io::Result<PathBuf> {
        let Some(hash) = self.hashes.get(file) else {
            return Err(io::Error::new(io::ErrorKind::NotFound, format!("hf:{} has no such file", self.model)));
        };
        let path = self.cache.snapshot(&self.commit).join(file);
        if !path.is_file() {
            // The hub masks a gated model's hashes for those who may not download it.
            let stored = if is_plain(hash) { self.store(file, hash, &path) } else { Err(Failure::Refused) };
            stored.map_err(|cause| match cause {
                Failure::Refused => io::Error::other(format!("hf:{} {REFUSED}", self.model)),
                _ => io::Error::other(format!("its download failed: {cause}")),
            })?;
        }
        // It only serves later runs without the hub, and a cache that is shared may be read-only.
        let _ = self.cache.set_main(&self.commit);
        Ok(path)
    }

    fn store(&self, file: &str, hash: &str, path: &Path) -> Result<(), Failure> {
        let _lock = self.cache.lock(hash)?;
        let blob = self.cache.blob(hash);
        if !blob.is_file() {
            // Not `.incomplete`: other clients fill that file out of order, so it cannot be resumed.
            let partial = blob.with_added_extension("partial");
            let mut output = File::options().create(true).append(true).open(with_parent(&partial)?)?;
            while output.metadata()?.len() != self.sizes[file] {
                retry(|| self.resume(file, &mut output))?;
            }
            output.sync_all()?;
            fs::rename(partial, blob)?;
        }
        Ok(self.cache.link(hash, path)?)
    }

    /// Appends what one request brings. A connection that breaks off is a failure only if it brought nothing new.
    fn resume(&self, file: &str, output: &mut File) -> Result<(), Failure> {
        let size = self.sizes[file];
        if output.metadata()?.len() > size {
            output.set_len(0)?;
        }
        let start = output.metadata()?.len();
        let request = self.api.get(&format!("{}/{}/resolve/{}/{file}", self.api.endpoint, self.model, self.commit));
        let mut response = send(if start > 0 { request.header(RANGE, format!("bytes={start}-")) } else { request })?;
        // A mirror may ignore the range.
        let mut done = if response.status() == StatusCode::PARTIAL_CONTENT { start } else { 0 };
        output.set_len(done)?;
        let mut buffer = vec![0; 1 << 18];
        loop {
            (self.on_download)(file, done, size);
            match response.read(&mut buffer) {
                Ok(0) | Err(_) if done > start => return Ok(()),
                Ok(0) => return Err(Failure::Transient("the response broke off".to_owned())),
                Err(cause) => return Err(Failure::transient(&cause)),
                Ok(read) if done + read as u64 > size => {
                    output.set_len(0)?;
                    return Err(Failure::Lasting(format!("it is larger than the {size} bytes that the hub lists")));
                }
                Ok(read) => {
                    output.write_all(&buffer[..read])?;
                    done += read as u64;
                }
            }
        }
    }
}
