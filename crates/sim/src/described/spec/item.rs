//! A setting, a field of a record, or a group of settings.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer};

use super::checks::{distinct, within};
use super::words::Words;
use crate::kit::icon_glyph;

const LARGEST_NUMBER: i32 = 10_000_000;

#[derive(Clone, Debug)]
pub struct Item {
    pub name: Words,
    pub summary: Option<Words>,
    pub icon: Option<Icon>,
    pub kind: ItemKind,
    pub editable: Option<bool>,
    /// Whole requests in other words: to switch it on, press it or open it.
    pub asks: Option<Words>,
    /// And to switch it off.
    pub off_asks: Option<Words>,
    /// Whether the app opens on this page.
    pub home: bool,
    /// Whether a group is a heading on its parent's page, or else a page. The seed decides if this does not.
    pub inline: Option<bool>,
    /// Those of a group, until the spec has numbered them.
    pub(super) nested: Vec<Item>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Whether its label alone says which one is meant.
    pub is_unique: bool,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Group,
    /// Opens a page that only has text.
    Link,
    /// Does something once, which cannot be undone.
    Button,
    Switch,
    Choice(Vec<Words>),
    /// With examples.
    Text(Vec<Words>),
    /// The range counts in steps of the last decimal.
    Number {
        range: RangeInclusive<i32>,
        decimals: u8,
        unit: Option<Words>,
    },
    Date,
    Time,
    Person,
    Phone,
    Email,
}

/// The name of a Material icon.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Icon(pub String);

impl TryFrom<String> for Icon {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match icon_glyph(&name) {
            Some(_) => Ok(Self(name)),
            None => {
                Err(format!("there is no Material icon \"{name}\"; names are like \"favorite\" and \"play_arrow\""))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Words,
    summary: Option<Words>,
    icon: Option<Icon>,
    kind: Option<WrittenKind>,
    options: Option<Vec<Words>>,
    examples: Option<Vec<Words>>,
    range: Option<[i32; 2]>,
    decimals: Option<u8>,
    unit: Option<Words>,
    items: Option<Vec<Item>>,
    editable: Option<bool>,
    asks: Option<Words>,
    off_asks: Option<Words>,
    inline: Option<bool>,
    #[serde(default)]
    home: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrittenKind {
    Switch,
    Button,
    Link,
    Date,
    Time,
    Person,
    Phone,
    Email,
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::located::try_from::<Written, _, _>(deserializer)
    }
}

impl TryFrom<Written> for Item {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let label = written.name.label(Default::default()).to_owned();
        Self::checked(written).map_err(|cause| format!("\"{label}\": {cause}"))
    }
}

impl Item {
    fn checked(written: Written) -> Result<Self, String> {
        let Written { name, summary, icon, kind, options, examples, range, decimals, unit, items, .. } = written;
        let Written { editable, asks, off_asks, home, inline, .. } = written;
        if range.is_none() && (decimals.is_some() || unit.is_some()) {
            return Err("`decimals` and `unit` need a `range`".to_owned());
        }
        let kind = match (kind, options, examples, range, &items) {
            (None | Some(WrittenKind::Switch), None, None, None, None) => ItemKind::Switch,
            (Some(WrittenKind::Button), None, None, None, None) => ItemKind::Button,
            (Some(WrittenKind::Link), None, None, None, None) => ItemKind::Link,
            (Some(WrittenKind::Date), None, None, None, None) => ItemKind::Date,
            (Some(WrittenKind::Time), None, None, None, None) => ItemKind::Time,
            (Some(WrittenKind::Person), None, None, None, None) => ItemKind::Person,
            (Some(WrittenKind::Phone), None, None, None, None) => ItemKind::Phone,
            (Some(WrittenKind::Email), None, None, None, None) => ItemKind::Email,
            (None, Some(options), None, None, None) => ItemKind::Choice(alternatives("options", options)?),
            (None, None, Some(examples), None, None) => ItemKind::Text(alternatives("examples", examples)?),
            (None, None, None, Some(range), None) => number(range, decimals.unwrap_or(0), unit)?,
            (None, None, None, None, Some(items)) => {
                within("items", items.len(), 1..=200)?;
                distinct("items", items.iter().map(|item| &item.name))?;
                ItemKind::Group
            }
            _ => return Err("give only one of `kind`, `options`, `examples`, `range` and `items`".to_owned()),
        };
        match kind {
            ItemKind::Switch => {}
            _ if off_asks.is_some() => return Err("`off_asks` is only for a switch".to_owned()),
            ItemKind::Button | ItemKind::Link | ItemKind::Group => {}
            _ if asks.is_some() => return Err("`asks` is only for a switch, a button, a link or a group".to_owned()),
            ItemKind::Number { decimals: 1.., .. } if editable == Some(true) => {
                return Err("a number with decimals cannot be editable".to_owned());
            }
            _ => {}
        }
        let editable = if matches!(kind, ItemKind::Number { decimals: 1.., .. }) { Some(false) } else { editable };
        let (nested, parent, children) = (items.unwrap_or_default(), None, Vec::new());
        Ok(Self {
            name,
            summary,
            icon,
            kind,
            editable,
            asks,
            off_asks,
            home,
            inline,
            nested,
            parent,
            children,
            is_unique: true,
        })
    }

    /// Whether it holds something that a task can ask about.
    pub fn has_value(&self) -> bool {
        !matches!(self.kind, ItemKind::Group | ItemKind::Link | ItemKind::Button)
    }

    pub fn is_editable(&self) -> bool {
        self.has_value() && self.editable != Some(false)
    }

    /// Whether its value is free text.
    pub fn is_typed(&self) -> bool {
        matches!(self.kind, ItemKind::Text(_) | ItemKind::Person | ItemKind::Phone | ItemKind::Email)
    }
}

fn alternatives(key: &str, all: Vec<Words>) -> Result<Vec<Words>, String> {
    within(key, all.len(), 2..=60)?;
    distinct(key, &all)?;
    Ok(all)
}

fn number([low, high]: [i32; 2], decimals: u8, unit: Option<Words>) -> Result<ItemKind, String> {
    if !(0 <= low && low < high && high <= LARGEST_NUMBER) {
        return Err(format!("`range` must rise, from 0 or more to at most {LARGEST_NUMBER}"));
    }
    if decimals > 2 {
        return Err("`decimals` may be at most 2".to_owned());
    }
    unit.iter().try_for_each(|unit| unit.check_placeholder("unit", "the number"))?;
    let scale = 10_i32.pow(decimals.into());
    Ok(ItemKind::Number { range: low * scale..=high * scale, decimals, unit })
}
