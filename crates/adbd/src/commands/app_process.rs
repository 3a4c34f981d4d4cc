//! `app_process`, which runs one program here: uiautomator2's server. `services/uiautomator2` answers its requests.

use std::time::Duration;

use crate::Trouble;
use crate::call::{Call, Failure, Outcome};
use crate::machine::Server;

const MAIN_CLASS: &str = "com.wetest.uia2.Main";
const DEFAULT_PORT: u16 = 9008;
const ALREADY_REGISTERED: &str = "java.lang.IllegalStateException: UiAutomationService \
    android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!";
/// As often as the real one looks whether it has been stopped.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Returns when the host hangs up, or the server is stopped. No code of the jar is run.
pub fn app_process(class_path: Option<&str>, arguments: &[&str], call: &mut Call) -> Outcome {
    let port = match arguments {
        [_, MAIN_CLASS] => Some(DEFAULT_PORT),
        [_, MAIN_CLASS, "-p" | "--port", port] => port.parse().ok().filter(|&port| port > 0),
        _ => None,
    };
    let port = port.ok_or_else(|| Failure::unsupported("app_process", arguments))?;
    // Android aborts when it does not find the class.
    if !class_path.and_then(|jar| call.machine.files().read(jar).ok()).is_some_and(|jar| jar.starts_with(b"PK")) {
        return Err(Failure::new(134, "Aborted"));
    }
    call.say("[server] INFO: [UiAutomator2Server] Starting Server");
    let has_other_client = call.machine.triggers(Trouble::OtherClient);
    match &mut *call.machine.server() {
        server @ None if !has_other_client => *server = Some(Server { port, is_listening: true }),
        _ => return Err(Failure::new(1, ALREADY_REGISTERED)),
    }
    call.say(format_args!("[server] INFO: http server listening on *:{port}"));
    while !call.host.has_gone() && call.machine.server().is_some_and(|server| server.is_listening) {
        call.host.pause(POLL_INTERVAL);
    }
    *call.machine.server() = None;
    Ok(())
}
