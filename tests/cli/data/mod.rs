//! `tapwright data`, `eval --data` and `train --data`.

mod android_control;
mod export;
mod traces;
mod using;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tapwright_agent::Episode;
use tempfile::TempDir;

use crate::support::{Run, repository, tapwright_in};

/// A folder to work in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the shards of `tests/data` in `shards`, and imported as `ac`.
    fn with_android_control() -> Self {
        let desk = Self::new();
        for file in fs::read_dir(repository().join("tests/data/android_control")).unwrap().map(Result::unwrap) {
            desk.write(&format!("shards/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
        desk.run("data import shards --from androidcontrol --out ac").expect(0, &[]);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn episode(&self, name: &str) -> Episode {
        tapwright_data::read_episode(&self.read(name)).unwrap()
    }

    /// The episodes in and below a folder, by their paths there.
    fn episodes(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let files = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
        let named = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().display().to_string();
        let episodes = files.filter(|file| file.path().extension().is_some_and(|it| it == "zip"));
        episodes.map(|file| (named(file.path()), fs::read(file.path()).unwrap())).collect()
    }

    fn run(&self, line: &str) -> Run {
        tapwright_in(self.0.path(), &Vec::from_iter(line.split_whitespace()), b"")
    }

    /// What a script of `tests/data` prints, run by the Python that `variable` names.
    fn python(&self, variable: &str, line: &str) -> String {
        let (python, mut words) = (std::env::var_os(variable).unwrap_or("python3".into()), line.split_whitespace());
        let script = repository().join("tests/data").join(words.next().unwrap());
        let output = Command::new(python).arg(script).args(words).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn calls(episode: &Episode) -> Vec<String> {
    episode.steps.iter().map(|step| serde_json::to_string(&step.decision.action).unwrap()).collect()
}
