//! A label in both languages, with the other words that people use for the same thing.

use serde::{Deserialize, Deserializer};
use tapwright_agent::Language;
use toml::Value;

const LONGEST: usize = 400;

/// Written `"Dark theme; night mode | 深色主题; 夜间模式"`, or as a table with `en` and `zh`, whose texts are taken as
/// they are. It is never empty in either language: without Chinese, the English stands in.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    en: Vec<String>,
    zh: Vec<String>,
}

impl Words {
    pub fn new(english: &str, chinese: &str) -> Self {
        Self { en: vec![english.to_owned()], zh: vec![chinese.to_owned()] }
    }

    /// What the app prints.
    pub fn label(&self, language: Language) -> &str {
        &self.all(language)[0]
    }

    /// The label, then the other words.
    pub fn all(&self, language: Language) -> &[String] {
        language.pick(&self.en, &self.zh)
    }

    /// For a sentence, in which a semicolon separates nothing.
    pub fn whole(&self, language: Language) -> String {
        self.all(language).join(language.pick("; ", "；"))
    }

    /// Keeps the label in any case.
    pub fn retain_synonyms(&mut self, keep: impl Fn(&str, Language) -> bool) {
        for (words, language) in [(&mut self.en, Language::En), (&mut self.zh, Language::Zh)] {
            let synonyms = words.split_off(1);
            words.extend(synonyms.into_iter().filter(|synonym| keep(synonym, language)));
        }
    }

    /// Refuses a wording that does not have exactly one `{}`.
    pub fn check_placeholder(&self, key: &str, meaning: &str) -> Result<(), String> {
        match self.en.iter().chain(&self.zh).find(|wording| wording.matches("{}").count() != 1) {
            Some(wording) => Err(format!("\"{wording}\" in `{key}` needs one {{}}, which stands for {meaning}")),
            None => Ok(()),
        }
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::located::try_from::<Value, _, _>(deserializer)
    }
}

impl TryFrom<Value> for Words {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let (en, zh) = match value {
            Value::String(text) => halves(&text)?,
            Value::Array(texts) if texts.iter().all(Value::is_str) => {
                let all = texts.iter().filter_map(Value::as_str).map(halves);
                let (en, zh): (Vec<_>, Vec<_>) = all.collect::<Result<_, _>>()?;
                (en.concat(), zh.concat())
            }
            Value::Integer(_) | Value::Float(_) => (vec![value.to_string()], Vec::new()),
            Value::Table(mut table) => {
                let (en, zh) = (texts(table.remove("en"))?, texts(table.remove("zh"))?);
                if let Some(key) = table.keys().next() {
                    return Err(format!("unknown language `{key}`, expected `en` or `zh`"));
                }
                (en, zh)
            }
            other => return Err(format!("expected words, such as \"Save | 保存\", found {}", other.type_str())),
        };
        let tidy = |texts: Vec<String>| {
            let folded = texts.iter().map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
            Vec::from_iter(folded.filter(|text| !text.is_empty()))
        };
        let (en, zh) = (tidy(en), tidy(zh));
        if en.iter().chain(&zh).any(|text| text.chars().count() > LONGEST) {
            return Err(format!("a text may have at most {LONGEST} characters"));
        }
        match (en.is_empty(), zh.is_empty()) {
            (true, true) => Err("the text is empty".to_owned()),
            (true, false) => Ok(Self { en: zh.clone(), zh }),
            (false, true) => Ok(Self { zh: en.clone(), en }),
            (false, false) => Ok(Self { en, zh }),
        }
    }
}

/// The English and the Chinese words of `text`.
fn halves(text: &str) -> Result<(Vec<String>, Vec<String>), String> {
    let split = |half: &str| Vec::from_iter(half.split([';', '；']).map(str::to_owned));
    match Vec::from_iter(text.split(['|', '｜']))[..] {
        [english] => Ok((split(english), Vec::new())),
        [english, chinese] => Ok((split(english), split(chinese))),
        _ => Err(format!("\"{text}\" has more than one |; write \"English | 中文\"")),
    }
}

fn texts(value: Option<Value>) -> Result<Vec<String>, String> {
    match value {
        None => Ok(Vec::new()),
        Some(Value::String(text)) => Ok(vec![text]),
        Some(other) => other.try_into().map_err(|_| "`en` and `zh` take a text or a list of texts".to_owned()),
    }
}
