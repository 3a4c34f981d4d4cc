//! What a field holds, as opposed to its hint, and how a password is kept out of the output.

use std::borrow::Cow;

use crate::tree::{Node, Span, Tree, bit};

/// A shorter password occurs in other texts by chance.
const SHORTEST_QUOTED_SECRET: usize = 4;

impl Tree {
    /// The node's text, or nothing where that is its hint: Android gives the hint as the text of an empty field.
    pub fn value(&self, node: &Node) -> Cow<'_, str> {
        if self.shows_hint(node) { Cow::Borrowed("") } else { self.masked(node, node.text) }
    }

    /// One of the node's texts, with a dot for each character of a password.
    pub fn masked(&self, node: &Node, span: Span) -> Cow<'_, str> {
        let text = self.str(span);
        if node.secret.is_empty() {
            return Cow::Borrowed(text);
        }
        let secret = self.str(node.secret);
        let is_quoted = || (SHORTEST_QUOTED_SECRET..text.len()).contains(&secret.len()) && text.contains(secret);
        if text == secret || is_quoted() {
            Cow::Owned(text.replace(secret, &"•".repeat(secret.chars().count())))
        } else {
            Cow::Borrowed(text)
        }
    }

    /// Notes each password on its field and on the nodes around and inside it, where some toolkits repeat it.
    pub(crate) fn find_secrets(&mut self) {
        let Some(first) = self.nodes.iter().position(|node| node.is(bit::PASSWORD)) else { return };
        for index in first..self.nodes.len() {
            let node = &self.nodes[index];
            // In a dump without hints, the text is usually the hint.
            let is_value = node.is(bit::SHOWS_VALUE)
                || !(node.hint.is_empty() || self.shows_hint(node))
                || (node.is(bit::PASSWORD) && node.has_no_hint && !names_a_password(self.str(node.text)));
            self.nodes[index].secret = match node.parent {
                _ if node.is(bit::PASSWORD) && is_value => node.text,
                Some(parent) => self.nodes[parent].secret,
                None => Span::default(),
            };
        }
        for index in (first..self.nodes.len()).rev() {
            if let Some(parent) = self.nodes[index].parent.filter(|&parent| self.nodes[parent].secret.is_empty()) {
                self.nodes[parent].secret = self.nodes[index].secret;
            }
        }
    }

    fn shows_hint(&self, node: &Node) -> bool {
        !node.is(bit::SHOWS_VALUE) && self.str(node.text) == self.str(node.hint)
    }
}

/// Some toolkits give an empty field's label as its text, though they say that it has no hint.
fn names_a_password(text: &str) -> bool {
    let is_name = |word: &str| ["password", "passcode", "pin"].iter().any(|name| word.eq_ignore_ascii_case(name));
    text.contains("密码") || text.split_whitespace().any(is_name)
}
