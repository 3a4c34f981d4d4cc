//! `ime`: which keyboards are enabled, and which is in use.

use super::options::Options;
use crate::call::{Call, Failure, Outcome, SERVICE_FAILED};

pub fn ime(arguments: &[&str], call: &mut Call) -> Outcome {
    let installed = call.machine.keyboards();
    let unknown =
        |id, what| Failure::new(SERVICE_FAILED, format_args!("Unknown input method {id} cannot be {what} for user #0"));
    let mut preferences = call.machine.preferences();
    let reply = match *arguments {
        ["list", ref options @ ..] => {
            let options = Options::read("ime", options, "as", "")?;
            let listed = installed.iter().filter(|id| options.has('a') || preferences.is_enabled(id));
            listed.map(|id| if options.has('s') { format!("{id}\n") } else { format!("{id}:\n  mId={id}\n") }).collect()
        }
        ["enable", id] if installed.contains(&id) => {
            let when = if preferences.is_enabled(id) { "already" } else { "now" };
            preferences.enable_keyboard(id);
            format!("Input method {id}: {when} enabled for user #0\n")
        }
        ["disable", id] if installed.contains(&id) => {
            let when = if preferences.is_enabled(id) { "now" } else { "already" };
            preferences.disable_keyboard(id);
            format!("Input method {id}: {when} disabled for user #0\n")
        }
        ["set", id] if installed.contains(&id) && preferences.is_enabled(id) => {
            preferences.select_keyboard(id);
            format!("Input method {id} selected for user #0\n")
        }
        ["enable", id] => return Err(unknown(id, "enabled")),
        ["disable", id] => return Err(unknown(id, "disabled")),
        ["set", id] => return Err(unknown(id, "selected")),
        _ => return Err(Failure::unsupported("ime", arguments)),
    };
    // Writing may wait for the host.
    drop(preferences);
    call.write(reply);
    Ok(())
}
