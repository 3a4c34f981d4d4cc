//! The tree of rows as TOML.

use std::collections::HashSet;

use toml::{Table, Value};

use super::row::{Control, Label, Row};
use crate::tasks::words::spelling;

/// A longer list of keywords has the topics of a page, and not other names for it.
const MOST_KEYWORDS: usize = 3;

pub fn file(name: &Label, rows: &[Row]) -> String {
    let mut writer = Writer { titles: HashSet::new(), text: String::new() };
    writer.note_titles(rows);
    writer.line("name", words(name));
    writer.line("icon", "settings");
    writer.line("rearrange", false);
    writer.rows("settings", rows);
    writer.text
}

struct Writer {
    /// As they are spelt.
    titles: HashSet<String>,
    text: String,
}

impl Writer {
    fn note_titles(&mut self, rows: &[Row]) {
        for row in rows {
            self.titles.extend(row.title.iter().flatten().map(|title| spelling(title)));
            self.note_titles(&row.rows);
        }
    }

    fn line(&mut self, key: &str, value: impl Into<Value>) {
        self.text += &format!("{key} = {}\n", value.into());
    }

    fn rows(&mut self, table: &str, rows: &[Row]) {
        for row in rows {
            let Some(title) = &row.title else { continue };
            self.text += &format!("\n[[{table}]]\n");
            let names = [0, 1].map(|side| self.names(&title[side], row.keywords.as_ref().map_or("", |it| &it[side])));
            self.line("name", table_of(names));
            if let Some(summary) = &row.summary {
                self.line("summary", words(summary));
            }
            match &row.control {
                Control::Category | Control::Page if !row.rows.is_empty() => {
                    self.line("inline", row.control == Control::Category);
                    self.rows(&format!("{table}.items"), &row.rows);
                }
                Control::Category | Control::Page | Control::Link => self.line("kind", "link"),
                Control::Switch => self.line("kind", "switch"),
                Control::Plain(kind) => self.line("kind", *kind),
                Control::Choice(options) => self.line("options", Vec::from_iter(options.iter().map(words))),
                Control::Number(range) => self.line("range", range.to_vec()),
                Control::Text(examples) => self.line("examples", examples.to_vec()),
            }
        }
    }

    /// A keyword that is another row's title would keep that row out of all tasks, and part of a title says too little.
    fn names<'a>(&self, title: &'a str, keywords: &'a str) -> Vec<&'a str> {
        let keywords = Vec::from_iter(keywords.split([',', '，', '、', '،']).map(str::trim));
        let fits = |keyword: &&str| {
            let spelt = spelling(keyword);
            keywords.len() <= MOST_KEYWORDS && !self.titles.contains(&spelt) && !spelling(title).contains(&spelt)
        };
        [title].into_iter().chain(keywords.iter().copied().filter(fits)).collect()
    }
}

fn words(label: &Label) -> Table {
    table_of(label.each_ref().map(|text| vec![text.as_str()]))
}

/// The English stands in for Chinese that is left out.
fn table_of([en, zh]: [Vec<&str>; 2]) -> Table {
    let zh = (zh != en).then_some(("zh", zh));
    [("en", en)].into_iter().chain(zh).map(|(language, texts)| (language.to_owned(), texts.into())).collect()
}
