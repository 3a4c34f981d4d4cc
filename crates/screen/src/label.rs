//! Joins the texts of a control into one label on one line.

use std::borrow::Cow;

use crate::Rect;
use crate::tree::{Node, Tree};

/// `text` trimmed, with one space for each line break or other control character and the spaces around it.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    // Every character that `breaks_line` starts with one of these bytes.
    if !text.bytes().any(|byte| matches!(byte, ..0x20 | 0x7f | 0xc2 | 0xe2)) || !text.contains(breaks_line) {
        return Cow::Borrowed(text.trim());
    }
    let lines: Vec<_> = text.split(breaks_line).map(str::trim).filter(|line| !line.is_empty()).collect();
    Cow::Owned(lines.join(" "))
}

fn breaks_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// `text` as one word of letters, digits and `_$.-`, so that it cannot pass for another field of a line.
pub(crate) fn one_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.' | '-');
    if text.chars().all(is_plain) { Cow::Borrowed(text) } else { Cow::Owned(text.replace(|c| !is_plain(c), "_")) }
}

/// Whether the node shows or says anything.
pub(crate) fn is_labelled(tree: &Tree, node: &Node) -> bool {
    [node.text, node.description, node.hint]
        .into_iter()
        .chain(node.notes)
        .any(|span| !span.is_empty() && tree.str(span).contains(|c: char| !c.is_whitespace() && !c.is_control()))
}

struct Part<'a> {
    text: Cow<'a, str>,
    /// Where it is written out. A description or a hint has no place of its own.
    drawn_at: Option<Rect>,
}

/// Builds labels, reusing its memory from one to the next.
#[derive(Default)]
pub(crate) struct Labeller<'a> {
    parts: Vec<Part<'a>>,
}

impl<'a> Labeller<'a> {
    /// The label of `owner` with the nodes merged into it, of which there are only a few.
    pub fn label(&mut self, tree: &'a Tree, owner: &Node, merged: &mut [&Node]) -> String {
        sort_for_reading(merged);
        self.parts.clear();
        for node in std::iter::once(owner).chain(merged.iter().copied()) {
            let spoken = [node.description, node.hint].into_iter().chain(node.notes).map(|span| (span, None));
            for (span, drawn_at) in std::iter::once((node.text, node.bounds)).chain(spoken) {
                if !span.is_empty() {
                    self.add(Part { text: one_line(tree.str(span)), drawn_at });
                }
            }
        }
        let mut label = String::with_capacity(self.parts.iter().map(|part| part.text.len() + 3).sum());
        for part in &self.parts {
            if !label.is_empty() {
                label.push_str(" | ");
            }
            label.push_str(&part.text);
        }
        label
    }

    fn add(&mut self, part: Part<'a>) {
        if !part.text.is_empty() && !self.parts.iter().any(|earlier| earlier.repeats(&part)) {
            self.parts.retain(|earlier| !part.repeats(earlier));
            self.parts.push(part);
        }
    }
}

impl Part<'_> {
    /// Whether this part says all that `other` says, as a description often does for the text under it.
    fn repeats(&self, other: &Self) -> bool {
        // Texts drawn in two places are two facts, like the halves of a 2 : 2 score.
        if let (Some(here), Some(there)) = (self.drawn_at, other.drawn_at) {
            return self.text == other.text && here.contains(there);
        }
        let Some((before, after)) = self.text.split_once(&*other.text) else { return false };
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    }
}

/// Moves a node ahead of those wholly below it. Within a row the dump's order stays, which suits either script direction.
fn sort_for_reading(nodes: &mut [&Node]) {
    let is_above = |a: &Node, b: &Node| a.bounds.zip(b.bounds).is_some_and(|(a, b)| a.bottom <= b.top);
    for start in 1..nodes.len() {
        let mut at = start;
        while at > 0 && is_above(nodes[at], nodes[at - 1]) {
            nodes.swap(at, at - 1);
            at -= 1;
        }
    }
}
