//! The text of a field while it is being edited.

/// More than any field of the simulator takes.
const MAX_TEXT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub enum Edit {
    Insert(String),
    Clear,
    SelectAll,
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
    is_all_selected: bool,
}

impl TextBuffer {
    pub fn new(text: String) -> Self {
        Self { cursor: text.len(), text, is_all_selected: false }
    }

    pub fn apply(&mut self, edit: &Edit) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let was_selected = std::mem::replace(&mut self.is_all_selected, matches!(edit, Edit::SelectAll));
        let (replaced, new) = match edit {
            Edit::Insert(text) if was_selected => {
                (0..self.text.len(), &text[..text.floor_char_boundary(MAX_TEXT_BYTES)])
            }
            Edit::DeleteBefore | Edit::DeleteAfter if was_selected => (0..self.text.len(), ""),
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
            Edit::ToEnd | Edit::SelectAll => (self.text.len()..self.text.len(), ""),
        };
        self.cursor = replaced.start + new.len();
        self.text.replace_range(replaced, new);
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}
