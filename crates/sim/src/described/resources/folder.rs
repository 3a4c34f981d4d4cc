//! The folders inside `res`, and which of them a phone prefers.

use std::cmp::Reverse;

use super::locale::{Distance, Locale};

/// `values` or `xml`, with no qualifiers but a locale and an API level. The others are for tablets, carriers and such.
pub struct Folder {
    pub has_values: bool,
    pub locale: Option<Locale>,
    level: u32,
}

/// The least wins.
pub type Rank = (Distance, Reverse<u32>);

impl Folder {
    /// With the file's name.
    pub fn of(path: &str) -> Option<(Self, &str)> {
        let (folder, file) = path.split_once('/')?;
        // The build skips hidden files too, such as the `._strings.xml` that macOS leaves.
        if !file.ends_with(".xml") || file.starts_with('.') || file.contains('/') {
            return None;
        }
        let levelled = folder.rsplit_once("-v").and_then(|(rest, level)| Some((rest, level.parse().ok()?)));
        let (folder, level) = levelled.unwrap_or((folder, 0));
        let (kind, locale) = match folder.split_once('-') {
            None => (folder, None),
            Some((kind, qualifiers)) => (kind, Some(locale(qualifiers)?)),
        };
        ["values", "xml"].contains(&kind).then_some((Self { has_values: kind == "values", locale, level }, file))
    }

    pub fn rank(&self, wanted: &Locale) -> Option<Rank> {
        let distance = self.locale.as_ref().map_or(Some(wanted.distance_of_default()), |own| wanted.distance(own))?;
        Some((distance, Reverse(self.level)))
    }
}

/// Stricter than what a user may type, since `car` is no language and the `land` of `de-land` no script.
fn locale(qualifiers: &str) -> Option<Locale> {
    let is_locale = match qualifiers.split_once('-') {
        Some((_, region)) => region.len() == 3 && region.starts_with('r'),
        None => qualifiers != "car",
    };
    Locale::parse(qualifiers).filter(|_| is_locale)
}
