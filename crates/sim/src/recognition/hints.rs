//! What to tell a user whose words are no task.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tapwright_agent::Language;

use crate::tasks::phrasing::sentences;
use crate::tasks::words::{has_chinese, is_listed, words};
use crate::tasks::{Miss, Template, courtesy, phrasebook};

/// Sentences about anything have these, so sharing them makes none near.
const COMMON_WORDS: &str = "a an the my me i it s is are do does this that to in into on of for from at with and as \
    all please put set make change turn get phone 的 了 把 我 在 里 一 个 请 帮 给 是 到";

const QUESTION_WORDS: &str = "what whats which tell find look up 什 么 多 少 查 看 下";
const NEGATIONS: [&str; 7] = ["don't ", "don’t ", "dont ", "do not ", "never ", "不要", "别"];

pub fn no_template(text: &str) -> String {
    let wish = text[courtesy::wish_start(text)..].to_lowercase();
    if NEGATIONS.iter().any(|words| wish.starts_with(words)) && !wish.starts_with("do not disturb") {
        return "it says what not to do, and no template does".to_owned();
    }
    format!("it matches no template{}", nearest_hint(text, None))
}

/// Whether `text` shares only its "what is" with the sentence that it was read as, and nothing with that one's values.
pub fn is_other_question(text: &str, miss: &Miss) -> bool {
    let given = telling_words(&miss.given);
    let rest = &telling_words(text) - &given;
    !rest.is_empty()
        && rest.iter().all(|word| is_listed(QUESTION_WORDS, word))
        && miss.nearest.iter().all(|value| telling_words(value).is_disjoint(&given))
}

pub fn no_such_value(template: Template, Miss { slot, given, nearest, fault, .. }: Miss) -> String {
    let name = template.name();
    if let Some(fault) = fault {
        return format!("it reads as {name}, but its {slot} \"{given}\" {fault}");
    }
    let hint = if nearest.is_empty() { String::new() } else { format!("; try \"{}\"", nearest.join("\" or \"")) };
    format!("it reads as {name}, but no phone offers \"{given}\" for its {slot}{hint}")
}

/// Names the sentence that has the largest share of its words in common with `text`, if it is near and not of `tried`.
pub fn nearest_hint(text: &str, tried: Option<Template>) -> String {
    let language = if has_chinese(text) { Language::Zh } else { Language::En };
    let said = telling_words(text);
    let all = Template::coded().flat_map(|template| {
        phrasebook::drawn(&template, language).into_iter().flat_map(sentences).map(move |it| (template, it))
    });
    let near = all.filter_map(|(template, sentence)| {
        let written = sentence.to_string();
        let own = telling_words(&Vec::from_iter(written.split(['{', '}']).step_by(2)).join(" "));
        let shared = own.intersection(&said).count();
        // Two words, which in Chinese are four characters, and most of the sentence. The text also has values.
        let is_near = shared >= language.pick(2, 4) && 3 * shared >= 2 * own.len() && 3 * shared >= said.len();
        is_near.then(|| (1000 * shared / own.union(&said).count(), template, written))
    });
    let nearest = near.min_by_key(|(share, ..)| Reverse(*share));
    let other = nearest.filter(|(_, template, _)| tried.is_none_or(|tried| tried.name() != template.name()));
    other.map(|(_, it, words)| format!("; the nearest phrasing is \"{words}\" ({})", it.name())).unwrap_or_default()
}

fn telling_words(text: &str) -> BTreeSet<String> {
    let is_telling = |word: &String| !word.starts_with(char::is_numeric) && !is_listed(COMMON_WORDS, word);
    // Wi-Fi is one word.
    words(&text.replace('-', "")).into_iter().map(|word| word.text).filter(is_telling).collect()
}
