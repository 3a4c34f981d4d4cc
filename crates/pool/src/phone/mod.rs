//! A real phone or an emulator as a [`Phone`].

mod apps;
mod keyboard;
mod screen;
mod seen;

use std::time::Duration;

use apps::Apps;
use keyboard::Keyboard;
use seen::Seen;
use tapwright_agent::{Action, Fault, Observation, Phone};
use tapwright_screen::Rect;

use crate::adb::Shell;
use crate::error::excerpt;
use crate::{Adb, Error};

/// The paper's.
const WAIT_SECONDS: u32 = 3;
const LONG_PRESS_MILLISECONDS: u32 = 1000;
const SWIPE_MILLISECONDS: u32 = 400;

/// How a phone is driven.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PhoneSettings {
    /// For each command. 30 s by default, since a dump may wait 10 s for a still screen.
    pub time_limit: Duration,
    /// The pause after each action, so that the screenshot shows no animation. 0.8 s by default.
    pub settle: Duration,
    /// Whether it is a fault if the phone gives no dump of a still screen. By default the screenshot alone will do, but
    /// an episode that is scored would then blame the policy for the phone.
    pub needs_dumps: bool,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self { time_limit: Duration::from_secs(30), settle: Duration::from_millis(800), needs_dumps: false }
    }
}

/// A phone that adb reaches. It installs nothing, and leaves no file and no changed setting.
pub struct AdbPhone {
    pub(crate) shell: Shell,
    settings: PhoneSettings,
    keyboard: Keyboard,
    apps: Option<Apps>,
    /// Of the last look, if there was one.
    seen: Option<Seen>,
    /// What the last action typed, for the next look to confirm.
    typed: Option<String>,
    /// Why the last action did nothing, for the next look.
    no_effect: Option<String>,
}

impl AdbPhone {
    /// The phone with this serial, once it has answered.
    pub fn open(adb: &Adb, serial: &str, settings: PhoneSettings) -> Result<Self, Error> {
        adb.ensure_server()?;
        let shell = Shell { adb: adb.clone(), serial: serial.to_owned(), time_limit: settings.time_limit };
        let keyboard = Keyboard::new(shell.clone());
        let phone = Self { shell, settings, keyboard, apps: None, seen: None, typed: None, no_effect: None };
        phone.check_health()?;
        Ok(phone)
    }

    /// Whether ADBKeyboard is installed, without which only ASCII on one line can be typed.
    pub fn has_adb_keyboard(&self) -> Result<bool, Error> {
        self.keyboard.is_installed()
    }

    /// Sends a key that does nothing, to see whether the phone takes input.
    pub fn check_input(&self) -> Result<(), Error> {
        self.shell.read("input keyevent KEYCODE_UNKNOWN").map(drop)
    }

    /// Whether this is Tapwright's simulator behind adb.
    pub(crate) fn is_simulated(&self) -> Result<bool, Error> {
        Ok(self.shell.read("getprop ro.hardware")? == "tapwright")
    }

    /// Whether it answers, and has booted.
    pub(crate) fn check_health(&self) -> Result<(), Error> {
        let time_limit = self.settings.time_limit.min(Duration::from_secs(10));
        let state =
            Shell { time_limit, ..self.shell.clone() }.read("getprop sys.boot_completed; getprop init.svc.bootanim")?;
        // The second is empty where the animation is turned off.
        match state.split_whitespace().collect::<Vec<_>>()[..] {
            ["1"] | ["1", "stopped"] => Ok(()),
            _ => Err(self.shell.problem("is still booting")),
        }
    }

    /// Drops what it remembers of a phone that was changed behind its back.
    pub(crate) fn forget(&mut self) {
        (self.apps, self.seen, self.typed, self.no_effect) = (None, None, None, None);
    }

