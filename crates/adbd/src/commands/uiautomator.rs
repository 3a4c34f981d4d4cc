//! `uiautomator dump`.

use crate::Trouble;
use crate::call::{Call, Failure, Outcome};

const DEFAULT_PATH: &str = "/sdcard/window_dump.xml";
const FAILURES: [(Trouble, &str); 2] = [
    (Trouble::Restless, "ERROR: could not get idle state."),
    (Trouble::StaleDump, "ERROR: null root node returned by UiTestAutomationBridge."),
];

/// Like the real one, it exits with 0 whatever goes wrong, unless it is killed.
pub fn uiautomator(arguments: &[&str], call: &mut Call) -> Outcome {
    let ["dump", options @ ..] = arguments else { return Err(Failure::unsupported("uiautomator", arguments)) };
    let path = options.iter().rfind(|option| !option.starts_with('-')).unwrap_or(&DEFAULT_PATH);
    // Android takes one automation client at a time.
    if call.machine.server().is_some() || call.machine.triggers(Trouble::OtherClient) {
        return Err(Failure::new(137, "Killed"));
    }
    if let Some((_, message)) = FAILURES.into_iter().find(|&(fault, _)| call.machine.triggers(fault)) {
        call.warn(message);
        return Ok(());
    }
    let transition = call.machine.input_adapter().wait_until_idle();
    let xml = call.machine.dump();
    if call.io.is_background {
        // The commands beside it have not waited.
        call.machine.input_adapter().transition = transition;
    }
    // The real one only logs a file that it cannot write, and claims success. The misspelling is Android's too.
    _ = call.write_file(path, xml.into_bytes());
    call.say(format_args!("UI hierchary dumped to: {path}"));
    Ok(())
}
