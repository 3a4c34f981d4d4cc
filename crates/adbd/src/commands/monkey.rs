//! `monkey` with one event, which is how agents launch an app without knowing its activity.

use tapwright_agent::Action;

use super::apps::is_launchable;
use super::input::NO_PERMISSION;
use super::intent::LAUNCHER_CATEGORY;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome, SERVICE_FAILED};

/// Java's -4.
const NO_ACTIVITIES: u8 = 252;

pub fn monkey(arguments: &[&str], call: &mut Call) -> Outcome {
    let value_of = |option| arguments.array_windows().find(|[name, _]| *name == option).map(|[_, value]| *value);
    let (Some(package), Some(&"1")) = (value_of("-p"), arguments.last()) else {
        return Err(Failure::unsupported("monkey", arguments));
    };
    arguments.iter().for_each(|argument| call.say(format_args!("  bash arg: {argument}")));
    if call.machine.triggers(Trouble::NoInjection) {
        return Err(Failure::new(SERVICE_FAILED, NO_PERMISSION));
    }
    if !is_launchable(package, call) || value_of("-c").is_some_and(|category| category != LAUNCHER_CATEGORY) {
        // In process, launching an app that is not there is an action too.
        call.act(&Action::Launch { app: String::new() });
        call.say("** No activities found to run, monkey aborted.");
        return Err(Failure::silent(NO_ACTIVITIES));
    }
    call.act(&Action::Launch { app: package.to_owned() });
    call.say("Events injected: 1\n## Network stats: elapsed time=0ms (0ms mobile, 0ms wifi, 0ms not connected)");
    Ok(())
}
