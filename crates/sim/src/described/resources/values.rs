//! The strings, arrays and integers of the `values` folders.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::folder::{Folder, Rank};
use super::locale::Locale;
use super::row::Label;
use super::{document, text};
use crate::described::AppError;

/// It ends a cycle of references.
const MOST_HOPS: usize = 20;
const MOST_ENTRIES: usize = 60;

#[derive(Clone)]
enum Value {
    /// Empty if nothing can be shown.
    Text(String),
    /// Like `string/title`.
    Reference(String),
    Array(Vec<Value>),
}

/// The best variant of each resource for one locale. A variant for another product, such as tablets, comes last.
#[derive(Default)]
struct Table(HashMap<String, ((bool, Rank), Value)>);

pub struct Values {
    shown: [Table; 2],
    /// Screens are joined by these, so that the tree is the same in every locale.
    untranslated: Table,
}

impl Values {
    pub fn read(files: &[(String, String)], locales: &[Locale; 2]) -> Result<Self, AppError> {
        let mut tables: [Table; 3] = Default::default();
        let mut files = Vec::from_iter(files);
        // Of equal variants the first wins, whatever order the files came in.
        files.sort_by_key(|(path, _)| path);
        for (path, text) in files {
            let Some((folder, _)) = Folder::of(path).filter(|(folder, _)| folder.has_values) else { continue };
            let untranslated = folder.rank(&locales[0]).filter(|_| folder.locale.is_none());
            let ranks = [folder.rank(&locales[0]), folder.rank(&locales[1]), untranslated];
            if ranks.iter().all(Option::is_none) {
                continue;
            }
            for element in document::parse(path, text)?.root_element().children() {
                let Some((name, value)) = resource(element) else { continue };
                let is_for_others = element.attribute("product").is_some_and(|product| product != "default");
                for (table, rank) in tables.iter_mut().zip(ranks) {
                    rank.into_iter().for_each(|rank| table.offer(&name, (is_for_others, rank), &value));
                }
            }
        }
        let [first, second, untranslated] = tables;
        Ok(Self { shown: [first, second], untranslated })
    }

    /// What an attribute says, directly or by a reference.
    pub fn label(&self, attribute: &str) -> Option<Label> {
        let value = Value::of_attribute(attribute);
        either(self.shown.each_ref().map(|table| table.text(&value)))
    }

    pub fn untranslated(&self, attribute: &str) -> Option<String> {
        self.untranslated.text(&Value::of_attribute(attribute)).map(str::to_owned)
    }

    /// As many different entries of an array as a choice may have.
    pub fn entries(&self, attribute: &str) -> Vec<Label> {
        let value = Value::of_attribute(attribute);
        let [first, second] = self.shown.each_ref().map(|table| match table.resolve(&value) {
            Some(Value::Array(items)) => &items[..],
            _ => &[],
        });
        // A translation of another length is out of date, and its entries would pair with the wrong ones.
        let second = if first.len() == second.len() { second } else { first };
        let both = first.iter().zip(second).filter_map(|(a, b)| either([self.shown[0].text(a), self.shown[1].text(b)]));
        let mut seen = HashSet::new();
        let is_new = |label: &Label| (0..2).all(|side| seen.insert((side, label[side].to_lowercase())));
        both.filter(is_new).take(MOST_ENTRIES).collect()
    }
}

fn either([first, second]: [Option<&str>; 2]) -> Option<Label> {
    Some([first.or(second)?.to_owned(), second.or(first)?.to_owned()])
}

impl Table {
    fn offer(&mut self, name: &str, rank: (bool, Rank), value: &Value) {
        if self.0.get(name).is_none_or(|(best, _)| rank < *best) {
            self.0.insert(name.to_owned(), (rank, value.clone()));
        }
    }

    fn resolve<'a>(&'a self, mut value: &'a Value) -> Option<&'a Value> {
        for _ in 0..MOST_HOPS {
            let Value::Reference(name) = value else { return Some(value) };
            value = &self.0.get(name)?.1;
        }
        None
    }

    fn text<'a>(&'a self, value: &'a Value) -> Option<&'a str> {
        match self.resolve(value)? {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }
}

fn resource(element: Node) -> Option<(String, Value)> {
    let tag = element.tag_name().name();
    let (kind, value) = match if tag == "item" { element.attribute("type")? } else { tag } {
        kind @ ("string" | "integer" | "bool") => (kind, Value::of_element(element)),
        "array" | "string-array" | "integer-array" if tag != "item" => {
            let items = element.children().filter(|item| item.has_tag_name("item"));
            ("array", Value::Array(items.map(Value::of_element).collect()))
        }
        "array" => ("array", Value::of_element(element)),
        _ => return None,
    };
    Some((format!("{kind}/{}", element.attribute("name")?), value))
}

impl Value {
    fn of_element(element: Node) -> Self {
        let mut pieces = element.children().filter(Node::is_text).filter_map(|node| node.text());
        let first = pieces.find(|piece| !piece.trim().is_empty()).unwrap_or_default();
        Self::reference(first).unwrap_or_else(|| Self::text(&text::of_element(element)))
    }

    fn of_attribute(written: &str) -> Self {
        Self::reference(written).unwrap_or_else(|| Self::text(&text::of_attribute(written)))
    }

    fn text(text: &str) -> Self {
        Self::Text(text::label(text).unwrap_or_default())
    }

    /// Those to Android's own resources, to a theme and to `@null` lead nowhere.
    fn reference(written: &str) -> Option<Self> {
        let name = written.trim().strip_prefix(['@', '?'])?;
        let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_./:*+-".contains(it));
        is_name.then(|| Self::Reference(name.to_owned()))
    }
}
