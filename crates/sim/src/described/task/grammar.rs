//! Tells what an app's own words can be in a sentence. In doubt they are neither a noun nor a command, and are quoted.

use std::sync::LazyLock;

use serde::Deserialize;
use tapwright_agent::Language;

#[derive(Deserialize)]
struct Classes {
    en: Grammar,
    zh: Grammar,
}

/// One language of `phrases/word-classes.toml`, which explains the lists.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grammar {
    #[serde(skip)]
    is_chinese: bool,
    verbs: String,
    verbs_or_nouns: String,
    heads: String,
    function_words: String,
    not_heads: String,
    said_once: Vec<String>,
}

impl Grammar {
    pub fn of(language: Language) -> &'static Self {
        static CLASSES: LazyLock<Classes> = LazyLock::new(|| {
            let Classes { en, zh } =
                toml::from_str(include_str!("../../../phrases/word-classes.toml")).expect("the lists are valid");
            Classes { en, zh: Grammar { is_chinese: true, ..zh } }
        });
        language.pick(&CLASSES.en, &CLASSES.zh)
    }

    /// Whether "the" or "my" can stand before it.
    pub fn is_noun(&self, label: &str) -> bool {
        if self.is_sentence_like(label) {
            return false;
        }
        if self.is_chinese {
            return self.heads.split_whitespace().any(|head| label.ends_with(head));
        }
        let words = english_words(label);
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let is_participle = last.len() > 4 && last.ends_with("ed") && !last.ends_with("eed");
        let may_be_verb = has(&self.verbs_or_nouns, first) && words.len() > 1 && !has(&self.heads, last);
        words.len() <= 3 && !has(&self.verbs, first) && !may_be_verb && !is_participle && !has(&self.not_heads, last)
    }

    /// Of a noun.
    pub fn is_plural(&self, noun: &str) -> bool {
        let head = noun.to_lowercase();
        let head = head.split(" of ").next().unwrap_or_default();
        let is_regular = head.ends_with('s') && !["ss", "us", "is", "news"].iter().any(|end| head.ends_with(end));
        !self.is_chinese && (is_regular || head.ends_with("people") || head.ends_with("children"))
    }

    /// Whether it is one clause that can follow "please" or "I want to".
    pub fn is_command(&self, words: &str) -> bool {
        if words.contains([',', '，', '?', '？']) {
            return false;
        }
        if self.is_chinese {
            return self.verbs.split_whitespace().any(|verb| words.starts_with(verb));
        }
        let first = words.split([' ', '-']).next().unwrap_or_default().to_lowercase();
        let stems = [Some(&*first), first.strip_prefix("un"), first.strip_prefix("re")];
        stems.into_iter().flatten().any(|stem| has(&self.verbs, stem) || has(&self.verbs_or_nouns, stem))
    }

    /// Whether without quotes it would run into the sentence around it.
    pub fn is_sentence_like(&self, words: &str) -> bool {
        let has_function_word = match self.is_chinese {
            true => self.function_words.split_whitespace().any(|word| words.contains(word)),
            false => english_words(words).iter().any(|word| has(&self.function_words, word)),
        };
        let is_long = if self.is_chinese { words.chars().count() > 9 } else { words.split(' ').count() > 4 };
        has_function_word || is_long || words.contains([',', '，', '?', '？', '：', '!', '！']) || words.contains(": ")
    }

    /// Whether the one says something that the other says too, as in "go to the app and go to the settings".
    pub fn doubles(&self, frame: &str, inner: &str) -> bool {
        let frame = String::from_iter(frame.split(['{', '}']).step_by(2));
        let says = |text: &str, group: &str| group.split('/').any(|words| self.mentions(text, words));
        self.said_once.iter().any(|group| says(&frame, group) && says(inner, group))
    }

    /// In English, as whole words.
    pub fn mentions(&self, text: &str, words: &str) -> bool {
        let wanted = english_words(words);
        match self.is_chinese || wanted.is_empty() {
            true => text.contains(words),
            false => english_words(text).windows(wanted.len()).any(|run| run == wanted),
        }
    }
}

/// Whether "a" becomes "an" before it.
pub fn takes_an(noun: &str) -> bool {
    let noun = noun.to_lowercase();
    noun.starts_with(['a', 'e', 'i', 'o', 'u'])
        && !["uni", "us", "ut", "eu", "one"].iter().any(|it| noun.starts_with(it))
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// A hyphen joins, so that "check-in date" has no preposition.
fn english_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `rule` holds for each of `yes` and none of `no`, which are split at `|`.
    #[track_caller]
    fn check(language: Language, rule: fn(&Grammar, &str) -> bool, yes: &str, no: &str) {
        let holds = |words: &&str| rule(Grammar::of(language), words);
        let wrong = Vec::from_iter(yes.split('|').filter(|it| !holds(it)).chain(no.split('|').filter(holds)));
        assert_eq!(wrong, [""; 0]);
    }

    #[test]
    fn only_a_plain_noun_phrase_is_a_noun() {
        let no =
            "Capture the last|Who can see it|A perfect Sunday|Free after|Skip intro|Last edited|Sleeps|Seats left|";
        check(Language::En, Grammar::is_noun, "Font size|Download quality|Check-in date|Date of birth|Speed", no);
        check(Language::Zh, Grammar::is_noun, "字体大小|入住日期|评论数", "明天早上|助力车|谁能看到位置");
    }

    #[test]
    fn a_plural_is_told_by_its_head() {
        check(Language::En, Grammar::is_plural, "Replies|Days of rest|People", "Address|Status|Number of bags");
    }

    #[test]
    fn statements_and_prohibitions_are_no_commands() {
        let no = "{} ran away|I took {}|don't show {}|Full rescan|stop, it hurts";
        check(Language::En, Grammar::is_command, "book {}|unpin {}|Clear cache", no);
        check(Language::Zh, Grammar::is_command, "收藏{}|把{}置顶", "{}跑丢了|别让我漏掉{}|买不到{}，重新挂上");
    }

    #[test]
    fn a_frame_doubles_only_by_its_own_whole_words() {
        let (english, chinese) = (Grammar::of(Language::En), Grammar::of(Language::Zh));
        assert!(
            english.doubles("go to {app} and {}", "go to the settings") && english.doubles("{app}: {}", "Tiger: Get")
        );
        assert!(!english.doubles("go to {app}", "set the goal") && !english.doubles("open {page}", "Home page"));
        assert!(chinese.doubles("去{app}里{}", "去设置里打开") && !chinese.doubles("用{app}{}", "去设置里打开"));
    }

    #[test]
    fn an_goes_by_the_sound() {
        assert_eq!(["album", "Update", "user", "note"].map(takes_an), [true, true, false, false]);
    }
}
