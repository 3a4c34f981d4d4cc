//! Observations and actions as shell commands.

use std::time::Duration;

use tapwright_agent::no_effect::excerpt;
use tapwright_agent::{Action, Fault, Observation, Phone};
use tapwright_screen::Rect;

use crate::apps::{self, Apps};
use crate::error::PhoneError;
use crate::keyboard::{self, Keyboard};
use crate::screen::{self, Capture};
use crate::screen_state::ScreenState;
use crate::shell::{Runner, SavedKeyboard, Shell};

/// The length of MobileRL's `Wait`.
const WAIT: Duration = Duration::from_secs(3);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(10);
const LONG_PRESS_MILLISECONDS: u32 = 1000;
const SWIPE_MILLISECONDS: u32 = 400;

/// How a phone is driven.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PhoneSettings {
    /// For each command. 30 s by default, since a dump may wait 10 s for a still screen.
    pub timeout: Duration,
    /// The pause after each action, so that the screenshot shows no animation. 0.8 s by default.
    pub settle: Duration,
    /// Whether it is a fault if the phone gives no dump of a still screen. By default the screenshot alone will do, but
    /// an episode that is scored would then blame the policy for the phone.
    pub require_dump: bool,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(30), settle: Duration::from_millis(800), require_dump: false }
    }
}

/// A phone behind a [`Shell`]. It installs nothing, and leaves no file and no changed setting.
pub struct AdbPhone<S> {
    runner: Runner<S>,
    settings: PhoneSettings,
    keyboard: Keyboard,
    apps: Option<Apps>,
    last_screen: Option<ScreenState>,
    /// What the last action typed, for the next capture to confirm.
    typed: Option<String>,
    /// Why the last action did nothing, for the next capture.
    no_effect: Option<String>,
}

impl<S: Shell> AdbPhone<S> {
    /// The phone behind `shell`, once it has passed [`check_health`](Self::check_health).
    pub async fn open(shell: S, settings: PhoneSettings) -> Result<Self, S::Error> {
        let (runner, keyboard) = (Runner { shell, timeout: settings.timeout }, Keyboard::default());
        let phone = Self { runner, settings, keyboard, apps: None, last_screen: None, typed: None, no_effect: None };
        phone.check_health().await?;
        Ok(phone)
    }

    /// Fails unless the phone answers and has booted.
    pub async fn check_health(&self) -> Result<(), S::Error> {
        let command = "getprop sys.boot_completed; getprop init.svc.bootanim";
        let state = self.runner.read_within(command, self.settings.timeout.min(HEALTH_TIMEOUT)).await?;
        // The second is empty where the animation is turned off.
        match state.split_whitespace().collect::<Vec<_>>()[..] {
            ["1"] | ["1", "stopped"] => Ok(()),
            _ => Err(self.runner.shell.error(PhoneError::Booting)),
        }
    }

    /// Sends a key that does nothing, to see whether the phone takes input.
    pub async fn check_input(&self) -> Result<(), S::Error> {
        self.runner.read("input keyevent KEYCODE_UNKNOWN").await.map(drop)
    }

    /// Whether ADBKeyboard is installed, without which only ASCII on one line can be typed.
    pub async fn has_adb_keyboard(&self) -> Result<bool, S::Error> {
        keyboard::is_installed(&self.runner).await
    }

    /// Selects the user's keyboard again if typing was cut short: on this connection, or on an earlier one that gave
    /// `saved` to [`Shell::save_keyboard`]. A keyboard that the user has chosen since then stays.
    pub async fn restore_keyboard(&mut self, saved: Option<SavedKeyboard>) -> Result<(), S::Error> {
        self.keyboard.saved = self.keyboard.saved.take().or(saved);
        self.keyboard.recover(&self.runner).await
    }

    /// Drops the cached apps and screen, for a phone that something else has changed.
    pub fn forget(&mut self) {
        (self.apps, self.last_screen, self.typed, self.no_effect) = (None, None, None, None);
    }

