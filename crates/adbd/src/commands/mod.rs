//! The programs on the phone. Their output has the wording of Android's.

mod am;
mod app_process;
mod apps;
mod basics;
mod display;
mod files;
mod getprop;
mod grep;
mod ime;
mod input;
mod intent;
mod keys;
mod lines;
mod monkey;
mod options;
mod pattern;
mod pm;
mod screencap;
mod settings;
mod sim;
mod uiautomator;

pub use app_process::app_process;

use crate::call::{Call, Failure, Outcome};

/// `None` if there is no program of that name.
pub fn run(name: &str, arguments: &[&str], call: &mut Call) -> Option<Outcome> {
    let program = match name {
        "[" => basics::bracket,
        "am" => am::am,
        "cat" => files::cat,
        "cmd" => cmd,
        "dumpsys" => display::dumpsys,
        "echo" => basics::echo,
        "false" => return Some(Err(Failure::silent(1))),
        "getprop" => getprop::getprop,
        "grep" => grep::grep,
        "head" => lines::head,
        "ime" => ime::ime,
        "input" => input::input,
        "ls" => files::ls,
        "monkey" => monkey::monkey,
        "pm" => pm::pm,
        "rm" => files::rm,
        "screencap" => screencap::screencap,
        "settings" => settings::settings,
        "sim" => sim::sim,
        "sleep" => input::sleep,
        "tail" => lines::tail,
        "test" => basics::test,
        "touch" => files::touch,
        "true" | ":" => return Some(Ok(())),
        "uiautomator" => uiautomator::uiautomator,
        "wait" => wait,
        "wc" => lines::wc,
        "wm" => display::wm,
        _ => return None,
    };
    Some(program(arguments, call))
}

/// What was sent to the background has ended already, but a dump there has not yet taken its time.
fn wait(_: &[&str], call: &mut Call) -> Outcome {
    call.machine.input_adapter().wait_until_idle();
    Ok(())
}

fn cmd(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        ["activity", rest @ ..] => am::am(rest, call),
        ["input", rest @ ..] => input::input(rest, call),
        ["input_method", "ime", rest @ ..] => ime::ime(rest, call),
        ["package", rest @ ..] => pm::pm(rest, call),
        ["settings", rest @ ..] => settings::settings(rest, call),
        ["window", rest @ ..] => display::wm(rest, call),
        [service, ..] => Err(Failure::new(20, format_args!("cmd: Can't find service: {service}"))),
        [] => Err(Failure::new(20, "cmd: No service specified; use -l to list all running services")),
    }
}
