//! A record's row, and the controls of what can be done to it.

use super::Pages;
use crate::described::data::Record;
use crate::described::layout::Spot;
use crate::described::meaning::{Meaning, Page, RecordId, Verb};
use crate::described::spec::Look;
use crate::described::state::Described;
use crate::kit::{Toggle, View};
use crate::os::Context;
use crate::rng::derive_seed;
use crate::ui::{Handle, Key, cancels};

/// The control of a verb, with no look yet.
pub struct Act<'a> {
    pub handle: Handle<'a>,
    pub icon: &'static str,
    pub label: &'static str,
    /// Whether the flag that it flips is set.
    pub is_on: bool,
}

impl<'a> Pages<'a> {
    /// The controls at one spot. They act on `record`, or on the selection that began with it.
    pub(super) fn acts(&self, record: RecordId, spot: Spot) -> Vec<Act<'a>> {
        let list = &self.layout.lists[record.collection];
        let is_bulk = spot == Spot::LongPress && list.selects;
        let ids = || if is_bulk { self.ui.draft.selected.clone() } else { vec![record.id] };
        list.at(spot).filter_map(|verb| self.act(record, verb, ids(), is_bulk)).collect()
    }

    fn act(&self, record: RecordId, verb: Verb, ids: Vec<usize>, is_bulk: bool) -> Option<Act<'a>> {
        let (ui, language, key) = (self.ui, self.language, Meaning::Act(record, verb));
        let collection = &self.spec.collections[record.collection];
        let records = Vec::from_iter(ids.into_iter().map(|id| RecordId { id, ..record }));
        let (icon, label, is_on, is_final) = match verb {
            Verb::Edit => {
                let (label, handle) =
                    (self.word(&["Edit", "Edit", "Change details"], &["编辑", "修改"]), self.editor_link(record));
                return Some(Act { handle, icon: "edit", label, is_on: false });
            }
            Verb::Delete => {
                (self.style.pick("bin", &["delete", "delete_outline"]), collection.delete.as_ref()?, false, true)
            }
            Verb::Flag(column) => {
                let action = collection.action_at(column)?;
                let is_on = records.iter().all(|&it| self.data.get(it).is_some_and(|it| it.has(column)));
                let label = if is_on { action.undo.as_ref()? } else { &action.name };
                (action.icon(), if self.hides_states() { &action.name } else { label }, is_on, action.undo.is_none())
            }
        };
        let (label, count) = (label.label(language), records.len());
        let apply = move |cx: &mut Context<Described>| {
            for &record in &records {
                match verb {
                    Verb::Flag(column) => cx.app.data_mut().set(record, column, (!is_on).into()),
                    _ => cx.app.data_mut().remove(record),
                }
            }
            if is_bulk {
                cx.close();
            }
        };
        if !(is_final && self.layout.confirms) {
            return Some(Act { handle: ui.press(key, apply), icon, label, is_on });
        }
        let what = match self.data.get(record).filter(|_| !is_bulk) {
            Some(record) => format!("“{}”", record.title()),
            None => language.pick(format!("{count} selected"), format!("已选{count}项")),
        };
        let question = language.pick(format!("{label}: {what}. Are you sure?"), format!("{what}：确定要{label}吗？"));
        let yes = match label.len() {
            // Only then does the dialog's other button avoid that word.
            _ if cancels(label) => label,
            ..=14 => self.style.pick("yes", &[label, label, ui.say("OK", "确定")]),
            _ => ui.say("Yes", "确定"),
        };
        Some(Act { handle: ui.confirm(key, question, yes, apply), icon, label, is_on })
    }

    /// Then only an icon's colour tells whether a flag is set, and its control keeps one label.
    fn hides_states(&self) -> bool {
        self.has_habit("hidden states", 5)
    }

    pub(super) fn act_icon(&self, act: Act) -> View {
        let mut icon = self.icon(act.icon, act.label).selected(act.is_on && !self.hides_states());
        if act.is_on {
            icon.visit_mut(&mut |view| view.set_ink(self.ui.theme.accent));
        }
        act.handle.on(icon)
    }

    pub(super) fn act_items(&self, record: RecordId, spot: Spot) -> Vec<Key> {
        self.acts(record, spot).into_iter().map(|act| act.handle.icon_item(act.icon, act.label)).collect()
    }

    pub(super) fn photo(&self, record: &Record) -> View {
        View::photo(derive_seed(record.id as u64, &self.spec.id)).id(self.style.id("iv", "image"))
    }

    /// The names of the flags that are set, if any are.
    pub(super) fn states(&self, collection: usize, record: &Record) -> Option<View> {
        let collection = &self.spec.collections[collection];
        let set = (collection.first_flag()..).zip(&collection.actions).filter(|(column, _)| record.has(*column));
        let names = Vec::from_iter(set.map(|(_, action)| action.state.label(self.language)));
        let theme = &self.ui.theme;
        let label = || View::label(&names.join(" · "), theme.text_size - 4.0, theme.accent).max_lines(1);
        (!names.is_empty() && !self.hides_states()).then(|| label().id(self.style.id("tv", "status")))
    }

    /// Its rows, or in a grid its rows of tiles.
    pub(super) fn record_rows(&self, collection: usize, records: &[&Record], is_selecting: bool) -> Vec<View> {
        let rows = records.iter().map(|record| self.record_row(collection, record, is_selecting));
        if self.layout.lists[collection].look == Look::Grid { self.ui.grid(2, rows) } else { rows.collect() }
    }

    fn record_row(&self, collection: usize, record: &Record, is_selecting: bool) -> View {
        let (ui, list, id) = (self.ui, &self.layout.lists[collection], RecordId { collection, id: record.id });
        if is_selecting {
            let is_selected = ui.draft.selected.contains(&record.id);
            let select = ui.toggle(Meaning::Select(id), is_selected, move |cx, is_selected| {
                cx.draft.selected.retain(|&other| other != id.id);
                cx.draft.selected.extend(is_selected.then_some(id.id));
            });
            let mark = ui.theme.toggle(Toggle::Checkbox, is_selected).id(self.style.id("cb", "checkbox"));
            return select.on(self.record_view(id, record, vec![mark]));
        }
        let mut trailing = Vec::from_iter(self.acts(id, Spot::Row).into_iter().map(|act| self.act_icon(act)));
        let menu = |meaning, items| ui.menu_as(self.layout.menu_look, meaning, items).titled(record.title());
        let items = self.act_items(id, Spot::RowMenu);
        if !items.is_empty() {
            let dots = self.icon(
                self.style.pick("dots", &["more_vert", "more_vert", "more_horiz"]),
                ui.say("More options", "更多"),
            );
            trailing.push(menu(Meaning::RowMenu(id), items).on(dots));
        }
        let trailing = trailing.into_iter().map(|icon| icon.square(36.0)).collect();
        let row = self.link(Page::Details(id)).on(self.record_view(id, record, trailing));
        match list.at(Spot::LongPress).next() {
            None => row,
            Some(_) if list.selects => {
                let select = ui.press(Meaning::LongPress(id), move |cx| {
                    cx.draft.selected = vec![id.id];
                    cx.open_scrolled(Page::Selection(id));
                });
                select.on_hold(row)
            }
            Some(_) => match self.act_items(id, Spot::LongPress) {
                items if items.is_empty() => row,
                items => menu(Meaning::LongPress(id), items).on_hold(row),
            },
        }
    }

    fn record_view(&self, id: RecordId, record: &Record, trailing: Vec<View>) -> View {
        let (theme, list) = (&self.ui.theme, &self.layout.lists[id.collection]);
        let collection = &self.spec.collections[id.collection];
        let (is_tile, mut room) = (list.look == Look::Grid, if list.look == Look::Grid { 0 } else { 30 });
        let field = |(column, field): (usize, _)| {
            let shown = self.app.locale.show(field, &record.values[column]);
            room = usize::checked_sub(room, shown.len() + 2).filter(|_| !shown.is_empty())?;
            Some(self.ui.showing(Meaning::FieldValue(id, column).key(), self.note(&shown).max_lines(1)))
        };
        let fields = Vec::from_iter((1..).zip(&collection.fields).take(list.shown_fields).filter_map(field));
        let fields = (!fields.is_empty()).then(|| View::row(fields).gap(10.0));
        let lines = if list.has_cards || is_tile || fields.is_none() { 2 } else { 1 };
        let title = self.title_label(record.title()).max_lines(lines);
        let texts = Vec::from_iter([title].into_iter().chain(fields).chain(self.states(id.collection, record)));
        let spoken = self.style.spoken_rows.then(|| Vec::from_iter(texts.iter().map(View::words)).join(", "));
        let spoken = spoken.unwrap_or_default();
        if is_tile || list.has_cards {
            let caption = View::row([View::column(texts).wide()].into_iter().chain(trailing)).wide().padding(6.0, 4.0);
            let image = self.photo(record).wide().height(if is_tile { 96.0 } else { 110.0 });
            let card = View::column([image, caption]).wide().fill(theme.surface).radius(theme.radius.min(12.0));
            return View::stack([card]).wide().padding(if is_tile { 5.0 } else { theme.margin }, 5.0).described(spoken);
        }
        let leading = match list.look {
            Look::People => Some(self.ui.avatar(record.title(), 42.0)),
            Look::Images => Some(self.photo(record).square(52.0)),
            _ => self.row_icon(Some(self.icon_of(Page::List(id.collection)))),
        };
        self.row(leading, texts, trailing).described(spoken)
    }
}
