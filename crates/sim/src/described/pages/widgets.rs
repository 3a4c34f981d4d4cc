//! Rows, icons and buttons in the app's style.

use super::Pages;
use crate::described::meaning::{Meaning, Page};
use crate::kit::{Emphasis, View};
use crate::ui::{Handle, Touch};

impl<'a> Pages<'a> {
    /// An icon with a description, a telling id, both or neither.
    pub(super) fn icon(&self, name: &str, label: &str) -> View {
        self.named_icon(self.ui.theme.icon_button(name, self.description(name, label), self.ui.theme.ink), name)
    }

    pub(super) fn fab(&self, name: &str, label: &str) -> View {
        self.ui.theme.fab(name, self.description(name, label)).id(self.style.id("btn", "fab"))
    }

    fn description<'s>(&self, icon: &str, label: &'s str) -> &'s str {
        if self.style.describes(icon) { label } else { "" }
    }

    fn named_icon(&self, button: View, icon: &str) -> View {
        let name = match icon {
            "arrow_back" | "arrow_back_ios_new" => "back",
            "more_vert" | "more_horiz" => "more",
            "check" => "done",
            "account_circle" => "avatar",
            "filter_list" | "tune" => "filter",
            "swap_vert" => "sort",
            other => other,
        };
        button.class(self.style.pick("icon class", &[View::IMAGE_BUTTON, View::IMAGE])).id(self.style.id("iv", name))
    }

    pub(super) fn up_button(&self, closes: bool) -> View {
        let button = match closes {
            true => self.icon("close", self.ui.say("Close", "关闭")),
            false => {
                let arrow = self.style.pick("arrow", &["arrow_back", "arrow_back", "arrow_back_ios_new"]);
                self.icon(arrow, self.word(&["Navigate up", "Back"], &["返回", "转到上一层级"]))
            }
        };
        self.ui.tappable(button, Touch::Up)
    }

    pub(super) fn button(&self, label: &str, icon: Option<&str>, emphasis: Emphasis) -> View {
        let label = if self.style.upper_case { label.to_uppercase() } else { label.to_owned() };
        self.ui.theme.button(&label, icon, emphasis).id(self.style.id("btn", icon.unwrap_or("action")))
    }

    pub(super) fn main_button(&self, label: &str) -> View {
        self.button(label, None, Emphasis::Filled(self.ui.theme.accent)).wide()
    }

    pub(super) fn title_label(&self, text: &str) -> View {
        self.ui.theme.text(text).id(self.style.id("tv", "title"))
    }

    pub(super) fn note(&self, text: &str) -> View {
        self.ui.theme.note(text).id(self.style.id("tv", "summary"))
    }

    pub(super) fn row(&self, leading: Option<View>, texts: Vec<View>, trailing: Vec<View>) -> View {
        let row = self.ui.theme.list_row(leading, texts, trailing);
        let row = (0..self.style.row_nesting).fold(row, |row, _| View::column([row]).wide());
        let row =
            if self.style.dividers { View::column([row.nodeless(), self.ui.theme.divider()]).wide() } else { row };
        row.class(self.style.row_class)
    }

    pub(super) fn row_icon(&self, name: Option<&str>) -> Option<View> {
        let icon = |name| self.ui.theme.icon(name, self.ui.theme.faint_ink).id(self.style.id("iv", "icon"));
        name.filter(|_| self.style.row_icons).map(icon)
    }

    pub(super) fn chevron(&self) -> Vec<View> {
        let chevron = || self.ui.theme.icon("chevron_right", self.ui.theme.faint_ink).id(self.style.id("iv", "arrow"));
        Vec::from_iter(self.style.trailing_values.then(chevron))
    }

    pub(super) fn link(&self, page: Page) -> Handle<'a> {
        self.ui.link(Meaning::Open(page), page)
    }

    /// A row that opens `page`.
    pub(super) fn link_row(&self, page: Page) -> View {
        let texts = vec![self.title_label(self.title(page))];
        self.link(page).on(self.row(self.row_icon(Some(self.icon_of(page))), texts, self.chevron()))
    }

    /// A control that no task needs. It only shows a message.
    pub(super) fn decoy(&self, number: usize) -> Handle<'a> {
        let message = self.ui.say("Not available right now", "暂时无法使用");
        self.ui.press(Meaning::Other(number), move |cx| cx.toast(message))
    }
}
