//! What became of each episode, for people and for programs.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use tapwright_agent::Screenshot;

/// One repetition of an episode.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// Where it departed from the recording and went on, as with a changed label.
    pub notes: Vec<Note>,
    /// `None` if it passed.
    pub failure: Option<Failure>,
}

/// A departure from the recording that is no failure.
#[derive(Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The number of the episode's step, if it is about one.
    pub step: Option<usize>,
    /// In words.
    pub text: String,
    /// How sure `nano` is, if it is about a label that `nano` has matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f32>,
}

/// Why an episode cannot be repeated.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The number of the episode's step, from 1. `None` if every step was taken, and the result is wrong.
    pub step: Option<usize>,
    /// That step in words.
    pub action: Option<String>,
    /// What went wrong.
    pub reason: String,
    /// The lines of [`difference`](crate::drive::difference), from the recorded screen to the phone's.
    pub difference: String,
    /// Of the phone at that moment.
    #[serde(skip)]
    pub screenshot: Option<Screenshot>,
    /// Of the recorded screen.
    #[serde(skip)]
    pub recorded_screenshot: Option<Screenshot>,
    /// Whether the recording does not show its own result, so that only a task's check can tell.
    #[serde(skip)]
    pub is_result_hidden: bool,
}

/// What became of one file.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ReplayedEpisode {
    /// As it was named or found.
    pub file: PathBuf,
    /// Whether it was repeated, with the recorded result.
    pub passed: bool,
    /// The episode's task in words.
    pub instruction: String,
    /// How many steps the episode has.
    pub steps: usize,
    /// Whether a task's own check has confirmed the result, besides the last screen.
    pub checked: bool,
    /// Empty if there is an `error`.
    #[serde(flatten)]
    pub replay: Replay,
    /// Why it could not be tried to its end: the file, the phone or the task's set-up failed.
    pub error: Option<String>,
    /// Where the failure's screenshot was saved.
    pub screenshot: Option<PathBuf>,
    /// Where that of the recorded screen was.
    pub recorded_screenshot: Option<PathBuf>,
    /// How long it took.
    pub seconds: f64,
}

/// The result of [`replay`](super::replay).
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ReplayReport {
    /// How many episodes were repeated.
    pub passed: usize,
    /// How many were not, for whichever reason.
    pub failed: usize,
    /// In the order of their files.
    pub episodes: Vec<ReplayedEpisode>,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "Note on step {step}: {}", self.text),
            None => write!(f, "Note: {}", self.text),
        }
    }
}

impl ReplayedEpisode {
    /// Why it has not passed, in one line.
    pub fn problem(&self) -> Option<String> {
        let steps = self.steps;
        let of_failure = |Failure { step, action, reason, .. }: &Failure| match step.zip(action.as_ref()) {
            Some((step, action)) => format!("Step {step} of {steps}, {action}: {reason}"),
            None => format!("After the last step, the result is not the recorded one: {reason}"),
        };
        self.error.clone().or_else(|| self.replay.failure.as_ref().map(of_failure))
    }

    /// The problem with all that helps to understand it. Empty if it has passed.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.problem());
        match self.replay.failure.as_ref().map(|failure| failure.difference.as_str()) {
            None => {}
            Some("") => lines.push("The screen has the same elements as the recorded one.".to_owned()),
            Some(difference) => {
                lines.push("From the recorded screen to this one (- gone, + new, ~ changed):".to_owned());
                lines.extend(difference.lines().map(|line| format!("  {line}")));
            }
        }
        let files = [("Screenshot", &self.screenshot), ("Recorded screenshot", &self.recorded_screenshot)];
        lines
            .extend(files.into_iter().filter_map(|(name, file)| Some(format!("{name}: {}", file.as_ref()?.display()))));
        lines
    }
}
