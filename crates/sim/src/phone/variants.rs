//! The same phone with something changed or broken, on which a recorded episode can be tried.

use tapwright_agent::{Action, Task};

use super::SimPhone;
use crate::described::{Described, DescribedApp, Missing, Plan};
use crate::os::{Device, System};
use crate::rng::derive_seed;
use crate::tasks::{Origin, Template};
use crate::ui::Touch;

/// One of an app's buttons, rows or options, whatever its look and its place.
#[derive(Clone, Debug)]
pub struct Control(Touch);

impl SimPhone {
    /// Gives it another screen size, theme and order of items, and four times the bad luck. The data, the labels and
    /// the task stay.
    pub fn vary(&mut self, seed: u64) {
        self.change(|system| system.vary(seed));
    }

    /// Makes the coded apps choose their labels anew, such as "Done" for "Save".
    pub fn reword(&mut self, seed: u64) {
        self.change(|system| system.config.style = derive_seed(system.config.style, &seed.to_string()));
    }

    /// The phone of a described app's task, without something that the task needs. `None` if the task needs no such
    /// thing, has several parts, or cannot be done anyway.
    pub fn lacking(task: &Task, missing: Missing) -> Option<Self> {
        let Origin::Described { app, kind } = Template::of(task)?.origin else { return None };
        Some(Self::set_up(Plan::new(app, kind, task).ok()?.lacking(missing)?.set_up()))
    }

    /// The app's control that `action` would use now. A button that only closes a dialog is none.
    pub fn control_of(&self, action: &Action) -> Option<Control> {
        let touch = self.device.screen.touch_at(action.touched()?.centre(), matches!(action, Action::LongPress { .. }));
        touch.filter(|touch| matches!(touch, Touch::Use(_) | Touch::Set(..))).cloned().map(Control)
    }

    /// Takes `control` off every screen.
    pub fn remove(&mut self, control: &Control) {
        self.change(|system| system.removed = Some(control.0.clone()));
    }

    /// From now on pages open and close as they should, but no app saves anything.
    pub fn lose_changes(&mut self) {
        self.change(|system| system.loses_changes = true);
    }

    /// Replaces the described app that has the id of `app`, and keeps the data that the new version has a place for.
    /// Call it before any action. The phone then has no task, since a goal is about one version. Returns whether the
    /// phone had another version of that app.
    pub fn update(&mut self, app: &'static DescribedApp) -> bool {
        let (spec, mut world) = (&app.spec, self.device.system.world.0.iter());
        let is_outdated = |old: &Described| old.spec.id == spec.id && !std::ptr::eq(old.spec, spec);
        let Some(at) = world.position(|process| process.app().is_some_and(is_outdated)) else { return false };
        self.goal = None;
        self.change(|system| {
            let process = &mut system.world.0[at];
            process.info.name = spec.name.label(system.config.language);
            let installed = &mut process.state_mut::<Described>().app;
            *installed = installed.updated(spec);
        });
        true
    }

    fn change(&mut self, change: impl FnOnce(&mut System)) {
        let mut system = self.device.system.clone();
        change(&mut system);
        self.device = Device::new(system);
    }
}
