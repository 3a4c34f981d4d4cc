//! The driver of `tapwright-adb` over the adb server's socket, for threads that block.

use pollster::block_on;
pub use tapwright_adb::PhoneSettings;
use tapwright_agent::{Action, Fault, Observation, Phone};

use crate::adb::{Adb, Shell};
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
        let shell = Shell { adb: adb.clone(), serial: serial.to_owned(), timeout: settings.timeout };
        Ok(Self { driver: block_on(tapwright_adb::AdbPhone::open(shell.clone(), settings))?, shell })
    }

    /// Whether ADBKeyboard is installed, without which only ASCII on one line can be typed.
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
        Ok(block_on(self.driver.capture(image_side))?.observation)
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
    }
}

impl Phone for AdbPhone {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        self.driver.observe(image_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.driver.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.driver.apps().await
    }
}
