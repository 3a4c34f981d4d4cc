//! Which phones, and how they are driven.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tapwright_agent::{Observation, Phone};
use tapwright_data::Provenance;
use tapwright_pool::{Adb, AdbPhone, Avd, PhoneSettings, Source, SuiteInfo, Tasks};

use crate::error::{CONCURRENCY, DAY, UsageError, check_range};
use crate::hooks::{Event, Hooks};
use crate::provenance;
use crate::redact::Redacted;

/// The phones to use. It is parsed from what `--phone` takes, such as `sim`, `adb:all` or `avd:Pixel_6`.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum PhoneChoice {
    /// The simulator in this process.
    #[default]
    Sim,
    /// The phone of `ANDROID_SERIAL`, or the only one.
    Adb,
    /// All phones that the adb server has.
    AllConnected,
    /// The phones with these serials.
    Serials(Vec<String>),
    /// Emulators of this AVD, which are started and stopped.
    Avd(String),
    /// The phones of a task suite, and the whole text that names them, such as `androidworld:URL#SERIAL`.
    Suite(&'static SuiteInfo, String),
}

impl fmt::Debug for PhoneChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sim => f.write_str("Sim"),
            Self::Adb => f.write_str("Adb"),
            Self::AllConnected => f.write_str("AllConnected"),
            Self::Serials(serials) => f.debug_tuple("Serials").field(serials).finish(),
            Self::Avd(name) => f.debug_tuple("Avd").field(name).finish(),
            Self::Suite(suite, text) => f.debug_tuple("Suite").field(&suite.name).field(&Redacted(text)).finish(),
        }
    }
}

impl FromStr for PhoneChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (kind, rest) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        let items = || rest.split(',').map(str::trim).filter(|item| !item.is_empty());
        match (kind.to_lowercase().as_str(), items().next()) {
            ("sim", None) => Ok(Self::Sim),
            // `adb:$SERIAL` with an empty variable must not pick a phone.
            ("adb", None) if !text.contains(':') => Ok(Self::Adb),
            ("adb", Some(_)) if rest == "all" => Ok(Self::AllConnected),
            ("adb", Some(_)) => Ok(Self::Serials(items().map(str::to_owned).collect())),
            ("avd", Some(_)) => Ok(Self::Avd(rest.to_owned())),
            _ => SuiteInfo::of_address(text).map(|suite| Self::Suite(suite, text.to_owned())).ok_or_else(|| {
                let suites: String = SuiteInfo::all().map(|suite| format!(" or {}[,…]", suite.usage)).collect();
                format!("give sim, adb, adb:SERIAL[,SERIAL…], adb:all, avd:NAME{suites}")
            }),
        }
    }
}

/// Which phones, and how they are driven. The default is the simulator.
#[derive(Clone, Debug, Default)]
pub struct PhoneConfig {
    /// Which phones.
    pub phone: PhoneChoice,
    /// The emulator's snapshot that each episode starts from.
    pub snapshot: Option<String>,
    /// How many emulators of the AVD are started; 1 if unset.
    pub count: Option<u16>,
    /// The console port of the first of them.
    pub first_port: Option<u16>,
    /// How many of them may boot at once.
    pub boots_at_once: Option<u16>,
    /// How long a boot may take.
    pub boot_time: Option<Duration>,
    /// More flags for the `emulator` program, as a shell would split them.
    pub emulator_flags: Option<String>,
    /// How long one command on a phone may take.
    pub phone_time: Option<Duration>,
    /// A pause after each action, before the wait for the screen to settle.
    pub settle: Option<Duration>,
}

impl PhoneConfig {
    pub(crate) fn settings(&self) -> PhoneSettings {
        let mut settings = PhoneSettings::default();
        settings.settle = self.settle.unwrap_or(settings.settle);
        settings.timeout = self.phone_time.unwrap_or(settings.timeout);
        settings
    }

    /// `None` for the simulator in this process.
    pub(crate) fn source(&self) -> Result<Option<(Adb, Source)>> {
        self.check_ranges()?;
        let starts_emulators = self.count.or(self.first_port).or(self.boots_at_once).is_some()
            || self.boot_time.is_some()
            || self.emulator_flags.is_some();
        ensure!(
            !starts_emulators || matches!(self.phone, PhoneChoice::Avd(_)),
            UsageError::new(
                "--count, --first-port, --boots-at-once, --boot-time and --emulator-flags are for --phone avd:NAME"
            )
        );
        if self.phone == PhoneChoice::Sim {
            ensure!(self.snapshot.is_none(), UsageError::new("--snapshot is for emulators; name them with --phone"));
            return Ok(None);
        }
        let adb = Adb::from_env()?;
        let source = match &self.phone {
            PhoneChoice::Avd(name) => Source::Avd(self.avd(name)?),
            choice => Source::Attached { serials: choice.serials(&adb)?, snapshot: self.snapshot.clone() },
        };
        Ok(Some((adb, source)))
    }

