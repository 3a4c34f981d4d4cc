//! `sim`, which no real phone has: it sets tasks up, scores them and injects faults.

use std::str::FromStr;

use tapwright_agent::{Action, Findings, Task};

use super::apps::launchable;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome};
use crate::machine::InputAdapter;

const USAGE: &str = "\
sim reset TEMPLATE [SEED [LANGUAGE]]   set a task up, in en or zh, and print its instruction
sim reset TEMPLATE SEED LANGUAGE TEXT  the same, with the parameters that your own wording gives
sim reset                              put the phone back as it started, with no task
sim score [ANSWER]                     print success (exit 0) or failure (exit 1)
sim give-up                            the same for an agent that says the task cannot be done
sim explain                            print why the task is not done, and what has changed
sim describe ID                        print the file of an app of --apps
sim apps                               print each app's package and, after a tab, its name
sim fault NAME [COUNT]                 inject a fault, until it is mended or for the next COUNT times
sim mend                               end every fault
sim help                               print this";

pub fn sim(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        ["reset"] => *call.machine.input_adapter() = InputAdapter::new(&call.machine.settings),
        ["reset", template, rest @ ..] if rest.len() <= 3 => {
            let seed = first(rest, "seed")?.unwrap_or(call.machine.settings.seed);
            let mut own = call.machine.settings.apps.iter().flat_map(|app| app.templates());
            let mut task = own.find(|it| it.name() == *template).map_or(Task::new(*template, seed), |it| it.task(seed));
            task.text = rest.get(2).map(|&text| text.to_owned());
            let language = first(rest.get(1..).unwrap_or_default(), "language: give en or zh")?.unwrap_or_default();
            let instruction = call.machine.input_adapter().reset(&task.in_language(language));
            call.say(instruction.map_err(|fault| Failure::new(1, format_args!("sim: {fault}")))?);
        }
        ["score", answer @ ..] => {
            return end(&Action::Finish { message: (!answer.is_empty()).then(|| answer.join(" ")) }, call);
        }
        ["give-up"] => return end(&Action::TakeOver { message: String::new() }, call),
        ["explain"] => {
            let Findings { unmet_goal, changes, .. } = call.machine.input_adapter().flush().findings();
            unmet_goal.into_iter().for_each(|(_, cause)| call.say(format_args!("Cause: {cause}")));
            changes.iter().for_each(|change| call.say(format_args!("Changed: {change}")));
        }
        ["describe", id] => {
            let file = call.machine.settings.apps.iter().find(|app| app.id() == *id).and_then(|app| app.file());
            let missing = || Failure::new(1, format_args!("sim: `sim serve --apps` gave no app {id}"));
            call.say(file.ok_or_else(missing)?.trim_end());
        }
        ["apps"] => {
            launchable(call).into_iter().for_each(|(name, package)| call.say(format_args!("{package}\t{name}")))
        }
        ["fault", name, count @ ..] if count.len() <= 1 => {
            let fault = Trouble::from_str(name).map_err(|error| Failure::new(1, format_args!("sim: {error}")))?;
            call.machine.inject(fault, first(count, "count")?);
            if fault.drops_connections() {
                call.host.disconnect_after_reply();
            }
        }
        ["mend"] => call.machine.mend(),
        ["help"] => call.say(format_args!("{USAGE}\n\nfaults: {}", Trouble::names())),
        _ => return Err(Failure::new(2, USAGE)),
    }
    Ok(())
}

/// Ends the episode with `action`, and prints the verdict.
fn end(action: &Action, call: &mut Call) -> Outcome {
    let verdict = call.machine.input_adapter().score(action);
    if !verdict.map_err(|_| Failure::new(2, "sim: there is no task; start one with `sim reset TEMPLATE`"))? {
        call.say("failure");
        return Err(Failure::silent(1));
    }
    call.say("success");
    Ok(())
}

fn first<T: FromStr>(optional: &[&str], what: &str) -> Result<Option<T>, Failure> {
    let parse = |text: &&str| text.parse().map_err(|_| Failure::new(2, format_args!("sim: \"{text}\" is no {what}")));
    optional.first().map(parse).transpose()
}
