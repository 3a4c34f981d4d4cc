//! What controls are called and what they are for, read from `lexicon/*.toml` and `phrases/icons.toml`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::language::Language;
use super::widget::Widget;
use crate::kit::icon_glyph;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lexicon");
const ICONS: &str = include_str!("../../phrases/icons.toml");

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::embedded);

pub struct Lexicon {
    pub screens: Vec<Screen>,
    /// The commonest icons, which people know by sight.
    pub icons: Vec<Control>,
    /// Their places, by each glyph that they are drawn with.
    glyphs: HashMap<char, usize>,
}

/// Controls that an app would show together.
#[derive(Deserialize)]
pub struct Screen {
    pub layout: Layout,
    /// It has one in each language that its controls have.
    pub title: BTreeMap<Language, Alternatives>,
    #[serde(default, rename = "control")]
    pub controls: Vec<Control>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    List,
    Form,
    Dialog,
    Menu,
    Grid,
    Feed,
    Player,
    /// These controls mean the same in any app.
    Common,
}

#[derive(Default, Deserialize)]
pub struct Control {
    pub widget: Widget,
    /// A Material Icons name, or empty.
    #[serde(default)]
    pub icon: String,
    /// Marks the controls that tasks ask for by name, such as `back`.
    #[serde(default)]
    pub id: String,
    /// Icons only: the other Material icons that are drawn for the same thing.
    #[serde(default)]
    pub variants: Alternatives,
    #[serde(flatten)]
    pub wordings: BTreeMap<Language, Wording>,
    /// The index of its screen; `None` for a control of a built-in app.
    #[serde(skip)]
    pub screen: Option<usize>,
    /// Whether it can appear on any screen.
    #[serde(skip)]
    pub common: bool,
    /// Its labels and names, in lower case and sorted.
    #[serde(skip)]
    terms: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wording {
    pub labels: Alternatives,
    /// A second line; for a field, sample values.
    pub details: Alternatives,
    /// Other noun phrases for it.
    pub names: Alternatives,
    /// Whole instructions in other words.
    pub asks: Alternatives,
    /// Needs whose next step is this control.
    pub goals: Alternatives,
    /// Icons only: what the shape is called.
    pub looks: Alternatives,

    // The rest comes from a built-in app's file.
    /// What stands for `goals` while a switch is on.
    #[serde(skip)]
    pub off_goals: Option<Alternatives>,
    /// Requests to do this to a record, with `{}` for the record.
    #[serde(skip)]
    pub acts: Alternatives,
    /// What sort of record it is, such as a song.
    #[serde(skip)]
    pub nouns: Alternatives,
}

/// Texts written as `one | another`.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Alternatives(Vec<String>);

impl From<String> for Alternatives {
    fn from(text: String) -> Self {
        Self(text.split(" | ").map(str::trim).filter(|text| !text.is_empty()).map(String::from).collect())
    }
}

impl FromIterator<String> for Alternatives {
    fn from_iter<T: IntoIterator<Item = String>>(texts: T) -> Self {
        Self(Vec::from_iter(texts))
    }
}

impl Deref for Alternatives {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Wording {
    pub fn requests(&self) -> impl Iterator<Item = &String> {
        self.names.iter().chain(&*self.asks).chain(&*self.goals)
    }
}

impl Control {
    /// Something that a built-in app has.
    pub fn of_app(wordings: impl Into<BTreeMap<Language, Wording>>) -> Self {
        let mut control = Self { wordings: wordings.into(), ..Self::default() };
        control.index(None, false);
        control
    }

    /// Its wording in `language`, if it has a label there.
    pub fn wording(&self, language: Language) -> Option<&Wording> {
        self.wordings.get(&language).filter(|wording| !wording.labels.is_empty())
    }

    /// Whether an instruction for one of the two might fit the other.
    pub fn resembles(&self, other: &Self) -> bool {
        if self.is_written_with(other) {
            return std::ptr::eq(self, other);
        }
        self.is_drawn_as(&other.icon)
            || other.is_drawn_as(&self.icon)
            || self.terms.iter().any(|term| other.terms.binary_search(term).is_ok())
    }

    /// Whether both are of one screen of the lexicon, and so were written to be told apart.
    pub fn is_written_with(&self, other: &Self) -> bool {
        self.screen.is_some() && self.screen == other.screen
    }

    fn is_drawn_as(&self, icon: &str) -> bool {
        !icon.is_empty() && (self.icon == icon || self.variants.iter().any(|variant| variant == icon))
    }

    fn index(&mut self, screen: Option<usize>, common: bool) {
        (self.screen, self.common) = (screen, common);
        let terms = self.wordings.values().flat_map(|wording| wording.labels.iter().chain(&*wording.names));
        self.terms = terms.map(|term| term.strip_prefix("the ").unwrap_or(term).to_lowercase()).collect();
        self.terms.sort();
    }
}

impl Lexicon {
    fn embedded() -> Self {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            screen: Vec<Screen>,
            #[serde(default)]
            icon: Vec<Control>,
        }
        let read = |name: &str, text| toml::from_str::<File>(text).unwrap_or_else(|error| panic!("{name}: {error}"));

