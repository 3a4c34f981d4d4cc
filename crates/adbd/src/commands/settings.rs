//! `settings`.

use crate::call::{Call, Failure, Outcome, SERVICE_FAILED};

pub fn settings(arguments: &[&str], call: &mut Call) -> Outcome {
    let unsupported = || Failure::unsupported("settings", arguments);
    let [verb, namespace, rest @ ..] = arguments else { return Err(unsupported()) };
    if !["system", "secure", "global"].contains(namespace) {
        return Err(Failure::new(SERVICE_FAILED, format_args!("Invalid namespace '{namespace}'")));
    }
    if *namespace == "secure" {
        // This takes a missing keyboard out of the settings.
        call.machine.keyboards();
    }
    let mut preferences = call.machine.preferences();
    let reply = match (*verb, rest) {
        ("get", [key]) => format!("{}\n", preferences.get(namespace, key).unwrap_or("null")),
        ("put", [key, value]) if preferences.put(namespace, key, value) => String::new(),
        ("put", [_, _]) => return Err(Failure::new(SERVICE_FAILED, "settings: no room for this setting")),
        ("delete", [key]) => format!("Deleted {} rows\n", u8::from(preferences.delete(namespace, key))),
        ("list", []) => preferences.list(namespace),
        _ => return Err(unsupported()),
    };
    // Writing may wait for the host.
    drop(preferences);
    call.write(reply);
    Ok(())
}
