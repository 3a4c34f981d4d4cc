//! An app's TOML file, read and checked. `docs/reference/app-files.md` describes the format.

mod checks;
mod collection;
mod item;
mod located;
mod words;

use std::collections::HashMap;

pub use collection::{Collection, Look};
pub use item::{Icon, Item, ItemKind};
use serde::{Deserialize, Deserializer};
use tapwright_agent::Language;
use toml::Spanned;
pub use words::Words;

use self::checks::{distinct, within};
use crate::tasks::words::spelling;

const VERSION: u32 = 1;
const MOST_BYTES: usize = 4 << 20;
const MOST_ITEMS: usize = 8000;
const MOST_TOPICS: usize = 6;
const DEEPEST: usize = 8;
pub const MOST_COLLECTIONS: usize = 8;

/// A mistake in an app's file. It prints as `line 12: cause`, to follow the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct AppError {
    line: Option<usize>,
    cause: String,
}

impl AppError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    /// For an app of several files. It prints as `xml/main.xml: line 12: cause`.
    pub(crate) fn in_file(path: &str, line: usize, cause: impl Into<String>) -> Self {
        Self::new(format!("{path}: line {line}: {}", cause.into()))
    }

    pub(crate) fn without_line(self, context: &str) -> Self {
        Self::new(format!("{context}: {}", self.cause))
    }
}

#[derive(Debug)]
pub struct Spec {
    /// The file's stem, with which its templates' names begin.
    pub id: String,
    pub package: String,
    pub name: Words,
    /// As in "my news app".
    pub category: Option<Words>,
    pub icon: Option<Icon>,
    /// Whether a seed may move settings to other pages.
    pub rearrange: bool,
    pub collections: Vec<Collection>,
    /// All pages and settings. A group comes before its children.
    pub items: Vec<Item>,
    pub pages: Vec<usize>,
    pub settings: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default, rename = "version")]
    _version: Option<Version>,
    name: Words,
    category: Option<Words>,
    icon: Option<Icon>,
    rearrange: Option<bool>,
    #[serde(default)]
    collection: Vec<Spanned<Collection>>,
    #[serde(default)]
    page: Vec<Spanned<Page>>,
    #[serde(default)]
    settings: Vec<Spanned<Item>>,
}

impl Written {
    /// Fails with the offset of the first table that is one too many, or repeats a name.
    fn check(&self) -> Result<(), (usize, String)> {
        fn names<T>(all: &[Spanned<T>], name: fn(&T) -> &Words) -> Vec<(usize, &Words)> {
            all.iter().map(|it| (it.span().start, name(it.get_ref()))).collect()
        }
        let (collections, pages) = (names(&self.collection, |it| &it.name), names(&self.page, |it| &it.0.name));
        for (key, most, all) in [
            ("collection", MOST_COLLECTIONS, collections.clone()),
            ("page", 8, pages.clone()),
            ("page", usize::MAX, [collections, pages].concat()),
            ("noun", MOST_COLLECTIONS, names(&self.collection, |it| &it.noun)),
            ("settings", 200, names(&self.settings, |it| &it.name)),
        ] {
            within(key, all.len(), 0..=most).map_err(|cause| (all[most].0, cause))?;
            let distinct_to = |last: usize| distinct(key, all[..=last].iter().map(|it| it.1));
            if let Some(cause) = all.len().checked_sub(1).and_then(|last| distinct_to(last).err()) {
                let repeated = (0..all.len()).take_while(|&last| distinct_to(last).is_ok()).count();
                return Err((all[repeated].0, cause));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or_else(|| format!("this release reads app files of version {VERSION}"))
    }
}

struct Page(Item);

impl<'de> Deserialize<'de> for Page {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        located::try_from::<Item, _, _>(deserializer)
    }
}

impl TryFrom<Item> for Page {
    type Error = &'static str;

    fn try_from(item: Item) -> Result<Self, &'static str> {
        if item.nested.is_empty() { Err("a page needs `items`") } else { Ok(Self(item)) }
    }
}

