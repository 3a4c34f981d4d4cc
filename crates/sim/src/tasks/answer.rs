//! Whether a message answers a question. Any wording passes, and a list of guesses does not.

use std::collections::BTreeSet;

use super::words::words;

#[derive(Clone, Debug)]
pub struct Answer {
    pub shown: String,
    essence: String,
    rivals: Vec<String>,
    /// What a message may repeat without guessing.
    pub question: String,
}

impl Answer {
    /// The answer as the phone shows it. A message must have all of its words, and no other number.
    pub fn new(shown: impl Into<String>) -> Self {
        let shown = shown.into();
        Self { essence: shown.clone(), shown, rivals: Vec::new(), question: String::new() }
    }

    /// The part that is enough, such as the `12` of `12 min`.
    pub fn essence(self, essence: impl ToString) -> Self {
        Self { essence: essence.to_string(), ..self }
    }

    /// The wrong answers of the same kind, for an answer that is no number. The right one may be among them.
    pub fn rivals(self, rivals: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { rivals: rivals.into_iter().map(|rival| rival.to_string()).collect(), ..self }
    }

    pub fn accepts(&self, message: &str) -> bool {
        let digits = |text: &str| text.replace(|character: char| !character.is_ascii_digit(), "");
        // A phone number is grouped in many ways.
        if digits(&self.essence).len() >= 10 && digits(&self.essence) == digits(message) {
            return true;
        }
        let (said, known) = (terms(message), &terms(&self.shown) | &terms(&self.question));
        let is_guessed = |rival: &String| terms(rival).is_subset(&said) && !terms(rival).is_subset(&known);
        terms(&self.essence).is_subset(&said)
            && !said.difference(&known).any(|term| term.starts_with(char::is_numeric))
            && !self.rivals.iter().any(is_guessed)
    }
}

#[rustfmt::skip]
const CALENDAR_WORDS: [&str; 19] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
];

/// The words of `text`, with `1,200`, `4.5` and `3:05` in one piece, and months and weekdays cut to three letters.
fn terms(text: &str) -> BTreeSet<String> {
    let mut terms: Vec<String> = Vec::new();
    let mut end_of_number = None;
    for word in words(text) {
        let written = &text[word.range.clone()];
        let is_number = written.starts_with(|character: char| character.is_ascii_digit());
        match (end_of_number.filter(|_| is_number).map(|end| &text[end..word.range.start]), terms.last_mut()) {
            (Some(","), Some(number)) if written.len() == 3 => number.push_str(written),
            // An address, whose zeros all count.
            (Some("."), Some(number)) if number.contains('.') => number.extend([".", written]),
            (Some("." | ":"), Some(_)) if word.text == "0" => {}
            (Some("."), Some(number)) => number.extend([".", written.trim_end_matches('0')]),
            (Some(":"), Some(number)) => number.extend([":", written]),
            _ if CALENDAR_WORDS.contains(&word.text.as_str()) => terms.push(word.text[..3].to_owned()),
            _ => terms.push(word.text),
        }
        end_of_number = is_number.then_some(word.range.end);
    }
    terms.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(answer: Answer, right: &[&str], wrong: &[&str]) {
        right.iter().for_each(|message| assert!(answer.accepts(message), "{message} is refused"));
        wrong.iter().chain(&[""]).for_each(|message| assert!(!answer.accepts(message), "{message} passes"));
    }

    #[test]
    fn any_wording_passes_and_guesses_do_not() {
        check(Answer::new("3:00 PM"), &["3pm", "It starts at 3:00 pm."], &["3 am", "3:30 PM", "2 or 3 pm"]);
        check(Answer::new("192.0.2.110"), &["It is 192.0.2.110."], &["192.0.2.11"]);
        check(Answer::new("$1,204.50"), &["1204.5 dollars"], &["$1,204", "204.50", "50.1204"]);
        check(Answer::new("Thu, Sep 10").essence("Sep 10"), &["September 10th", "Thursday 10 Sep"], &["Oct 10"]);
        check(Answer::new("415-555-0132"), &["(415) 555 0132", "4155550132"], &["415-555-0133"]);
        check(Answer::new("Lisbon").rivals(["Lisbon", "Oslo"]), &["in lisbon"], &["Oslo", "Lisbon or Oslo"]);
    }
}
