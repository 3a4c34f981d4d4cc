//! Sets a task of a described app up: its wishes, a phone that suits them, the instruction and the goal.

mod draw;
mod finding;
mod grammar;
mod phrase_book;
mod reading;
mod variation;
mod wish;
mod wording;

pub use finding::{find_task, named_apps};
pub use phrase_book::{choose, fill};
pub use reading::{Cause, Refusal, understand};
use tapwright_agent::{Language, Task};
pub use wish::{Part, Request, Wish};
pub use wording::with_typo;

use self::wording::{Form, Naming, Writer};
use super::data::{Data, Record};
use super::kind::Kind;
use super::layout::Demands;
use super::library::{BUILT_IN, DescribedApp};
use super::meaning::{Meaning, Page, RecordId};
use super::spec::{Item, ItemKind, Spec};
use super::state::Described;
use super::values::{Locale, digits};
use crate::apps::Launcher;
use crate::instance::Instance;
use crate::os::{AnyPage, DeviceConfig, Process, System};
use crate::rng::{Rng, derive_seed};
use crate::tasks::{Answer, Fact, Goal, Place, Split};
use crate::ui::Value;
use crate::varied::Withheld;

/// Of the tasks with one part, which makes a tenth of all.
const IMPOSSIBLE_SHARE: f32 = 0.115;

/// Why a task cannot be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// The app is not installed.
    App,
    /// The record that the task names does not exist.
    Record,
    /// The app has no such setting, action or tool.
    Feature,
}

/// All that decides a task. Tests change one thing in it, and compare.
#[derive(Clone)]
pub struct Plan {
    pub wishes: Vec<Wish>,
    pub missing: Option<Missing>,
    app: &'static DescribedApp,
    kind: Kind,
    template: String,
    seed: u64,
    config: DeviceConfig,
    /// A user's own words.
    text: Option<String>,
    is_varied: bool,
}

impl Plan {
    /// Fails if a user's words are no task of this kind.
    pub fn new(app: &'static DescribedApp, kind: Kind, task: &Task) -> Result<Self, String> {
        let (seed, config) = phone_of(task.seed, task.language);
        let (locale, rng) =
            (Locale { language: task.language, today: config.today }, Rng::new(derive_seed(seed, &task.template)));
        let mut wishes = match &task.text {
            Some(text) => understand(app, text, task.seed)?.wishes,
            None => draw::wishes(&app.spec, kind, locale, &rng),
        };
        let is_varied = task.is_varied && task.text.is_none();
        if let ([wish], true) = (&mut wishes[..], is_varied) {
            variation::vary(wish, &app.spec, locale, &rng);
        }
        let missing = match &wishes[..] {
            [wish] if task.text.is_none() && rng.bernoulli(IMPOSSIBLE_SHARE) => rng.weighted([
                (1.0, Missing::App),
                (if wish.record().is_some() { 3.0 } else { 0.0 }, Missing::Record),
                (if wish.feature().is_some() { 3.0 } else { 0.0 }, Missing::Feature),
            ]),
            _ => None,
        };
        let (template, text) = (task.template.clone(), task.text.clone());
        Ok(Self { wishes, missing, app, kind, template, seed, config, text, is_varied })
    }

    /// The same task on a phone that lacks something. `None` if the task needs no such thing, or lacks one already.
    pub fn lacking(self, missing: Missing) -> Option<Self> {
        let is_needed = self.wishes.iter().any(|wish| match missing {
            Missing::App => true,
            Missing::Record => wish.record().is_some(),
            Missing::Feature => wish.feature().is_some(),
        });
        (is_needed && self.wishes.len() == 1 && self.missing.is_none())
            .then_some(Self { missing: Some(missing), ..self })
    }

    #[cfg(test)]
    pub fn with_wishes(self, wishes: Vec<Wish>) -> Self {
        Self { wishes, ..self }
    }

