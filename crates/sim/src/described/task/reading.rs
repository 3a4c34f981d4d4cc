//! From a user's own words to wishes. Words that can mean two things are no task.

use tapwright_agent::Language;

use super::phone_of;
use super::phrase_book::{STANDALONE, fill, spelled_out, wordings};
use super::wish::Wish;
use super::wording::order_key;
use crate::described::kind::Kind;
use crate::described::library::DescribedApp;
use crate::described::listing::{Filter, Order, filters, orders};
use crate::described::meaning::{Page, RecordId};
use crate::described::spec::{Collection, Item, ItemKind, Spec, Words};
use crate::described::values::Locale;
use crate::os::dates::{self, time};
use crate::tasks::phrasing::{Filling, Utterance, is_clearly_delimited, sentences};
use crate::tasks::words::{is_article, is_cjk, spelling, words};
use crate::ui::Value;

pub const CLAUSES: [&str; 20] = [
    "switch_on",
    "switch_off",
    "choose",
    "enter",
    "press",
    "ask_setting",
    "open_page",
    "open",
    "search",
    "add",
    "add_with",
    "rename",
    "edit",
    "delete",
    "delete_several",
    "act",
    "act_as_asked",
    "ask",
    "sort",
    "filter",
];
const FRAMES: [&str; 4] = ["chatty", "polite", "in_app", "in_app_imperative"];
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
pub fn understand(app: &DescribedApp, text: &str, seed: u64) -> Result<Understood, String> {
    let mut readings = Vec::new();
    // An English sentence may quote Chinese, and the other way round.
    for language in
        Language::ALL.into_iter().filter(|it| text.len() <= LONGEST && (it.is_english() || text.contains(is_cjk)))
    {
        let reader = Reader {
            spec: &app.spec,
            locale: Locale { language, today: phone_of(seed, language).1.today },
            whole: text,
        };
        readings.extend(reader.parts(reader.unframed(text), MOST_PARTS).into_iter().map(|wishes| (language, wishes)));
    }
    let (name, describe) = (app.name(), |(language, wishes): &(Language, Vec<Wish>)| {
        let locale = Locale { language: *language, today: phone_of(seed, *language).1.today };
        Vec::from_iter(wishes.iter().map(|wish| wish.describe(&app.spec, locale))).join(", then ")
    });
    match &readings[..] {
        [] => Err(format!("it matches no task of {name}; `tapwright tasks` shows how they are worded")),
        [(language, wishes)] => match kind_of(&app.spec, wishes).filter(|&kind| app.has(kind)) {
            Some(kind) => Ok(Understood { kind, language: *language, wishes: wishes.clone() }),
            None => Err(format!("{name} has no kind of task that is to {}", describe(&readings[0]))),
        },
        [one, other, ..] => Err(format!("in {name} it may mean to {}, or to {}", describe(one), describe(other))),
    }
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

struct Reader<'a> {
    spec: &'a Spec,
    locale: Locale,
    whole: &'a str,
}

impl<'a> Reader<'a> {
    /// Without the courtesies and the app's name around it.
    fn unframed(&self, text: &'a str) -> &'a str {
        let (language, spec) = (self.locale.language, self.spec);
        let by_name = Language::ALL.into_iter().flat_map(|it| spec.name.all(it)).map(|name| ("app", name));
        let names =
            by_name.chain(spec.category.iter().flat_map(|it| it.all(language)).map(|it| ("app_by_category", it)));
        let named = |(key, name): (&'static str, &'a String)| {
            spelled_out(language, key).map(move |it| fill(&it, &[("name", name), ("category", name)]))
        };
        let apps = Vec::from_iter(
            names.filter(|(_, name)| plain(text).contains(&plain(name))).flat_map(named).chain([String::new()]),
        );
        let frames = FRAMES.into_iter().flat_map(|key| spelled_out(language, key));
        let frames = Vec::from_iter(frames.flat_map(|frame| {
            let fitting = Vec::from_iter(apps.iter().filter(|app| app.is_empty() != frame.contains("{app}")));
            Vec::from_iter(fitting.into_iter().map(|app| fill(&frame, &[("app", app), ("", "\n")])))
        }));
        let shortest = |text: &&'a str| {
            frames.iter().filter_map(|frame| inside(frame.split_once('\n')?, text)).min_by_key(|it| it.len())
        };
        std::iter::successors(Some(text.trim()), shortest).last().unwrap_or(text)
    }