    pub(crate) fn look(&mut self, picture_side: Option<u32>) -> Result<Observation, Error> {
        let mut observation = screen::look(&self.shell, picture_side, self.settings.needs_dumps)?;
        observation.app = observation.front().package.as_deref().map(apps::name_of);
        let (before, seen) = (self.seen.take(), Seen::of(&observation));
        if let Some((typed, before)) = self.typed.take().zip(before) {
            self.no_effect = seen.why_untyped(&before, &typed);
            if let Some(field) = seen.field.as_ref().filter(|field| !keyboard::shows(field, &typed)) {
                let (field, typed) = (excerpt(field), excerpt(&typed));
                observation.warnings.push(format!("the field shows \"{field}\" after \"{typed}\" was typed"));
            }
        }
        observation.no_effect = self.no_effect.take();
        self.seen = Some(seen);
        Ok(observation)
    }

    pub(crate) fn carry_out(&mut self, action: &Action) -> Result<(), Error> {
        self.no_effect = None;
        let at = |area: &Rect| format!("{} {}", area.centre().0, area.centre().1);
        let command = match action {
            Action::Tap { element } => format!("input tap {}", at(element)),
            Action::LongPress { element } => format!("input swipe {0} {0} {LONG_PRESS_MILLISECONDS}", at(element)),
            // One after the other they would be too far apart where `input` takes long to start.
            Action::DoubleTap { element } => format!("input tap {0} & sleep 0.1; input tap {0}", at(element)),
            Action::Swipe { .. } | Action::SwipeBetween { .. } => {
                let [start, end] = action.finger_path(self.seen()?.screen).expect("a swipe has a path");
                format!("input swipe {} {} {} {} {SWIPE_MILLISECONDS}", start.0, start.1, end.0, end.1)
            }
            Action::Type { text } => {
                let old_length = self.seen()?.field.as_ref().map(|old| old.encode_utf16().count());
                if let Err(why) = self.keyboard.replace(old_length, text)? {
                    self.no_effect = Some(why);
                    return Ok(());
                }
                self.typed = Some(text.clone());
                "true".to_owned()
            }
            Action::Launch { app } => match self.launch_command(app)? {
                Ok(command) => command,
                Err(why) => {
                    self.no_effect = Some(why);
                    return Ok(());
                }
            },
            Action::Back => "input keyevent KEYCODE_BACK".to_owned(),
            Action::Home => "input keyevent KEYCODE_HOME".to_owned(),
            Action::Enter => "input keyevent KEYCODE_ENTER".to_owned(),
            Action::Wait => return self.pause(WAIT_SECONDS),
            _ => return Ok(()),
        };
        self.run_and_settle(&command)
    }

    /// Opens an app that must be there.
    pub(crate) fn launch(&mut self, app: &str) -> Result<(), Error> {
        let command = self.launch_command(app)?.map_err(Error::Task)?;
        self.run_and_settle(&command)
    }

    fn launch_command(&mut self, app: &str) -> Result<Result<String, String>, Error> {
        // The episode may have installed it.
        self.apps.take_if(|apps| apps.launch_command(app).is_err());
        Ok(self.installed()?.launch_command(app))
    }

    fn run_and_settle(&self, command: &str) -> Result<(), Error> {
        self.shell.read(&format!("{command} && sleep {}", self.settings.settle.as_secs_f32())).map(drop)
    }

    pub(crate) fn app_names(&mut self) -> Result<Vec<String>, Error> {
        Ok(self.installed()?.names())
    }

    /// On the phone, so that a simulated one need not spend the time.
    fn pause(&self, seconds: u32) -> Result<(), Error> {
        let time_limit = self.settings.time_limit + Duration::from_secs(seconds.into());
        Shell { time_limit, ..self.shell.clone() }.read(&format!("sleep {seconds}")).map(drop)
    }

    fn seen(&mut self) -> Result<&Seen, Error> {
        if self.seen.is_none() {
            self.look(None)?;
        }
        Ok(self.seen.as_ref().expect("a look notes what it saw"))
    }

    fn installed(&mut self) -> Result<&Apps, Error> {
        match &mut self.apps {
            Some(apps) => Ok(apps),
            none => Ok(none.insert(Apps::of(&self.shell)?)),
        }
    }
}

impl Phone for AdbPhone {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        Ok(self.look(picture_side)?)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        Ok(self.carry_out(action)?)
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(self.app_names()?)
    }
}
