//! `tapwright doctor`: what works on this machine, and how to mend the rest.

mod model;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use tapwright_agent::{Phone, parallel_map};
use tapwright_engine::{DeviceKind, Event, Hooks};
use tapwright_pool::{Adb, AdbPhone, Avd, DumpMethod, PhoneSettings};

const PHONES_AT_ONCE: usize = 16;

/// Check adb, phones, keyboard, dumps, emulator, KVM, GPU and a served model, and say how to mend each
#[derive(clap::Args)]
#[command(after_help = "The exit code is 1 if something is broken, and 0 if things are only missing.\n\n\
    Example:\n  tapwright doctor --policy openai:http://localhost:8000/v1#MobileRL-9B")]
pub struct Args {
    #[command(flatten)]
    model: model::Args,
}

#[derive(PartialEq)]
enum Finding {
    Works(String),
    /// Only some work needs it.
    Missing(String),
    Broken(String),
}
use Finding::{Broken, Missing, Works};

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let mut broken = 0;
    let mut report = |subject: &str, finding: Finding| {
        broken += usize::from(matches!(finding, Broken(_)));
        let (mark, text) = match finding {
            Works(text) => ("ok", text),
            Missing(text) => ("missing", text),
            Broken(text) => ("BROKEN", text),
        };
        writeln!(io::stdout(), "{mark:<8} {subject:<9} {text}")
    };
    match Adb::from_env().and_then(|adb| Ok((adb.phones()?, adb))) {
        Err(error) => report("adb", Broken(error.to_string()))?,
        Ok((phones, adb)) => {
            hooks.emit(Event::UsingAdb(&adb));
            report("adb", Works(format!("the server at {} answers", adb.address())))?;
            if let Err(error) = adb.serials() {
                report("phone", Missing(error.to_string()))?;
                report("keyboard", Missing("there is no phone to look for ADBKeyboard on".to_owned()))?;
            }
            let findings = parallel_map(&phones, PHONES_AT_ONCE, |listed| match &listed.problem {
                Some(problem) => vec![("phone", Broken(format!("{} {problem}", listed.serial)))],
                None => phone(&adb, &listed.serial).unwrap_or_else(|error| vec![("phone", Broken(error.to_string()))]),
            });
            findings.into_iter().flatten().try_for_each(|(subject, finding)| report(subject, finding))?;
        }
    }
    report("emulator", emulator())?;
    report("KVM", kvm())?;
    report("GPU", gpu())?;
    model::check(&args.model, hooks).into_iter().try_for_each(|(subject, finding)| report(subject, finding))?;
    ensure!(broken == 0, "{broken} of the checks found something broken");
    Ok(())
}

fn phone(adb: &Adb, serial: &str) -> Result<Vec<(&'static str, Finding)>> {
    let mut phone = AdbPhone::open(adb, serial, PhoneSettings::default())?;
    phone.check_input()?;
    let seen = pollster::block_on(phone.observe(Some(64)))?;
    let size = seen.dump.screen();
    let screen = match seen.warnings.first().filter(|_| !seen.has_dump() || seen.screenshot.is_none()) {
        None => {
            Works(format!("{serial} takes input, and gives its dump and screenshot, {}x{}", size.width, size.height))
        }
        Some(warning) => Broken(format!(
            "{serial}: {}; close any other automation client, unlock it, go to its home screen and check again",
            warning.split("; going on").next().unwrap_or(warning)
        )),
    };
    let keyboard = match phone.has_adb_keyboard()? {
        true => Works(format!(
            "{serial} has ADBKeyboard, so any text can be typed; on Android 16 it must be v2.5-dev or later"
        )),
        false => Missing(format!(
            "{serial} has no ADBKeyboard, so only ASCII can be typed; `adb install` v2.5-dev or later from \
             github.com/senzhk/ADBKeyBoard"
        )),
    };
    let dumps = seen.has_dump().then(|| dumps(&mut phone, serial)).transpose()?.map(|finding| ("dumps", finding));
    Ok([("phone", screen), ("keyboard", keyboard)].into_iter().chain(dumps).collect())
}

/// Times a second look, since the first may have started a server.
fn dumps(phone: &mut AdbPhone, serial: &str) -> Result<Finding> {
    let start = Instant::now();
    pollster::block_on(phone.observe(Some(64)))?;
    let time = format!("a look takes {:.2} s", start.elapsed().as_secs_f32());
    Ok(match phone.dump_method() {
        DumpMethod::Plain { why } => {
            Missing(format!("{serial} is read with `uiautomator dump`, and {time}; uiautomator2 is faster, but {why}"))
        }
        _ => Works(format!("{serial} is read through uiautomator2's server, and {time}")),
    })
}

fn emulator() -> Finding {
    match Avd::list() {
        Ok(names) if names.is_empty() => Missing("there is no AVD; make one with `avdmanager create avd`".to_owned()),
        Ok(names) => Works(format!("AVDs: {}", names.join(", "))),
        Err(error) => Missing(error.to_string()),
    }
}

fn kvm() -> Finding {
    if !cfg!(target_os = "linux") {
        return Works("only Linux needs it".to_owned());
    }
    match File::options().read(true).write(true).open("/dev/kvm").map_err(|error| error.kind()) {
        Ok(_) => Works("/dev/kvm opens".to_owned()),
        Err(ErrorKind::PermissionDenied) => {
            Missing("emulators may not open /dev/kvm; run `sudo usermod -aG kvm $USER` and log in again".to_owned())
        }
        Err(_) => Missing(
            "emulators need /dev/kvm; turn virtualisation on in the firmware, or nested virtualisation for a virtual \
             machine, or give a container `--device /dev/kvm`"
                .to_owned(),
        ),
    }
}

fn gpu() -> Finding {
    let has_nvidia = fs::read_dir("/proc/driver/nvidia/gpus").is_ok_and(|mut gpus| gpus.next().is_some());
    match DeviceKind::first_gpu() {
        Some(Ok(name)) => Works(format!("`train --device {name}` starts")),
        Some(Err(error)) => Missing(format!("{error:#}")),
        None if has_nvidia => {
            Missing("there is an NVIDIA GPU, which `train` uses in a build with `--features cuda`".to_owned())
        }
        None => Missing(
            "this build trains on the CPU; for a GPU, build with `--features wgpu` or `--features cuda`".to_owned(),
        ),
    }
}
