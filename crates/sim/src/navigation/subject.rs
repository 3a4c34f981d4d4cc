//! Which words of the instruction a move is about.

use crate::tasks::words::{Word, is_spaced_letter, words};

/// Words that name nothing on their own.
const FILLERS: [&str; 16] =
    ["a", "an", "and", "at", "for", "from", "in", "is", "it", "my", "of", "on", "s", "the", "to", "with"];

/// The longest run of the instruction's words that are all in `label`.
pub fn find<'a>(instruction: &'a str, label: &str) -> Option<&'a str> {
    if let Some(at) = instruction.find(label).filter(|_| !label.is_empty() && quotes(instruction, label)) {
        return Some(&instruction[at..at + label.len()]);
    }
    let (label, instruction_words) = (words(label), words(instruction));
    let is_filler = |word: &Word| FILLERS.contains(&word.text.as_str());
    let runs = instruction_words.split(|word| label.iter().all(|other| other.text != word.text));
    let runs = runs.filter(|run| !run.iter().all(is_filler));
    runs.map(|run| &instruction[run[0].range.start..run[run.len() - 1].range.end]).max_by_key(|run| run.len())
}

/// Whether `text` stands in the instruction, and not just inside one of its words.
pub fn quotes(instruction: &str, text: &str) -> bool {
    instruction.match_indices(text).any(|(at, _)| {
        !instruction[..at].ends_with(is_spaced_letter) && !instruction[at + text.len()..].starts_with(is_spaced_letter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_is_the_longest_run_that_the_label_has() {
        assert_eq!(find("Move it to 10 September", "September 10, 2026"), Some("10 September"));
        assert_eq!(find("Turn on the Wi-Fi", "Use Wi-Fi"), Some("Wi-Fi"));
        assert_eq!(find("Add it to the basket", "Back to the top"), None);
        assert!(quotes("给Ann Lee发短信", "Ann Lee") && !quotes("给Anna发短信", "Ann"));
    }
}