    fn check_ranges(&self) -> Result<(), UsageError> {
        let time_limit = || Duration::from_nanos(1)..=DAY;
        check_range("count", self.count.map(usize::from), CONCURRENCY)?;
        check_range("first_port", self.first_port, 1024..=u16::MAX)?;
        check_range("boots_at_once", self.boots_at_once, 1..=u16::MAX)?;
        check_range("boot_time", self.boot_time, time_limit())?;
        check_range("phone_time", self.phone_time, time_limit())?;
        check_range("settle", self.settle, Duration::ZERO..=DAY)
    }

    /// The settings that affect results. The phones' serials and number do not.
    pub(crate) fn provenance(&self) -> Provenance {
        let kind = match &self.phone {
            PhoneChoice::Sim => "sim".to_owned(),
            PhoneChoice::Adb | PhoneChoice::AllConnected | PhoneChoice::Serials(_) => "adb".to_owned(),
            PhoneChoice::Avd(name) => format!("avd:{name}"),
            PhoneChoice::Suite(suite, _) => suite.name.to_owned(),
        };
        provenance::of([("--phone", kind.into()), ("--snapshot", self.snapshot.clone().into())])
    }

    /// The flags that name these phones again, without a server's address; none for the simulator.
    pub(crate) fn as_flags(&self) -> String {
        let pool = match &self.phone {
            PhoneChoice::Sim => return String::new(),
            PhoneChoice::Adb => "adb".to_owned(),
            PhoneChoice::AllConnected => "adb:all".to_owned(),
            PhoneChoice::Serials(serials) => format!("adb:{}", serials.join(",")),
            PhoneChoice::Avd(name) => format!("avd:{name} --count {}", self.count.unwrap_or(1)),
            PhoneChoice::Suite(suite, _) => suite.usage.to_owned(),
        };
        format!("--pool {pool}{}", self.snapshot.as_ref().map(|name| format!(" --snapshot {name}")).unwrap_or_default())
    }

    fn avd(&self, name: &str) -> Result<Avd> {
        let mut avd = Avd::new(name, self.count.unwrap_or(1).into());
        avd.snapshot.clone_from(&self.snapshot);
        avd.first_port = self.first_port.unwrap_or(avd.first_port);
        avd.boots_at_once = self.boots_at_once.map_or(avd.boots_at_once, usize::from);
        avd.boot_time = self.boot_time.unwrap_or(avd.boot_time);
        let Some(flags) = shlex::split(self.emulator_flags.as_deref().unwrap_or_default()) else {
            bail!(UsageError::new("--emulator-flags has a quote that is not closed"));
        };
        avd.flags = flags;
        Ok(avd)
    }
}

impl PhoneChoice {
    /// The task suite that comes with these phones, if any.
    pub(crate) fn suite(&self) -> Option<&'static SuiteInfo> {
        if let Self::Suite(suite, _) = self { Some(suite) } else { None }
    }

    /// Of the phones that are running already.
    fn serials(&self, adb: &Adb) -> Result<Vec<String>> {
        Ok(match self {
            Self::Adb => vec![adb.default_serial()?],
            Self::AllConnected => adb.serials()?,
            Self::Serials(serials) => serials.clone(),
            Self::Suite(_, text) => Tasks::open(text)?.serials(),
            Self::Sim | Self::Avd(_) => Vec::new(),
        })
    }

    /// What one running phone shows now. The screenshot's longer side is at most `image_side`; `None` takes none.
    pub fn observe(&self, image_side: Option<u32>, hooks: &Hooks) -> Result<Observation> {
        let adb = Adb::from_env()?;
        let [serial] = &self.serials(&adb)?[..] else {
            bail!(UsageError::new("give one running phone: --phone adb or --phone adb:SERIAL"))
        };
        hooks.emit(Event::UsingAdb(&adb));
        let mut phone = AdbPhone::open(&adb, serial, PhoneSettings::default())?;
        if let Self::Suite(_, text) = self {
            Tasks::open(text)?.attach(&mut phone);
        }
        let observation = pollster::block_on(phone.observe(image_side))?;
        observation.warnings.iter().for_each(|warning| hooks.warn(warning));
        Ok(observation)
    }
}