        let mut screens = Vec::new();
        for file in FILES.files().filter(|file| file.path().extension().is_some_and(|ending| ending == "toml")) {
            screens.extend(read(&file.path().to_string_lossy(), file.contents_utf8().expect("TOML is UTF-8")).screen);
        }
        for (index, screen) in screens.iter_mut().enumerate() {
            screen.controls.iter_mut().for_each(|control| control.index(Some(index), screen.layout == Layout::Common));
        }
        let mut icons = read("icons.toml", ICONS).icon;
        icons.iter_mut().for_each(|icon| icon.index(Some(screens.len()), true));
        let mut glyphs = HashMap::new();
        for (at, icon) in icons.iter().enumerate() {
            glyphs.extend(icon.variants.iter().chain([&icon.icon]).filter_map(|name| Some((icon_glyph(name)?, at))));
        }
        Self { screens, icons, glyphs }
    }

    /// The controls that can appear on any screen.
    pub fn common(&self) -> impl Iterator<Item = &Control> {
        self.screens.iter().filter(|screen| screen.layout == Layout::Common).flat_map(|screen| &screen.controls)
    }

    /// The common control that has `label`. One that is known by its icon, as "More" is, must show `icon` too.
    pub fn common_labelled(&self, label: &str, icon: Option<&Control>) -> Option<&Control> {
        let fits = |control: &&Control| {
            let mut labels = control.wordings.values().flat_map(|wording| wording.labels.iter());
            let needs_icon = !control.id.is_empty() && control.widget == Widget::Icon;
            labels.any(|own| own.eq_ignore_ascii_case(label))
                && (!needs_icon || icon.is_some_and(|icon| icon.is_drawn_as(&control.icon)))
        };
        let term = label.to_lowercase();
        let known = self.common().filter(|control| control.terms.binary_search(&term).is_ok());
        known.filter(fits).min_by_key(|control| control.id.is_empty())
    }

    /// The common control that a well-known icon stands for.
    pub fn common_as(&self, icon: &Control) -> Option<&Control> {
        self.common().find(|control| control.widget == Widget::Icon && icon.is_drawn_as(&control.icon))
    }

    /// The well-known icon that is drawn with `glyph`.
    pub fn known_icon(&self, glyph: char) -> Option<&Control> {
        self.glyphs.get(&glyph).map(|&at| &self.icons[at])
    }

    /// Titles, details and the icons' words: all that is not part of a `LexiconEntry`.
    pub fn other_words(&self) -> impl Iterator<Item = &String> {
        let titles = self.screens.iter().flat_map(|screen| screen.title.values()).flat_map(|title| title.iter());
        let wordings = self.screens.iter().flat_map(|screen| &screen.controls).flat_map(|one| one.wordings.values());
        let icons = self.icons.iter().flat_map(|icon| icon.wordings.values());
        titles
            .chain(wordings.flat_map(|wording| wording.details.iter()))
            .chain(icons.flat_map(|icon| icon.labels.iter().chain(&*icon.looks).chain(icon.requests())))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_control_has_labels_and_requests_in_english_and_chinese() {
        let lexicon = Lexicon::embedded();
        for control in lexicon.screens.iter().flat_map(|screen| &screen.controls).chain(&lexicon.icons) {
            for language in [Language::En, Language::Zh] {
                let requested = control.wording(language).is_some_and(|wording| wording.requests().next().is_some());
                assert!(requested, "{:?} lacks {language:?}", control.terms);
            }
        }
    }

    #[test]
    fn a_screen_has_titles_in_just_the_languages_of_its_controls() {
        for screen in &LEXICON.screens {
            let languages = screen.controls.iter().flat_map(|control| control.wordings.keys());
            assert!(
                BTreeSet::from_iter(languages).into_iter().eq(screen.title.keys()),
                "{:?}",
                screen.controls[0].terms
            );
        }
    }

    #[test]
    fn the_controls_asked_for_by_id_exist() {
        let lexicon = Lexicon::embedded();
        for id in ["back", "search", "close", "cancel"] {
            assert!(lexicon.common().any(|control| control.id == id), "no common control has the id {id}");
        }
    }

    #[test]
    fn known_icons_are_in_the_font_and_listed_once() {
        let lexicon = Lexicon::embedded();
        for name in lexicon.icons.iter().flat_map(|icon| icon.variants.iter().chain([&icon.icon])) {
            assert!(icon_glyph(name).is_some(), "the font has no {name}");
            assert_eq!(lexicon.icons.iter().filter(|icon| icon.is_drawn_as(name)).count(), 1, "{name}");
        }
    }
}
