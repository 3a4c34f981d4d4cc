//! The files of a run.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tapwright_data::files::{FolderLock, PARTIAL};

use super::checkpoint::{self, VERSION};
use crate::adagrpo::Curriculum;
use crate::error::Error;
use crate::metrics::Record;
use crate::stage::Stage;

const PLAN: &str = "run.json";
const METRICS: &str = "metrics.jsonl";
const CURRICULUM: &str = "curriculum.json";
const PROVENANCE: &str = "job.json";

/// A run's output folder. It is locked against other processes while this value lives.
pub struct RunFolder {
    path: PathBuf,
    lock: FolderLock,
    metrics: File,
    pub(super) stages: Vec<Stage>,
}

/// A JSON file with the version of its format.
#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    stages: Vec<Stage>,
}

impl RunFolder {
    /// The file that holds a run's settings.
    pub const SETTINGS_FILE: &str = "settings.toml";

    /// Whether a run was started in `path`.
    pub fn has_run(path: &Path) -> bool {
        path.join(PLAN).exists()
    }

    /// Whether the run in `path` has a checkpoint to resume from.
    pub fn has_checkpoint(path: &Path) -> bool {
        path.join(checkpoint::FILE).exists()
    }

    /// Whether `path` has a saved curriculum, for [`Fcf::history`](crate::settings::Fcf::history).
    pub fn has_curriculum(path: &Path) -> bool {
        path.join(CURRICULUM).exists()
    }

    /// The planned stages of the run in `path`, each with whether it has finished.
    pub fn read_stages(path: &Path) -> Result<Vec<(Stage, bool)>, Error> {
        let Plan { stages } = read_json(&path.join(PLAN))?;
        Ok(stages.into_iter().map(|stage| (stage, path.join(stage.to_string()).is_dir())).collect())
    }