    /// Every list of wishes that `text` can be.
    fn parts(&self, text: &str, most: usize) -> Vec<Vec<Wish>> {
        let mut readings = self.clause(text);
        if readings.is_empty() && most > 1 {
            let joints = Vec::from_iter(spelled_out(self.locale.language, "then"));
            for (at, joint) in joints.iter().flat_map(|joint| text.match_indices(joint.as_str())) {
                for first in self.clause(&text[..at]).into_iter().filter(|it| it.iter().all(Wish::changes_data)) {
                    let rests = self.parts(&text[at + joint.len()..], most - 1).into_iter();
                    let rests =
                        rests.filter(|rest| rest.iter().all(|it| first.iter().all(|other| !other.clashes_with(it))));
                    readings.extend(rests.map(|rest| [first.clone(), rest].concat()));
                }
            }
        }
        distinct(readings)
    }

    fn clause(&self, text: &str) -> Vec<Vec<Wish>> {
        let (language, said) = (self.locale.language, plain(text));
        let mut readings = Vec::new();
        for (at, item) in self.spec.items.iter().enumerate().filter(|(_, item)| item.is_unique) {
            for (asks, is_on) in [(&item.asks, true), (&item.off_asks, false)] {
                let is_asked = asks.iter().flat_map(|asks| asks.all(language)).any(|ask| plain(ask) == said);
                let wish = if Kind::OpenPage.fits(item) {
                    Wish::Show(Page::Item(at))
                } else {
                    Wish::Set { item: at, value: is_on.into() }
                };
                readings.extend(is_asked.then(|| vec![wish]));
            }
        }
        // A slot such as `the song "X"` is partly in quotes, so it is also read without any.
        let texts = [text.to_owned(), text.replace(QUOTES, " ")];
        let utterances = texts.each_ref().map(|text| Utterance::new(text));
        for key in CLAUSES {
            for sentence in wordings(language, key).iter().flat_map(|it| sentences(it.trim_start_matches(STANDALONE))) {
                let fillings = utterances.iter().flat_map(|it| sentence.read(it));
                readings.extend(fillings.flat_map(|filling| self.wishes(key, &filling)));
            }
        }
        distinct(readings)
    }

    fn wishes(&self, key: &str, filling: &Filling) -> Vec<Vec<Wish>> {
        let slot = |name: &str| filling.iter().find(|slot| slot.0 == name).map(|slot| slot.1.as_str());
        let item = |kinds: &[Kind]| {
            let said = slot("setting").or(slot("button")).or(slot("page"))?;
            self.spec
                .items
                .iter()
                .position(|item| kinds.iter().any(|kind| kind.fits(item)) && self.names(&item.name, said))
        };
        let set = |kind, value: &dyn Fn(&Item) -> Option<Value>| {
            item(&[kind]).and_then(|item| Some(Wish::Set { item, value: value(&self.spec.items[item])? }))
        };
        let wish = match key {
            "switch_on" | "switch_off" => set(Kind::Switch, &|_| Some((key == "switch_on").into())),
            "choose" => set(Kind::Choose, &|item| self.value(item, slot("value")?)),
            "enter" => set(Kind::Enter, &|item| self.value(item, slot("text")?)),
            "press" => set(Kind::Press, &|_| Some(true.into())),
            "ask_setting" => item(&[Kind::AskSetting]).map(Wish::AskSetting),
            "open_page" => item(&[Kind::OpenPage])
                .map(Page::Item)
                .or_else(|| {
                    self.spec
                        .collections
                        .iter()
                        .position(|it| slot("page").is_some_and(|said| self.names(&it.name, said)))
                        .map(Page::List)
                })
                .map(Wish::Show),
            _ => {
                let is_meant = |it: &Collection| {
                    slot("records").is_none_or(|said| self.names(&it.name, said))
                        && slot("noun").is_none_or(|said| self.names(&it.noun, said))
                };
                let meant = self.spec.collections.iter().enumerate().filter(|(_, it)| is_meant(it));
                return meant.filter_map(|(at, _)| self.wishes_in(at, key, &slot)).collect();
            }
        };
        Vec::from_iter(wish.map(|wish| vec![wish]))
    }

