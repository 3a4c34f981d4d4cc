//! The glyphs of a folder of icon fonts, by the classes of `classes.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use ab_glyph::{Font, FontVec, GlyphId};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
struct Classes {
    class: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    label: String,
    names: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph {
    pub font: usize,
    pub id: GlyphId,
}

pub struct Icons {
    pub fonts: Vec<FontVec>,
    pub labels: Vec<String>,
    /// The index of each class's label, and its glyphs, of which it has some.
    pub classes: Vec<(usize, Vec<Glyph>)>,
    /// The glyphs of no class.
    pub others: Vec<Glyph>,
}

impl Icons {
    /// Reads `NAME.ttf` and `NAME.json` of each font whose name `is_wanted`.
    pub fn read(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let Classes { class: all } = toml::from_str(include_str!("classes.toml"))?;
        let labels = Vec::from_iter(BTreeSet::from_iter(all.iter().map(|class| class.label.clone())));
        let mut classes = Vec::from_iter(all.iter().map(|it| (labels.partition_point(|own| *own < it.label), vec![])));
        let (mut fonts, mut others) = (Vec::new(), BTreeSet::new());
        let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
        for path in entries.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()? {
            let set = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ttf"));
            let Some(set) = set.filter(|set| is_wanted(set)) else { continue };
            let font = FontVec::try_from_vec(fs::read(&path)?).with_context(|| path.display().to_string())?;
            let table: BTreeMap<String, Vec<u32>> = serde_json::from_slice(&fs::read(path.with_extension("json"))?)?;
            let glyph = |&code: &u32| Some(Glyph { font: fonts.len(), id: font.glyph_id(char::from_u32(code)?) });
            others.extend(table.values().flatten().filter_map(glyph));
            for (class, (_, glyphs)) in all.iter().zip(&mut classes) {
                let names = class.names.split_whitespace().map(|it| it.strip_prefix(&format!("{set}:")).unwrap_or(it));
                glyphs.extend(names.filter_map(|name| table.get(name)).flatten().filter_map(glyph));
            }
            fonts.push(font);
        }
        ensure!(!fonts.is_empty(), "{} lacks the fonts of docs/icon_fonts.py", folder.display());
        classes.retain(|(_, glyphs)| !glyphs.is_empty());
        classes.iter().flat_map(|(_, glyphs)| glyphs).for_each(|glyph| _ = others.remove(glyph));
        Ok(Self { fonts, labels, classes, others: others.into_iter().collect() })
    }
}
