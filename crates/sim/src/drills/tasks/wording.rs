//! The noise in how people write: case, quotes, typos, courtesy and full stops.

use tapwright_agent::Action;

use super::{Task, TaskBuilder};

impl TaskBuilder<'_> {
    /// A label as someone would write it in an instruction.
    pub(super) fn with_typos(&self, label: &str) -> String {
        let mut letters: Vec<char> = match self.rng.randint(0..=99) {
            0..=34 => label.to_lowercase(),
            35..=36 => label.to_uppercase(),
            37..=42 => label.replace(" & ", " and ").replace('-', ""),
            _ => label.to_owned(),
        }
        .chars()
        .collect();
        if letters.len() > 6 && self.rng.bernoulli(0.025) {
            let at = self.rng.randint(1..=letters.len() - 2);
            if letters[at..at + 2].iter().all(char::is_ascii_alphabetic) {
                if self.rng.bernoulli(0.5) {
                    letters.swap(at, at + 1);
                } else {
                    letters.remove(at);
                }
            }
        }
        letters.into_iter().collect()
    }

    /// `words`, in quotation marks with this probability.
    pub(super) fn quoted(&self, words: &str, probability: f32) -> String {
        let quoted = self.rng.bernoulli(probability).then(|| self.say("quote", &[("", words)])).flatten();
        quoted.unwrap_or_else(|| words.to_owned())
    }

    /// Wraps a finished instruction in what people add, keeping its subject intact.
    pub(super) fn with_noise(&self, mut task: Task) -> Task {
        let ends_in_typed_text = matches!(&task.action, Action::Type { text } if task.instruction.ends_with(text));
        let is_statement = ["I ", "I'", "my ", "it", "我"].iter().any(|start| task.instruction.starts_with(start));
        if !is_statement && self.rng.bernoulli(0.08) {
            task.instruction = self.say("polite", &[("", &task.instruction)]).unwrap_or(task.instruction);
        }
        let bare = task.instruction.ends_with(char::is_alphanumeric) && !ends_in_typed_text;
        if bare && self.rng.bernoulli(0.2) {
            task.instruction.extend(self.say("full_stop", &[]));
        }
        let subject = &mut task.rationale.subject;
        let leads = task.instruction.starts_with(&**subject);
        if self.rng.bernoulli(0.45) && !(leads && matches!(task.action, Action::Type { .. })) {
            task.instruction = capitalised(&task.instruction);
            if leads {
                *subject = capitalised(subject);
            }
        }
        task
    }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether `text` holds `part` as whole words, in any case. Scripts without spaces match anywhere.
pub fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (text.to_lowercase(), part.to_lowercase());
    let joins = |letter: Option<char>| letter.is_some_and(|letter| letter.is_alphanumeric() && letter < '\u{2e80}');
    !part.is_empty()
        && text.match_indices(&part).any(|(at, _)| {
            !(joins(text[..at].chars().next_back()) && joins(part.chars().next())
                || joins(text[at + part.len()..].chars().next()) && joins(part.chars().next_back()))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_are_whole_words() {
        assert!(mentions("Open Wi-Fi now", "wi-fi"));
        assert!(mentions("打开设置页面", "设置"));
        assert!(!mentions("Room 12", "Room 1"));
        assert!(!mentions("Unfollow", "follow"));
    }
}