impl Spec {
    pub fn parse(id: &str, text: &str) -> Result<Self, AppError> {
        if text.len() > MOST_BYTES {
            return Err(AppError::new(format!("an app's file may have at most {} MB", MOST_BYTES >> 20)));
        }
        let line = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let written: Written = toml::from_str(text).map_err(|error| {
            let cause = match (error.message(), error.span().and_then(|span| text.get(span))) {
                ("duplicate key", Some(key)) => {
                    format!("`{key}` is there already; if there are several, each begins with [[{key}]]")
                }
                (message, _) => message.to_owned(),
            };
            AppError { line: error.span().map(|span| line(span.start)), cause }
        })?;
        written.check().map_err(|(offset, cause)| AppError { line: Some(line(offset)), cause })?;
        Self::checked(id, written).map_err(AppError::new)
    }

    fn checked(id: &str, written: Written) -> Result<Self, String> {
        let Written { name, category, icon, rearrange, collection: collections, page, settings, .. } = written;
        if collections.is_empty() && page.is_empty() && settings.is_empty() {
            return Err("an app needs a [[collection]], a [[page]] or [[settings]]".to_owned());
        }
        let collections = Vec::from_iter(collections.into_iter().map(Spanned::into_inner));
        let mut items = Vec::new();
        let pages = number(page.into_iter().map(|page| page.into_inner().0).collect(), None, 0, &mut items)?;
        let settings = number(settings.into_iter().map(Spanned::into_inner).collect(), None, 0, &mut items)?;
        within("items", items.len(), 0..=MOST_ITEMS)?;
        drop_ambiguous_names(&mut items, &collections);
        let package = format!("com.{}.android", id.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        Ok(Self {
            id: id.to_owned(),
            package,
            name,
            category,
            icon,
            rearrange: rearrange.unwrap_or(true),
            collections,
            items,
            pages,
            settings,
        })
    }

    /// The first groups of the settings page: as many as one would look through for a setting.
    pub fn topics(&self) -> impl Iterator<Item = usize> {
        self.settings.iter().copied().filter(|&at| !self.items[at].children.is_empty()).take(MOST_TOPICS)
    }

    /// Whether an item or a collection goes by this name.
    pub fn has_name(&self, label: &str, language: Language) -> bool {
        let names = self.items.iter().map(|it| &it.name).chain(self.collections.iter().map(|it| &it.name));
        names.flat_map(|name| name.all(language)).any(|words| words.eq_ignore_ascii_case(label))
    }

    /// The groups around an item, the nearest first.
    pub fn ancestors(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[item].parent, |&group| self.items[group].parent)
    }
}

/// Moves a tree of items into `all`, and gives the numbers of its top level.
fn number(items: Vec<Item>, parent: Option<usize>, depth: usize, all: &mut Vec<Item>) -> Result<Vec<usize>, String> {
    let add = |mut item: Item| {
        if depth > DEEPEST {
            return Err(format!("groups may be nested at most {DEEPEST} deep"));
        }
        let (at, nested) = (all.len(), std::mem::take(&mut item.nested));
        all.push(Item { parent, ..item });
        all[at].children = number(nested, Some(at), depth + 1, all)?;
        Ok(at)
    };
    items.into_iter().map(add).collect()
}

/// A task must name one thing only.
fn drop_ambiguous_names(items: &mut [Item], collections: &[Collection]) {
    let mut owners: HashMap<(Language, String), Vec<usize>> = HashMap::new();
    for (at, name) in items.iter().map(|it| &it.name).chain(collections.iter().map(|it| &it.name)).enumerate() {
        for language in Language::ALL {
            name.all(language).iter().for_each(|it| owners.entry((language, spelling(it))).or_default().push(at));
        }
    }
    for (at, item) in items.iter_mut().enumerate() {
        let is_own = |words: &str, language| owners[&(language, spelling(words))].iter().all(|&owner| owner == at);
        item.is_unique = Language::ALL.into_iter().all(|language| is_own(item.name.label(language), language));
        item.name.retain_synonyms(is_own);
    }
}
