//! What a policy is shown, and what it is taught.

use std::mem;
use std::sync::{Arc, LazyLock};

use tapwright_screen::{Dump, Size};

use crate::{Action, Decision, Rationale, ScreenSummary, Screenshot};

/// How a stand-in for a dump begins. The mark is in the XML, so that stored episodes keep it.
const NO_DUMP: &str = r#"<hierarchy blank="true">"#;

/// One look at a phone. The tree is unpruned: each policy chooses its own format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observation {
    /// The screen's elements.
    pub dump: Dump,
    /// The screen's pixels, where they could be had.
    pub screenshot: Option<Screenshot>,
    /// The name of the app in front, where it is known.
    pub app: Option<String>,
    /// What the user should know about this look, such as why the dump is blank. It is not for a policy.
    pub warnings: Vec<String>,
    /// Why the action before this look did nothing, where the phone knows that. A [`Run`](crate::Run) moves it to
    /// that action's [`Decision::no_effect`].
    pub no_effect: Option<String>,
}

impl Observation {
    /// An observation of one screen.
    pub fn new(dump: Dump, screenshot: Option<Screenshot>) -> Self {
        Self { dump, screenshot, app: None, warnings: Vec::new(), no_effect: None }
    }

    /// An observation of a screen that gave no dump. `package` is that of the app in front, if it is known.
    pub fn without_dump(screen: Size, package: Option<&str>, screenshot: Screenshot) -> Self {
        Self::new(blank_dump(screen, package), Some(screenshot))
    }

    /// Stands for a screen that is not kept.
    pub(crate) fn blank() -> Self {
        static DUMP: LazyLock<Dump> = LazyLock::new(|| blank_dump(Size { width: 1, height: 1 }, None));
        Self::new(DUMP.clone(), None)
    }

    /// The app in front. Its package is that of the dump's first node which has one.
    pub fn foreground_app(&self) -> ForegroundApp {
        let package = self.dump.xml().split_once(" package=\"").and_then(|(_, rest)| rest.split_once('"'));
        let package = package.map(|(package, _)| package.to_owned()).filter(|package| !package.is_empty());
        ForegroundApp { name: self.app.clone(), package }
    }

    /// False if [`Observation::dump`] is only a blank stand-in.
    pub fn has_dump(&self) -> bool {
        !self.dump.xml().starts_with(NO_DUMP)
    }
}

fn blank_dump(screen: Size, package: Option<&str>) -> Dump {
    let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'));
    let package = package.filter(is_plain).unwrap_or_default();
    let (width, height) = (screen.width.clamp(1, 100_000), screen.height.clamp(1, 100_000));
    let xml = format!(r#"{NO_DUMP}<node package="{package}" bounds="[0,0][{width},{height}]"/></hierarchy>"#);
    Dump::parse(&xml).expect("one node with a size is a dump").with_screen(screen)
}

/// The app in front, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ForegroundApp {
    /// As `Launch` takes it.
    pub name: Option<String>,
    /// Such as `com.android.settings`.
    pub package: Option<String>,
}

/// Everything that a policy may use to choose one action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The task, in the user's words.
    pub instruction: String,
    /// The screen now.
    pub observation: Observation,
    /// The screen that the last decision was made on, from which a policy can tell what that changed.
    pub previous: Option<Observation>,
    /// The screenshots of the steps before that one, oldest first, as far back as the policy reads them.
    pub older_screenshots: Vec<Option<Screenshot>>,
    /// The earlier decisions of this episode, oldest first.
    pub history: Vec<Decision>,
    /// The app that each of those was made in.
    pub foreground_apps: Vec<ForegroundApp>,
    /// The screen that each of those was made on. If there are fewer screens than decisions, they are the latest ones'.
    pub earlier_screens: Vec<Arc<ScreenSummary>>,
    /// The names of the apps that `Launch` can open.
    pub apps: Vec<String>,
    /// The [name](crate::Benchmark::name) of the benchmark that the task is from, if any.
    pub benchmark: Option<&'static str>,
    /// Seeds the sampling of this step. It is derived from the run's seed, so a run can be repeated.
    pub seed: u64,
}

impl Turn {
    /// The first turn of a task, on a phone whose apps are unknown.
    pub fn new(instruction: impl Into<String>, observation: Observation) -> Self {
        Self {
            instruction: instruction.into(),
            observation,
            previous: None,
            older_screenshots: Vec::new(),
            history: Vec::new(),
            foreground_apps: Vec::new(),
            earlier_screens: Vec::new(),
            apps: Vec::new(),
            benchmark: None,
            seed: 0,
        }
    }

    /// Becomes the turn after `decision`, which has led to `next`. Gives the screen that it no longer shows.
    pub fn advance(&mut self, mut decision: Decision, mut next: Observation) -> Option<Observation> {
        decision.no_effect = next.no_effect.take().or(decision.no_effect);
        self.history.push(decision);
        self.foreground_apps.push(self.observation.foreground_app());
        self.earlier_screens.push(ScreenSummary::of(&self.observation.dump).into());
        self.previous.replace(mem::replace(&mut self.observation, next))
    }

    /// Keeps the screenshot of `older`, the screen before [`Turn::previous`], for a policy that reads the latest
    /// `screenshots`.
    pub fn remember(&mut self, older: &Observation, screenshots: usize) {
        self.older_screenshots.push(older.screenshot.clone());
        let surplus = self.older_screenshots.len().saturating_sub(screenshots.saturating_sub(2));
        self.older_screenshots.drain(..surplus);
    }

    /// The screenshot that the decision with this index was made on, if the turn still has it.
    pub fn screenshot_at(&self, step: usize) -> Option<&Screenshot> {
        match self.history.len().checked_sub(step)? {
            0 => self.observation.screenshot.as_ref(),
            1 => self.previous.as_ref()?.screenshot.as_ref(),
            age => self.older_screenshots.iter().nth_back(age - 2)?.as_ref(),
        }
    }
}

/// A turn with its right answer.
#[derive(Clone, Debug)]
pub struct Example {
    /// What the policy is shown.
    pub turn: Turn,
    /// Why the action is right.
    pub rationale: Rationale,
    /// The right action.
    pub action: Action,
}

impl Example {
    /// The right answer as a policy would give it.
    pub fn answer(&self) -> Decision {
        Decision::reasoned(self.rationale.clone(), self.action.clone(), &self.turn.observation.dump)
    }
}
