//! Observations and actions as shell commands.

use std::time::Duration;

use tapwright_agent::no_effect::excerpt;
use tapwright_agent::{Action, Fault, Observation, Phone};
use tapwright_screen::Rect;

use crate::apps::{self, Apps};
use crate::error::PhoneError;
use crate::keyboard::{self, Keyboard};
use crate::screen::{Capture, ScreenReader};
use crate::screen_state::ScreenState;
use crate::shell::{Runner, SavedKeyboard, Shell};

/// The length of MobileRL's `Wait`.
const WAIT: Duration = Duration::from_secs(3);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(10);
const LONG_PRESS_MILLISECONDS: u32 = 1000;
const SWIPE_MILLISECONDS: i64 = 400;

/// How a phone is driven.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PhoneSettings {
    /// For each command. 30 s by default, since a dump may wait 10 s for a still screen.
    pub timeout: Duration,
    /// A pause after each action, for an app that reacts late. None by default, since each capture waits for the
    /// screen to settle.
    pub settle: Duration,
    /// Whether it is a fault if the phone gives no dump of a still screen. By default the screenshot alone will do, but
    /// an episode that is scored would then blame the policy for the phone.
    pub require_dump: bool,
    /// Whether a capture with a screenshot leaves the dump out, for a model that reads none.
    pub skip_dump: bool,
    /// Whether a swipe takes 1 to 2 s, as AutoGLM's do, so that a list hardly flings. By default it takes 0.4 s.
    pub slow_swipes: bool,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(30),
            settle: Duration::ZERO,
            require_dump: false,
            skip_dump: false,
            slow_swipes: false,
        }
    }
}

/// A phone behind a [`Shell`]. It installs nothing, and leaves no file and no changed setting.
pub struct AdbPhone<S> {
    runner: Runner<S>,
    settings: PhoneSettings,
    screen: ScreenReader,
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
        let (runner, (screen, keyboard)) = (Runner { shell, timeout: settings.timeout }, Default::default());
        let phone =
            Self { runner, settings, screen, keyboard, apps: None, last_screen: None, typed: None, no_effect: None };
        phone.check_health().await?;
        Ok(phone)
    }

    /// Sets [`PhoneSettings::skip_dump`] and [`PhoneSettings::slow_swipes`] for the model that plays next.
    pub fn suit_model(&mut self, skip_dump: bool, slow_swipes: bool) {
        (self.settings.skip_dump, self.settings.slow_swipes) = (skip_dump, slow_swipes);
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

    /// Whether ADBKeyboard is installed, without which only ASCII can be typed.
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
        self.screen.expect_change();
    }

    /// Reads the screen once it has settled, as [`Phone::observe`] does.
    pub async fn capture(&mut self, image_side: Option<u32>) -> Result<Capture, S::Error> {
        let mut capture = self.screen.capture(&self.runner, image_side, &self.settings).await?;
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
                let milliseconds = if self.settings.slow_swipes { slow_swipe(start, end) } else { SWIPE_MILLISECONDS };
                Ok(format!("input swipe {} {} {} {} {milliseconds}", start.0, start.1, end.0, end.1))
            }
            Action::Type { text } => {
                let old = self.last_screen().await?.field.clone();
                self.no_effect = self.keyboard.replace_text(&self.runner, old.as_deref(), text).await?.err();
                if self.no_effect.is_none() {
                    self.typed = Some(text.clone());
                    self.after_input().await?;
                }
                return Ok(self.no_effect.clone());
            }
            Action::Launch { app } => {
                // The episode may have installed it.
                self.apps.take_if(|apps| apps.launch_command(app).is_err());
                self.installed().await?.launch_command(app)
            }
            Action::Back => Ok("input keyevent KEYCODE_BACK".to_owned()),
            Action::Home => Ok("input keyevent KEYCODE_HOME".to_owned()),
            Action::Enter => Ok("input keyevent KEYCODE_ENTER".to_owned()),
            Action::Wait => return self.pause(WAIT).await.map(|()| None),
            _ => return Ok(None),
        };
        if let Ok(command) = &command {
            self.runner.read(command).await?;
            self.after_input().await?;
        }
        self.no_effect = command.err();
        Ok(self.no_effect.clone())
    }

    /// Lets `time` pass. The pause runs on the phone, so that a simulated one need not spend the time.
    pub async fn pause(&self, time: Duration) -> Result<(), S::Error> {
        self.runner.read_within(&format!("sleep {}", time.as_secs_f32()), self.settings.timeout + time).await.map(drop)
    }

    /// The names of the apps that `Launch` can open.
    pub async fn app_names(&mut self) -> Result<Vec<String>, S::Error> {
        Ok(self.installed().await?.names())
    }

    async fn after_input(&mut self) -> Result<(), S::Error> {
        self.screen.expect_change();
        if self.settings.settle.is_zero() { Ok(()) } else { self.pause(self.settings.settle).await }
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

/// AutoGLM's time for a swipe in milliseconds: a thousandth of the square of its length, from 1 to 2 s.
fn slow_swipe(start: (i32, i32), end: (i32, i32)) -> i64 {
    let square = |from: i32, to: i32| i64::from(from.abs_diff(to).min(10_000)).pow(2);
    ((square(start.0, end.0) + square(start.1, end.1)) / 1000).clamp(1000, 2000)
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
