//! What a worker makes of a run's files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Fault;
use tapwright_policy::vlm::{ModelFiles, Source};
use tapwright_policy::{Device, Nano};
use tapwright_pool::{TaskFile, Tasks};
use tapwright_queue::{Files, checksum};
use tapwright_served::{Endpoint, Judge, Served};
use tempfile::TempDir;

use super::config::WorkerConfig;
use super::keys;
use crate::hooks::Hooks;
use crate::phones::tasks_of;
use crate::policy::{LoadedPolicy, PolicySpec, pretrained};
use crate::remote::{RunSpec, TaskSpec};

pub struct LoadedRun {
    pub policy: LoadedPolicy,
    /// `None` for those that come with the phones.
    pub tasks: Option<Tasks>,
    /// One for each server of the run that does not get the worker's key.
    withheld: Vec<String>,
}

impl LoadedRun {
    /// `earlier` is the same run with older weights, whose base model is kept.
    pub fn new(
        files: &Files,
        earlier: Option<&Self>,
        config: &WorkerConfig,
        device: &Device,
        hooks: &Hooks,
    ) -> Result<Self> {
        let RunSpec { tasks, policy } = RunSpec::read(files)?;
        let mut withheld = Vec::new();
        let mut endpoint = |address: &str| keys::endpoint(address, &config.endpoints, &mut withheld, hooks);
        let tasks = match tasks {
            TaskSpec::File { text, judge } => {
                let judge = judge.map(|address| endpoint(&address)).transpose()?;
                Some(tasks_of(TaskFile::parse(&text)?, judge.map(Judge::new)))
            }
            TaskSpec::Simulator | TaskSpec::Suite(_) => None,
        };
        let file = |name: &str| files.get(name).with_context(|| format!("the run has sent no {name}"));
        let policy = match (policy, earlier.map(|run| &run.policy)) {
            (PolicySpec::Nano, _) => {
                LoadedPolicy::Nano(Nano::load(file(Nano::EMBEDDING_FILE)?, file(Nano::WEIGHTS_FILE)?, device)?.into())
            }
            (PolicySpec::Pretrained { .. }, Some(LoadedPolicy::Pretrained(earlier))) => {
                LoadedPolicy::Pretrained(earlier.with_adapter(&InMemory(files))?.into())
            }
            (PolicySpec::Pretrained { base, fingerprint, settings, int8 }, _) => {
                let usual = PathBuf::from(if Path::new(&base).is_absolute() { base } else { format!("hf:{base}") });
                let load = || {
                    let (source, _adapter) =
                        open_pretrained(config.model.as_ref().unwrap_or(&usual), &fingerprint, files, hooks)?;
                    pretrained::load(&source, &settings, int8, device, hooks)
                };
                let advice = || format!("the run's model is {}; give its folder here with --model", usual.display());
                LoadedPolicy::Pretrained(load().with_context(advice)?.into())
            }
            (PolicySpec::Served { address, settings }, _) => {
                LoadedPolicy::served(Served::new(endpoint(&address)?, settings)?, hooks)
            }
            (PolicySpec::Scripted(name), _) => {
                LoadedPolicy::scripted(&name).context("the run's policy is unknown here")?
            }
        };
        withheld.dedup();
        withheld.iter().filter(|_| earlier.is_none()).for_each(|warning| hooks.warn(warning));
        Ok(Self { policy, tasks, withheld })
    }

    /// Adds to a server's call for a key that the worker has kept its own back, which the run's user cannot see.
    pub fn explain(&self, mut fault: Fault) -> Fault {
        if let Fault::Policy(why) | Fault::Verdict(why) = &mut fault
            && why.contains(Endpoint::KEY_VARIABLE)
        {
            self.withheld.iter().for_each(|warning| *why = format!("{warning}. It said: {why}"));
        }
        fault
    }
}

/// The base model at `place` with the run's adapter, which lies in the returned folder until that is dropped.
fn open_pretrained(place: &Path, fingerprint: &str, files: &Files, hooks: &Hooks) -> Result<(Source, TempDir)> {
    let (folder, mut has_adapter) = (tempfile::tempdir()?, false);
    for (name, bytes) in Source::ADAPTER_FILES.iter().filter_map(|name| files.get_key_value(*name)) {
        fs::write(folder.path().join(name), bytes)?;
        has_adapter = true;
    }
    let source = pretrained::open(place, has_adapter.then_some(folder.path()), hooks)?;
    ensure!(checksum(&source.fingerprint_bytes()?) == fingerprint, "{} has other weights", place.display());
    Ok((source, folder))
}

struct InMemory<'a>(&'a Files);

impl ModelFiles for InMemory<'_> {
    fn size(&self, name: &str) -> Option<u64> {
        self.0.get(name).map(|bytes| bytes.len() as u64)
    }

    fn read(&self, name: &str, bytes: std::ops::Range<u64>) -> io::Result<Vec<u8>> {
        let part = self.0.get(name).and_then(|all| all.get(bytes.start as usize..bytes.end as usize));
        part.map(Vec::from).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}
