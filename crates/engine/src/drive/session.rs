//! A phone in use: its screen now, the screen that the caller knows, and the episode under way.

use std::mem;

use anyhow::{Result, anyhow};
use tapwright_agent::{Action, Decision, Environment, Observation, Phone};

use super::device::Device;
use super::driver::DriveConfig;
use super::listing::Listing;
use super::loading::{Loaded, is_loading, observe_loaded};
use super::recording::{CALLER, Destination, Recording};
use super::target::Finder;
use crate::episode::SAVED_IMAGE_SIDE;
use crate::hooks::Hooks;

/// A longer episode could not be read back, so the steps after these begin another.
const MOST_STEPS: usize = 500;

pub struct Session {
    pub config: DriveConfig,
    pub hooks: Hooks,
    /// `None` until the phone is needed, and after it has failed.
    pub device: Option<Device>,
    pub apps: Vec<String>,
    /// The last look.
    pub screen: Option<Observation>,
    /// Of that look.
    pub now: Listing,
    /// As of the last answer.
    pub shown: Listing,
    pub recording: Recording,
    /// What the phone has warned of since the last answer.
    pub warnings: Vec<String>,
    destination: Option<Destination>,
    /// A phone that comes back is not set up again, which would undo the caller's work.
    is_set_up: bool,
    is_saved: bool,
}

impl Session {
    pub fn new(config: DriveConfig, hooks: &Hooks) -> Result<Self> {
        let destination = config.out.as_deref().map(|out| Destination::new(out, config.episode.overwrite));
        Ok(Self {
            destination: destination.transpose()?,
            config,
            hooks: hooks.clone(),
            device: None,
            apps: Vec::new(),
            screen: None,
            now: Listing::default(),
            shown: Listing::default(),
            recording: Recording::default(),
            warnings: Vec::new(),
            is_set_up: false,
            is_saved: true,
        })
    }

    /// The phone, which is opened and set up if it has not been.
    pub async fn device(&mut self) -> Result<&mut Device> {
        if self.device.is_none() {
            let (mut device, task) = Device::open(&self.config, &self.hooks)?;
            if !self.is_set_up {
                self.recording.instruction = match &task {
                    Some(task) => Some(device.reset(task).await?),
                    None => self.config.task.clone(),
                };
                self.recording.task = task;
            }
            self.apps = device.apps().await?;
            (self.device, self.is_set_up) = (Some(device), true);
        }
        Ok(self.device.as_mut().expect("it has just been opened"))
    }

    /// Lets go of a phone that has failed. What it shows when it comes back is unknown, and nothing can judge it.
    pub fn disconnect(&mut self) {
        (self.device, self.screen, self.recording.task) = (None, None, None);
    }

    /// Of the screenshots that the episode keeps.
    pub fn image_side(&self) -> Option<u32> {
        self.destination.as_ref().map(|_| SAVED_IMAGE_SIDE)
    }

    /// Looks at the screen, since it may have changed by itself or under a user's finger.
    pub async fn refresh(&mut self, image_side: Option<u32>) -> Result<()> {
        let loaded = self.observe(image_side).await?;
        self.arrive(loaded);
        Ok(())
    }

    /// Does `action` on the last look's screen, and looks again. It is an error if the phone says that it did nothing.
    pub async fn step(&mut self, action: Action) -> Result<()> {
        let before = self.last_look().clone();
        let mut decision = Decision::new("", action, &before.dump);
        self.device().await?.act(&decision.input()).await?;
        let mut loaded = self.observe(None).await;
        decision.no_effect = loaded.as_mut().ok().and_then(|it| it.observation.no_effect.take());
        let no_effect = decision.no_effect.clone();
        // A demonstration must not teach a step that went nowhere.
        if no_effect.is_none() || loaded.as_ref().is_ok_and(|it| it.observation.dump.xml() != before.dump.xml()) {
            self.record(before, decision, CALLER);
        }
        self.arrive(loaded.map_err(|error| error.context("the action was sent, but its result is unknown"))?);
        no_effect.map_or(Ok(()), |why| Err(anyhow!(why)))
    }

