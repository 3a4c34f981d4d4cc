//! Text under construction, with the node behind each line.

use crate::{Fate, Rect};

/// Deeper levels of `paper` and `compact` are indented no further, or a deep nest would print quadratic text.
pub(super) const MAX_INDENT: usize = 32;

pub(crate) struct Output {
    pub text: String,
    pub lines: Vec<Option<usize>>,
    pub fates: Vec<Fate>,
    line_start: usize,
}

impl Output {
    /// Starts with the fates of the nodes left out; [`Output::end_line`] fills in the rest.
    pub(super) fn new(fates: Vec<Fate>) -> Self {
        Self {
            text: String::with_capacity(fates.len() * 16),
            lines: Vec::with_capacity(fates.len()),
            fates,
            line_start: 0,
        }
    }

    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn indent(&mut self, spaces: usize) {
        self.text.extend(std::iter::repeat_n(' ', spaces));
    }

    /// Much faster than `write!`, and numbers are most of the output.
    pub(super) fn number(&mut self, number: impl itoa::Integer) {
        self.text.push_str(itoa::Buffer::new().format(number));
    }

    /// `[left,top][right,bottom]`
    pub(super) fn corners(&mut self, bounds: Rect) {
        for (before, edge) in [("[", bounds.left), (",", bounds.top), ("][", bounds.right), (",", bounds.bottom)] {
            self.push(before);
            self.number(edge);
        }
        self.push("]");
    }

    /// `[left,top,right,bottom]`
    pub(super) fn edges(&mut self, edges: [impl itoa::Integer; 4]) {
        for (before, edge) in ['[', ',', ',', ','].into_iter().zip(edges) {
            self.text.push(before);
            self.number(edge);
        }
        self.text.push(']');
    }

    /// Ends the text of `node`, or of a header. It may span several lines.
    pub(super) fn end_line(&mut self, node: Option<usize>) {
        self.text.push('\n');
        if let Some(node) = node {
            self.fates[node] = Fate::Kept { line: self.lines.len() };
        }
        let written = &self.text.as_bytes()[self.line_start..];
        self.lines.extend(memchr::memchr_iter(b'\n', written).map(|_| node));
        self.line_start = self.text.len();
    }
}
