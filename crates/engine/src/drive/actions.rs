//! The requests that the caller decides itself. Each gives a sentence on what was done.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tapwright_agent::{Action, Direction, Distance, Fault, Phone};
use tapwright_screen::Flag;

use super::entry::quoted;
use super::request::Key;
use super::session::Session;
use super::target::{Purpose, Refusal, SCREEN, folded};

/// The length of `Wait`, which passes at once on the simulator.
const WAIT: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Session {
    pub async fn tap(&mut self, name: &str, at: Option<[f32; 2]>, is_long: bool) -> Result<String> {
        ensure!(at.iter().flatten().all(|it| (0.0..=100.0).contains(it)), "`at` takes two percentages from 0 to 100");
        self.refresh(None).await?;
        let (element, words) = self.finder().area(name, at)?;
        self.step(if is_long { Action::LongPress { element } } else { Action::Tap { element } }).await?;
        Ok(format!("{} {words}.", if is_long { "Long-pressed" } else { "Tapped" }))
    }

    pub async fn type_text(&mut self, text: &str, field: Option<&str>, enter: bool) -> Result<String> {
        self.refresh(None).await?;
        if let Some(field) = field {
            self.focus(field).await?;
        }
        match self.step(Action::Type { text: text.to_owned() }).await {
            Err(error) if !error.is::<Fault>() && self.focused_field().is_none() => {
                let advice = if field.is_some() { "The tap was lost; call again" } else { "Name one as `element`" };
                bail!(Refusal::new(format!("{error}. {advice}."), self.finder().usable(Purpose::Type)))
            }
            typed => typed?,
        }
        if enter {
            self.step(Action::Enter).await?;
        }
        Ok(if enter { "Typed, and pressed Enter." } else { "Typed." }.to_owned())
    }

    pub async fn swipe(&mut self, direction: Direction, distance: Distance, name: Option<&str>) -> Result<String> {
        let element = match name.filter(|name| name.trim() != SCREEN) {
            Some(name) => {
                self.refresh(None).await?;
                Some(self.finder().element(name, Purpose::Swipe)?.element.bounds)
            }
            None => self.prepare().await.map(|()| None)?,
        };
        self.step(Action::Swipe { direction, distance, element }).await?;
        Ok("Swiped.".to_owned())
    }

    pub async fn press(&mut self, key: Key) -> Result<String> {
        self.prepare().await?;
        let action = match key {
            Key::Back => Action::Back,
            Key::Home => Action::Home,
            Key::Enter => Action::Enter,
        };
        self.step(action).await?;
        Ok(format!("Pressed {key:?}."))
    }

    pub async fn launch(&mut self, app: &str) -> Result<String> {
        self.prepare().await?;
        match self.step(Action::Launch { app: app.to_owned() }).await {
            Err(error) if !error.is::<Fault>() => {
                self.apps = self.device().await?.apps().await?;
                bail!("{error}. The apps are {}.", Vec::from_iter(self.apps.iter().map(|it| quoted(it))).join(", "))
            }
            launched => launched.map(|()| "Launched.".to_owned()),
        }
    }

    pub async fn wait_for(
        &mut self,
        text: &str,
        gone: bool,
        timeout: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<String> {
        let (wanted, label, start) = (folded(text), quoted(text), Instant::now());
        ensure!(!wanted.is_empty(), "`text` is empty");
        ensure!(timeout <= LONGEST_WAIT, "`timeout` is at most {} seconds", LONGEST_WAIT.as_secs());
        self.refresh(None).await?;
        let mut waited = Duration::ZERO;
        loop {
            let mut in_sight = self.now.entries.iter().filter(|it| !it.element.flags.has(Flag::Covered));
            match (in_sight.find(|it| folded(&it.element.text).contains(&wanted)), gone) {
                (Some(entry), false) => return Ok(format!("Found {entry}")),
                // A screen without a dump has no labels, whatever it shows.
                (None, true) if self.last_look().has_dump() => return Ok(format!("{label} is gone.")),
                _ => {}
            }
            if waited.max(start.elapsed()) >= timeout || is_cancelled() {
                let outcome = if gone { "has not gone" } else { "has not appeared" };
                bail!("{label} {outcome} within {} s.", timeout.as_secs_f32());
            }
            self.step(Action::Wait).await?;
            waited += WAIT;
        }
    }

    pub async fn finish(&mut self, task: Option<&str>, answer: Option<&str>, gives_up: bool) -> Result<String> {
        self.refresh(None).await?;
        let task = task.map(str::trim).filter(|it| !it.is_empty());
        if self.recording.task.is_none() {
            ensure!(!self.recording.is_empty() || answer.is_some(), "Nothing has been done, so there is no episode.");
            let instruction =
                task.or(self.recording.instruction.as_deref()).context("Say in `task` what was to be done.")?;
            self.recording.instruction = Some(instruction.to_owned());
        }
        let ending = match answer.map(str::to_owned) {
            message if !gives_up => Action::Finish { message },
            message => message.map_or_else(Action::give_up, |message| Action::TakeOver { message }),
        };
        let verdict = match self.end_episode(ending).await? {
            Some(1.0) => " The task's check passed.",
            Some(_) => " The task's check failed.",
            None => "",
        };
        Ok(format!("The episode is over.{verdict}"))
    }

    /// Before an action that names no element. A look at a real phone takes seconds, so one is taken only for the record.
    async fn prepare(&mut self) -> Result<()> {
        if self.screen.is_none() || self.image_side().is_some() { self.refresh(None).await } else { Ok(()) }
    }

    async fn focus(&mut self, name: &str) -> Result<()> {
        let field = self.finder().element(name, Purpose::Type)?.clone();
        let (had_focus, last_id) = (self.focused_field(), self.now.last_id);
        if had_focus == Some(field.id) {
            return Ok(());
        }
        self.step(Action::Tap { element: field.element.bounds }).await?;
        // A search bar opens a page with a field of its own. But after a lost tap, the text would replace another's.
        let is_astray = self.focused_field().is_some_and(|id| id != field.id && id <= last_id);
        ensure!(!is_astray, "{field} did not take the focus, so nothing was typed. Call again.");
        Ok(())
    }

    fn focused_field(&self) -> Option<usize> {
        let mut fields = self.now.entries.iter().filter(|it| it.element.flags.has(Flag::Editable));
        fields.find(|it| it.element.flags.has(Flag::Focused)).map(|it| it.id)
    }
}