    pub fn last_look(&self) -> &Observation {
        self.screen.as_ref().expect("every request begins with a look")
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { dump: &self.last_look().dump, now: &self.now, shown: &self.shown }
    }

    pub fn record(&mut self, screen: Observation, decision: Decision, player: &str) {
        self.recording.push(screen, decision, player);
        self.is_saved = false;
    }

    /// Takes `screen` as the last look.
    pub fn see(&mut self, screen: Observation) {
        let is_new = |warning: &&String| self.screen.as_ref().is_none_or(|last| !last.warnings.contains(warning));
        self.warnings.extend(screen.warnings.iter().filter(is_new).cloned());
        self.now = self.now.next(&screen);
        self.screen = Some(screen);
    }

    /// Writes the episode so far, if it has new steps.
    pub fn save(&mut self) -> Result<()> {
        if let Some((destination, end)) = self.destination.as_mut().zip(self.screen.as_ref())
            && !self.is_saved
            && !self.recording.is_empty()
        {
            self.recording.save(&self.recording.episode(end, &self.apps), destination)?;
            self.is_saved = true;
        }
        if self.recording.len() >= MOST_STEPS {
            self.recording = Recording::default();
        }
        Ok(())
    }

    /// Ends the episode with `ending`, which is `Finish` or `Take Over`. Gives the score, if the task has a check.
    pub async fn end_episode(&mut self, ending: Action) -> Result<Option<f32>> {
        let score = self.score(&ending).await?;
        self.conclude(ending, score)?;
        Ok(score)
    }

    /// The caller has gone without a word. Its episode counts as finished only if the task's check says so.
    pub async fn close(&mut self) -> Result<()> {
        self.save()?;
        if self.recording.is_empty() {
            return Ok(());
        }
        let finish = self.recording.claim.as_ref().map_or(Action::Finish { message: None }, |it| it.action.clone());
        let score = self.score(&finish).await?;
        if score == Some(1.0) || self.recording.claim.is_some() {
            return self.conclude(finish, score);
        }
        if let Some(path) = &self.recording.path {
            let path = path.display();
            self.hooks.info(format_args!("saved {path}; it never reached `finish`, so training leaves it out"));
        }
        Ok(())
    }

    async fn score(&mut self, ending: &Action) -> Result<Option<f32>> {
        let Some(device) = self.device.as_mut().filter(|_| self.recording.task.is_some()) else { return Ok(None) };
        device.act(ending).await?;
        let has_finished = matches!(ending, Action::Finish { .. });
        Ok(Some(if has_finished { device.score().await? } else { device.score_giving_up().await? }))
    }

    fn conclude(&mut self, ending: Action, score: Option<f32>) -> Result<()> {
        let Some(end) = &self.screen else { return Ok(()) };
        // As a claim it is no step yet, so the caller can try again if the file cannot be written.
        self.recording.claim = Some(Decision::new("", ending, &end.dump));
        let mut episode = self.recording.episode(end, &self.apps);
        if let Some((score, device)) = score.zip(self.device.as_ref()) {
            episode.set_score(score);
            episode.explain(device.findings(&episode));
        }
        if let Some(destination) = &mut self.destination {
            self.recording.save(&episode, destination)?;
        }
        mem::take(&mut self.recording).path.inspect(|path| self.hooks.info(format_args!("saved {}", path.display())));
        Ok(())
    }

    async fn observe(&mut self, image_side: Option<u32>) -> Result<Loaded> {
        let image_side = image_side.max(self.image_side());
        // A spinner that has outlasted the waits must not hold up every later call.
        let is_stuck = self.screen.as_ref().is_some_and(|screen| is_loading(&screen.dump));
        let device = self.device().await?;
        Ok(match is_stuck {
            true => Loaded { observation: device.observe(image_side).await?, waited_on: Vec::new() },
            false => observe_loaded(device, image_side).await?,
        })
    }

    fn arrive(&mut self, Loaded { observation, waited_on }: Loaded) {
        for screen in waited_on {
            let wait = Decision::new("", Action::Wait, &screen.dump);
            self.record(screen, wait, CALLER);
        }
        self.see(observation);
    }
}
