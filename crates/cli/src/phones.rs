//! The `--phone` flag and its companions: which phones, and how they are driven.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tapwright_agent::{Observation, Phone};
use tapwright_pool::{Adb, AdbPhone, Avd, PhoneSettings, Source};

use crate::job::{Job, job};
use crate::usage::BadUsage;
use crate::{interrupt, note};

#[derive(Clone, Debug, PartialEq)]
pub enum PhoneChoice {
    Sim,
    /// That of `ANDROID_SERIAL`, or the only one.
    Adb,
    AllOfAdb,
    Serials(Vec<String>),
    Avd(String),
    /// Each server's address, and its emulator's serial.
    AndroidWorld(Vec<(String, String)>),
}

impl FromStr for PhoneChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (kind, rest) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        let items = || rest.split(',').map(str::trim).filter(|item| !item.is_empty());
        let server = |item: &str| {
            // AndroidWorld's server always starts its emulator on this port.
            let (address, serial) = item.split_once('#').unwrap_or((item, "emulator-5554"));
            (address.to_owned(), serial.to_owned())
        };
        match (kind.to_lowercase().as_str(), items().next()) {
            ("sim", None) => Ok(Self::Sim),
            // `adb:$SERIAL` with an empty variable must not pick a phone.
            ("adb", None) if !text.contains(':') => Ok(Self::Adb),
            ("adb", Some(_)) if rest == "all" => Ok(Self::AllOfAdb),
            ("adb", Some(_)) => Ok(Self::Serials(items().map(str::to_owned).collect())),
            ("avd", Some(_)) => Ok(Self::Avd(rest.to_owned())),
            ("androidworld", Some(_)) => Ok(Self::AndroidWorld(items().map(server).collect())),
            _ => Err("give sim, adb, adb:SERIAL[,SERIAL…], adb:all, avd:NAME or androidworld:URL#SERIAL[,…]"),
        }
    }
}

/// For the commands that play episodes.
#[derive(clap::Args)]
#[command(next_help_heading = "Phones")]
pub struct PhoneFlags {
    /// `sim`; `adb` (the only phone, or that of ANDROID_SERIAL), `adb:SERIAL[,SERIAL…]` or `adb:all`; `avd:NAME`, whose
    /// emulators are started; or `androidworld:URL#SERIAL[,…]`
    #[arg(long, visible_alias = "pool", value_name = "PHONES", default_value = "sim")]
    pub phone: PhoneChoice,
    /// How many emulators of the AVD [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: Option<u16>,
    /// The emulator's snapshot that each episode starts from [default for avd:NAME: its quick-boot snapshot]
    #[arg(long, value_name = "NAME")]
    snapshot: Option<String>,
    /// The first console port for the AVD's emulators [default: 5554]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1024..))]
    first_port: Option<u16>,
    /// How many of them may boot at once [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    boots_at_once: Option<u16>,
    /// How long a boot may take [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    boot_time: Option<Duration>,
    /// More flags for the `emulator` program, such as "-gpu swiftshader_indirect -memory 4096"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    emulator_flags: Option<String>,
    /// How long one command on a phone may take [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    phone_time: Option<Duration>,
    /// The pause after each action, for animations to end [default: 0.8]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    settle: Option<Duration>,
}

impl PhoneFlags {
    pub fn settings(&self) -> PhoneSettings {
        let mut settings = PhoneSettings::default();
        settings.settle = self.settle.unwrap_or(settings.settle);
        settings.time_limit = self.phone_time.unwrap_or(settings.time_limit);
        settings
    }

    /// `None` for the simulator in this process.
    pub fn source(&self) -> Result<Option<(Adb, Source)>> {
        let starts_emulators = self.count.or(self.first_port).or(self.boots_at_once).is_some()
            || self.boot_time.is_some()
            || self.emulator_flags.is_some();
        ensure!(
            !starts_emulators || matches!(self.phone, PhoneChoice::Avd(_)),
            BadUsage(
                "--count, --first-port, --boots-at-once, --boot-time and --emulator-flags are for --phone avd:NAME"
            )
        );
        if self.phone == PhoneChoice::Sim {
            ensure!(self.snapshot.is_none(), BadUsage("--snapshot is for emulators; name them with --phone"));
            return Ok(None);
        }
        let adb = Adb::from_env()?;
        let source = match &self.phone {
            PhoneChoice::Avd(name) => Source::Avd(self.avd(name)?),
            choice => Source::Attached { serials: choice.serials(&adb)?, snapshot: self.snapshot.clone() },
        };
        Ok(Some((adb, source)))
    }

    /// What of them decides results. Which phones of a kind play, and how many, does not.
    pub fn kind(&self) -> Job {
        let kind = match &self.phone {
            PhoneChoice::Sim => "sim".to_owned(),
            PhoneChoice::Adb | PhoneChoice::AllOfAdb | PhoneChoice::Serials(_) => "adb".to_owned(),
            PhoneChoice::Avd(name) => format!("avd:{name}"),
            PhoneChoice::AndroidWorld(_) => "androidworld".to_owned(),
        };
        job([("--phone", kind.into()), ("--snapshot", self.snapshot.clone().into())])
    }

    /// The flags that name these phones again, without a server's address; none for the simulator.
    pub fn to_repeat(&self) -> String {
        let pool = match &self.phone {
            PhoneChoice::Sim => return String::new(),
            PhoneChoice::Adb => "adb".to_owned(),
            PhoneChoice::AllOfAdb => "adb:all".to_owned(),
            PhoneChoice::Serials(serials) => format!("adb:{}", serials.join(",")),
            PhoneChoice::Avd(name) => format!("avd:{name} --count {}", self.count.unwrap_or(1)),
            PhoneChoice::AndroidWorld(_) => "androidworld:URL#SERIAL".to_owned(),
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
            bail!(BadUsage("--emulator-flags has a quote that is not closed"));
        };
        avd.flags = flags;
        Ok(avd)
    }
}

impl PhoneChoice {
    /// Of the phones that are running already.
    pub fn serials(&self, adb: &Adb) -> Result<Vec<String>> {
        Ok(match self {
            Self::Adb => vec![adb.default_serial()?],
            Self::AllOfAdb => adb.serials()?,
            Self::Serials(serials) => serials.clone(),
            Self::AndroidWorld(servers) => servers.iter().map(|server| server.1.clone()).collect(),
            Self::Sim | Self::Avd(_) => Vec::new(),
        })
    }

    /// What one running phone shows now. Its warnings are reported.
    pub fn look(&self, picture_side: Option<u32>) -> Result<Observation> {
        let adb = Adb::from_env()?;
        let [serial] = &self.serials(&adb)?[..] else {
            bail!(BadUsage("give one running phone: --phone adb or --phone adb:SERIAL"))
        };
        interrupt::exit_at_once(adb.clone())?;
        let mut phone = AdbPhone::open(&adb, serial, PhoneSettings::default())?;
        let seen = pollster::block_on(phone.observe(picture_side))?;
        seen.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(seen)
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, from 0 to a day")
}

pub fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|limit| !limit.is_zero()).ok_or("nothing can be done in 0 seconds")
}
