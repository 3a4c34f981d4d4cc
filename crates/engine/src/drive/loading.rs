//! Waits out a page that shows only a spinner. Its dump stands still, so a phone takes it for a settled screen.

use std::mem;

use tapwright_agent::{Action, Fault, Observation, Phone};
use tapwright_screen::{Dump, Format, Options, Rect, TracedNode};

const SPINNER_CLASSES: [&str; 2] = ["ProgressBar", "CircularProgressIndicator"];
/// An app bar and a note. A page with more has content, whatever else is under way.
const MOST_ELEMENTS: usize = 6;
/// Some spinners never go.
const MOST_WAITS: usize = 3;

/// What [`observe_loaded`] saw.
pub struct Loaded {
    /// The last look. It has the [`Observation::no_effect`] of the first.
    pub observation: Observation,
    /// The screens on which `Wait` was done, oldest first.
    pub waited_on: Vec<Observation>,
}

/// Whether the screen has a spinner and hardly anything else.
pub fn is_loading(dump: &Dump) -> bool {
    // A long bar more often shows a level, such as that of the storage.
    let is_round = |it: Rect| !it.is_empty() && it.width() / 2 < it.height();
    let is_spinner = |node: &TracedNode| {
        SPINNER_CLASSES.iter().any(|class| node.class.ends_with(class)) && node.bounds.is_some_and(is_round)
    };
    dump.iter_app_elements().count() <= MOST_ELEMENTS
        && dump.trace(Format::Compact, &Options::default()).nodes.iter().any(is_spinner)
}

/// Looks at the screen. While that [is loading](is_loading), it does `Wait` and looks again, three times at most.
pub async fn observe_loaded(phone: &mut impl Phone, image_side: Option<u32>) -> Result<Loaded, Fault> {
    let (mut observation, mut waited_on) = (phone.observe(image_side).await?, Vec::new());
    let no_effect = observation.no_effect.take();
    while waited_on.len() < MOST_WAITS && is_loading(&observation.dump) {
        phone.act(&Action::Wait).await?;
        waited_on.push(mem::replace(&mut observation, phone.observe(image_side).await?));
    }
    observation.no_effect = no_effect;
    Ok(Loaded { observation, waited_on })
}
