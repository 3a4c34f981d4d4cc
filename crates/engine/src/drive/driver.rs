//! Takes requests, and words the answers.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pollster::block_on;
use tapwright_agent::Fault;
use tapwright_screen::{Element, Flag, Rect};

use super::device::plan;
use super::entry::quoted;
use super::loading::is_loading;
use super::request::{Answer, MarkedScreenshot, Request};
use super::session::Session;
use super::target::Refusal;
use crate::episode::EpisodeConfig;
use crate::error::UsageError;
use crate::hooks::Hooks;
use crate::policy::LoadedPolicy;

/// The longer side of an answer's screenshot. Ordinary text is still legible.
const IMAGE_SIDE: u32 = 800;

/// What a [`Driver`] drives. The default is the simulator, with `nano` for [`Request::RunTask`].
#[derive(Clone, Debug, Default)]
pub struct DriveConfig {
    /// The first episode's task, which is set up and judged as [`RunConfig::text`](crate::RunConfig::text) is.
    pub task: Option<String>,
    /// Decides the simulated phone, and a template's parameters.
    pub seed: u64,
    /// Saves the episodes as this ZIP file and numbered ones beside it, or in this folder.
    pub out: Option<PathBuf>,
    /// The policy and the phone. Each request has its own limit of steps.
    pub episode: EpisodeConfig,
}

/// One phone, and the ids that its elements have been given.
pub struct Driver {
    session: Session,
    policy: LoadedPolicy,
}

impl Driver {
    /// A real phone is opened by the first request, so it may be plugged in later.
    pub fn open(config: DriveConfig, hooks: &Hooks) -> Result<Self> {
        ensure!(config.task.as_ref().is_none_or(|task| !task.trim().is_empty()), UsageError::new("--task is empty"));
        config.episode.catalogue()?;
        let is_simulated = match plan(&config, hooks) {
            Ok(plan) => plan.is_none(),
            Err(error) if error.is::<tapwright_pool::Error>() => {
                hooks.warn(format_args!("{error:#}; each call will look for the phone again"));
                false
            }
            Err(error) => return Err(error),
        };
        let mut driver = Self { policy: config.episode.policy.open(hooks)?, session: Session::new(config, hooks)? };
        if is_simulated {
            block_on(driver.session.device())?;
        }
        Ok(driver)
    }

    /// Whether [`Request::Finish`] has a use, because episodes are saved or judged.
    pub fn has_episodes(&self) -> bool {
        self.session.config.out.is_some() || self.session.config.task.is_some()
    }

    /// Carries `request` out, and saves the episode so far. Waiting and the policy stop once `is_cancelled`.
    pub fn call(&mut self, request: &Request, is_cancelled: &dyn Fn() -> bool) -> Answer {
        let outcome = block_on(self.carry_out(request, is_cancelled));
        let session = &mut self.session;
        let mut lines = vec![outcome.as_ref().map_or_else(|error| format!("{error:#}"), String::clone)];
        if let Err(error) = session.save() {
            session.hooks.warn(format_args!("the episode is not saved: {error:#}"));
            lines.push(format!("The episode is not saved: {error:#}"));
        }
        lines.extend(session.warnings.drain(..).map(|warning| format!("Warning: {}", quoted(&warning))));

        let error = outcome.err();
        let is_lost = |fault: &Fault| matches!(fault, Fault::Phone(_));
        if error.as_ref().and_then(|error| error.downcast_ref()).is_some_and(is_lost) {
            session.disconnect();
        }
        let refusal = error.as_ref().and_then(|error| error.downcast_ref::<Refusal>());
        let wants_whole = matches!(request, Request::Look { .. }) || refusal.is_some_and(|it| !it.has_candidates);
        let expects_change = error.is_none() && !matches!(request, Request::WaitFor { .. } | Request::Finish { .. });
        lines.extend(self.screen_lines(wants_whole, expects_change));

        let wants_image = error.is_none() && *request == Request::Look { screenshot: true };
        let screenshot = if wants_image { self.screenshot() } else { None };
        lines.extend((wants_image && screenshot.is_none()).then(|| "The phone gave no screenshot.".to_owned()));
        lines.retain(|line| !line.is_empty());
        Answer { text: lines.join("\n"), is_error: error.is_some(), screenshot }
    }

    /// Tells it that the last answer never reached the caller. The next one then lists the whole screen.
    pub fn forget_answer(&mut self) {
        self.session.shown.forget_page();
    }

    /// Judges the last episode where the task has a check, saves it, and lets go of the phone.
    pub fn close(mut self) -> Result<()> {
        block_on(self.session.close())
    }

    async fn carry_out(&mut self, request: &Request, is_cancelled: &dyn Fn() -> bool) -> Result<String> {
        let session = &mut self.session;
        match request {
            Request::Look { screenshot } => {
                session.refresh(screenshot.then_some(IMAGE_SIDE)).await?;
                let task = session.recording.instruction.as_ref().filter(|_| session.config.task.is_some());
                Ok(task.map(|task| format!("The user's task: {}", quoted(task))).unwrap_or_default())
            }
            Request::Tap { element, at, long } => session.tap(element, *at, *long).await,
            Request::Type { text, element, enter } => session.type_text(text, element.as_deref(), *enter).await,
            Request::Swipe { direction, distance, element } => {
                session.swipe(*direction, *distance, element.as_deref()).await
            }
            Request::Key(key) => session.press(*key).await,
            Request::Launch { app } => session.launch(app).await,
            Request::WaitFor { text, gone, timeout } => session.wait_for(text, *gone, *timeout, is_cancelled).await,
            Request::RunTask { task, max_steps } => {
                session.run_task(&self.policy, task, *max_steps, is_cancelled).await
            }
            Request::Finish { task, answer, give_up } => {
                session.finish(task.as_deref(), answer.as_deref(), *give_up).await
            }
        }
    }

    /// Brings the caller up to date with the last look.
    fn screen_lines(&mut self, wants_whole: bool, expects_change: bool) -> Vec<String> {
        let Session { screen: Some(screen), now, shown, .. } = &mut self.session else { return Vec::new() };
        let view = if wants_whole { Some(now.whole()) } else { now.since(shown) };
        let remark = match view {
            _ if now.entries.is_empty() => {
                "The screen describes no elements. Use `look` with a screenshot, and `tap` on @0 with `at`."
            }
            _ if is_loading(&screen.dump) => "The page is still loading.",
            None if expects_change && now.has_moved_since(shown) => "The elements moved, and none changed.",
            None if expects_change => "No element changed.",
            _ => "",
        };
        shown.clone_from(now);
        vec![remark.to_owned(), view.unwrap_or_default()]
    }

    fn screenshot(&self) -> Option<MarkedScreenshot> {
        let screen = self.session.last_look();
        let image = screen.screenshot.as_ref()?.downscaled(IMAGE_SIDE);
        let on_image = |bounds: Rect| bounds.to_relative(screen.dump.screen()).to_pixels(image.size());
        // A mark on a mere text would hide it, and the text already tells which line it has.
        let needs_mark = |it: &Element| it.is_control() || it.flags.has(Flag::Scrollable) || it.text.is_empty();
        let marked = self.session.now.entries.iter().filter(|it| it.element.is_reachable() && needs_mark(&it.element));
        let marks = marked.map(|entry| (entry.id, on_image(entry.element.bounds))).collect();
        Some(MarkedScreenshot { image, marks })
    }
}
