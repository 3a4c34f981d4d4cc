//! The form that adds or changes a record.

use super::inputs::{is_typed, parse};
use super::{Content, Pages};
use crate::described::data::Record;
use crate::described::layout::Editing;
use crate::described::meaning::{Meaning, Page, RecordId};
use crate::ui::{Handle, Value};

impl<'a> Pages<'a> {
    pub(super) fn editor_link(&self, id: RecordId) -> Handle<'a> {
        let collection = &self.spec.collections[id.collection];
        let focuses = id == RecordId::unsaved(id.collection) && self.style.pick("autofocus", &[true, false]);
        self.ui.press(Meaning::Open(Page::Editor(id)), move |cx| {
            let saved = cx.app.data().get(id).map(|record| record.values.clone());
            cx.draft.form = saved.unwrap_or_else(|| Record::defaults(collection, cx.app.locale));
            cx.open(Page::Editor(id));
            if focuses {
                cx.focus(Meaning::Field(id, 0));
            }
        })
    }

    pub(super) fn editor(&self, id: RecordId) -> Content {
        let (ui, collection, form) = (self.ui, &self.spec.collections[id.collection], &self.ui.draft.form);
        let input = |column: usize| {
            let (key, text) = (Meaning::Field(id, column), form[column].to_string());
            match collection.field_at(column) {
                None => {
                    let field = ui.field(key, &text, |cx, text| cx.draft.form[0] = text.into());
                    field.input(self.word(&["Name", "Title"], &["名称", "标题"]))
                }
                Some(item) if is_typed(item) => {
                    // Spaces are only trimmed at Save, since a key may add a word after them.
                    let typed = move |text: String| if item.is_typed() { text.into() } else { parse(item, &text) };
                    let field = ui.field(key, &text, move |cx, text| cx.draft.form[column] = typed(text));
                    field.input(item.name.label(self.language))
                }
                Some(_) => self.input_row(self.field(id, column, form), move |cx, value| cx.draft.form[column] = value),
            }
        };
        let is_new = id == RecordId::unsaved(id.collection);
        let title = match &collection.add {
            Some(add) if is_new => add.label(self.language).to_owned(),
            _ => format!("{}{}", ui.say("Edit ", "编辑"), collection.noun.label(self.language)),
        };
        let mut content = Content::new(&title, collection.editable_columns().into_iter().map(input).collect());
        let Editing::Form(commit) = self.layout.lists[id.collection].editing else { return content };
        let stays_open = self.has_habit("forms stay open", 5);
        self.add_commit(&mut content, commit, !form[0].to_string().trim().is_empty(), move |cx| {
            let mut values = cx.draft.form.clone();
            for value in &mut values {
                if let Value::Text(text) = value {
                    *text = text.trim().to_owned();
                }
            }
            let data = cx.app.data_mut();
            match is_new {
                true => _ = data.add(id.collection, values),
                false => values.into_iter().enumerate().for_each(|(column, value)| data.set(id, column, value)),
            }
            if !stays_open {
                cx.close();
            }
        });
        content
    }
}
