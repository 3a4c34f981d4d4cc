//! Finds a model's files, and its adapter's, in folders and on the hub.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::config::{self, ADAPTER_CONFIG, ADAPTER_WEIGHTS, SETTINGS};
use super::hub::{self, Found, Hub, OnDownload};
use super::read::{ModelFiles, json, missing, problem};
use super::tensors::{INDEX, SINGLE_FILE, WeightFiles};
use crate::Error;

const HUB: &str = "hf:";
/// In a model's folder in the hub's cache, this file names the snapshot.
const CACHED_REVISION: &str = "refs/main";

/// The files of a pretrained model, with those of an adapter if there is one.
pub struct Source {
    model: Location,
    adapter: Option<Location>,
}

struct Location {
    /// As PEFT names a base model: `OWNER/NAME`, or a whole path.
    name: String,
    found: Found,
}

impl Source {
    /// The names of an adapter's files.
    pub const ADAPTER_FILES: [&str; 2] = [ADAPTER_CONFIG, ADAPTER_WEIGHTS];

    /// Whether `name` is `hf:OWNER/NAME`, or the folder of a pretrained model or of an adapter.
    pub fn is_pretrained(name: &Path) -> bool {
        name.to_str().is_some_and(|name| name.starts_with(HUB))
            || [config::FILE, SINGLE_FILE, INDEX, ADAPTER_CONFIG, ADAPTER_WEIGHTS, CACHED_REVISION]
                .iter()
                .any(|file| name.join(file).is_file())
    }

    /// `name` is a model or an adapter, which then names its model. `adapter` puts one on a model of your choice.
    ///
    /// `on_download` is told a file's name, how many of its bytes have come, and its size.
    pub fn open(
        name: &Path,
        adapter: Option<&Path>,
        on_download: impl Fn(&str, u64, u64) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let on_download: OnDownload = Arc::new(on_download);
        let open = |name: &Path| Location::open(name, on_download.clone());
        let (given, adapter) = (open(name)?, adapter.map(open).transpose()?);
        let is_an_adapter = |location: &Location| Self::ADAPTER_FILES.iter().any(|file| location.size(file).is_some());
        match adapter {
            Some(adapter) if !is_an_adapter(&adapter) => {
                Err(problem(&adapter.name, format_args!("is no adapter: it has no {}", ADAPTER_CONFIG)))
            }
            Some(_) if is_an_adapter(&given) => Err(problem(&given.name, "has an adapter already; merge that first")),
            None if is_an_adapter(&given) && given.size(config::FILE).is_none() => {
                Ok(Self { model: given.base(open)?, adapter: Some(given) })
            }
            adapter => Ok(Self { model: given, adapter }),
        }
    }

    /// The model without its adapter, as PEFT names it: `OWNER/NAME`, or a whole path.
    pub fn base(&self) -> &str {
        &self.model.name
    }

    /// The folders that hold those of the model's files, and of its adapter's, which have been read.
    pub fn folders(&self) -> io::Result<(PathBuf, Option<PathBuf>)> {
        let folder = |file| io::Result::Ok(self.location_of(file).path(file)?.with_file_name(""));
        Ok((folder(config::FILE)?, self.size(ADAPTER_CONFIG).map(|_| folder(ADAPTER_CONFIG)).transpose()?))
    }

