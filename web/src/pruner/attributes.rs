//! A node's attributes, under the names that the dialects give them.

use tapwright_screen::TracedNode;

/// An attribute that identifies a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Class,
    Id,
    Description,
    Text,
}

impl Key {
    /// The name in Appium's page source.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// This attribute's value, or `""`.
    pub fn of(self, node: &TracedNode) -> &str {
        let found = node.attributes.iter().find(|(name, _)| self.names().contains(&name.as_str()));
        found.map_or("", |(_, value)| value)
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Class => &["class", "className"],
            Self::Id => &["resource-id", "resourceId"],
            Self::Description => &["content-desc", "contentDescription", "content-description"],
            Self::Text => &["text"],
        }
    }
}

/// Whether the dump says that the node answers a touch. This only colours its box.
pub fn is_interactive(node: &TracedNode) -> bool {
    const FLAGS: [&str; 6] = ["clickable", "long-clickable", "longClickable", "checkable", "scrollable", "editable"];
    node.attributes.iter().any(|(name, value)| value.eq_ignore_ascii_case("true") && FLAGS.contains(&name.as_str()))
}

/// Whether a value holds the lower-case `query`. A flag is found by its whole name, where it is true.
pub fn mention(node: &TracedNode, query: &str) -> bool {
    let holds = |value: &str| as_typed(value).contains(query);
    holds(&node.class)
        || node.attributes.iter().any(|(name, value)| match value.as_str() {
            "true" => name.eq_ignore_ascii_case(query),
            "false" => false,
            value => holds(value),
        })
}

/// In lower case, and with the hyphen, space and apostrophe of a keyboard: Android writes "Wi‑Fi" with U+2011.
pub fn as_typed(text: &str) -> String {
    let plain = |character| match character {
        '\u{2010}' | '\u{2011}' => '-',
        '\u{a0}' | '\u{202f}' => ' ',
        '’' => '\'',
        other => other,
    };
    text.to_lowercase().chars().map(plain).collect()
}