    fn wishes_in<'s>(&self, at: usize, key: &str, slot: &dyn Fn(&str) -> Option<&'s str>) -> Option<Vec<Wish>> {
        let (collection, language) = (&self.spec.collections[at], self.locale.language);
        let record = || self.record(at, slot("record")?);
        let column = || {
            Some(
                1 + collection
                    .fields
                    .iter()
                    .position(|it| slot("field").is_some_and(|said| self.names(&it.name, said)))?,
            )
        };
        let field = || {
            let column = column().filter(|column| collection.editable_columns().contains(column))?;
            Some((column, self.value(&collection.fields[column - 1], slot("value")?)?))
        };
        let text = || self.free_text(slot("text")?);
        let mut flags = (collection.first_flag()..).zip(&collection.actions).flat_map(|(column, it)| {
            [(column, true, Some(&it.name), &it.asks), (column, false, it.undo.as_ref(), &it.undo_asks)]
        });
        Some(vec![match key {
            "open" => Wish::Show(Page::Details(record()?)),
            "search" => Wish::Search { collection: at, query: text()? },
            "add" => Wish::Add { collection: at, title: collection.add.as_ref().and(text())?, field: None },
            "add_with" => {
                Wish::Add { collection: at, title: collection.add.as_ref().and(text())?, field: Some(field()?) }
            }
            "rename" => {
                let (record, title) = (record()?, collection.add.as_ref().and(text())?);
                let is_new = title != collection.records[record.id].label(language);
                is_new.then(|| Wish::Edit { record, column: 0, value: title.into() })?
            }
            "edit" => field().and_then(|(column, value)| Some(Wish::Edit { record: record()?, column, value }))?,
            "delete" => Wish::Delete(collection.delete.as_ref().and(record())?),
            "delete_several" => return collection.delete.as_ref().and(self.deletions(at, slot("list")?)),
            "act" => {
                let (column, on, ..) =
                    flags.find(|it| it.2.zip(slot("action")).is_some_and(|(name, said)| self.names(name, said)))?;
                Wish::Edit { record: record()?, column, value: on.into() }
            }
            "act_as_asked" => flags.find_map(|(column, on, _, asks)| {
                let mut named = asks
                    .iter()
                    .flat_map(|it| it.all(language))
                    .filter_map(|ask| inside(ask.split_once("{}")?, slot("request")?));
                Some(Wish::Edit { record: named.find_map(|said| self.record(at, said))?, column, value: on.into() })
            })?,
            "ask" => Wish::AskField { record: record()?, column: column()? },
            "sort" => {
                let is_said = |order: &Order| {
                    let names = collection.field_at(order.column).map_or(&[][..], |it| it.name.all(language));
                    let said = plain(slot("order").unwrap_or_default());
                    let fits = |name: &str| {
                        spelled_out(language, order_key(collection, *order))
                            .any(|it| plain(&fill(&it, &[("field", name)])) == said)
                    };
                    if names.is_empty() { fits("") } else { names.iter().any(|name| fits(name)) }
                };
                Wish::Sort { collection: at, order: orders(collection).into_iter().find(is_said)? }
            }
            _ => {
                let is_said = |it: &Filter| slot("value").is_some_and(|said| self.names(it.name, said));
                let mut meant = filters(collection, language).into_iter().enumerate().filter(|(_, it)| is_said(it));
                Wish::Filter { collection: at, filter: meant.next().filter(|_| meant.next().is_none())?.0 }
            }
        }])
    }

    fn names(&self, name: &Words, said: &str) -> bool {
        let said = plain(said);
        name.all(self.locale.language).iter().any(|words| plain(words) == said)
    }

    fn record(&self, at: usize, said: &str) -> Option<RecordId> {
        let (collection, language, said) = (&self.spec.collections[at], self.locale.language, plain(said));
        let is_named = |title: &String| {
            let with_noun = |noun: &String| {
                spelled_out(language, "record").any(|it| plain(&fill(&it, &[("title", title), ("noun", noun)])) == said)
            };
            said.contains(&plain(title)) && collection.noun.all(language).iter().any(with_noun)
        };
        let id = collection.records.iter().position(|title| title.all(language).iter().any(is_named))?;
        Some(RecordId { collection: at, id })
    }

    fn deletions(&self, collection: usize, list: &str) -> Option<Vec<Wish>> {
        let (language, mut rest, mut wishes) = (self.locale.language, plain(list), Vec::new());
        let titles =
            Vec::from_iter(self.spec.collections[collection].records.iter().map(|it| plain(it.label(language))));
        while !rest.is_empty() {
            let and = plain(&wordings(language, "list_and")[0]);
            let after = |(id, title): (usize, &String)| {
                let rest = rest.strip_prefix(title).or_else(|| rest.strip_prefix(&and)?.strip_prefix(title));
                Some((rest.filter(|_| !title.is_empty())?.to_owned(), Wish::Delete(RecordId { collection, id })))
            };
            let (left, wish) = titles.iter().enumerate().filter_map(after).min_by_key(|(left, _)| left.len())?;
            rest = left;
            wishes.extend((!wishes.contains(&wish)).then_some(wish));
        }
        (wishes.len() > 1).then_some(wishes)
    }

    fn free_text(&self, said: &str) -> Option<String> {
        (self.whole.contains(said) && is_clearly_delimited(self.whole, said)).then(|| said.trim().to_owned())
    }

    fn value(&self, item: &Item, said: &str) -> Option<Value> {
        let all: Vec<Value> = match &item.kind {
            ItemKind::Choice(options) => options.iter().map(|it| it.label(self.locale.language).into()).collect(),
            ItemKind::Number { range, .. } => {
                let number = words(said).iter().find_map(|word| word.text.parse().ok());
                Vec::from_iter(number.filter(|number| range.contains(number)).map(Value::Number))
            }
            ItemKind::Date => (0..=180).map(|days| dates::after(self.locale.today, days).into()).collect(),
            ItemKind::Time => (0..24 * 12).map(|at| time((at / 12) as i8, (at % 12 * 5) as i8, 0, 0).into()).collect(),
            _ => return self.free_text(said).map(Value::Text),
        };
        let said = spelling(said);
        let mut meant =
            all.into_iter().filter(|value| self.locale.wordings(item, value).iter().any(|it| spelling(it) == said));
        meant.next().filter(|_| meant.next().is_none())
    }
}

/// What stands in `text` between the words of `before` and those of `after`, outside any quotation.
fn inside<'t>((before, after): (&str, &str), text: &'t str) -> Option<&'t str> {
    let own = |text| Vec::from_iter(words(text).into_iter().filter(|word| !is_article(&word.text)));
    let (before, after, said) = (own(before), own(after), own(text));
    let end = said.len().checked_sub(after.len()).filter(|&end| end > before.len())?;
    let mut pairs = before.iter().zip(&said).chain(after.iter().zip(&said[end..]));
    let from = before.len().checked_sub(1).map_or(0, |last| said[last].range.end);
    let to = said.get(end).map_or(text.len(), |word| word.range.start);
    let is_cut = text[..from].contains(QUOTES) || text[to..].contains(QUOTES);
    let is_framed = !is_cut && to - from < text.len() && pairs.all(|(a, b)| a.text == b.text);
    is_framed.then(|| text[from..to].trim_matches([' ', ',', ':', '，', '：']))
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
