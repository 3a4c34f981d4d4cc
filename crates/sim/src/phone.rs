//! The simulator as a [`Phone`] and an [`Environment`].

mod inspect;
mod verdict;

use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Screenshot, Task};
use tapwright_screen::{Dump, Size};

use crate::apps;
use crate::instance::Instance;
use crate::os::{Device, System};
use crate::tasks::Goal;

/// A simulated Android phone. The same seed or task and the same actions always give the same screens.
pub struct SimPhone {
    device: Device,
    /// What it started from, which is cheaper to keep than that state.
    origin: Origin,
    goal: Option<Goal>,
    /// The message of `Finish`.
    answer: String,
    has_given_up: bool,
}

enum Origin {
    Seed(u64),
    Task(Task),
}

impl SimPhone {
    /// A phone at its home screen, with every coded app and no task. The seed decides its size, its look and its data.
    pub fn new(seed: u64) -> Self {
        Self::of(apps::boot(seed, true), Origin::Seed(seed), None)
    }

    pub(crate) fn set_up(instance: Instance, task: &Task) -> Self {
        Self::of(instance.start, Origin::Task(task.clone()), Some(instance.goal))
    }

    fn of(start: System, origin: Origin, goal: Option<Goal>) -> Self {
        Self { device: Device::new(start), origin, goal, answer: String::new(), has_given_up: false }
    }

    pub(crate) fn goal(&self) -> Result<&Goal, Fault> {
        self.goal.as_ref().ok_or_else(|| Fault::Task("the phone was given none".to_owned()))
    }

    /// What `uiautomator dump` would write now.
    pub fn xml(&self) -> String {
        self.device.screen.window.xml()
    }

    /// The screen's pixels, with a longer side of at most `side`.
    pub fn screenshot(&self, side: u32) -> Screenshot {
        let size = self.screen_size();
        self.device.screen.window.screenshot(side.clamp(1, size.width.max(size.height)))
    }

    /// In pixels. It changes with each reset.
    pub fn screen_size(&self) -> Size {
        self.device.screen.window.display.size
    }

    /// Pixels per dp.
    pub fn density(&self) -> f32 {
        self.device.screen.window.display.density
    }

    /// The name and the package of each app of [`Phone::apps`], in that order.
    pub fn packages(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.device.system.world.apps().map(|app| (app.name, app.package))
    }

    /// The package of the app in front, which may be the launcher.
    pub fn foreground_package(&self) -> &'static str {
        self.device.system.process().info.package
    }

    /// The text that `Type` would replace; `None` if no field has the focus.
    pub fn focused_text(&self) -> Option<String> {
        self.device.focused_text()
    }

    #[cfg(test)]
    pub(crate) fn system(&self) -> &System {
        &self.device.system
    }
}

impl Phone for SimPhone {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        let size = self.screen_size();
        // A dialog's dump does not tell the size of the screen.
        let dump = Dump::parse(&self.xml()).map_err(|error| Fault::Phone(error.to_string()))?.with_screen(size);
        let screenshot = image_side.map(|side| self.screenshot(side));
        let mut observation = Observation::new(dump, screenshot);
        observation.app = Some(self.device.system.process().info.name.to_owned());
        observation.no_effect = self.device.no_effect.clone();
        Ok(observation)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        if let Action::Finish { message } = action {
            self.answer = message.clone().unwrap_or_default();
        }
        self.has_given_up = matches!(action, Action::TakeOver { .. });
        self.device.act(action);
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(self.device.system.world.apps().map(|app| app.name.to_owned()).collect())
    }
}

impl Environment for SimPhone {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let instance = Instance::new(task)?;
        let instruction = instance.instruction.clone();
        *self = Self::set_up(instance, task);
        Ok(instruction)
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        Ok(self.goal()?.is_met(&self.device.system, &self.answer).into())
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        Ok(self.goal()?.allows_giving_up(&self.device.system).into())
    }
}
