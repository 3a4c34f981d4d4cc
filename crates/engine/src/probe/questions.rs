//! Screens with one right tap each.

use anyhow::{Context, Result};
use pollster::block_on;
use tapwright_agent::{Action, Decision, Phone, Turn};
use tapwright_screen::{Dump, Element, Flag, Rect, Size};
use tapwright_sim::SimPhone;

/// The commonest size. It is far from 1000 by 1000 and from a reduced screenshot, so the coordinates differ clearly.
const SCREEN: Size = Size { width: 1080, height: 2400 };

/// Each app, and the pixel near which its element is chosen. None is at the top left, where all coordinates agree,
/// or in the middle, where a model taps that sees nothing.
const PLACES: [(&str, (i32, i32)); 4] = [
    ("Settings", (540, 1700)),
    ("Orrin Contacts", (540, 900)),
    ("Tickwell Clock", (900, 2250)),
    ("Stowfold Files", (540, 1950)),
];

pub struct Question {
    pub turn: Turn,
    pub label: String,
    pub target: Rect,
}

impl Question {
    /// With screenshots for a policy that reads this size.
    pub fn all(image_side: Option<u32>) -> Result<Vec<Self>> {
        let phone = (0..).map(SimPhone::new).find(|phone| phone.screen_size() == SCREEN);
        let phone = phone.context("the simulator has no phone of the usual size")?;
        let question = |(app, place): (&str, (i32, i32))| {
            let mut phone = phone.clone();
            block_on(phone.act(&Action::Launch { app: app.to_owned() }))?;
            // The app may be loading.
            block_on(phone.act(&Action::Wait))?;
            let observation = block_on(phone.observe(image_side))?;
            let (label, target) = nearest(&observation.dump, place).with_context(|| format!("{app} has no control"))?;
            Ok(Self { turn: Turn::new(format!("Tap \"{label}\""), observation), label, target })
        };
        PLACES.into_iter().map(question).collect()
    }

    pub fn is_answered_by(&self, decision: &Decision) -> bool {
        decision.input().matches(&Action::Tap { element: self.target })
    }
}

/// The control nearest to `place` whose label is printed on it, and on nothing else.
fn nearest(dump: &Dump, place: (i32, i32)) -> Option<(String, Rect)> {
    let elements = dump.as_elements();
    let labelled = |element: &Element| {
        let label = element.text.split(" | ").next().filter(|label| label.contains(char::is_alphabetic))?;
        let is_printed = dump.xml().contains(&format!(" text=\"{label}\""));
        let is_unique = elements.iter().filter(|other| other.text.contains(label)).count() == 1;
        (is_printed && is_unique).then(|| (label.to_owned(), element.bounds))
    };
    let controls = elements.iter().filter(|it| it.flags.has(Flag::Clickable) && !it.flags.has(Flag::Covered));
    let distance = |(x, y): (i32, i32)| x.abs_diff(place.0) + y.abs_diff(place.1);
    controls.filter_map(labelled).min_by_key(|(_, bounds)| distance(bounds.centre()))
}
