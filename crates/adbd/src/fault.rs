//! What goes wrong with real phones.

use std::fmt;
use std::str::FromStr;

/// A fault of real phones that the simulated one can be given. It parses from and prints as a name like `stale-dump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trouble {
    /// `uiautomator dump` finds no root node, exits with 0 and leaves the old file in place.
    StaleDump,
    /// The same, because the screen never comes to rest.
    Restless,
    /// Screenshots are black, as those of a secure window are since Android 12.
    BlackScreenshot,
    /// `screencap` fails and writes no image, as for a secure window before that.
    RefusedScreenshot,
    /// There are two displays. Without `-d`, `screencap` warns of that and takes the one that is off.
    Foldable,
    /// `input` and `monkey` lack the permission to inject events.
    NoInjection,
    /// `wm size` gives the size in use as the override of another one.
    SizeOverride,
    /// The screen is turned by 90 degrees, so `wm size` has width and height the other way round.
    Rotation,
    /// Connections are dropped, and new ones get no answer.
    Offline,
    /// Connections are dropped, and the key of new ones is not accepted.
    Unauthorised,
    /// Command lines without `sim` never end.
    Hang,
    /// ADBKeyboard is not installed.
    NoAdbKeyboard,
    /// The `ro.build` properties are those of another version of Android.
    OtherVersion,
    /// After an action the screen stays as it was for 0.6 s, and then slides into place for 0.9 s.
    Slow,
    /// The app's dump is one node without a size, as WeChat's is.
    HiddenTree,
    /// ADBKeyboard does not listen for broadcasts, like a release before v2.5-dev on Android 16.
    DeafAdbKeyboard,
    /// `pm list packages` without a user fails on Samsung's Secure Folder.
    SecureFolder,
    /// Another automation client is connected, so `uiautomator` is killed and uiautomator2's server does not start.
    OtherClient,
    /// `ro.hardware` is that of a physical phone.
    Physical,
}

impl Trouble {
    /// Every fault.
    pub const ALL: &[Self] = &[
        Self::StaleDump,
        Self::Restless,
        Self::BlackScreenshot,
        Self::RefusedScreenshot,
        Self::Foldable,
        Self::NoInjection,
        Self::SizeOverride,
        Self::Rotation,
        Self::Offline,
        Self::Unauthorised,
        Self::Hang,
        Self::NoAdbKeyboard,
        Self::OtherVersion,
        Self::Slow,
        Self::HiddenTree,
        Self::DeafAdbKeyboard,
        Self::SecureFolder,
        Self::OtherClient,
        Self::Physical,
    ];

    /// As `sim fault` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::StaleDump => "stale-dump",
            Self::Restless => "restless",
            Self::BlackScreenshot => "black-screenshot",
            Self::RefusedScreenshot => "refused-screenshot",
            Self::Foldable => "foldable",
            Self::NoInjection => "no-injection",
            Self::SizeOverride => "size-override",
            Self::Rotation => "rotation",
            Self::Offline => "offline",
            Self::Unauthorised => "unauthorised",
            Self::Hang => "hang",
            Self::NoAdbKeyboard => "no-adb-keyboard",
            Self::OtherVersion => "other-version",
            Self::Slow => "slow",
            Self::HiddenTree => "hidden-tree",
            Self::DeafAdbKeyboard => "deaf-adb-keyboard",
            Self::SecureFolder => "secure-folder",
            Self::OtherClient => "other-client",
            Self::Physical => "physical",
        }
    }

    pub(crate) fn names() -> String {
        Vec::from_iter(Self::ALL.iter().map(|fault| fault.name())).join(", ")
    }

    pub(crate) fn drops_connections(self) -> bool {
        matches!(self, Self::Offline | Self::Unauthorised)
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that no [`Trouble`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no fault \"{0}\"; the faults are {names}", names = Trouble::names())]
pub struct UnknownFault(String);

impl FromStr for Trouble {
    type Err = UnknownFault;

    fn from_str(name: &str) -> Result<Self, UnknownFault> {
        Self::ALL.iter().copied().find(|fault| fault.name() == name).ok_or_else(|| UnknownFault(name.to_owned()))
    }
}
