//! A record's own page.

use super::inputs::Bound;
use super::{Content, Pages};
use crate::described::layout::{Editing, Spot};
use crate::described::meaning::{Meaning, RecordId};
use crate::described::spec::Look;
use crate::kit::{Emphasis, View};
use crate::ui::Value;

impl<'a> Pages<'a> {
    pub(super) fn field(&self, id: RecordId, column: usize, values: &'a [Value]) -> Bound<'a> {
        let (control, label) = (Meaning::Field(id, column).key(), Meaning::FieldValue(id, column).key());
        Bound { item: &self.spec.collections[id.collection].fields[column - 1], value: &values[column], control, label }
    }

    pub(super) fn details(&self, id: RecordId) -> Option<Content> {
        let (ui, theme, record) = (self.ui, &self.ui.theme, self.data.get(id)?);
        let (list, collection) = (&self.layout.lists[id.collection], &self.spec.collections[id.collection]);
        let is_in_place = !matches!(list.editing, Editing::Form(_));

        let mut rows = Vec::from_iter(match collection.look {
            Look::Rows => None,
            Look::People => Some(View::stack([ui.avatar(record.title(), 96.0)]).wide().padding(0.0, 16.0)),
            Look::Images | Look::Grid => {
                Some(self.photo(record).wide().height(self.style.pick("hero", &[140.0, 200.0, 260.0])))
            }
        });
        let rename = (is_in_place && collection.add.is_some()).then(|| {
            let rename = ui.prompt(Meaning::Field(id, 0), record.title(), move |cx, title| {
                if !title.trim().is_empty() {
                    cx.app.data_mut().set(id, 0, title.trim().into());
                }
            });
            let label = ui.say("Rename", "重命名");
            rename.titled(label).on(self.icon("edit", label))
        });
        let heading = theme.heading(record.title(), 22.0).id(self.style.id("tv", "headline")).max_lines(3).wide();
        rows.push(View::row([heading].into_iter().chain(rename)).wide());
        rows.extend(self.states(id.collection, record).map(|states| theme.inset(states)));

        let field = |column| match self.field(id, column, &record.values) {
            bound if is_in_place && bound.item.is_editable() => {
                self.input_row(bound, move |cx, value| cx.app.data_mut().set(id, column, value))
            }
            bound => self.value_row(bound, Vec::new()),
        };
        let fields = Vec::from_iter((1..collection.first_flag()).map(field));
        let as_rows = self.style.pick("action rows", &[true, false, false]);
        let buttons = self.acts(id, Spot::Details).into_iter().map(|act| match as_rows {
            true => {
                act.handle.on(self.row(self.row_icon(Some(act.icon)), vec![self.title_label(act.label)], Vec::new()))
            }
            false => theme.inset(act.handle.on(self.button(act.label, Some(act.icon), Emphasis::Outlined).wide())),
        });
        let mut blocks = [fields, buttons.collect()];
        if self.style.pick("buttons first", &[true, false]) {
            blocks.reverse();
        }
        rows.extend(blocks.into_iter().flatten().chain(self.advert()).chain(self.small_print(record.title())));

        let mut content =
            Content::new(self.style.pick("details title", &["", record.title(), ui.say("Details", "详情")]), rows);
        content.actions.extend(self.acts(id, Spot::DetailsBar).into_iter().map(|act| self.act_icon(act)));
        content.overflow = self.act_items(id, Spot::DetailsMenu);
        let share = ui.say("Share", "分享");
        if collection.actions.iter().all(|it| it.icon() != "share" && !it.name.label(self.language).contains(share)) {
            match self.style.pick("share", &[Some(true), Some(false), None]) {
                Some(true) => content.actions.insert(0, self.decoy(0).on(self.icon("share", share))),
                Some(false) => content.overflow.insert(0, self.decoy(0).item(share)),
                None => {}
            }
        }
        Some(content)
    }
}
