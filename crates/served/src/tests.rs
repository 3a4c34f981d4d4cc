//! The crate against a scripted server on loopback.

mod context;
mod failures;
mod judge;
mod mock;
mod policy;
mod secrets;
mod today;

use tapwright_agent::{Decision, Fault, Observation, Policy, Screenshot, Turn};
use tapwright_screen::{Dump, Size};

use crate::{Endpoint, Served, Settings};

const BACK: &str = r#"do(action="Back")"#;

/// A white screen of 1080x2400 with one button, and its image at this width.
fn screen(label: &str, width: u32) -> Observation {
    let xml = format!(
        r#"<hierarchy><node bounds="[0,0][1080,2400]">
             <node text="{label}" clickable="true" bounds="[108,240][972,480]"/>
           </node></hierarchy>"#
    );
    let size = Size { width, height: width * 20 / 9 };
    let image = Screenshot::from_rgb(size, vec![255; 3 * (size.width * size.height) as usize]);
    Observation::new(Dump::parse(&xml).unwrap(), image)
}

fn turn() -> Turn {
    Turn::new("Go back", screen("Wi-Fi", 36))
}

fn act(endpoint: Endpoint, settings: Settings, turn: &Turn) -> Result<Decision, Fault> {
    Ok(pollster::block_on(Served::new(endpoint, settings).unwrap().act(&[turn]))?.remove(0))
}

fn failure(endpoint: Endpoint) -> String {
    act(endpoint, Settings::default(), &turn()).unwrap_err().to_string()
}
