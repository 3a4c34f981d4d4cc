//! `pm` and `cmd package`: what is installed.

use super::apps::{LAUNCHER, activity_of, launchable};
use super::intent::Intent;
use super::options::Options;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome};

pub fn pm(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        ["list", "packages", "--user", "0", rest @ ..] => list(rest, call)?,
        ["list", "packages", ..] if call.machine.triggers(Trouble::SecureFolder) => {
            call.warn("Error: java.lang.SecurityException: Shell does not have permission to access user 150");
        }
        ["list", "packages", rest @ ..] => list(rest, call)?,
        ["path", package] if installed(call).contains(package) => call.say(format_args!("package:{}", apk(package))),
        ["path", _] => return Err(Failure::silent(1)),
        ["query-activities", intent @ ..] => query(&Intent::read(intent)?, call),
        ["resolve-activity", intent @ ..] => {
            let intent = Intent::read(intent)?;
            let app = intent.resolve(call).first().copied();
            call.write(app.map_or("No activity found\n".into(), |app| describe(app, &intent, "")));
        }
        _ => return Err(Failure::unsupported("pm", arguments)),
    }
    Ok(())
}

fn installed(call: &Call) -> Vec<&'static str> {
    let keyboards = call.machine.keyboards().iter().filter_map(|id| id.split('/').next());
    launchable(call).into_iter().map(|(_, package)| package).chain([LAUNCHER]).chain(keyboards).collect()
}

fn is_system(package: &str) -> bool {
    package.starts_with("com.android.") && package != "com.android.adbkeyboard"
}

fn apk(package: &str) -> String {
    format!("/{}/app/{package}/base.apk", if is_system(package) { "system" } else { "data" })
}

fn list(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("pm", arguments, "3sef", "")?.or_operand("");
    for package in installed(call) {
        let is_left_out = options.has(if is_system(package) { '3' } else { 's' });
        if !is_left_out && package.contains(options.operands[0]) {
            let file = if options.has('f') { apk(package) + "=" } else { String::new() };
            call.say(format_args!("package:{file}{package}"));
        }
    }
    Ok(())
}

fn query(intent: &Intent, call: &mut Call) {
    let apps = intent.resolve(call);
    if apps.is_empty() {
        call.say("No activities found");
    } else if intent.flags.contains(&"--components") {
        apps.into_iter().for_each(|app| call.write(describe(app, intent, "")));
    } else {
        call.say(format_args!("{} activities found:", apps.len()));
        for (index, app) in apps.into_iter().enumerate() {
            call.write(format!("  Activity #{index}:\n{}", describe(app, intent, "    ")));
        }
    }
}

fn describe((name, package): (&str, &str), intent: &Intent, indent: &str) -> String {
    let activity = activity_of(package);
    let ranking = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true";
    let text = if intent.flags.contains(&"--components") {
        format!("{package}/{activity}")
    } else if intent.flags.contains(&"--brief") {
        format!("{ranking}\n{package}/{activity}")
    } else {
        let label = format!("labelRes=0x0 nonLocalizedLabel={name} icon=0x0 banner=0x0");
        format!("{ranking}\nActivityInfo:\n  name={package}{activity}\n  packageName={package}\n  {label}")
    };
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}