    /// Reads the screen, as [`Phone::observe`] does.
    pub async fn capture(&mut self, image_side: Option<u32>) -> Result<Capture, S::Error> {
        let mut capture = screen::capture(&self.runner, image_side, self.settings.require_dump).await?;
        let observation = &mut capture.observation;
        observation.app = observation.foreground_app().package.as_deref().map(apps::name_of);
        let (before, now) = (self.last_screen.take(), ScreenState::of(observation));
        if let Some((typed, before)) = self.typed.take().zip(before) {
            self.no_effect = now.typing_failure(&before, &typed);
            if let Some(field) = now.field.as_ref().filter(|field| !keyboard::shows(field, &typed)) {
                let (field, typed) = (excerpt(field), excerpt(&typed));
                observation.warnings.push(format!("the field shows \"{field}\" after \"{typed}\" was typed"));
            }
        }
        observation.no_effect = self.no_effect.take();
        self.last_screen = Some(now);
        Ok(capture)
    }

    /// The bounds of the text field that had the focus at the last capture.
    pub fn focused_field(&self) -> Option<Rect> {
        self.last_screen.as_ref()?.field_bounds
    }

    /// Carries out `action`, as [`Phone::act`] does. If the phone cannot, this returns the reason in words for a
    /// model, which the next capture repeats as its [`Observation::no_effect`].
    pub async fn perform(&mut self, action: &Action) -> Result<Option<String>, S::Error> {
        self.no_effect = None;
        let at = |area: &Rect| format!("{} {}", area.centre().0, area.centre().1);
        let command = match action {
            Action::Tap { element } => Ok(format!("input tap {}", at(element))),
            Action::LongPress { element } => Ok(format!("input swipe {0} {0} {LONG_PRESS_MILLISECONDS}", at(element))),
            // One after the other they would be too far apart where `input` takes long to start.
            Action::DoubleTap { element } => Ok(format!("input tap {0} & sleep 0.1; input tap {0}", at(element))),
            Action::Swipe { .. } | Action::SwipeBetween { .. } => {
                let [start, end] = action.finger_path(self.last_screen().await?.screen).expect("a swipe has a path");
                Ok(format!("input swipe {} {} {} {} {SWIPE_MILLISECONDS}", start.0, start.1, end.0, end.1))
            }
            Action::Type { text } => {
                let old_length = self.last_screen().await?.field.as_ref().map(|old| old.encode_utf16().count());
                self.keyboard.replace_text(&self.runner, old_length, text).await?.map(|()| {
                    self.typed = Some(text.clone());
                    "true".to_owned()
                })
            }
            Action::Launch { app } => {
                // The episode may have installed it.
                self.apps.take_if(|apps| apps.launch_command(app).is_err());
                self.installed().await?.launch_command(app)
            }
            Action::Back => Ok("input keyevent KEYCODE_BACK".to_owned()),
            Action::Home => Ok("input keyevent KEYCODE_HOME".to_owned()),
            Action::Enter => Ok("input keyevent KEYCODE_ENTER".to_owned()),
            // Pauses run on the phone, so that a simulated one need not spend the time.
            Action::Wait => {
                self.runner.read_within(&format!("sleep {}", WAIT.as_secs()), self.settings.timeout + WAIT).await?;
                return Ok(None);
            }
            _ => return Ok(None),
        };
        if let Ok(command) = &command {
            self.runner.read(&format!("{command} && sleep {}", self.settings.settle.as_secs_f32())).await?;
        }
        self.no_effect = command.err();
        Ok(self.no_effect.clone())
    }

    /// The names of the apps that `Launch` can open.
    pub async fn app_names(&mut self) -> Result<Vec<String>, S::Error> {
        Ok(self.installed().await?.names())
    }

    async fn last_screen(&mut self) -> Result<&ScreenState, S::Error> {
        if self.last_screen.is_none() {
            self.capture(None).await?;
        }
        Ok(self.last_screen.as_ref().expect("a capture keeps its screen"))
    }

    async fn installed(&mut self) -> Result<&Apps, S::Error> {
        match &mut self.apps {
            Some(apps) => Ok(apps),
            none => Ok(none.insert(Apps::list(&self.runner).await?)),
        }
    }
}

impl<S: Shell<Error: Into<Fault>>> Phone for AdbPhone<S> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        Ok(self.capture(image_side).await.map_err(Into::into)?.observation)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.perform(action).await.map(drop).map_err(Into::into)
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.app_names().await.map_err(Into::into)
    }
}
