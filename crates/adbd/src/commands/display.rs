//! `wm` and `dumpsys`: the screen's size, its rotation and the window in front.

use tapwright_screen::Size;

use super::apps::activity_of;
use super::screencap::DISPLAY_ID;
use crate::Trouble;
use crate::call::{Call, Failure, Outcome};

/// Android's dots per inch at one pixel per dp.
const BASE_DPI: f32 = 160.0;

struct Display {
    /// As the screen is held. Dumps, screenshots and touches go by this.
    current: Size,
    dpi: f32,
    quarter_turns: u32,
}

impl Display {
    fn of(call: &Call) -> Self {
        let quarter_turns = call.machine.triggers(Trouble::Rotation).into();
        let input_adapter = call.machine.input_adapter();
        let phone = input_adapter.hardware();
        Self { current: phone.screen_size(), dpi: (phone.density() * BASE_DPI).round(), quarter_turns }
    }

    /// The simulator lays out upright pages only, so a turned phone is one whose natural shape is wide.
    fn natural(&self) -> Size {
        let Size { width, height } = self.current;
        if self.quarter_turns == 1 { Size { width: height, height: width } } else { self.current }
    }
}

/// That of the panel, of which a phone with an override uses less.
fn larger(size: Size) -> Size {
    Size { width: size.width * 4 / 3, height: size.height * 4 / 3 }
}

pub fn wm(arguments: &[&str], call: &mut Call) -> Outcome {
    match arguments {
        ["size"] => {
            let size = Display::of(call).natural();
            if call.machine.triggers(Trouble::SizeOverride) {
                call.say(format_args!("Physical size: {}\nOverride size: {size}", larger(size)));
            } else {
                call.say(format_args!("Physical size: {size}"));
            }
        }
        ["density"] => {
            let density = call.machine.input_adapter().hardware().density();
            call.say(format_args!("Physical density: {}", (density * BASE_DPI).round()));
        }
        _ => return Err(Failure::unsupported("wm", arguments)),
    }
    Ok(())
}

pub fn dumpsys(arguments: &[&str], call: &mut Call) -> Outcome {
    let front = || call.machine.input_adapter().flush().foreground_package();
    let report = match arguments {
        ["window"] => displays(&Display::of(call)) + &focus(front()) + "\n" + &windows(front()),
        ["window", "displays"] => displays(&Display::of(call)) + &focus(front()),
        ["window", "windows"] => windows(front()) + &focus(front()),
        ["activity"] | ["activity", "activities"] => {
            let heading = "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)";
            format!("{heading}\n    topResumedActivity={0}\n  ResumedActivity: {0}\n", record(front()))
        }
        ["SurfaceFlinger", "--display-id"] => format!("Display {DISPLAY_ID} (HWC display 0): port=0\n"),
        _ => return Err(Failure::unsupported("dumpsys", arguments)),
    };
    call.write(report);
    Ok(())
}

/// Android spells the rotation in two ways: in degrees, and in quarter turns.
fn displays(display: &Display) -> String {
    let Display { current, dpi, quarter_turns } = *display;
    let (natural, degrees) = (display.natural(), 90 * quarter_turns);
    format!(
        "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)
  Display: mDisplayId=0
    init={natural} {dpi}dpi cur={current} app={current}
  DisplayRotation
    mRotation={quarter_turns} mDeferredRotationPauseCount=0
    mCurrentRotation=ROTATION_{degrees}
"
    )
}

fn windows(package: &str) -> String {
    format!("WINDOW MANAGER WINDOWS (dumpsys window windows)\n  Window #0 {}:\n", window(package))
}

fn focus(package: &str) -> String {
    format!("  mCurrentFocus={}\n  mFocusedApp={}\n", window(package), record(package))
}

fn window(package: &str) -> String {
    format!("Window{{5e1a7c3 u0 {package}/{package}{}}}", activity_of(package))
}

fn record(package: &str) -> String {
    format!("ActivityRecord{{9b04d62 u0 {package}/{} t7}}", activity_of(package))
}