    /// Bytes to hash, which identify the model without reading all of it: its configuration, and samples from all over
    /// each file of weights. An adapter changes nothing of it.
    pub fn fingerprint_bytes(&self) -> Result<Vec<u8>, Error> {
        const SAMPLES: u64 = 64;
        const SAMPLE_BYTES: u64 = 4096;
        let (shards, size) = (WeightFiles::shards(self)?, |file| self.size(file).unwrap_or(0));
        let parts = shards.iter().flat_map(|shard| {
            let size = size(shard);
            let starts = (0..SAMPLES).map(move |sample| sample * size / SAMPLES);
            starts.map(move |start| (shard.as_str(), start..size.min(start + SAMPLE_BYTES)))
        });
        let parts = parts.chain([(config::FILE, 0..size(config::FILE))]);
        let read = |(file, bytes)| {
            self.read(file, bytes).map_err(|cause| problem(file, format_args!("cannot be read: {cause}")))
        };
        Ok(parts.map(read).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The files that decide what the model does, without its adapter's, by their names. Any that are missing are
    /// downloaded.
    pub fn model_paths(&self) -> Result<Vec<(String, PathBuf)>, Error> {
        const BESIDE_THE_WEIGHTS: [&str; 7] = [
            config::FILE,
            "chat_template.jinja",
            "chat_template.json",
            "preprocessor_config.json",
            "processor_config.json",
            "tokenizer.json",
            "tokenizer_config.json",
        ];
        let others = BESIDE_THE_WEIGHTS.into_iter().filter(|name| self.size(name).is_some()).map(str::to_owned);
        let with_path = |name: String| match self.model.path(&name) {
            Ok(path) => Ok((name, path)),
            Err(cause) => Err(problem(&name, format_args!("cannot be read: {cause}"))),
        };
        WeightFiles::shards(self)?.into_iter().chain(others).map(with_path).collect()
    }

    fn location_of(&self, file: &str) -> &Location {
        let is_the_adapters = [ADAPTER_CONFIG, ADAPTER_WEIGHTS, SETTINGS].contains(&file);
        self.adapter.as_ref().filter(|it| is_the_adapters && it.size(file).is_some()).unwrap_or(&self.model)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.model.name)?;
        self.adapter.iter().try_for_each(|adapter| write!(f, " with {}", adapter.name))
    }
}

impl ModelFiles for Source {
    fn size(&self, name: &str) -> Option<u64> {
        self.location_of(name).size(name)
    }

    fn read(&self, name: &str, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        self.location_of(name).read(name, bytes)
    }
}

impl Location {
    fn open(name: &Path, on_download: OnDownload) -> Result<Self, Error> {
        if let Some(model) = name.to_str().and_then(|name| name.strip_prefix(HUB)) {
            return Ok(Self { name: model.to_owned(), found: hub::find(model, on_download)? });
        }
        let folder = std::path::absolute(name).ok().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| problem(&name.to_string_lossy(), "is no folder"))?;
        let revision = fs::read_to_string(folder.join(CACHED_REVISION));
        let folder = revision.map(|revision| folder.join("snapshots").join(revision.trim())).unwrap_or(folder);
        Ok(Self { name: folder.to_string_lossy().into_owned(), found: Found::Folder(folder) })
    }

    /// The model that this adapter is for.
    fn base(&self, open: impl Fn(&Path) -> Result<Self, Error>) -> Result<Self, Error> {
        let config: Value = json(self, ADAPTER_CONFIG)?.ok_or_else(|| missing(ADAPTER_CONFIG))?;
        let base = config["base_model_name_or_path"].as_str().unwrap_or_default();
        let refusal = |why: &dyn fmt::Display| {
            let advice = "give its model as --policy, with this as --adapter or as the argument of merge";
            problem(&self.name, format_args!("is an adapter for {base:?}, which is not there{why}; {advice}"))
        };
        if Path::new(base).is_dir() {
            open(base.as_ref())
        } else if base.matches('/').count() == 1 && !base.starts_with(['/', '.']) {
            open(format!("{HUB}{base}").as_ref()).map_err(|cause| refusal(&format_args!(" as a folder ({cause})")))
        } else {
            Err(refusal(&""))
        }
    }

    fn path(&self, file: &str) -> io::Result<PathBuf> {
        match &self.found {
            Found::Online(hub) => Hub::path(hub, file),
            Found::Folder(folder) => Ok(folder.join(file)),
        }
    }
}

impl ModelFiles for Location {
    fn size(&self, name: &str) -> Option<u64> {
        match &self.found {
            Found::Online(hub) => hub.sizes.get(name).copied(),
            Found::Folder(folder) => folder.join(name).metadata().ok().filter(|it| it.is_file()).map(|it| it.len()),
        }
    }

    fn read(&self, name: &str, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, length) = (File::open(self.path(name)?)?, bytes.end - bytes.start);
        file.seek(SeekFrom::Start(bytes.start))?;
        let mut read = Vec::new();
        read.try_reserve_exact(length as usize)?;
        file.take(length).read_to_end(&mut read)?;
        Ok(read)
    }
}