    /// Reads what [`RunFolder::write_provenance`] has stored in `path`, if anything.
    pub fn provenance_of<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
        let file = path.join(PROVENANCE);
        file.exists().then(|| read_json(&file)).transpose().map_err(|error| match error {
            Error::Corrupt { cause, .. } => Error::corrupt(
                &file,
                format!("{cause}; delete it to resume without checking that the phones, tasks and data are the same"),
            ),
            other => other,
        })
    }

    /// Stores what the run depends on beyond its settings, so that the caller can check that a resumed run has the same
    /// inputs. `provenance` must serialise to a JSON object.
    pub fn write_provenance(&self, provenance: impl Serialize) -> Result<(), Error> {
        self.write_json(PROVENANCE, provenance)
    }

    /// Starts a run of `stages` in a folder that is new or empty. `settings` is the text of its settings file.
    pub fn create(path: &Path, stages: &[Stage], settings: &str) -> Result<Self, Error> {
        Self::check_unused(path, settings)?;
        let mut folder = Self::lock(path)?;
        // Another run may have used the folder before the lock was taken.
        Self::check_unused(path, settings)?;
        folder.write(Self::SETTINGS_FILE, settings.as_bytes())?;
        folder.set_plan(stages.to_vec())?;
        Ok(folder)
    }

    /// Fails where [`RunFolder::create`] would refuse the folder, but writes nothing.
    pub fn check_unused(path: &Path, settings: &str) -> Result<(), Error> {
        if Self::has_run(path) {
            return Err(Error::folder(
                path,
                "already holds a run; go on with it by --resume, or choose another folder",
            ));
        }
        // A start that was killed leaves these behind. They are safe to overwrite.
        let is_leftover = |file: &Path| match file.file_name().and_then(|name| name.to_str()) {
            Some(FolderLock::FILE) => true,
            Some(METRICS) => file.metadata().is_ok_and(|it| it.len() == 0),
            Some(Self::SETTINGS_FILE) => fs::read(file).is_ok_and(|text| text == settings.as_bytes()),
            _ => [PLAN, Self::SETTINGS_FILE].iter().any(|it| file == path.join(it).with_added_extension(PARTIAL)),
        };
        if !fs::read_dir(path).into_iter().flatten().flatten().all(|entry| is_leftover(&entry.path())) {
            return Err(Error::folder(path, "is not empty; choose a new folder for the run"));
        }
        Ok(())
    }

    /// Opens a run to resume it. A `stage` that it did not plan is added to its end.
    pub fn open(path: &Path, stage: Option<Stage>) -> Result<Self, Error> {
        let Plan { mut stages } = read_json(&path.join(PLAN))?;
        let mut folder = Self::lock(path)?;
        match stage.filter(|stage| !stages.contains(stage)) {
            Some(stage) if stages.iter().any(|planned| *planned > stage) => {
                let problem = format!("holds a run that is past the stage {stage}; choose a new folder for that");
                return Err(Error::folder(path, problem));
            }
            Some(stage) => {
                stages.push(stage);
                folder.set_plan(stages)?;
            }
            None => folder.stages = stages,
        }
        Ok(folder)
    }

    fn lock(path: &Path) -> Result<Self, Error> {
        let in_use = || Error::folder(path, "is in use by another run");
        let (lock, file) =
            (FolderLock::try_acquire(path).map_err(Error::writing(path))?.ok_or_else(in_use)?, path.join(METRICS));
        let metrics =
            File::options().read(true).append(true).create(true).open(&file).map_err(Error::writing(&file))?;
        Ok(Self { path: path.to_owned(), lock, metrics, stages: Vec::new() })
    }

    fn set_plan(&mut self, stages: Vec<Stage>) -> Result<(), Error> {
        self.stages.clone_from(&stages);
        self.write_json(PLAN, Plan { stages })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has metrics, or the checkpoint of a finished stage.
    pub(super) fn has_results(&self) -> bool {
        self.path.join(METRICS).metadata().is_ok_and(|metrics| metrics.len() > 0)
            || Stage::ALL.iter().any(|stage| self.path.join(stage.to_string()).exists())
    }

    pub(super) fn read_settings(&self) -> String {
        fs::read_to_string(self.path.join(Self::SETTINGS_FILE)).unwrap_or_default()
    }

    /// Replaces the file atomically, after an fsync.
    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path.join(name);
        let write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            self.lock.new_file(&path)?.with_contents(bytes)?.synced()?.persist()
        };
        write().map_err(Error::writing(&path))
    }

    fn write_json(&self, name: &str, content: impl Serialize) -> Result<(), Error> {
        self.write(
            name,
            &serde_json::to_vec_pretty(&Versioned { version: VERSION, content }).expect("it is plain data"),
        )
    }

    pub(crate) fn write_curriculum(&self, curriculum: &Curriculum) -> Result<(), Error> {
        self.write_json(CURRICULUM, curriculum)
    }

    pub(crate) fn read_curriculum(path: &Path) -> Result<Curriculum, Error> {
        read_json(&path.join(CURRICULUM))
    }

    pub(super) fn log(&mut self, record: &Record) -> Result<(), Error> {
        let line = serde_json::to_string(record).expect("a record is plain data") + "\n";
        self.metrics.write_all(line.as_bytes()).map_err(Error::writing(&self.path.join(METRICS)))
    }

    /// Flushes the metrics to disk, and returns their length in bytes.
    pub(super) fn sync_metrics(&self) -> Result<u64, Error> {
        let length = self.metrics.sync_data().and_then(|()| self.metrics.metadata()).map(|it| it.len());
        length.map_err(Error::writing(&self.path.join(METRICS)))
    }

    /// Drops the metrics after the first `length` bytes, which a resumed run will write again.
    pub(super) fn truncate_metrics(&self, length: u64) -> Result<(), Error> {
        let length = length.min(self.sync_metrics()?);
        self.metrics.set_len(length).map_err(Error::writing(&self.path.join(METRICS)))
    }

    /// Lines that cannot be read are left out: a chart with a gap is no reason to stop a run.
    pub(super) fn read_metrics(&mut self) -> Result<Vec<Record>, Error> {
        let mut bytes = Vec::new();
        let read = self.metrics.rewind().and_then(|()| self.metrics.read_to_end(&mut bytes));
        read.map_err(Error::reading(&self.path.join(METRICS)))?;
        Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(Error::reading(path))?;
    let corrupt = |cause| Error::corrupt(path, cause);
    let Versioned::<serde_json::Value> { version, content } = serde_json::from_slice(&bytes).map_err(corrupt)?;
    if version > VERSION {
        return Err(Error::TooNew { path: path.to_owned(), version });
    }
    serde_json::from_value(content).map_err(corrupt)
}
