//! `input`, and `sleep`, which is the input of letting time pass.

use tapwright_agent::Action;
use tapwright_screen::Rect;

use super::keys::Key;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome, SERVICE_FAILED};
use crate::machine::Edit;

pub const NO_PERMISSION: &str = "java.lang.SecurityException: Injecting input events requires the caller (or the \
    source of the instrumentation, if any) to have the INJECT_EVENTS permission.";
const SOURCES: [&str; 7] = ["touchscreen", "keyboard", "mouse", "touchpad", "stylus", "dpad", "gamepad"];
/// Android's threshold, in seconds.
const LONG_PRESS: f64 = 0.4;
/// Far beyond any screen, and far from where the simulator's arithmetic would overflow.
const FARTHEST: f64 = 100_000.0;

pub fn input(arguments: &[&str], call: &mut Call) -> Outcome {
    let arguments = match arguments {
        [source, rest @ ..] if SOURCES.contains(source) => rest,
        _ => arguments,
    };
    let [command, arguments @ ..] = arguments.strip_prefix(&["-d", "0"]).unwrap_or(arguments) else {
        return Err(Failure::new(
            SERVICE_FAILED,
            "Usage: input [<source>] tap|swipe|keyevent|keycombination|text <arg>...",
        ));
    };
    let send = match *command {
        "tap" => tap,
        "swipe" => swipe,
        "keyevent" => keyevent,
        "keycombination" => keycombination,
        "text" => text,
        _ => return Err(Failure::new(SERVICE_FAILED, format_args!("Unknown command: {command}"))),
    };
    let sent =
        if call.machine.triggers(Trouble::NoInjection) { Err(NO_PERMISSION.into()) } else { send(arguments, call) };
    sent.map_err(|exception| {
        Failure::new(SERVICE_FAILED, format_args!("\nException occurred while executing '{command}':\n{exception}"))
    })
}

/// A Java exception as it prints.
type Exception = String;

fn missing_argument() -> Exception {
    "java.lang.IllegalArgumentException: Argument expected".into()
}

fn number(text: &str) -> Result<f64, Exception> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("java.lang.NumberFormatException: For input string: \"{text}\""))
}

fn point(x: &str, y: &str) -> Result<Rect, Exception> {
    let [x, y] = [number(x)?, number(y)?].map(|it| it.clamp(-FARTHEST, FARTHEST).floor() as i32);
    Ok(Rect::new(x, y, x, y))
}

fn tap(arguments: &[&str], call: &mut Call) -> Result<(), Exception> {
    let [x, y, ..] = arguments else { return Err(missing_argument()) };
    let point = point(x, y)?;
    let begins_an_action = call.machine.input_adapter().tap(point);
    if begins_an_action {
        call.take_step_time();
    }
    Ok(())
}

fn swipe(arguments: &[&str], call: &mut Call) -> Result<(), Exception> {
    let [x, y, end_x, end_y, rest @ ..] = arguments else { return Err(missing_argument()) };
    let (start, end) = (point(x, y)?, point(end_x, end_y)?);
    let seconds = number(rest.first().unwrap_or(&"300"))? / 1000.0;
    match (start == end, seconds >= LONG_PRESS) {
        (true, false) => return tap(arguments, call),
        (true, true) => call.act(&Action::LongPress { element: start }),
        (false, _) => call.act(&Action::SwipeBetween { start, end }),
    }
    Ok(())
}

fn keyevent(arguments: &[&str], call: &mut Call) -> Result<(), Exception> {
    if arguments.is_empty() {
        return Err(missing_argument());
    }
    // Android takes any other name for a key that does nothing.
    arguments.iter().filter_map(|name| Key::named(name)).for_each(|key| key.press(call));
    Ok(())
}

/// Only Ctrl-A means something to the simulator.
fn keycombination(arguments: &[&str], call: &mut Call) -> Result<(), Exception> {
    match Vec::from_iter(arguments.iter().map(|name| name.trim_start_matches("KEYCODE_")))[..] {
        [] | [_] => {
            return Err("java.lang.IllegalArgumentException: keycombination requires at least 2 keycodes".into());
        }
        ["113" | "114" | "CTRL_LEFT" | "CTRL_RIGHT", "29" | "A"] => call.edit(&Edit::SelectAll),
        _ => {}
    }
    Ok(())
}

/// Android ignores any argument after the first, so an unquoted space cuts the text short.
fn text(arguments: &[&str], call: &mut Call) -> Result<(), Exception> {
    let text = arguments.first().ok_or_else(missing_argument)?;
    if !text.chars().all(|character| matches!(character, ' '..='~' | '\n' | '\t')) {
        return Err("java.lang.NullPointerException: Attempt to get length of null array".into());
    }
    call.edit(&Edit::Insert(text.replace("%s", " ")));
    Ok(())
}

/// The simulator has no clock, so this never sleeps.
pub fn sleep(arguments: &[&str], call: &mut Call) -> Outcome {
    let seconds = match arguments {
        [length] => number(length.strip_suffix('s').unwrap_or(length)).ok(),
        _ => None,
    };
    let seconds = seconds.ok_or_else(|| Failure::new(1, "sleep: Needs a number of seconds"))?;
    let is_an_action = call.machine.input_adapter().sleep(seconds);
    if is_an_action {
        call.take_step_time();
    }
    Ok(())
}
