//! A preference file, as rows.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::document::{self, attribute};
use super::folder::Folder;
use super::locale::Locale;
use super::row::{Clues, Control, Label, Row};
use super::values::Values;
use super::{class, text};
use crate::described::AppError;

/// Far more than any app has. It bounds the recursion over one file's rows.
const DEEPEST: usize = 64;

pub struct Screen {
    pub stem: String,
    pub title: Option<Label>,
    pub clues: Clues,
    pub rows: Vec<Row>,
}

impl Screen {
    /// In the order of their names, each in the variant that a new phone would take.
    pub fn read_all(files: &[(String, String)], locale: &Locale, values: &Values) -> Result<Vec<Self>, AppError> {
        let mut best = BTreeMap::new();
        for (path, text) in files {
            let Some((folder, file)) = Folder::of(path).filter(|(folder, _)| !folder.has_values) else { continue };
            let Some(variant) = folder.rank(locale).map(|rank| (rank, path, text)) else { continue };
            let chosen = best.entry(file.trim_end_matches(".xml")).or_insert(variant);
            *chosen = variant.min(*chosen);
        }
        let mut screens = Vec::new();
        for (stem, (_, path, text)) in best {
            let document = document::parse(path, text)?;
            let (root, reader) = (document.root_element(), Reader { path, values });
            if class::name(root).ends_with("PreferenceScreen") || root.has_tag_name("preference-headers") {
                let (title, rows) = (reader.label(root, "title"), reader.rows(root, 0)?);
                screens.push(Self { stem: stem.to_owned(), title, clues: reader.clues(root), rows });
            }
        }
        match screens.is_empty() {
            true => Err(AppError::new("there is no preference screen: no file in xml/ has a <PreferenceScreen>")),
            false => Ok(screens),
        }
    }

    /// The code often sets the title, and then the file's name has to do.
    pub fn title_or_name(&self) -> Label {
        self.title.clone().unwrap_or_else(|| {
            let words = self.stem.split('_').filter(|word| !word.starts_with("pref") && *word != "fragment");
            let mut name = Vec::from_iter(words).join(" ");
            name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            super::row::in_both(text::label(&name).unwrap_or_else(|| "Preferences".to_owned()))
        })
    }
}

struct Reader<'a> {
    path: &'a str,
    values: &'a Values,
}

impl Reader<'_> {
    fn rows(&self, group: Node, depth: usize) -> Result<Vec<Row>, AppError> {
        if depth > DEEPEST {
            return Err(document::error_at(self.path, group, format!("preferences are nested over {DEEPEST} deep")));
        }
        let mut rows = Vec::new();
        for element in self.in_order(group) {
            let is_hidden = self.untranslated(element, "isPreferenceVisible").is_some_and(|it| it == "false");
            let control = class::control(element, self.values).filter(|_| !is_hidden);
            let Some((control, mut nested)) = control else { continue };
            nested.extend(self.rows(element, depth + 1)?);
            let title = self.label(element, "title").or_else(|| self.label(element, "dialogTitle"));
            if title.is_none() && matches!(control, Control::Category | Control::Page) {
                rows.extend(nested);
                continue;
            }
            let (summary, keywords) = (self.label(element, "summary"), self.label(element, "keywords"));
            rows.push(Row { title, summary, keywords, control, rows: nested, clues: self.clues(element), opens: None });
        }
        Ok(rows)
    }

    /// Android numbers those without an `order` from 0, and then sorts all.
    fn in_order<'a, 'input>(&self, group: Node<'a, 'input>) -> Vec<Node<'a, 'input>> {
        let mut unordered = 0_i64..;
        let mut numbered = Vec::from_iter(group.children().filter(|it| class::is_preference(*it)).map(|element| {
            let order = self.untranslated(element, "order").and_then(|order| order.parse().ok());
            (order.or_else(|| unordered.next()), element)
        }));
        numbered.sort_by_key(|(order, _)| *order);
        numbered.into_iter().map(|(_, element)| element).collect()
    }

    fn clues(&self, element: Node) -> Clues {
        let intent = element.children().find(|child| child.has_tag_name("intent"));
        let intended = intent.and_then(|it| attribute(it, "targetClass").or_else(|| attribute(it, "action")));
        Clues {
            target: attribute(element, "fragment").or(intended).map(str::to_owned),
            title: self.untranslated(element, "title"),
            key: self.untranslated(element, "key"),
        }
    }

    fn label(&self, element: Node, name: &str) -> Option<Label> {
        self.values.label(attribute(element, name)?)
    }

    fn untranslated(&self, element: Node, name: &str) -> Option<String> {
        self.values.untranslated(attribute(element, name)?)
    }
}
