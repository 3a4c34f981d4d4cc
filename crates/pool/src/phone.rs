//! The driver of `tapwright-adb` over the adb server's socket, for threads that block.

use std::time::Duration;

use pollster::block_on;
pub use tapwright_adb::PhoneSettings;
use tapwright_agent::{Action, Fault, Observation, Phone};

use crate::adb::{Adb, Shell};
use crate::dumps::{DumpMethod, DumpSource};
use crate::error::Error;

/// A phone that the adb server reaches. It installs nothing, and leaves no file and no changed setting.
pub struct AdbPhone {
    pub(crate) shell: Shell,
    driver: tapwright_adb::AdbPhone<Shell>,
}

impl AdbPhone {
    /// The phone with this serial, once it has answered.
    pub fn open(adb: &Adb, serial: &str, settings: PhoneSettings) -> Result<Self, Error> {
        adb.ensure_server()?;
        let shell = Shell {
            adb: adb.clone(),
            serial: serial.to_owned(),
            timeout: settings.timeout,
            dumps: DumpSource::default(),
        };
        Ok(Self { driver: block_on(tapwright_adb::AdbPhone::open(shell.clone(), settings))?, shell })
    }

    /// From now on takes its dumps from `source` alone, for a phone whose accessibility services must stay bound:
    /// `uiautomator dump` and uiautomator2's server both unbind them.
    ///
    /// `source` gives the screen at once, as uiautomator's XML, or an empty text between two windows. It is polled
    /// until the screen has settled.
    pub fn read_dumps_from(&mut self, source: impl Fn() -> Result<String, Error> + Send + Sync + 'static) {
        self.shell.dumps.replace(&self.shell, Box::new(source));
    }

    /// How the last dump was taken.
    pub fn dump_method(&self) -> DumpMethod {
        self.shell.dumps.method()
    }

    /// Whether ADBKeyboard is installed, without which only ASCII can be typed.
    pub fn has_adb_keyboard(&self) -> Result<bool, Error> {
        block_on(self.driver.has_adb_keyboard())
    }

    /// Sends a key that does nothing, to see whether the phone takes input.
    pub fn check_input(&self) -> Result<(), Error> {
        block_on(self.driver.check_input())
    }

    /// Whether this is Tapwright's simulator behind adb.
    pub(crate) fn is_simulated(&self) -> Result<bool, Error> {
        Ok(self.shell.read("getprop ro.hardware")? == "tapwright")
    }

    pub(crate) fn check_health(&self) -> Result<(), Error> {
        block_on(self.driver.check_health())
    }

    pub(crate) fn forget(&mut self) {
        self.driver.forget();
    }

    pub(crate) fn capture(&mut self, image_side: Option<u32>) -> Result<Observation, Error> {
        let mut observation = block_on(self.driver.capture(image_side))?.observation;
        observation.warnings.extend(self.shell.dumps.take_warning());
        Ok(observation)
    }

    pub(crate) fn suit_model(&mut self, skip_dump: bool, slow_swipes: bool) {
        self.driver.suit_model(skip_dump, slow_swipes);
    }

    pub(crate) fn pause(&self, time: Duration) -> Result<(), Error> {
        block_on(self.driver.pause(time))
    }

    pub(crate) fn perform(&mut self, action: &Action) -> Result<(), Error> {
        block_on(self.driver.perform(action)).map(drop)
    }

    /// Opens an app that a task needs, so it is the task's error if there is none.
    pub(crate) fn launch(&mut self, app: &str) -> Result<(), Error> {
        let no_effect = block_on(self.driver.perform(&Action::Launch { app: app.to_owned() }))?;
        no_effect.map_or(Ok(()), |why| Err(Error::Task(why)))
    }

    pub(crate) fn app_names(&mut self) -> Result<Vec<String>, Error> {
        block_on(self.driver.app_names())
    }
}

impl Drop for AdbPhone {
    /// A last try, for a phone that was out of reach. The first failure has told the user what to do.
    fn drop(&mut self) {
        let _ = block_on(self.driver.restore_keyboard(None));
        self.shell.dumps.stop_server(&self.shell);
    }
}

impl Phone for AdbPhone {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        Ok(self.capture(image_side)?)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.driver.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.driver.apps().await
    }
}
