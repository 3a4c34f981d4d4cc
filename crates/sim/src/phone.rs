//! The simulator as a [`Phone`] and an [`Environment`].

mod inspect;
mod variants;
mod verdict;

use tapwright_agent::{Action, Environment, Fault, Language, Observation, Phone, Screenshot, Task};
use tapwright_screen::{Dump, Size};

pub use self::variants::Control;
use crate::apps;
use crate::described::{DescribedApp, named_apps};
use crate::instance::Instance;
use crate::os::{Device, DeviceConfig, System, World};
use crate::tasks::Goal;
use crate::tasks::words::has_chinese;
use crate::varied::Withheld;

/// A simulated Android phone. The same seed or task and the same actions always give the same screens.
#[derive(Clone)]
pub struct SimPhone {
    device: Device,
    /// The apps as they were at first.
    start: World,
    goal: Option<Goal>,
    /// The message of `Finish`.
    answer: String,
    has_given_up: bool,
    withheld: Withheld,
}

/// The described apps come first, so that Launch prefers them to a coded app of the same name.
fn boot(seed: u64, language: Language, described: &[&'static DescribedApp]) -> System {
    let mut system = apps::boot(seed, true);
    if !described.is_empty() {
        system.config = DeviceConfig::new(seed, language);
        let first = World::LAUNCHER + 1;
        system.world.0.splice(first..first, described.iter().map(|app| app.install(seed, &system.config)));
    }
    system
}

impl SimPhone {
    /// A phone at its home screen, with every coded app and no task. The seed decides its size, its look and its data.
    pub fn new(seed: u64) -> Self {
        Self::with_apps(seed, Language::En, Vec::new())
    }

    /// The same with described `apps` too, whose interface is in `language`.
    pub fn with_apps(seed: u64, language: Language, apps: Vec<&'static DescribedApp>) -> Self {
        Self::of(boot(seed, language, &apps), None)
    }

    /// For `text` that is no task: with the user's `own` apps, and the described apps that the text names. They are in
    /// Chinese if the text is.
    pub fn for_text(text: &str, seed: u64, language: Language, own: &[&'static DescribedApp]) -> Self {
        let built_in = named_apps(text, own).into_iter().filter(|app| app.file().is_none());
        let language = if has_chinese(text) { Language::Zh } else { language };
        Self::with_apps(seed, language, built_in.chain(own.iter().copied()).collect())
    }

    /// A phone in the first state of `task`, and the task's instruction.
    pub fn for_task(task: &Task) -> Result<(Self, String), Fault> {
        let instance = Instance::new(task)?;
        let instruction = instance.instruction.clone();
        Ok((Self::set_up(instance), instruction))
    }

    pub(crate) fn set_up(instance: Instance) -> Self {
        Self { withheld: instance.withheld, ..Self::of(instance.start, Some(instance.goal)) }
    }

    fn of(start: System, goal: Option<Goal>) -> Self {
        let (answer, has_given_up, withheld) = Default::default();
        Self { start: start.world.clone(), device: Device::new(start), goal, answer, has_given_up, withheld }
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
        let screenshot = image_side.filter(|_| !self.withheld.screenshots).map(|side| self.screenshot(side));
        let mut observation = Observation::new(dump, screenshot);
        observation.app = (!self.withheld.apps).then(|| self.device.system.process().info.name.to_owned());
        observation.no_effect = self.device.no_effect.clone();
        Ok(observation)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        if let Action::Finish { message } = action {
            self.answer = message.clone().unwrap_or_default();
        }
        self.has_given_up = matches!(action, Action::TakeOver { .. });
        self.device.act(action);
        self.goal.iter_mut().for_each(|goal| goal.advance(&self.device.system));
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(self.device.system.world.apps().filter(|_| !self.withheld.apps).map(|app| app.name.to_owned()).collect())
    }
}

impl Environment for SimPhone {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let instruction;
        (*self, instruction) = Self::for_task(task)?;
        Ok(instruction)
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        Ok(self.goal()?.is_met(&self.device.system, &self.answer).into())
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        Ok(self.goal()?.allows_giving_up(&self.device.system).into())
    }
}
