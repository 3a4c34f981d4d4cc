//! A preference, on its way to being a setting.

/// For `en` and for `zh`.
pub type Label = [String; 2];

pub fn label(english: &str, chinese: &str) -> Label {
    [english.to_owned(), chinese.to_owned()]
}

pub fn in_both(text: String) -> Label {
    [text.clone(), text]
}

#[derive(Default)]
pub struct Row {
    /// Without one it is left out, unless the screen that it opens has one.
    pub title: Option<Label>,
    pub summary: Option<Label>,
    pub keywords: Option<Label>,
    pub control: Control,
    /// Those of a category or a page.
    pub rows: Vec<Row>,
    pub clues: Clues,
    /// The screen that it opens.
    pub opens: Option<usize>,
}

#[derive(Default, PartialEq)]
pub enum Control {
    #[default]
    Link,
    Category,
    Page,
    Switch,
    Choice(Vec<Label>),
    Number([i32; 2]),
    Text(&'static [&'static str]),
    /// A `kind` of the format that needs nothing more.
    Plain(&'static str),
}

/// What may tell which screen a row opens. None of it is translated.
#[derive(Default)]
pub struct Clues {
    /// The class of a fragment or an activity, or an intent's action.
    pub target: Option<String>,
    pub title: Option<String>,
    pub key: Option<String>,
}

impl Row {
    pub fn new(title: Label, control: Control, rows: Vec<Row>) -> Self {
        Self { title: Some(title), control, rows, ..Self::default() }
    }
}
