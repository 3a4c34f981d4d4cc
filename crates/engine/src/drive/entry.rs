//! One element as a line of text: `Switch click checked "Wi-Fi"`.

use std::fmt;

use tapwright_screen::{Dump, Element, Format, Options};

#[derive(Clone)]
pub struct Entry {
    /// Zero until a listing gives it one.
    pub id: usize,
    pub element: Element,
    /// The last part of its resource id.
    pub resource: String,
    /// How many elements lie around it.
    pub depth: usize,
    /// Its abilities and states as the `compact` format words them, and then its label in quotes.
    pub description: String,
}

impl Entry {
    /// The app's elements in the dump's order. The system's bars and the keyboard are left out.
    pub fn all(dump: &Dump) -> Vec<Self> {
        let compact = dump.render(Format::Compact, &Options::default().no_bounds(true));
        let entry = |(element, line): (&Element, &str)| {
            let unindented = line.trim_start();
            let unlabelled = unindented[..unindented.len() - element.text.len()].trim_end_matches(": ");
            let words = unlabelled.split_whitespace().skip(1).map(str::to_owned);
            let label = (!element.text.is_empty()).then(|| quoted(&element.text));
            Self {
                id: 0,
                element: element.clone(),
                resource: dump.resource_name(element),
                depth: line.len() - unindented.len(),
                description: Vec::from_iter(words.chain(label)).join(" "),
            }
        };
        dump.as_elements().iter().zip(compact.lines()).filter(|(it, _)| !dump.is_system_ui(it)).map(entry).collect()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@{} {}", self.id, self.description)
    }
}

/// `text` as a JSON string. It cannot end its line, its quotes or the tag around it, and it hides no characters.
pub fn quoted(text: &str) -> String {
    // Controls, line separators, overrides of the writing direction, and the invisible copy of ASCII.
    let is_hidden = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    let mut quoted = String::new();
    for character in serde_json::Value::from(text).to_string().replace("</", "<\\/").chars() {
        if is_hidden(character) {
            quoted.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            quoted.push(character);
        }
    }
    quoted
}
