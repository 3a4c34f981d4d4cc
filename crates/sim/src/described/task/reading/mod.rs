//! From a user's own words to wishes. Words that can mean two things are no task.

mod frames;
mod names;
mod phrasings;
mod records;
mod refusal;
mod settings;
mod values;

use std::cell::RefCell;

use tapwright_agent::Language;

use self::frames::{has_question_mark, is_polite_request};
pub use self::phrasings::CLAUSES;
use self::phrasings::{OTHER_CLAUSES, understood, written};
use self::refusal::Miss;
pub use self::refusal::{Cause, Refusal};
use super::phone_of;
use super::wish::Wish;
use crate::described::kind::Kind;
use crate::described::library::DescribedApp;
use crate::described::meaning::Page;
use crate::described::spec::Spec;
use crate::described::values::Locale;
use crate::tasks::phrasing::{Filling, Utterance};
use crate::tasks::words::{is_article, is_cjk, spelling, words};
use crate::ui::Value;

const QUOTES: [char; 5] = ['"', '“', '”', '「', '」'];
const MOST_PARTS: usize = 3;
/// In bytes. It bounds the search.
const LONGEST: usize = 500;

pub struct Understood {
    pub kind: Kind,
    pub language: Language,
    pub wishes: Vec<Wish>,
}

/// What `text` asks of `app`. The seed decides which day it is.
pub fn understand(app: &DescribedApp, text: &str, seed: u64) -> Result<Understood, Refusal> {
    let locale = |language| Locale { language, today: phone_of(seed, language).1.today };
    let (mut readings, misses) = (Vec::new(), RefCell::default());
    // An English sentence may quote Chinese, and the other way round.
    for language in
        Language::ALL.into_iter().filter(|it| text.len() <= LONGEST && (it.is_english() || text.contains(is_cjk)))
    {
        let reader = Reader { spec: &app.spec, locale: locale(language), whole: text, misses: &misses };
        // What looks like a frame may be the request's own words.
        let mut found = reader.unframings().into_iter().rev().map(|text| reader.parts(text, MOST_PARTS));
        readings.extend(found.find(|it| !it.is_empty()).into_iter().flatten().map(|wishes| (language, wishes)));
    }
    let (name, describe) = (app.name(), |(language, wishes): &(Language, Vec<Wish>)| {
        Vec::from_iter(wishes.iter().map(|wish| wish.describe(&app.spec, locale(*language)))).join(", then ")
    });
    let message = match &readings[..] {
        [] => return Err(refusal::explain(name, &misses.borrow())),
        [(language, wishes)] => match kind_of(&app.spec, wishes).filter(|&kind| app.has(kind)) {
            Some(kind) => return Ok(Understood { kind, language: *language, wishes: wishes.clone() }),
            None => format!("{name} has no kind of task that is to {}", describe(&readings[0])),
        },
        [one, other, ..] => format!("in {name} it may mean to {}, or to {}", describe(one), describe(other)),
    };
    Err(Refusal { cause: Cause::NoSingleTask, message })
}

fn kind_of(spec: &Spec, wishes: &[Wish]) -> Option<Kind> {
    let collection = wishes.first()?.record().map(|record| record.collection);
    let are_deletions =
        wishes.iter().all(|it| matches!(it, Wish::Delete(record) if Some(record.collection) == collection));
    Some(match wishes {
        [Wish::Add { collection, .. }] => Kind::Add(*collection),
        [Wish::Edit { record, column, value: Value::Flag(_) }] => {
            Kind::Act(record.collection, column - spec.collections[record.collection].first_flag())
        }
        [Wish::Edit { .. }] => Kind::Edit(collection?),
        [Wish::Delete(_)] => Kind::Delete(collection?),
        [Wish::Show(Page::Details(_))] => Kind::Open(collection?),
        [Wish::Show(_)] => Kind::OpenPage,
        [Wish::Search { collection, .. }] => Kind::Search(*collection),
        [Wish::Sort { collection, .. }] => Kind::Sort(*collection),
        [Wish::Filter { collection, .. }] => Kind::Filter(*collection),
        [Wish::AskSetting(_)] => Kind::AskSetting,
        [Wish::AskField { .. }] => Kind::Ask(collection?),
        [Wish::Set { item, .. }] => {
            [Kind::Switch, Kind::Choose, Kind::Enter, Kind::Press].into_iter().find(|it| it.fits(&spec.items[*item]))?
        }
        _ if are_deletions => Kind::DeleteSeveral(collection?),
        [_, _] => Kind::TwoParts,
        _ => Kind::ThreeParts,
    })
}

