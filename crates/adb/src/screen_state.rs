//! What the driver remembers of a screen, and what two screens tell of the typing between them.

use tapwright_agent::Observation;
use tapwright_agent::no_effect::NO_FOCUS;
use tapwright_screen::{Element, Flag, Rect, Size};

use crate::keyboard;

pub struct ScreenState {
    pub screen: Size,
    /// The value of the focused field, unless it is a password or there is no dump.
    pub field: Option<String>,
    /// The bounds of the focused field.
    pub field_bounds: Option<Rect>,
    /// The app's own, since the status bar changes by itself.
    elements: Vec<Element>,
}

impl ScreenState {
    pub fn of(observation: &Observation) -> Self {
        let (all, elements) = (observation.dump.as_elements(), observation.dump.app_elements());
        let focused = all.iter().find(|it| it.flags.has(Flag::Focused) && it.flags.has(Flag::Editable));
        let field = focused.filter(|field| !field.flags.has(Flag::Password)).and_then(|field| field.value.clone());
        Self { screen: observation.dump.screen(), field, field_bounds: focused.map(|field| field.bounds), elements }
    }

    /// Why `typed` did not arrive since `before`, if that is sure. A web page or a game may take text with no
    /// focused field in its dump, so only a screen that has labels and has stayed the same counts.
    pub fn typing_failure(&self, before: &Self, typed: &str) -> Option<String> {
        if self.elements != before.elements || self.elements.iter().all(|it| it.text.is_empty()) {
            return None;
        }
        match &self.field {
            Some(field) if !keyboard::shows(field, typed) => Some("the field did not take the text".to_owned()),
            _ => self.field_bounds.is_none().then(|| NO_FOCUS.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Dump;

    use super::*;

    #[test]
    fn typing_has_failed_only_where_a_described_screen_stayed_the_same() {
        let state = |attributes: &str| {
            let xml = format!(r#"<hierarchy><node {attributes} bounds="[0,0][99,99]"/></hierarchy>"#);
            ScreenState::of(&Observation::new(Dump::parse(&xml).unwrap(), None))
        };
        let why = |before: &str, after: &str| state(after).typing_failure(&state(before), "Oslo");
        let field = |text: &str| format!(r#"class="android.widget.EditText" focused="true" text="{text}""#);
        assert_eq!(why(r#"text="Cities""#, r#"text="Cities""#).as_deref(), Some(NO_FOCUS));
        assert_eq!(why(&field("12"), &field("12")).as_deref(), Some("the field did not take the text"));
        assert_eq!(why(&field("Oslo"), &field("Oslo")), None);
        let completing = field("12").replace("EditText", "AutoCompleteTextView");
        assert_eq!(why(&completing, &completing).as_deref(), Some("the field did not take the text"));
        assert_eq!(why(r#"text="Enter your code""#, r#"text="Welcome""#), None);
        assert_eq!(why(r#"class="SurfaceView""#, r#"class="SurfaceView""#), None);
    }
}
