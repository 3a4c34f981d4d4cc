//! Rows of a list, nested as Android's preference rows are.

use super::{Composer, Handle, Key};
use crate::kit::{Colour, Toggle, View};
use crate::rng::derive_seed;

/// What a row shows.
#[derive(Default)]
pub struct Row {
    title: String,
    summary: String,
    icon: Option<&'static str>,
    leading: Option<View>,
    trailing: Vec<View>,
}

impl Row {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// A second line, unless it is empty.
    pub fn summary(self, summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..self }
    }

    /// A Material icon before the texts.
    pub fn icon(self, name: &'static str) -> Self {
        Self { icon: Some(name), ..self }
    }

    /// Any view before the texts.
    pub fn leading(self, view: View) -> Self {
        Self { leading: Some(view), ..self }
    }

    /// One more view after the texts.
    pub fn trailing(mut self, view: View) -> Self {
        self.trailing.push(view);
        self
    }
}

impl Composer<'_> {
    /// A row that does nothing.
    pub fn row(&self, row: Row) -> View {
        let title = self.theme.text(&row.title).id("android:id/title");
        let summary = (!row.summary.is_empty()).then(|| self.theme.note(&row.summary).id("android:id/summary"));
        self.row_of(row, [title].into_iter().chain(summary).collect())
    }

    /// A row whose title is the caption of the [fact](Self::fact) below it, its summary.
    pub fn fact_row(&self, key: impl Into<Key>, row: Row) -> View {
        let texts = vec![self.theme.note(&row.title).id("caption"), self.fact(key, self.theme.text(&row.summary))];
        self.row_of(row, texts)
    }

    fn row_of(&self, Row { icon, leading, trailing, .. }: Row, texts: Vec<View>) -> View {
        let icon = icon.map(|name| self.theme.icon(name, self.theme.faint_ink).id("android:id/icon"));
        let leading = leading.or(icon).map(|view| View::row([view]).id("icon_frame"));
        let trailing = (!trailing.is_empty()).then(|| View::row(trailing).id("android:id/widget_frame").gap(4.0));
        self.theme.list_row(leading, texts, Vec::from_iter(trailing))
    }

    /// A disc with the first letter of `name`, in a colour that goes with the name.
    pub fn avatar(&self, name: &str, size: f32) -> View {
        let colour = Colour::hsv((derive_seed(0, name) % 360) as f32, 0.5, 0.7);
        let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
        let initial = View::label(&initial, size * 0.48, Colour::WHITE).silent();
        View::stack([initial]).class(View::IMAGE).id("avatar").square(size).fill(colour).round()
    }
}

impl Handle<'_> {
    pub fn row(self, row: Row) -> View {
        self.on(self.composer.row(row))
    }

    /// For what opens a dialog: a row with the control's value as its summary.
    pub fn value_row(self, row: Row) -> View {
        let value = Some(self.value().to_string()).filter(|value| !value.is_empty());
        self.titled(&row.title).row(row.summary(value.unwrap_or_else(|| "None".to_owned())))
    }

    /// A toggle as a row that ends in a switch.
    pub fn switch_row(self, row: Row) -> View {
        self.row(row.trailing(self.theme().toggle(Toggle::Switch, self.state() == Some(true)).id("switch_widget")))
    }

    /// A toggle as a row that starts with a check box.
    pub fn check_row(self, row: Row) -> View {
        self.row(row.leading(self.theme().toggle(Toggle::Checkbox, self.state() == Some(true)).id("checkbox")))
    }
}