/// Without letter case, punctuation and articles.
fn plain(text: &str) -> String {
    words(text).iter().filter(|word| !is_article(&word.text)).map(|word| spelling(&text[word.range.clone()])).collect()
}

/// The one thing of `all`, if there is just one.
fn only<T>(all: impl IntoIterator<Item = T>) -> Option<T> {
    let mut all = all.into_iter();
    all.next().filter(|_| all.next().is_none())
}

/// The words in the slots of a sentence.
#[derive(Clone, Copy)]
struct Slots<'a>(&'a Filling);

impl<'a> Slots<'a> {
    fn get(self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|slot| slot.0 == name).map(|slot| slot.1.as_str())
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    locale: Locale,
    whole: &'a str,
    misses: &'a RefCell<Vec<Miss>>,
}

impl Reader<'_> {
    /// Every list of wishes that `text` can be.
    fn parts(&self, text: &str, most: usize) -> Vec<Vec<Wish>> {
        // The last part has the mark that ends the whole, which a frame may have taken off.
        let mut readings = self.clause(text, has_question_mark(self.whole));
        if readings.is_empty() && most > 1 {
            let joints = Vec::from_iter(written(self.locale.language, "then"));
            for (at, joint) in joints.iter().flat_map(|joint| text.match_indices(joint.as_str())) {
                let firsts = self.clause(&text[..at], has_question_mark(&text[..at]));
                for first in firsts.into_iter().filter(|it| it.iter().all(Wish::changes_data)) {
                    let rests = self.parts(&text[at + joint.len()..], most - 1).into_iter();
                    let rests =
                        rests.filter(|rest| rest.iter().all(|it| first.iter().all(|other| !other.clashes_with(it))));
                    readings.extend(rests.map(|rest| [first.clone(), rest].concat()));
                }
            }
        }
        distinct(readings)
    }

    fn clause(&self, text: &str, is_marked_as_question: bool) -> Vec<Vec<Wish>> {
        let (language, said) = (self.locale.language, plain(text));
        let is_question = is_marked_as_question && !is_polite_request(self.whole);
        // "Offline mode on?" may well ask whether it is.
        let is_meant = |wording: &dyn ToString, wishes: &[Wish]| {
            let asks = matches!(wishes, [Wish::AskSetting(_) | Wish::AskField { .. }]);
            let is_doubtful = is_question && !asks && !has_question_mark(&wording.to_string());
            if is_doubtful {
                self.miss::<()>(Cause::Question, text, "may be a question; for an order, leave out the question mark");
            }
            !is_doubtful
        };
        let mut readings = Vec::new();
        for (at, item) in self.spec.items.iter().enumerate().filter(|(_, item)| item.is_unique) {
            for (asks, is_on) in [(&item.asks, true), (&item.off_asks, false)] {
                let wishes = vec![if Kind::OpenPage.fits(item) {
                    Wish::Show(Page::Item(at))
                } else {
                    Wish::Set { item: at, value: is_on.into() }
                }];
                let mut asks = asks.iter().flat_map(|asks| asks.all(language));
                readings.extend(asks.any(|ask| plain(ask) == said && is_meant(ask, &wishes)).then_some(wishes));
            }
        }
        // A slot such as `the song "X"` is partly in quotes, so it is also read without any.
        let texts = [text.to_owned(), text.replace(QUOTES, " ")];
        let utterances = texts.each_ref().map(|text| Utterance::new(text));
        for key in CLAUSES.into_iter().chain(OTHER_CLAUSES) {
            for sentence in understood(language, key) {
                for filling in utterances.iter().flat_map(|it| sentence.read(it)) {
                    readings.extend(self.wishes(key, Slots(&filling)).into_iter().filter(|it| is_meant(&sentence, it)));
                }
            }
        }
        distinct(readings)
    }

    fn wishes(&self, key: &str, slots: Slots) -> Vec<Vec<Wish>> {
        if ["setting", "button", "page"].iter().any(|slot| slots.get(slot).is_some()) {
            Vec::from_iter(self.of_settings(key, slots))
        } else {
            self.of_records(key, slots)
        }
    }

    /// Notes what is wrong with some words, in case no other reading is found.
    fn miss<T>(&self, cause: Cause, said: &str, fault: impl Into<String>) -> Option<T> {
        let said = said.trim().trim_end_matches(['!', '！']).to_owned();
        self.misses.borrow_mut().push(Miss { cause, said, fault: fault.into() });
        None
    }
}

fn distinct(mut readings: Vec<Vec<Wish>>) -> Vec<Vec<Wish>> {
    let mut seen = Vec::new();
    readings.retain(|reading| {
        !seen.contains(reading) && {
            seen.push(reading.clone());
            true
        }
    });
    readings
}
