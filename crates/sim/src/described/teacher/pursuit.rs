//! The moves towards one wish, in the app that is in front.

use tapwright_agent::{Action, Cue};

use super::leads::{Lead, Leads, lead};
use super::search::{Search, Target, plain};
use crate::described::data::Record;
use crate::described::listing::{filter_label, order_label};
use crate::described::meaning::{Meaning, Page, RecordId, Verb};
use crate::described::state::{Described, Draft};
use crate::described::task::{Part, Wish};
use crate::kit::Axis;
use crate::navigation::{Move, Navigator};
use crate::ui::{Key, Kind, Overlay, Touch, Value};

/// It reads the app's data and its draft only for what it has typed or seen itself, and never reads its layout.
pub struct Pursuit<'a> {
    pub search: Search<'a>,
    pub app: &'a Described,
    pub draft: &'a Draft,
    /// The app as the task wants it.
    pub wanted: &'a Described,
    pub page: Page,
    /// All that are still open.
    pub parts: &'a [Part],
}

impl Pursuit<'_> {
    /// There is none if the app has been searched in vain.
    pub fn moves(&self, part: &Part) -> Vec<Move> {
        let (spec, language) = (self.app.spec, self.app.locale.language);
        let leads = Leads { spec, memory: self.search.memory };
        if let Some(moves) = part.wish.record().and_then(|record| self.uncover(record, part.title.as_deref(), &leads)) {
            return moves;
        }
        // A form may stay open after it is saved, and the list behind it has then changed unseen.
        if part
            .wish
            .record()
            .is_some_and(|it| it.is_added() && self.page == Page::Editor(RecordId::unsaved(it.collection)))
        {
            return self.search.back();
        }
        match part.wish {
            Wish::Set { item, ref value } => self.set(Meaning::Setting(item).key(), value, &[], leads.to_item(item)),
            Wish::Add { collection, ref title, .. } => {
                let (new, leads) = (RecordId::unsaved(collection), leads.to_tool(collection));
                let wanted =
                    self.wanted.data().records[collection].iter().find(|it| it.is_added() && it.title() == title);
                let mut drafted = Record::defaults(&spec.collections[collection], self.app.locale);
                drafted[0] = title.into();
                match self.page == Page::Editor(new) {
                    true => self.fill_in(new, wanted.map_or(&drafted, |record| &record.values)),
                    false => self.set(Meaning::Open(Page::Editor(new)).key(), &title.into(), &[], leads),
                }
            }
            Wish::Edit { record, column, value: Value::Flag(_) } => self.act(part, record, Verb::Flag(column), &leads),
            Wish::Edit { record, column, ref value } if self.page == Page::Editor(record) => {
                let mut values = self.app.data().get(record).map_or_else(Vec::new, |it| it.values.clone());
                values[column] = value.clone();
                self.fill_in(record, &values)
            }
            Wish::Edit { record, column, ref value } => {
                let leads = leads.to_verb(record, Verb::Edit, &self.others(record));
                self.set(
                    Meaning::Field(record, column).key(),
                    value,
                    &[Target::using(Meaning::Act(record, Verb::Edit))],
                    leads,
                )
            }
            Wish::Delete(record) => self.act(part, record, Verb::Delete, &leads),
            Wish::Show(page) => {
                let leads = match page {
                    Page::Details(record) => leads.to_record(record),
                    Page::Item(item) => leads.to_item(item),
                    Page::Extra(_) => leads.to_extra(),
                    _ => leads.to_section(page),
                };
                self.go(page, &leads)
            }
            Wish::Search { collection, ref query } => {
                let mut leads = leads.to_tool(collection);
                leads.push(lead(Meaning::Open(Page::Search(collection)), 0.0));
                self.set(Meaning::Query(collection).key(), &query.into(), &[], leads)
            }
            Wish::Sort { collection: at, order } if self.draft.listings[at].order != Some(order) => {
                let label = order_label(&spec.collections[at], Some(order), language);
                self.set(Meaning::Sort(at).key(), &label.into(), &[], leads.to_tool(at))
            }
            Wish::Filter { collection: at, filter } if self.draft.listings[at].filter != Some(filter) => {
                self.filter(at, Some(filter), &leads)
            }
            Wish::Sort { collection, .. } | Wish::Filter { collection, .. } => {
                self.go(Page::List(collection), &leads.to_section(Page::List(collection)))
            }
            Wish::AskSetting(item) => self.read_out(Meaning::SettingValue(item).key(), &leads.to_item(item)),
            Wish::AskField { record, column } => {
                self.read_out(Meaning::FieldValue(record, column).key(), &leads.to_record(record))
            }
        }
    }

    fn overlay(&self) -> Option<&Overlay> {
        self.search.device.system.top().overlay.as_ref()
    }

    fn go(&self, page: Page, leads: &[Lead]) -> Vec<Move> {
        self.seek(&[Target::using(Meaning::Open(page)), Target::Place(Meaning::Open(page).key())], leads)
    }

    /// A dialog that holds no list has nothing to find, so it is closed first.
    fn seek(&self, targets: &[Target], leads: &[Lead]) -> Vec<Move> {
        match self.overlay() {
            None | Some(Overlay::Menu(_) | Overlay::Choice(_)) => self.search.seek(targets, leads),
            Some(_) => self.search.back(),
        }
    }

    fn read_out(&self, label: Key, leads: &[Lead]) -> Vec<Move> {
        // A form may show a value that is not saved.
        let is_form = matches!(self.page, Page::Editor(_));
        let shown = self.search.sight.things.iter().find(|thing| thing.hotspot.key == Some(label) && !is_form);
        match shown {
            Some(thing) => {
                vec![plain(Action::Finish { message: thing.view.drawn_text().map(str::to_owned) }, Cue::Answer)]
            }
            None if is_form => self.search.back(),
            None => self.seek(&[Target::Label(label)], leads),
        }
    }

    /// Gives the control `key` a value, wherever it is and however it is worked.
    fn set(&self, key: Key, value: &Value, also: &[Target], mut leads: Vec<Lead>) -> Vec<Move> {
        let (device, sight) = (self.search.device, self.search.sight);
        let is_at_hand = self.overlay().map_or(device.system.top().focus, Overlay::key) == Some(key);
        let is_in_sight = sight.things.iter().any(|thing| thing.hotspot.key == Some(key));
        let control = device.screen.control(key).filter(|_| is_at_hand || is_in_sight);
        let text = Value::Text(value.to_string());
        match (control.map(|it| (&it.kind, &it.value)), self.overlay().filter(|_| is_at_hand)) {
            (_, Some(Overlay::Confirm(_))) => return self.search.touches(&Touch::Set(key, Value::Nothing)),
            (_, Some(Overlay::Prompt { text: typed, .. })) if *typed == value.to_string() => {
                let mut moves = self.search.touches(&Touch::Set(key, text));
                moves.push(plain(Action::Enter, Cue::Gesture));
                return moves;
            }
            (_, Some(Overlay::Prompt { .. })) => return vec![typing(value)],
            (_, Some(Overlay::Calendar { .. } | Overlay::Dial { .. })) => {
                return Vec::from_iter(Navigator::new(device, "").set(key, value.clone()).break_value());
            }
            (Some((Kind::Field { enter }, typed)), None) if self.overlay().is_none() => {
                match (is_at_hand, *typed == text, enter) {
                    (true, false, _) => return vec![typing(value)],
                    (true, true, Some(_)) => return vec![plain(Action::Enter, Cue::Gesture)],
                    (_, true, None) => return self.save(),
                    _ => {}
                }
            }
            _ => {}
        }
        let direct = Touch::Set(key, value.clone());
        let mut targets = vec![Target::Touch(direct.clone()), Target::using(key)];
        match (control.map(|it| &it.value), value) {
            _ if matches!(self.overlay(), Some(Overlay::Choice(open)) if *open == key) => {
                targets.truncate(1);
                // Where the dialog waits for OK, that is the direct touch once the option is marked.
                let pick = Target::Touch(Touch::Pick(key, value.to_string()));
                targets.extend(sight.find(&direct).next().is_none().then_some(pick));
            }
            // A stepper only offers the numbers next to its own.
            (Some(&Value::Number(now)), &Value::Number(wanted)) if sight.find(&direct).next().is_none() => {
                targets = vec![Target::Touch(Touch::Set(key, (now + (wanted - now).signum()).into()))];
            }
            (None, Value::Number(_)) => targets.push(Target::Label(key)),
            _ => {}
        }
        targets.extend_from_slice(also);
        leads.push(Lead { key, doubt: 0.0, is_read: true });
        self.seek(&targets, &leads)
    }

    fn here(&self) -> Vec<Lead> {
        vec![lead(Meaning::Open(self.page), 0.0)]
    }

    fn save(&self) -> Vec<Move> {
        self.seek(&[Target::using(Meaning::Save)], &self.here())
    }

    /// The fields may be filled in any order.
    fn fill_in(&self, record: RecordId, wanted: &[Value]) -> Vec<Move> {
        if self.overlay() == Some(&Overlay::Discard) {
            return self.search.touches(&Touch::Dismiss);
        }
        let key = |column| Meaning::Field(record, column).key();
        let wrong = Vec::from_iter((0..wanted.len()).filter(|&column| self.draft.form[column] != wanted[column]));
        let in_use = self.overlay().map_or(self.search.device.system.top().focus, Overlay::key);
        let is_in_sight = |&column: &usize| {
            self.search.sight.things.iter().any(|it| it.hotspot.key == Some(key(column)) && !it.is_obstructed)
        };
        let next = match wrong.iter().find(|&&column| Some(key(column)) == in_use) {
            Some(&column) => vec![column],
            None if wrong.iter().any(is_in_sight) => wrong.iter().copied().filter(is_in_sight).collect(),
            None => Vec::from_iter(wrong.first().copied()),
        };
        let moves = next.iter().map(|&column| self.set(key(column), &wanted[column], &[], self.here()));
        // Two scrolls might undo each other.
        let moves = moves
            .enumerate()
            .flat_map(|(at, moves)| moves.into_iter().filter(move |it| at == 0 || it.action.touched().is_some()));
        if next.is_empty() { self.save() } else { moves.collect() }
    }

    fn others(&self, record: RecordId) -> Vec<RecordId> {
        let all = 0..self.app.spec.collections[record.collection].records.len();
        all.filter(|&id| id != record.id).map(|id| RecordId { id, ..record }).collect()
    }

    fn act(&self, part: &Part, record: RecordId, verb: Verb, leads: &Leads) -> Vec<Move> {
        let key = Meaning::Act(record, verb).key();
        if self.page == Page::Selection(record) && self.search.device.screen.control(key).is_some() {
            let is_alike = |other: &&Part| match (&other.wish, &part.wish) {
                (Wish::Edit { column, value, .. }, Wish::Edit { column: own_column, value: own, .. }) => {
                    (column, value) == (own_column, own)
                }
                (other, _) => other.verb() == Some(verb),
            };
            let alike = self
                .parts
                .iter()
                .filter(is_alike)
                .filter_map(|it| it.wish.record())
                .filter(|it| it.collection == record.collection);
            let wanted = Vec::from_iter(alike.filter(|it| it.id == record.id || self.is_listed(*it)).map(|it| it.id));
            let selected = &self.draft.selected;
            let mut wrong = Vec::from_iter(wanted.iter().filter(|id| !selected.contains(id)));
            // With nothing selected the selection would close.
            if wrong.is_empty() {
                wrong.extend(selected.iter().filter(|id| !wanted.contains(id)));
            }
            if !wrong.is_empty() {
                return self.seek(
                    &Vec::from_iter(
                        wrong.into_iter().map(|&id| Target::using(Meaning::Select(RecordId { id, ..record }))),
                    ),
                    &self.here(),
                );
            }
        }
        self.set(key, &Value::Nothing, &[], leads.to_verb(record, verb, &self.others(record)))
    }

    /// Whether nothing narrows its list, so that scrolling will come to it.
    fn is_listed(&self, record: RecordId) -> bool {
        let listing = &self.draft.listings[record.collection];
        listing.filter.is_none() && listing.searched.is_empty()
    }

    fn filter(&self, at: usize, filter: Option<usize>, leads: &Leads) -> Vec<Move> {
        let label = filter_label(&self.app.spec.collections[at], filter, self.app.locale.language);
        self.set(Meaning::Filter(at).key(), &label.into(), &[], leads.to_tool(at))
    }

    /// On a list that has not shown `record`: lifts a filter or a search that may hide it, or searches for its `title`.
    /// `None` if it is to be looked for in the ordinary way.
    fn uncover(&self, record: RecordId, title: Option<&str>, leads: &Leads) -> Option<Vec<Move>> {
        let (at, memory, top) = (record.collection, self.search.memory, self.search.device.system.top());
        let here = memory
            .place(Meaning::Open(self.page).key())
            .filter(|_| matches!(self.page, Page::List(open) | Page::Search(open) if open == at))?;
        let (listing, query, details) =
            (&self.draft.listings[at], Meaning::Query(at).key(), Meaning::Open(Page::Details(record)).key());
        if here.has(details) {
            return None;
        }
        if listing.filter.is_some() && self.page == Page::List(at) {
            return Some(self.filter(at, None, leads));
        }
        let has_box = here.has(query);
        let is_typing = top.overlay.is_none() && top.keyboard && top.focus == Some(query);
        let is_idle = self.page == Page::Search(at) && listing.query.is_empty();
        match title {
            Some(title) if has_box && listing.searched == title => {
                return Some(self.seek(&[Target::using(details)], &self.here()));
            }
            Some(title) if has_box && (is_typing || is_idle || listing.query == title) => {
                return Some(self.set(query, &title.into(), &[], self.here()));
            }
            _ if has_box && self.page == Page::List(at) && !listing.searched.is_empty() => {
                // An emptied box shows everything again.
                return Some(match listing.query.is_empty() {
                    true => self.set(query, &"".into(), &[], self.here()),
                    false => self.seek(&[Target::Touch(Touch::Set(query, "".into()))], &self.here()),
                });
            }
            _ if self.page == Page::Search(at) => return Some(self.search.back()),
            _ => {}
        }
        // To search for it is as right as to scroll on. Some people do the one, and some the other.
        let (title, is_unread) = (title?, here.scans.iter().any(|scan| !scan.is_complete && scan.axis == Axis::Column));
        let searches = [query, Meaning::Open(Page::Search(at)).key()].map(|key| self.search.touches(&Touch::Use(key)));
        let searches = Vec::from_iter(searches.into_iter().flatten().map(|it| Move { cue: Cue::Meant, ..it }));
        let scrolls = self.seek(&[Target::using(details)], &self.here());
        let [first, second] = if title.len() % 2 == 0 { [searches, scrolls] } else { [scrolls, searches] };
        (is_unread && top.overlay.is_none()).then(|| first.into_iter().chain(second).collect())
    }
}

fn typing(value: &Value) -> Move {
    Move { action: Action::Type { text: value.to_string() }, cue: Cue::FieldReady, about: value.to_string() }
}
