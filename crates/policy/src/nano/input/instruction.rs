//! The features of the instruction's words.

use tapwright_screen::{Element, Flag};

use super::context::TurnContext;
use super::features::FeatureBuffer;
use super::layout::has;
use super::memory::WORD_MEMORY;
use super::progress::WORD_PROGRESS;
use super::similarity::{Similarity, WORD_SCORES, best};
use crate::embedding::{Embedding, Script, WIDTH};

/// The kinds of place where a word may show up.
const PLACES: usize = 11;
pub const WORD_FEATURES: usize = WIDTH + WORD_SCORES + 25 + 2 * PLACES + 1 + 4 + 4 + WORD_PROGRESS + WORD_MEMORY + 7;

const QUOTE_MARKS: &str = "\"'`“”‘’«»「」『』„";

/// `[words, WORD_FEATURES]`
pub fn featurize(context: &TurnContext, embedding: &Embedding) -> FeatureBuffer {
    let mut features = FeatureBuffer::default();
    let (instruction, text) = (context.turn.instruction.as_str(), &context.task.text);
    let (elements, places) = (context.similarities_where(|_, _| true), places(context));
    let count = text.words.len();
    let has_chinese = text.words.iter().any(|token| token.word.script == Script::Unspaced);
    let mut quote_marks = 0;
    for (index, token) in text.words.iter().enumerate() {
        let word = &token.word;
        let (before, after) = (&instruction[..word.range.start], &instruction[word.range.end..]);
        let in_a_word = before.ends_with(|c: char| c.is_ascii_alphabetic()) && after.starts_with(char::is_alphabetic);
        let is_quote_mark = QUOTE_MARKS.contains(&word.text) && !in_a_word;
        quote_marks += usize::from(is_quote_mark);
        let is_quoted = quote_marks % 2 == 1 && !is_quote_mark;
        let shown = |among: &[&Similarity], word: usize, score: usize| {
            2.0 * best(among.iter().map(|similarity| similarity.by_word[word][score]))
        };

        features.extend(token.vector.map(|value| 6.0 * value));
        features.extend((0..WORD_SCORES).map(|score| shown(&elements, index, score)));
        let matched_elements = elements.iter().filter(|element| element.by_word[index][0] > 0.9).count();
        features.extend([token.weight.min(3.0), (matched_elements as f32).ln_1p()]);
        features.extend([index as f32 / count as f32, (count as f32).ln() / 2.0]);
        features.one_hot(index, 6);
        features.one_hot(count - 1 - index, 4);
        for script in [Script::Letters, Script::Digits, Script::Unspaced, Script::Symbol] {
            features.flag(word.script == script);
        }
        features.flag(is_quote_mark);
        features.flag(is_quoted);
        features.flag(instruction[word.range.clone()].starts_with(char::is_uppercase));
        features.flag(embedding.knows(&word.text));
        features.flag(before.ends_with(char::is_whitespace));
        features.flag(after.starts_with(char::is_whitespace));
        features.flag(text.words[..index].iter().any(|earlier| [",", ":"].contains(&earlier.word.text.as_str())));

        places.iter().for_each(|place| features.extend([0, 1].map(|score| shown(place, index, score))));
        // A value follows the name of its field: "with the email …".
        features.extend([best((index.saturating_sub(4)..index).map(|earlier| shown(&places[0], earlier, 1)))]);
        features.one_hot(if is_quoted { (quote_marks / 2).min(3) } else { usize::MAX }, 4);
        let (times, dates) = (&text.quantities.times, &text.quantities.dates);
        features.one_hot(times.iter().position(|time| time.words.contains(&index)).unwrap_or(usize::MAX), 2);
        features.one_hot(dates.iter().position(|date| date.words.contains(&index)).unwrap_or(usize::MAX), 2);
        context.progress.featurize_word(index, &mut features);
        context.memory.featurize_word(index, &context.progress, &mut features);
        // It may also come first: "4 people".
        features.extend([best((index + 1..count.min(index + 4)).map(|later| shown(&places[0], later, 1)))]);
        let beside = [index.wrapping_sub(1), index + 1];
        features.extend(beside.map(|it| if it < count { shown(&places[1], it, 1) } else { 0.0 }));
        let numbers = &text.quantities.numbers;
        features.one_hot(numbers.iter().position(|it| it.words.contains(&index)).map_or(usize::MAX, |it| it.min(2)), 3);
        // In Chinese a name in Latin letters stands out as if it were quoted.
        features.flag(has_chinese && word.script != Script::Unspaced);
    }
    assert_eq!(features.0.len(), count * WORD_FEATURES);
    features
}

/// The labels in each kind of place, the focused field first.
fn places<'a>(context: &'a TurnContext) -> [Vec<&'a Similarity>; PLACES] {
    let with = |flag| context.similarities_where(|element: &Element, _| has(element, flag));
    [
        with(Flag::Focused),
        with(Flag::Editable),
        with(Flag::Selected),
        context.similarities_where(|_, index| context.toggled[index] == Some(true)),
        context.similarities_where(|_, index| context.toggled[index] == Some(false)),
        context.similarities_where(|element, _| !element.is_control()),
        context.similarities_where(|element, _| element.is_control() && !element.flags.has(Flag::Editable)),
        context.similarities_where(|element, _| context.progress.is_new(element)),
        context.title().map(|index| &*context.similarities[index]).into_iter().collect(),
        vec![&*context.app],
        context.apps.iter().map(|app| &**app).collect(),
    ]
}
