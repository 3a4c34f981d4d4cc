//! `--phone` and its companions.

use std::time::Duration;

use tapwright_engine::{PhoneChoice, PhoneConfig};

use super::time::{seconds, time_limit};

/// For the commands that play episodes.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Phones")]
pub struct PhoneFlags {
    /// `sim`; `adb` (the only phone, or that of ANDROID_SERIAL), `adb:SERIAL[,SERIAL…]` or `adb:all`; `avd:NAME`, whose
    /// emulators are started; or `androidworld:URL#SERIAL[,…]`
    #[arg(long, visible_alias = "pool", value_name = "PHONES", default_value = "sim")]
    phone: PhoneChoice,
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
    /// A pause after each action, before the wait for the screen to settle [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    settle: Option<Duration>,
}

impl PhoneFlags {
    pub fn config(&self) -> PhoneConfig {
        let Self { phone, count, snapshot, first_port, boots_at_once, boot_time, emulator_flags, phone_time, settle } =
            self.clone();
        PhoneConfig { phone, count, snapshot, first_port, boots_at_once, boot_time, emulator_flags, phone_time, settle }
    }
}
