//! Which setting, list or record some words name.

use tapwright_agent::Language;

use super::phrasings::written;
use super::{Cause, Reader, only, plain};
use crate::described::meaning::RecordId;
use crate::described::spec::{Collection, Words};
use crate::described::task::phrase_book::fill;
use crate::tasks::numerals::by_signs;
use crate::tasks::words::{is_article, spelling, words};

/// What may follow the app's name in "Chordwell's crossfade" and 弦泉音乐里的歌词. `plain` has left out the 的.
const POSSESSIVES: [&str; 7] = ["", "s", "app", "里", "里面", "中", "上"];

impl Reader<'_> {
    /// `said` as [`plain`] has it, and also without the app's name before it.
    fn forms(&self, said: &str) -> Vec<String> {
        let said = plain(said);
        let names = Language::ALL.into_iter().flat_map(|it| self.spec.name.all(it));
        let rests = names.filter_map(|name| said.strip_prefix(&plain(name)));
        let rests = rests.flat_map(|rest| POSSESSIVES.iter().filter_map(move |it| rest.strip_prefix(it)));
        rests.chain([said.as_str()]).filter(|it| !it.is_empty()).map(str::to_owned).collect()
    }

    pub(super) fn names(&self, name: &Words, said: &str) -> bool {
        let forms = self.forms(said);
        name.all(self.locale.language).iter().any(|words| forms.contains(&plain(words)))
    }

    /// Whether `said` is the title of the list, or its noun in the plural.
    pub(super) fn names_list(&self, collection: &Collection, said: &str) -> bool {
        let (language, forms) = (self.locale.language, self.forms(said));
        let is_plural = |noun: String| match language {
            Language::En => [format!("{noun}s"), format!("{noun}es"), format!("{}ies", noun.trim_end_matches('y'))]
                .iter()
                .any(|it| forms.contains(it)),
            Language::Zh => forms.contains(&noun),
        };
        let is_title = |it: &Collection| self.names(&it.name, said);
        is_title(collection)
            || !self.spec.collections.iter().any(is_title)
                && collection.noun.all(language).iter().map(|noun| plain(noun)).any(is_plural)
    }

    /// Notes a miss if there is none.
    pub(super) fn record(&self, at: usize, said: &str) -> Option<RecordId> {
        self.find_record(at, said).or_else(|| {
            let noun = self.spec.collections[at].noun.label(self.locale.language);
            self.miss(Cause::NoRecord, said, noun)
        })
    }

    pub(super) fn find_record(&self, at: usize, said: &str) -> Option<RecordId> {
        let (collection, language, forms) = (&self.spec.collections[at], self.locale.language, self.forms(said));
        let is_named = |title: &&String| {
            let with_noun = |noun: &String| {
                written(language, "record")
                    .any(|it| forms.contains(&plain(&fill(&it, &[("title", title), ("noun", noun)]))))
            };
            // The A of "Truck A" is no article.
            let is_whole = || {
                words(title).last().is_none_or(|word| !is_article(&word.text))
                    || spelling(said).contains(&spelling(title))
            };
            let bare = plain(title);
            forms.iter().any(|it| it.contains(&bare))
                && is_whole()
                && collection.noun.all(language).iter().any(with_noun)
        };
        let titles = collection.records.iter().enumerate();
        let named =
            titles.flat_map(|(id, it)| it.all(language).iter().filter(is_named).map(move |it| (id, it.as_str())));
        Some(RecordId { collection: at, id: only(by_signs(said, named))? })
    }
}
