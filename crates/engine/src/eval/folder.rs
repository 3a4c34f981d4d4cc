//! The folder that holds the episodes of one evaluation. Each of them states its provenance.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tapwright_agent::Task;
use tapwright_data::files::FolderLock;
use tapwright_data::{EpisodeSummary, Provenance};

use super::config::EvalConfig;
use crate::catalogue::Catalogue;
use crate::episode::EpisodeResult;
use crate::hooks::Hooks;
use crate::{files, provenance};

const START_ANEW: &str = "choose another folder, or give --overwrite without --resume to replace them all";

pub struct EvalFolder {
    pub path: PathBuf,
    pub provenance: Provenance,
    /// What a resumed evaluation need not play.
    saved: BTreeMap<PathBuf, EpisodeResult>,
    /// What `--overwrite` removes as soon as there is an episode to take its place.
    outdated: Mutex<Vec<PathBuf>>,
    may_overwrite: bool,
    _lock: FolderLock,
}

impl EvalFolder {
    /// Takes the folder, once it is sure that the episodes of `tasks` belong there. A refusal changes nothing.
    pub fn open(
        path: &Path,
        config: &EvalConfig,
        catalogue: &Catalogue,
        tasks: &[Task],
        hooks: &Hooks,
    ) -> Result<Self> {
        // A policy that cannot be used leaves no new folder.
        let of_new = (!path.exists()).then(|| config.provenance(catalogue, None, hooks)).transpose()?;
        let lock = files::lock(path)?;
        let (found, may_overwrite) = (episodes_in(path, tasks)?, config.episode.overwrite);
        let evaluated = || {
            let readable = found.iter().filter_map(|(file, summary)| Some((file, summary.as_ref().ok()?)));
            readable.filter(|(file, summary)| is_evaluated(path, file, summary))
        };
        let earlier = evaluated().find_map(|(_, summary)| summary.provenance.as_ref());
        let provenance = of_new.map_or_else(|| config.provenance(catalogue, earlier, hooks), Ok)?;

        for (file, summary) in evaluated().filter(|_| !may_overwrite) {
            let (folder, name) = (path.display(), file.strip_prefix(path).unwrap_or(file).display());
            let Some(then) = &summary.provenance else {
                bail!(
                    "{folder} holds episodes, such as {name}, of a release that did not store their weights and \
                     settings, so --resume cannot tell that they are of this evaluation; {START_ANEW}"
                );
            };
            if let Some(difference) = provenance::difference(then, &provenance) {
                bail!(
                    "{folder} holds episodes, such as {name}, that were played with {difference}; \
                     a folder holds one evaluation, so repeat that one with --resume, {START_ANEW}"
                );
            }
            ensure!(config.resume, "{} exists; add --overwrite to replace it, or --resume to go on", file.display());
        }
        let mut saved = BTreeMap::new();
        for (task, file) in tasks.iter().map(|task| (task, file_of(path, task))) {
            match found.get(&file).filter(|_| config.resume) {
                None => files::prepare_output(&file, may_overwrite)?,
                Some(summary) => {
                    let advice = |why: &str| format!("{}: {why}; move it away, and it is played again", file.display());
                    let summary = summary.as_ref().map_err(|why| anyhow::Error::msg(advice(why)))?;
                    let result = EpisodeResult::of_saved(summary, task)
                        .with_context(|| advice("it is not of this evaluation"))?;
                    saved.insert(file, result);
                }
            }
        }
        let outdated = Mutex::new(evaluated().filter(|_| may_overwrite).map(|(file, _)| file.clone()).collect());
        Ok(Self { path: path.to_owned(), provenance, saved, outdated, may_overwrite, _lock: lock })
    }

    pub fn saved(&self, task: &Task) -> Option<&EpisodeResult> {
        self.saved.get(&file_of(&self.path, task))
    }

    pub fn save(&self, task: &Task, episode: &[u8]) -> Result<()> {
        // Other threads wait here, so that none of their files is taken for an old one.
        for file in self.outdated.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        files::write_atomic(&file_of(&self.path, task), episode, self.may_overwrite)
    }
}

pub fn file_name(task: &Task) -> String {
    format!("{}-{}.zip", task.template, task.seed)
}

fn file_of(folder: &Path, task: &Task) -> PathBuf {
    folder.join(file_name(task))
}

/// The ZIP files in the folder itself, and those of `tasks`, whose names may lead below it.
pub fn episodes_in(folder: &Path, tasks: &[Task]) -> Result<BTreeMap<PathBuf, Result<EpisodeSummary, String>>> {
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    files.extend(tasks.iter().map(|task| file_of(folder, task)).filter(|file| file.parent() != Some(folder)));
    files.retain(|file| file.extension().is_some_and(|it| it == "zip") && file.is_file());
    let read =
        |file: &Path| EpisodeSummary::read(File::open(file).map_err(|it| it.to_string())?).map_err(|it| it.to_string());
    Ok(files.into_par_iter().map(|file| (file.clone(), read(&file))).collect())
}

/// Whether an evaluation saved it, and not `run`, the page, or a user who kept a copy under a name of their own. One of
/// the first release is known only by its name.
pub fn is_evaluated(folder: &Path, file: &Path, summary: &EpisodeSummary) -> bool {
    (summary.provenance.is_some() || summary.ended.is_none())
        && summary.task.as_ref().is_some_and(|it| file_of(folder, it) == file)
}
