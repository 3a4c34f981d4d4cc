//! The kinds of task that follow from an app's description.

use tapwright_agent::Language;

use super::spec::{Item, ItemKind, Spec, Words};
use crate::tasks::words::words;

/// The numbers are those of a collection, and of one of its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open(usize),
    Search(usize),
    Add(usize),
    Edit(usize),
    Delete(usize),
    DeleteSeveral(usize),
    Act(usize, usize),
    Ask(usize),
    Sort(usize),
    Filter(usize),
    Switch,
    Choose,
    Enter,
    Press,
    AskSetting,
    OpenPage,
    TwoParts,
    ThreeParts,
}

impl Kind {
    /// With their templates' names.
    pub fn all_of(spec: &Spec) -> Vec<(String, Self)> {
        let mut kinds = Vec::new();
        for (at, collection) in spec.collections.iter().enumerate() {
            let can_delete = collection.delete.is_some();
            let own = [
                ("open", Self::Open(at), true),
                ("search", Self::Search(at), true),
                ("add", Self::Add(at), collection.add.is_some()),
                ("edit", Self::Edit(at), !collection.editable_columns().is_empty()),
                ("delete", Self::Delete(at), can_delete),
                ("delete_several", Self::DeleteSeveral(at), can_delete && collection.records.len() > 3),
                ("ask", Self::Ask(at), !collection.fields.is_empty()),
                ("sort", Self::Sort(at), true),
                ("filter", Self::Filter(at), !super::listing::filters(collection, Language::En).is_empty()),
            ];
            let own = own.into_iter().filter(|it| it.2).map(|(verb, kind, _)| (verb.to_owned(), kind));
            let actions = (0..).zip(&collection.actions).map(|(index, it)| (slug(&it.name), Self::Act(at, index)));
            kinds.extend(own.chain(actions).map(|(verb, kind)| (format!("{}_{verb}", slug(&collection.noun)), kind)));
        }
        let on_items = [
            ("setting_switch", Self::Switch),
            ("setting_choose", Self::Choose),
            ("setting_enter", Self::Enter),
            ("setting_ask", Self::AskSetting),
            ("button_press", Self::Press),
            ("page_open", Self::OpenPage),
        ];
        let on_items = on_items.into_iter().filter(|(_, kind)| spec.items.iter().any(|item| kind.fits(item)));
        kinds.extend(on_items.map(|(name, kind)| (name.to_owned(), kind)));

        // A task of several parts takes a different setting for each, if nothing else.
        let settings = spec.items.iter().filter(|item| Self::Switch.fits(item) || Self::Choose.fits(item)).count();
        let several = [("two_parts", Self::TwoParts), ("three_parts", Self::ThreeParts)];
        kinds.extend(several.into_iter().take(settings.saturating_sub(1)).map(|(name, kind)| (name.to_owned(), kind)));

        let mut named: Vec<(String, Self)> = Vec::new();
        for (name, kind) in kinds {
            let mut name = format!("{}.{name}", spec.id);
            while named.iter().any(|(other, _)| *other == name) {
                name.push('_');
            }
            named.push((name, kind));
        }
        named
    }

    /// Whether a task of this kind can be about `item`.
    pub fn fits(self, item: &Item) -> bool {
        let is_switch = matches!(item.kind, ItemKind::Switch);
        item.is_unique
            && match self {
                Self::Switch => is_switch && item.is_editable(),
                Self::Choose => !is_switch && item.is_editable() && !item.is_typed(),
                Self::Enter => item.is_editable() && item.is_typed(),
                Self::AskSetting => !is_switch && item.has_value(),
                Self::Press => matches!(item.kind, ItemKind::Button),
                Self::OpenPage => matches!(item.kind, ItemKind::Group | ItemKind::Link) && item.inline != Some(true),
                _ => false,
            }
    }
}

/// `Save for later` is `save_for_later`.
pub fn slug(name: &Words) -> String {
    Vec::from_iter(words(name.label(Language::En)).into_iter().take(4).map(|word| word.text)).join("_")
}
