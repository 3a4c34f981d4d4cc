//! `uiautomator dump`.

use crate::Trouble;
use crate::call::{Call, Failure, Outcome};
use crate::machine::Capture;

const DEFAULT_PATH: &str = "/sdcard/window_dump.xml";
const FAILURES: [(Trouble, &str); 2] = [
    (Trouble::Restless, "ERROR: could not get idle state."),
    (Trouble::StaleDump, "ERROR: null root node returned by UiTestAutomationBridge."),
];

/// Like the real one, it exits with 0 whatever goes wrong.
pub fn uiautomator(arguments: &[&str], call: &mut Call) -> Outcome {
    let ["dump", options @ ..] = arguments else { return Err(Failure::unsupported("uiautomator", arguments)) };
    let path = options.iter().rfind(|option| !option.starts_with('-')).unwrap_or(&DEFAULT_PATH);
    if let Some((_, message)) = FAILURES.into_iter().find(|&(fault, _)| call.machine.triggers(fault)) {
        call.warn(message);
        return Ok(());
    }
    let mut xml = call.machine.input_adapter().capture(Capture::Dump).xml();
    if call.machine.triggers(Trouble::Rotation) {
        xml = xml.replacen("<hierarchy rotation=\"0\"", "<hierarchy rotation=\"1\"", 1);
    }
    // The real one only logs a file that it cannot write, and claims success. The misspelling is Android's too.
    _ = call.write_file(path, xml.into_bytes());
    call.say(format_args!("UI hierchary dumped to: {path}"));
    Ok(())
}
