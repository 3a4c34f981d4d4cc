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

/// `text` on one line and without the private-use characters of icon fonts, which say nothing to a reader.
fn readable(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_icon = |c: char| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    // Every icon starts with a byte from 0xee on.
    let has_icon = !text.is_ascii() && text.bytes().any(|byte| byte >= 0xee) && text.contains(is_icon);
    match text {
        _ if has_icon => Cow::Owned(one_line(&text.replace(is_icon, "\n")).into_owned()),
        Cow::Borrowed(text) => one_line(text),
        Cow::Owned(text) => Cow::Owned(one_line(&text).into_owned()),
    }
}

/// Adds a field's value so that it reads back exactly: as it is, or else as a JSON string.
fn push_value(label: &mut String, value: &str) {
    if one_line(value) == value && !value.starts_with('"') && !value.contains('|') {
        return label.push_str(value);
    }
    label.push('"');
    for character in value.chars() {
        match character {
            '"' | '\\' => label.extend(['\\', character]),
            '\n' => label.push_str("\\n"),
            _ if breaks_line(character) => label.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => label.push(character),
        }
    }
    label.push('"');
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
    /// The label of `owner` with the nodes merged into it, of which there are only a few. A field has a `value`.
    ///
    /// A text is never left out because another happens to contain it: "5" beside "Rating out of 5" is the rating.
    pub fn label(&mut self, tree: &'a Tree, owner: &Node, value: Option<&str>, merged: &mut [&Node]) -> String {
        sort_for_reading(merged);
        self.parts.clear();
        parts(tree, owner, value.is_none(), |part| self.add(part));
        if !merged.is_empty() {
            let description = readable(tree.masked(owner, owner.description));
            let mut unread = &*description;
            for node in merged {
                parts(tree, node, true, |part| {
                    if !reads_out(&mut unread, &part.text) {
                        self.add(part);
                    }
                });
            }
        }

        let mut label = String::with_capacity(self.parts.iter().map(|part| part.text.len() + 3).sum());
        if let Some(value) = value {
            push_value(&mut label, value);
        }
        for part in self.parts.iter().filter(|part| Some(&*part.text) != value) {
            if !label.is_empty() {
                label.push_str(" | ");
            }
            label.push_str(&part.text);
        }
        label
    }

    fn add(&mut self, part: Part<'a>) {
        if !self.parts.iter().any(|earlier| earlier.repeats(&part)) {
            self.parts.retain(|earlier| !part.repeats(earlier));
            self.parts.push(part);
        }
    }
}

/// Gives `each` all that the node shows and says.
fn parts<'a>(tree: &'a Tree, node: &Node, with_text: bool, mut each: impl FnMut(Part<'a>)) {
    let mut give = |text: Cow<'a, str>, drawn_at| {
        let text = readable(text);
        if !text.is_empty() {
            each(Part { text, drawn_at });
        }
    };
    if with_text && !node.text.is_empty() {
        give(tree.masked(node, node.text), node.bounds);
    }
    if !node.description.is_empty() {
        give(tree.masked(node, node.description), None);
    }
    if !node.hint.is_empty() {
        give(Cow::Borrowed(tree.str(node.hint)), None);
    }
    for note in node.notes.into_iter().filter(|note| !note.is_empty()) {
        give(tree.masked(node, note), None);
    }
}

/// Whether a control's description goes on with `text`, as one that reads out the control's children does. If so,
/// `unread` moves past it.
fn reads_out(unread: &mut &str, text: &str) -> bool {
    let Some(rest) = unread.strip_prefix(text) else { return false };
    let next = rest.trim_start_matches([',', '，', '.', ';', ':', ' ']);
    let gap = &rest[..rest.len() - next.len()];
    if !(next.is_empty() || gap.ends_with([' ', '，'])) {
        return false;
    }
    *unread = next;
    // The "1" of "1 to 10" is not the value 1.
    gap != " " || text.contains(char::is_alphabetic)
}

impl Part<'_> {
    fn repeats(&self, other: &Self) -> bool {
        // Texts drawn in two places are two facts, like the halves of a 2 : 2 score.
        self.text == other.text && self.drawn_at.zip(other.drawn_at).is_none_or(|(here, there)| here.contains(there))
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
