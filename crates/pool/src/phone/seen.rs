//! What the driver remembers of a look, and what two looks tell of the typing between them.

use tapwright_agent::Observation;
use tapwright_agent::no_effect::NO_FOCUS;
use tapwright_screen::{Element, Flag, Size};

use super::keyboard;

pub struct Seen {
    pub screen: Size,
    /// The value of the focused field, unless it is a password or there is no dump.
    pub field: Option<String>,
    elements: Vec<Element>,
}

impl Seen {
    pub fn of(observation: &Observation) -> Self {
        let elements = observation.dump.elements();
        let focused = elements.iter().find(|it| it.flags.has(Flag::Focused) && it.class.ends_with("EditText"));
        let field = focused.filter(|field| !field.flags.has(Flag::Password)).and_then(|field| field.value.clone());
        Self { screen: observation.dump.screen(), field, elements }
    }

    /// Why `typed` did not arrive since the look `before`, if that is sure. A web page or a game may take text with no
    /// focused field in its dump, so only a screen that has labels and has stayed the same counts.
    pub fn why_untyped(&self, before: &Self, typed: &str) -> Option<String> {
        if self.elements != before.elements || self.elements.iter().all(|it| it.text.is_empty()) {
            return None;
        }
        let has_focus = self.elements.iter().any(|it| it.flags.has(Flag::Focused) && it.flags.has(Flag::Editable));
        match &self.field {
            Some(field) if !keyboard::shows(field, typed) => Some("the field did not take the text".to_owned()),
            _ => (!has_focus).then(|| NO_FOCUS.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Dump;

    use super::*;

    #[test]
    fn typing_has_failed_only_where_a_described_screen_stayed_the_same() {
        let seen = |attributes: &str| {
            let xml = format!(r#"<hierarchy><node {attributes} bounds="[0,0][99,99]"/></hierarchy>"#);
            Seen::of(&Observation::new(Dump::parse(&xml).unwrap(), None))
        };
        let why = |before: &str, after: &str| seen(after).why_untyped(&seen(before), "Oslo");
        let field = |text: &str| format!(r#"class="android.widget.EditText" focused="true" text="{text}""#);
        assert_eq!(why(r#"text="Cities""#, r#"text="Cities""#).as_deref(), Some(NO_FOCUS));
        assert_eq!(why(&field("12"), &field("12")).as_deref(), Some("the field did not take the text"));
        assert_eq!(why(&field("Oslo"), &field("Oslo")), None);
        assert_eq!(why(r#"text="Enter your code""#, r#"text="Welcome""#), None);
        assert_eq!(why(r#"class="SurfaceView""#, r#"class="SurfaceView""#), None);
    }
}
