//! The control for a value, wherever the value is kept: in the settings, in a record or in a form.

use super::{Content, Pages};
use crate::described::layout::{ChoiceStyle, Commit};
use crate::described::meaning::Meaning;
use crate::described::spec::{Item, ItemKind};
use crate::described::state::Described;
use crate::kit::{Emphasis, View};
use crate::os::Context;
use crate::ui::{Handle, Key, Value};

/// A slider with more stops is too fine to point at, and a stepper too slow.
const MOST_STOPS: i32 = 11;
const MOST_RADIOS: usize = 4;

pub trait Store: Fn(&mut Context<Described>, Value) + Send + 'static {}
impl<F: Fn(&mut Context<Described>, Value) + Send + 'static> Store for F {}

/// An item with its value, and the keys of its control and of the label that shows the value.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub item: &'static Item,
    pub value: &'a Value,
    pub control: Key,
    pub label: Key,
}

/// Whether it is changed by typing.
pub fn is_typed(item: &Item) -> bool {
    item.is_typed() || matches!(&item.kind, ItemKind::Number { range, .. } if range.end() - range.start() >= MOST_STOPS)
}

/// A field for numbers takes only digits.
pub fn parse(item: &Item, text: &str) -> Value {
    match item.kind {
        ItemKind::Number { .. } => {
            String::from_iter(text.chars().filter(char::is_ascii_digit).take(9)).parse().unwrap_or(0).into()
        }
        _ => text.trim().into(),
    }
}

impl<'a> Pages<'a> {
    /// A row with the item's name and its value.
    pub(super) fn value_row(&self, bound: Bound, trailing: Vec<View>) -> View {
        let shown = self.app.locale.show(bound.item, bound.value);
        let shown = if shown.is_empty() { self.ui.say("Not set", "未设置") } else { &shown };
        let value = self.ui.showing(bound.label, self.note(shown));
        let (icon, title) = (self.item_icon(bound.item), self.title_label(bound.item.name.label(self.language)));
        match self.style.trailing_values && value.text.len() <= 22 && trailing.len() <= 1 {
            true => self.row(icon, vec![title], [value].into_iter().chain(trailing).collect()),
            false => self.row(icon, vec![title, value], trailing),
        }
    }

    pub(super) fn item_icon(&self, item: &Item) -> Option<View> {
        self.row_icon(item.icon.as_ref().map(|icon| icon.0.as_str()))
    }

    /// A row that changes the value, on the spot or through a dialog.
    pub(super) fn input_row(&self, bound: Bound, store: impl Store) -> View {
        let (ui, Bound { item, value, control: key, .. }) = (self.ui, bound);
        let name = item.name.label(self.language);
        let handle = match (&item.kind, value) {
            _ if is_typed(item) => ui.prompt(key, &value.to_string(), move |cx, text| store(cx, parse(item, &text))),
            (ItemKind::Number { range, .. }, &Value::Number(number)) => {
                let handle = ui.number(key, range.clone(), number, move |cx, number| store(cx, number.into()));
                return match self.layout.has_sliders {
                    true => handle.slider_under(self.value_row(bound, Vec::new()), name),
                    false => self.value_row(bound, vec![handle.stepper(name), View::default()]),
                };
            }
            (ItemKind::Choice(options), _)
                if self.layout.choices == ChoiceStyle::Radios && options.len() <= MOST_RADIOS =>
            {
                return View::column([self.value_row(bound, Vec::new()), self.choice(bound, store).radios()]).wide();
            }
            (_, &Value::Date(date)) => ui.date(key, date, move |cx, date| store(cx, date.into())).showing_today(),
            (_, &Value::Time(time)) => ui.time(key, time, move |cx, time| store(cx, time.into())),
            _ => self.choice(bound, store).needs_ok(self.layout.choices == ChoiceStyle::DialogWithOk),
        };
        handle.titled(name).on(self.value_row(bound, self.chevron()))
    }

    pub(super) fn choice(&self, bound: Bound, store: impl Store) -> Handle<'a> {
        let options = if let ItemKind::Choice(options) = &bound.item.kind { &options[..] } else { &[] };
        let labels = Vec::from_iter(options.iter().map(|option| option.label(self.language)));
        self.ui.choice(bound.control, &labels, &bound.value.to_string(), move |cx, label| store(cx, label.into()))
    }

    /// Gives a page its way to save. Returns what Enter presses, if that is the way.
    pub(super) fn add_commit(
        &self,
        content: &mut Content,
        commit: Commit,
        is_enabled: bool,
        save: impl Fn(&mut Context<Described>) + Send + 'static,
    ) -> Option<Key> {
        if commit == Commit::Enter {
            return Some(self.ui.submit(Meaning::Save.key(), save));
        }
        let handle = self.ui.press(Meaning::Save, save).enabled(is_enabled);
        let (label, icon) = match self.layout.is_varied {
            true => (
                self.word(
                    &["Save", "Done", "OK", "Submit", "Finish", "Save changes"],
                    &["保存", "完成", "确定", "提交"],
                ),
                self.style.pick("commit icon", &["check", "check", "check", "save", "send"]),
            ),
            false => {
                (self.word(&["Save", "Save", "Done", "Apply", "Confirm"], &["保存", "保存", "完成", "确定"]), "check")
            }
        };
        match commit {
            Commit::Tick => content.actions.push(handle.on(self.icon(icon, label))),
            Commit::Fab => content.fab = Some(handle.on(self.fab(icon, label))),
            Commit::BottomButton => content.rows.push(self.ui.theme.inset(handle.on(self.main_button(label)))),
            _ => content.actions.push(handle.on(self.button(label, None, Emphasis::Flat))),
        }
        None
    }
}
