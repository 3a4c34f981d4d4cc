//! The wordings that only varied tasks have.

use super::{Clause, Writer};
use crate::described::extras::EXTRAS;
use crate::described::meaning::Page;
use crate::described::spec::Collection;
use crate::described::task::phrase_book;
use crate::described::task::wish::Wish;
use crate::ui::Value;
use crate::varied;

impl Writer<'_> {
    /// The wordings of `key` that are always right, and those for the given cases.
    pub(super) fn fitting(&self, key: &str, cases: &[&str]) -> Vec<&'static str> {
        let mut all = phrase_book::fitting(self.locale.language, key, cases);
        if self.is_varied {
            let keys = phrase_book::keys(key, cases);
            all.extend(keys.flat_map(|key| varied::wordings(self.locale.language, &key)).map(String::as_str));
        }
        all
    }

    pub(super) fn with_sequel(&self, wish: &Wish, sequel: &Wish) -> Clause {
        let (mut clause, language) = (self.clause(wish, false), self.locale.language);
        let Some(record) = sequel.record() else { return clause };
        let collection = &self.spec.collections[record.collection];
        let (key, action) = match *sequel {
            Wish::Delete(_) => ("then_delete", None),
            Wish::Edit { column, value: Value::Flag(true), .. } => {
                ("then_act", collection.action_at(column).map(|it| &it.name))
            }
            Wish::Edit { column, .. } => ("then_undo", collection.action_at(column).and_then(|it| it.undo.as_ref())),
            _ => (self.rng.pick(&["then_first_result", "then_first_result", "then_open"]), None),
        };
        let action = action.map(|words| self.set_off(words.label(language), 0.5)).unwrap_or_default();
        let slots = [("noun", &*self.any(&collection.noun)), ("action", &action)];
        clause.text.extend([self.say("then", &[]), self.say(key, &slots)]);
        clause
    }

    /// Now and then tells the way to a setting first, as a test's steps do.
    pub(super) fn with_path(&self, wish: &Wish, clause: Clause) -> Clause {
        let item = wish.item().filter(|_| self.is_varied && clause.is_imperative && self.rng.bernoulli(0.1));
        let mut groups = Vec::from_iter(item.into_iter().flat_map(|item| self.spec.ancestors(item)));
        groups.reverse();
        let Some(top) = groups.first() else { return clause };
        let settings = self.spec.settings.contains(top).then(|| self.locale.language.pick("Settings", "设置"));
        let names = groups.iter().map(|&group| self.spec.items[group].name.label(self.locale.language));
        let path = Vec::from_iter(settings.into_iter().chain(names)).join(&self.say("path_step", &[]));
        Clause { text: self.say("by_path", &[("", &clause.text), ("path", &path)]), ..clause }
    }

    /// A list of fields with their values. The `title` is one of them if it is given.
    pub(super) fn named_values(
        &self,
        collection: &Collection,
        title: Option<&str>,
        fields: &[(usize, Value)],
    ) -> String {
        let title = title.map(|title| (self.say("title_field", &[]), self.set_off(title, 0.6)));
        let field = |(column, value): &(usize, Value)| {
            let field = &collection.fields[column - 1];
            (self.item(field).text, self.value(field, value))
        };
        let named = |(field, value): (String, String)| self.say("named_value", &[("field", &field), ("value", &value)]);
        self.list(title.into_iter().chain(fields.iter().map(field)).map(named).collect())
    }

    /// What people call a page that most apps have.
    pub(super) fn usual_page(&self, page: Page) -> Option<String> {
        let language = self.locale.language;
        let names = match page {
            Page::Extra(extra) => EXTRAS[extra].names(language).collect(),
            Page::Settings => language.pick(vec!["Settings", "Preferences", "App settings"], vec!["设置", "应用设置"]),
            Page::Profile => language.pick(vec!["Profile", "Account", "User profile"], vec!["个人中心", "个人主页"]),
            _ => return None,
        };
        let name = self.rng.pick(&names);
        Some(self.casual(name.strip_prefix("the ").unwrap_or(name)))
    }
}
