//! `am`: starting and stopping apps, and the broadcasts that ADBKeyboard hears.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use tapwright_agent::Action;

use super::apps::{LAUNCHER, activity_of};
use super::intent::Intent;
use super::keys::Key;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome};
use crate::machine::{ADB_KEYBOARD, Edit};

pub fn am(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        ["start" | "start-activity", intent @ ..] => start(&Intent::read(intent)?, call)?,
        ["broadcast", intent @ ..] => broadcast(&Intent::read(intent)?, call),
        ["force-stop", .., package] => {
            // The simulator's apps have no process to end, so all that shows is the home screen.
            let front = call.machine.input_adapter().flush().foreground_package();
            if front == *package && front != LAUNCHER {
                call.act(&Action::Home);
            }
        }
        _ => return Err(Failure::unsupported("am", arguments)),
    }
    Ok(())
}

fn start(intent: &Intent, call: &mut Call) -> Outcome {
    call.say(format_args!("Starting: {intent}"));
    let package = match (&intent.resolve(call)[..], intent.component) {
        ([(_, package)], _) => *package,
        (_, Some(name)) => {
            return Err(Failure::new(
                1,
                format_args!("Error type 3\nError: Activity class {{{name}}} does not exist."),
            ));
        }
        _ => return Err(Failure::new(1, format_args!("Error: Activity not started, unable to resolve {intent}"))),
    };
    call.act(&if package == LAUNCHER { Action::Home } else { Action::Launch { app: package.to_owned() } });
    if intent.flags.contains(&"-W") {
        call.machine.input_adapter().wait_for_first_frame();
        call.say(format_args!("Status: ok\nActivity: {package}/{}\nComplete", activity_of(package)));
    }
    Ok(())
}

/// Its output is the same whether or not anything hears it.
fn broadcast(intent: &Intent, call: &mut Call) {
    call.say(format_args!("Broadcasting: {intent}"));
    let is_heard =
        adb_keyboard_listens(call) && intent.package.is_none_or(|package| package == "com.android.adbkeyboard");
    if let Some(key) = typed_by(intent).filter(|_| is_heard) {
        key.press(call);
    }
    call.say("Broadcast completed: result=0");
}

pub fn adb_keyboard_listens(call: &Call) -> bool {
    let is_installed = call.machine.keyboards().contains(&ADB_KEYBOARD);
    let is_selected = is_installed && call.machine.preferences().keyboard() == Some(ADB_KEYBOARD);
    is_selected && !call.machine.triggers(Trouble::DeafAdbKeyboard)
}

fn typed_by(intent: &Intent) -> Option<Key> {
    let edit = match intent.action? {
        "ADB_CLEAR_TEXT" => Edit::Clear,
        "ADB_INPUT_TEXT" => Edit::Insert(intent.extra("msg")?.to_owned()),
        "ADB_INPUT_B64" => {
            let digits = intent.extra("msg")?.replace(|it: char| it == '=' || it.is_ascii_whitespace(), "");
            Edit::Insert(String::from_utf8_lossy(&STANDARD_NO_PAD.decode(digits).ok()?).into_owned())
        }
        "ADB_INPUT_CODE" => return Key::named(intent.extra("code")?),
        _ => return None,
    };
    Some(Key::Edit(edit))
}
