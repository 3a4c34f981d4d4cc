//! What a worker makes of a run's files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Fault;
use tapwright_policy::vlm::{ModelFiles, Precision, Settings, Source, Vlm};
use tapwright_policy::{Device, Nano};
use tapwright_pool::queue::{Files, checksum};
use tapwright_pool::{TaskFile, Tasks};
use tapwright_served::{Judge, Served};

use super::brief::{Brief, Recipe, TaskSource};
use super::keys::{KEY_VARIABLE, KeyFlag};
use crate::player::Player;
use crate::{farm, note, pretrained};

pub struct Kit {
    pub player: Player,
    /// `None` for those that come with the phones.
    pub tasks: Option<Tasks>,
    /// One for each server of the run that does not get the worker's key.
    withheld: Vec<String>,
}

impl Kit {
    /// `model` is where this machine has the run's pretrained model, if not where the run does.
    pub fn new(
        files: &Files,
        earlier: Option<&Self>,
        model: Option<&Path>,
        keys: &KeyFlag,
        device: &Device,
    ) -> Result<Self> {
        let Brief { tasks, policy } = Brief::among(files)?;
        let mut withheld = Vec::new();
        let tasks = match tasks {
            TaskSource::File { text, judge } => {
                let judge = judge.map(|address| keys.endpoint(&address, &mut withheld)).transpose()?;
                Some(farm::tasks_of(TaskFile::parse(&text)?, judge.map(Judge::new)))
            }
            TaskSource::Simulator | TaskSource::AndroidWorld => None,
        };
        let file = |name: &str| files.get(name).with_context(|| format!("the run has sent no {name}"));
        let player = match (policy, earlier.map(|kit| &kit.player)) {
            (Recipe::Nano, _) => {
                Player::Model(Nano::load(file(Nano::EMBEDDING_FILE)?, file(Nano::WEIGHTS_FILE)?, device)?.into())
            }
            (Recipe::Pretrained { .. }, Some(Player::Pretrained(earlier))) => {
                Player::Pretrained(earlier.with_adapter(&InMemory(files))?.into())
            }
            (Recipe::Pretrained { base, fingerprint, settings, int8 }, _) => {
                let usual = PathBuf::from(if Path::new(&base).is_absolute() { base } else { format!("hf:{base}") });
                let (place, precision) =
                    (model.unwrap_or(&usual), if int8 { Precision::Int8 } else { Precision::Stored });
                let loaded = load_pretrained(place, &fingerprint, files, (&settings, precision), device);
                let advice = || format!("the run's model is {}; give its folder here with --model", usual.display());
                Player::Pretrained(loaded.with_context(advice)?.into())
            }
            (Recipe::Served { address, settings }, _) => {
                Player::Served(Served::new(keys.endpoint(&address, &mut withheld)?, settings)?.into())
            }
            (Recipe::Scripted(name), _) => Player::scripted(&name).context("the run's policy is unknown here")?,
        };
        withheld.dedup();
        withheld.iter().filter(|_| earlier.is_none()).for_each(|remark| note(format_args!("warning: {remark}")));
        Ok(Self { player, tasks, withheld })
    }

    /// Adds to a server's call for a key that the worker has kept its own back, which the run's user cannot see.
    pub fn explain(&self, mut fault: Fault) -> Fault {
        if let Fault::Policy(why) | Fault::Verdict(why) = &mut fault
            && why.contains(KEY_VARIABLE)
        {
            self.withheld.iter().for_each(|remark| *why = format!("{remark}. It said: {why}"));
        }
        fault
    }
}

fn load_pretrained(
    place: &Path,
    wanted: &str,
    files: &Files,
    (settings, precision): (&Settings, Precision),
    device: &Device,
) -> Result<Vlm> {
    let (folder, mut has_adapter) = (tempfile::tempdir()?, false);
    for (name, bytes) in Source::ADAPTER_FILES.iter().filter_map(|name| files.get_key_value(*name)) {
        fs::write(folder.path().join(name), bytes)?;
        has_adapter = true;
    }
    let source = pretrained::open(place, has_adapter.then_some(folder.path()))?;
    ensure!(checksum(&source.samples()?) == wanted, "{} has other weights", place.display());
    pretrained::load(&source, settings, precision, device)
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
