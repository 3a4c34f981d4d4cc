//! `wm` and `dumpsys`: the displays, the window in front and who listens for broadcasts.

use tapwright_screen::Size;

use super::am::adb_keyboard_listens;
use super::apps::activity_of;
use super::screencap::panels;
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
        ["SurfaceFlinger", "--display-id"] => {
            let line = |(port, id)| format!("Display {id} (HWC display {port}): port={port}\n");
            panels(call).iter().enumerate().map(line).collect()
        }
        ["display"] => viewports(&Display::of(call), panels(call)),
        ["activity", "broadcasts"] => receivers(adb_keyboard_listens(call)),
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

/// The last of the `panels` is the one in use, and so the logical display 0.
fn viewports(display: &Display, panels: &[&str]) -> String {
    let (Size { width, height }, turns) = (display.current, display.quarter_turns);
    let (mut viewports, mut devices) = (Vec::new(), String::new());
    for (port, id) in panels.iter().enumerate() {
        let number = panels.len() - 1 - port;
        let (is_active, state) = (number == 0, if number == 0 { "ON" } else { "OFF" });
        viewports.push(format!(
            "DisplayViewport{{type=INTERNAL, valid=true, isActive={is_active}, displayId={number}, \
             uniqueId='local:{id}', physicalPort={port}, orientation={turns}, \
             logicalFrame=Rect(0, 0 - {width}, {height}), deviceWidth={width}, deviceHeight={height}}}"
        ));
        devices += &format!("  DisplayDeviceInfo{{\"Built-in Screen\": uniqueId=\"local:{id}\", state {state}}}\n");
    }
    let (viewports, count) = (viewports.join(", "), panels.len());
    format!("DISPLAY MANAGER (dumpsys display)\n  mViewports=[{viewports}]\n\nDisplay Devices: size={count}\n{devices}")
}

fn receivers(with_adb_keyboard: bool) -> String {
    let receiver = |process: &str, actions: &[&str]| {
        let actions = String::from_iter(actions.iter().map(|action| format!("      Action: \"{action}\"\n")));
        format!("  * ReceiverList{{3c1f0d2 {process}}}\n    Filter #0: BroadcastFilter{{8a2e6b1}}\n{actions}")
    };
    let mut report =
        "ACTIVITY MANAGER BROADCAST STATE (dumpsys activity broadcasts)\n  Registered Receivers:\n".to_owned();
    report += &receiver("system/1000/u0", &["android.intent.action.SCREEN_ON", "android.intent.action.SCREEN_OFF"]);
    if with_adb_keyboard {
        let actions = ["ADB_INPUT_TEXT", "ADB_INPUT_CODE", "ADB_INPUT_B64", "ADB_CLEAR_TEXT"];
        report += &receiver("com.android.adbkeyboard/10207/u0", &actions);
    }
    report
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
