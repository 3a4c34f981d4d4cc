//! What a turn keeps of an earlier screen.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tapwright_screen::{Dump, Element, Flag};

/// More than a screen shows at once, except in a dump of a whole web page.
const MAX_LABELS: usize = 256;

/// Enough of a screen for a policy to know it again, without its dump or its screenshot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScreenSummary {
    /// The first text that is no control, which is usually the name of the page. It may be empty.
    pub title: String,
    /// The distinct labels of the app's elements, in the screen's order.
    pub labels: Vec<String>,
    /// Equal for screens whose elements have the same labels, boxes and states.
    pub state: u32,
}

impl ScreenSummary {
    /// Summarises the elements of `dump`.
    pub fn of(dump: &Dump) -> Self {
        Self::of_elements(Vec::from_iter(dump.iter_app_elements()).into_iter())
    }

    /// The same from [`Dump::app_elements`], for a caller that has them already.
    pub fn of_elements<'a>(elements: impl Iterator<Item = &'a Element> + Clone) -> Self {
        let mut state = crc32fast::Hasher::new();
        for Element { text, bounds, flags, .. } in elements.clone() {
            state.update(text.as_bytes());
            state.update([bounds.left, bounds.top, bounds.right, bounds.bottom].map(i32::to_le_bytes).as_flattened());
            state.update(&[Flag::Checked, Flag::Selected, Flag::Focused].map(|flag| u8::from(flags.has(flag))));
        }
        let labelled = || elements.clone().filter(|it| !it.text.is_empty());
        let mut seen = HashSet::new();
        Self {
            title: labelled().find(|it| !it.is_control()).map(|it| it.text.clone()).unwrap_or_default(),
            labels: labelled().filter(|it| seen.insert(&it.text)).take(MAX_LABELS).map(|it| it.text.clone()).collect(),
            state: state.finalize(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(is_checked: bool) -> ScreenSummary {
        let xml = format!(
            r#"<hierarchy><node bounds="[0,0][1000,2000]">
              <node text="Back" clickable="true" bounds="[0,0][100,100]"/>
              <node text="Display" bounds="[100,0][1000,100]"/>
              <node text="Dark" checkable="true" clickable="true" checked="{is_checked}" bounds="[0,100][1000,200]"/>
              <node text="Dark" clickable="true" bounds="[0,200][1000,300]"/>
            </node></hierarchy>"#
        );
        ScreenSummary::of(&Dump::parse(&xml).unwrap())
    }

    #[test]
    fn a_switch_changes_the_state_and_not_the_labels() {
        let (off, on) = (summary(false), summary(true));
        assert_eq!((off.title.as_str(), off.labels.join(",").as_str()), ("Display", "Back,Display,Dark"));
        assert_eq!((&off.labels, &off), (&on.labels, &summary(false)));
        assert_ne!(off.state, on.state);
    }
}
