//! The episode under way. It is written after every call, so that it survives however the process ends.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tapwright_agent::{Action, Decision, Ending, Episode, Observation, Screenshot, Step, Task};

use crate::files;

/// Who takes the caller's steps, in [`Episode::played_by`].
pub const CALLER: &str = "mcp";

/// One episode's steps, and what is known of its purpose.
#[derive(Default)]
pub struct Recording {
    /// The task in words.
    pub instruction: Option<String>,
    /// What the phone was set up for, and can judge.
    pub task: Option<Task>,
    /// The policy's `Finish`, while that is the last word on the instruction.
    pub claim: Option<Decision>,
    steps: Vec<Step>,
    /// Each step's screenshot as a PNG file, which is far smaller than its pixels.
    images: Vec<Option<Vec<u8>>>,
    players: Vec<String>,
    /// Once it has been written.
    pub path: Option<PathBuf>,
}

/// Where episodes go: a file and then numbered ones beside it, or numbered files in a folder.
pub struct Destination {
    out: PathBuf,
    is_folder: bool,
    /// Holds only for the first episode, or the second would replace it.
    may_overwrite: bool,
}

impl Recording {
    pub fn push(&mut self, mut screen: Observation, decision: Decision, player: &str) {
        self.images.push(screen.screenshot.take().as_ref().map(Screenshot::to_png));
        if decision.action != Action::Wait {
            self.claim = None;
            if !self.players.iter().any(|known| known == player) {
                self.players.push(player.to_owned());
            }
        }
        self.steps.push(Step::new(screen, decision));
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether nothing but waiting has been done.
    pub fn is_empty(&self) -> bool {
        self.steps.iter().all(|step| step.decision.action == Action::Wait)
    }

    /// The steps so far, which have led to `end`.
    pub fn episode(&self, end: &Observation, apps: &[String]) -> Episode {
        let mut steps = self.steps.clone();
        steps.extend(self.claim.clone().map(|claim| Step::new(end.clone(), claim)));
        let mut episode = Episode::new(self.instruction.clone().unwrap_or_default(), steps, end.clone());
        (episode.task, episode.apps) = (self.task.clone(), apps.to_vec());
        episode.played_by = Some(self.players.join("+"));
        episode.ended =
            episode.has_finished().then_some(Ending::Finished).or(episode.has_given_up().then_some(Ending::GaveUp));
        episode
    }

    /// Writes `episode`, which [`Recording::episode`] gave, over its earlier state.
    pub fn save(&mut self, episode: &Episode, destination: &mut Destination) -> Result<()> {
        let bytes =
            tapwright_data::write_with_images(episode, &Vec::from_iter(self.images.iter().map(Option::as_deref)));
        match &self.path {
            Some(path) => files::write_atomic(path, &bytes, true)?,
            None => self.path = Some(destination.write_new(&bytes)?),
        }
        Ok(())
    }
}

impl Destination {
    /// A name that ends with `.zip` is a file's, and any other is a folder's.
    pub fn new(out: &Path, may_overwrite: bool) -> Result<Self> {
        let is_folder = out.is_dir() || !out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        if is_folder {
            fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
        } else {
            files::prepare_output(out, may_overwrite)?;
        }
        Ok(Self { out: out.to_owned(), is_folder, may_overwrite: may_overwrite && !is_folder })
    }

    /// Takes the first name that is free. Another server may be writing to the same place.
    fn write_new(&mut self, bytes: &[u8]) -> Result<PathBuf> {
        let mut number = 0;
        loop {
            number += 1;
            let path = match number {
                _ if self.is_folder => self.out.join(format!("{number:04}.zip")),
                1 => self.out.clone(),
                _ => self.out.with_extension(format!("{number}.zip")),
            };
            let is_taken = || !self.may_overwrite && path.symlink_metadata().is_ok();
            if is_taken() {
                continue;
            }
            match files::write_atomic(&path, bytes, self.may_overwrite) {
                Err(_) if is_taken() => {}
                written => {
                    self.may_overwrite &= written.is_err();
                    return written.map(|()| path);
                }
            }
        }
    }
}