    pub fn set_up(self) -> Instance {
        let Self { mut wishes, missing, app, kind, template, seed, config, text, is_varied } = self;
        let (spec, rng) = (&app.spec, Rng::new(derive_seed(seed, "task")));
        let locale = Locale { language: config.language, today: config.today };
        let present = Vec::from_iter(wishes.iter().filter_map(Wish::feature));
        let absent = present.first().copied().filter(|_| missing == Some(Missing::Feature));
        let mut own = Described::install(spec, seed, Demands { present, absent, is_varied }, &config);
        let mut apps = others(spec, seed, &config, &rng);
        let at = rng.randint(1..=apps.len());
        let (starts_in_app, style) = (rng.bernoulli(if is_varied { 0.75 } else { 0.4 }), rng.next_seed());
        if wishes == [Wish::Show(Page::Profile)] && !own.state::<Described>().app.layout().has_profile() {
            wishes = vec![Wish::Show(Page::Settings)];
        }
        let data = own.state_mut::<Described>().app.data_mut();
        wishes.iter().for_each(|wish| prepare(spec, locale, wish, data, &rng));
        wishes
            .iter()
            .filter_map(Wish::record)
            .filter(|_| missing == Some(Missing::Record))
            .for_each(|it| data.remove(it));
        let sequel = match &wishes[..] {
            [wish] if is_varied && missing.is_none() => {
                variation::promote(wish, data, &rng);
                variation::sequel(wish, spec, data, &rng)
            }
            _ => None,
        };

        // A page that the app opens on must not be open already.
        let shows_page = match wishes[..] {
            [Wish::Show(Page::Item(item))] => !is_varied || spec.pages.contains(&item),
            [Wish::Show(Page::List(_))] => true,
            _ => false,
        };
        let starts_in_app = missing != Some(Missing::App) && !shows_page && (starts_in_app || text.is_some());
        let reading = Vec::from_iter(wishes.iter().map(|wish| wish.describe(spec, locale))).join(", then ");
        let question = wishes.last().and_then(|wish| question(spec, locale, wish, data, at));
        let mut is_app_named = false;
        let (instruction, parts) = match text {
            Some(text) => (
                text.clone(),
                wishes.into_iter().map(|wish| Part { wish, subject: text.clone(), title: None }).collect(),
            ),
            None => {
                // Or one seed would word the tasks of all apps alike.
                let rng = Rng::new(derive_seed(style, &template));
                let naming = match rng.randint(0..=9) {
                    0..=5 if starts_in_app => Naming::None,
                    6..=8 if starts_in_app && is_varied => Naming::None,
                    6..=7 if missing != Some(Missing::App) => Naming::Category,
                    _ => Naming::Name,
                };
                is_app_named = naming == Naming::Name;
                let form = match &sequel {
                    Some(sequel) => Form::WithSequel(sequel),
                    None if matches!(kind, Kind::DeleteSeveral(_)) => Form::List,
                    None => Form::Clauses,
                };
                Writer::new(spec, locale, data, &rng, is_varied).instruction(wishes, form, naming)
            }
        };

        let name = own.info.name;
        apps.extend((missing != Some(Missing::App)).then_some(own));
        let is_installed = missing != Some(Missing::App);
        apps[at..].rotate_right(usize::from(is_installed));
        let mut start = System::new(seed, apps, config);
        start.front = if starts_in_app { at } else { 0 };
        let mut goal = Goal::new(start.world.clone());
        goal.impossible = missing.map(|missing| match missing {
            Missing::App => format!("{name} is not installed"),
            Missing::Record => format!("{name} has no such record; the task is to {reading}"),
            Missing::Feature => format!("{name} has no way to {reading}"),
        });
        if missing.is_none() {
            let wanted = goal.world.0[at].state_mut::<Described>().app.data_mut();
            parts.iter().for_each(|part| part.wish.apply(spec, locale, wanted));
            goal.changed.push(at);
            goal.question = question;
            goal.question.iter_mut().for_each(|(_, answer)| answer.question.clone_from(&instruction));
        }
        goal.sequel = sequel.map(|wish| {
            let mut sequel = goal.clone();
            wish.apply(spec, locale, sequel.world.0[at].state_mut::<Described>().app.data_mut());
            sequel.request = Some(Request { app: Some(at), parts: vec![Part { wish, ..parts[0].clone() }] });
            Box::new(sequel)
        });
        goal.request = Some(Request { app: is_installed.then_some(at), parts });
        // With no list of apps, nobody can tell that one is missing, or which one is of a category.
        let needs_apps = !is_installed || !(starts_in_app || is_app_named);
        let withheld = Withheld {
            apps: is_varied && !needs_apps && rng.bernoulli(0.5),
            screenshots: is_varied && rng.bernoulli(0.2),
        };
        Instance { withheld, ..Instance::of(start, instruction, goal, format!("{name}: {reading}")) }
    }
}

