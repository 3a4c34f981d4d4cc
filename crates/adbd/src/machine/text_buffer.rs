//! The text of a field while it is being edited.

/// More than any field of the simulator takes.
const MAX_TEXT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub enum Edit {
    Insert(String),
    Clear,
    DeleteBefore,
    DeleteAfter,
    Left,
    Right,
    ToStart,
    ToEnd,
}

pub struct TextBuffer {
    text: String,
    /// In bytes, at the boundary of a character.
    cursor: usize,
}

impl TextBuffer {
    pub fn new(text: String) -> Self {
        Self { cursor: text.len(), text }
    }

    pub fn apply(&mut self, edit: &Edit) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let (replaced, new) = match edit {
            Edit::Insert(text) => {
                let room = MAX_TEXT_BYTES.saturating_sub(self.text.len());
                (self.cursor..self.cursor, &text[..text.floor_char_boundary(room)])
            }
            Edit::Clear => (0..self.text.len(), ""),
            Edit::DeleteBefore => (previous..self.cursor, ""),
            Edit::DeleteAfter => (self.cursor..next, ""),
            Edit::Left => (previous..previous, ""),
            Edit::Right => (next..next, ""),
            Edit::ToStart => (0..0, ""),
            Edit::ToEnd => (self.text.len()..self.text.len(), ""),
        };
        self.cursor = replaced.start + new.len();
        self.text.replace_range(replaced, new);
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
