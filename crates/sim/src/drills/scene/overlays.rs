//! Dialogs, pop-up menus, drawers and bottom sheets. Only the overlay is dumped; the page behind is just drawn.

use super::Builder;
use super::items::{Item, take};
use crate::drills::widget::Widget;
use crate::kit::{Emphasis, Length, View};

impl<'a> Builder<'a, '_> {
    /// A page with no targets, to be seen dimmed.
    pub(super) fn backdrop(&self) -> View {
        let bar = View::shape(Length::Fill, Length::Dp(56.0)).fill(self.theme.bar);
        let row = |_| {
            let texts = vec![self.theme.text(&self.text("title.any")), self.theme.note(&self.text("detail.any"))];
            self.theme.list_row(Some(View::photo(self.rng.next_seed()).square(44.0)), texts, Vec::new())
        };
        View::column([bar].into_iter().chain((0..self.rng.randint(1..=8)).map(row))).wide().tall()
    }

    pub(super) fn dialog(&self, title: &str, mut items: Vec<Item<'a>>) -> View {
        let rng = self.rng;
        let mut buttons = take(&mut items, Widget::Button, rng.pick(&[0, 2, 2, 3]));
        if buttons.is_empty() && rng.bernoulli(0.6) {
            buttons.extend(["cancel", "ok"].into_iter().filter_map(|id| self.by_id(id)));
        }
        let mut heading = vec![self.landmark(self.theme.heading(title, self.theme.text_size + 3.0)).wide()];
        heading.extend(
            rng.bernoulli(0.15).then(|| self.by_id("close")).flatten().map(|item| self.icon(&item, self.theme.ink)),
        );
        let mut parts = vec![View::row(heading).wide()];
        parts.extend(rng.bernoulli(0.7).then(|| self.theme.inset(self.paragraph(&buttons))));
        parts.extend(self.stacked(&items));
        if buttons.len() < 3 && rng.bernoulli(0.6) {
            let buttons = buttons.iter().map(|item| self.button(item, Emphasis::Flat));
            parts.push(View::row(buttons).id("buttonPanel").wide().gravity(1.0, 0.5).padding(8.0, 4.0));
        } else {
            parts.push(self.button_row(&buttons));
        }
        let dialog = self.panel(parts).width((self.display.width() * rng.uniform(0.78, 0.92)).min(480.0));
        dialog.anchor(0.5, rng.pick(&[0.5, 0.5, 0.5, 1.0]))
    }

    pub(super) fn menu(&self, title: &str, mut items: Vec<Item<'a>>) -> View {
        for item in items.iter_mut().filter(|item| !item.widget.is_toggle() && item.widget != Widget::Field) {
            item.widget = Widget::Row;
        }
        let heading = || self.landmark(self.theme.heading(title, self.theme.text_size + 2.0));
        match self.rng.randint(0..=2) {
            0 => {
                items.iter_mut().for_each(|item| item.detail.clear());
                self.panel(self.stacked(&items))
                    .width(self.rng.uniform(210.0, 280.0))
                    .anchor(0.98, self.rng.pick(&[0.0, 0.0, 0.3]))
            }
            1 => {
                let parts =
                    [self.banner(self.rng.uniform(40.0, 130.0)), heading()].into_iter().chain(self.stacked(&items));
                self.panel(parts.collect()).width(300.0).tall().radius(0.0).anchor(0.0, 0.0)
            }
            _ => self.panel([heading()].into_iter().chain(self.stacked(&items)).collect()).wide().anchor(0.5, 1.0),
        }
    }

    fn panel(&self, parts: Vec<View>) -> View {
        View::column(parts).scrolled(0.0).padding(0.0, 8.0).fill(self.theme.background).radius(self.theme.radius)
    }
}