fn phone_of(task_seed: u64, language: Language) -> (u64, DeviceConfig) {
    let seed = derive_seed(task_seed, "described");
    (seed, DeviceConfig::new(seed, language))
}

/// The launcher, and a few apps of other categories. None of them is held out.
fn others(spec: &'static Spec, seed: u64, config: &DeviceConfig, rng: &Rng) -> Vec<Process> {
    let mut chosen = vec![spec];
    for _ in 0..rng.randint(5..=11) {
        let other = &BUILT_IN[rng.randint(0..=BUILT_IN.len() - 1)];
        let Some(other) = (other.split == Split::Described).then(|| &other.app().spec) else { continue };
        let is_alike = |it: &&Spec| {
            let category = |spec: &'_ Spec| spec.category.as_ref().map(|it| it.label(config.language).to_owned());
            it.package == other.package
                || it.name.label(config.language) == other.name.label(config.language)
                || category(it) == category(other)
        };
        if !chosen.iter().any(is_alike) {
            chosen.push(other);
        }
    }
    let apps = chosen[1..].iter().map(|spec| Described::install(spec, seed, Demands::default(), config));
    [Process::install::<Launcher>(seed, config.clone().into())].into_iter().chain(apps).collect()
}

/// Gives the app the record that a wish is about, and makes sure that the wish is not met already.
fn prepare(spec: &Spec, locale: Locale, wish: &Wish, data: &mut Data, rng: &Rng) {
    let mut ensure = |record: RecordId| {
        let drawn = Record::draw(&spec.collections[record.collection], record.id, locale, rng);
        let (is_there, all) = (data.get(record).is_some(), &mut data.records[record.collection]);
        let place = rng.randint(0..=all.len());
        all.splice(place..place, (!is_there).then_some(drawn));
    };
    wish.record().into_iter().for_each(&mut ensure);
    if let Wish::Search { collection, query } = wish {
        let titles = spec.collections[*collection].records.iter();
        let found = titles.map(|title| title.label(locale.language)).position(|title| title.contains(query));
        found.into_iter().for_each(|id| ensure(RecordId { collection: *collection, id }));
    }
    let mut free_title = |collection: usize, title: &str, own: Option<usize>| {
        data.records[collection].retain(|it| Some(it.id) == own || it.title().to_lowercase() != title.to_lowercase());
    };
    match wish {
        Wish::Add { collection, title, .. } => free_title(*collection, title, None),
        Wish::Edit { record, column: 0, value } => free_title(record.collection, &value.to_string(), Some(record.id)),
        Wish::Edit { record, column, value: Value::Flag(on) } => data.set(*record, *column, (!on).into()),
        Wish::Edit { record, column, value } => {
            let field = &spec.collections[record.collection].fields[column - 1];
            data.set(*record, *column, locale.draw_other_than(field, value, rng));
        }
        Wish::Set { item, value } => data.settings[*item] = locale.draw_other_than(&spec.items[*item], value, rng),
        _ => {}
    }
}

fn question(spec: &Spec, locale: Locale, wish: &Wish, data: &Data, app: usize) -> Option<(Fact, Answer)> {
    let (item, value, key): (&Item, _, _) = match *wish {
        Wish::AskSetting(at) => (&spec.items[at], &data.settings[at], Meaning::SettingValue(at)),
        Wish::AskField { record, column } => {
            let field = &spec.collections[record.collection].fields[column - 1];
            (field, &data.get(record)?.values[column], Meaning::FieldValue(record, column))
        }
        _ => return None,
    };
    let text = locale.show(item, value);
    let answer = match (&item.kind, value) {
        (ItemKind::Choice(all) | ItemKind::Text(all), _) => {
            Answer::new(&text).rivals(all.iter().map(|it| it.label(locale.language)))
        }
        (ItemKind::Number { decimals, .. }, &Value::Number(number)) => {
            Answer::new(&text).essence(digits(number, *decimals))
        }
        (_, Value::Date(date)) => {
            Answer::new(&text).essence(date.strftime(locale.language.pick("%b %-d", "%-m月%-d日")))
        }
        _ => Answer::new(&text),
    };
    Some((Fact { place: Place { app, page: AnyPage::new::<Described>(Page::Root) }, key: key.into(), text }, answer))
}
