//! Why an action did nothing, in the words that every phone uses for [`Observation::no_effect`](crate::Observation).

/// After a `Type`.
pub const NO_FOCUS: &str = "no text field has the focus, so nothing was typed";

/// For a touch that is held back.
pub const COVERED: &str = "that element is covered by something else, so it was not touched";

/// After a `Launch` of `name`.
pub fn no_such_app(name: &str) -> String {
    format!("no app is called \"{}\", so none was opened", excerpt(name))
}

/// The start of a text or of a program's output, on one line and without control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut letters = words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let start: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
