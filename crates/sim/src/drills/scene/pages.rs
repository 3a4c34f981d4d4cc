//! Lays out the screens of the lexicon: lists, forms, grids, feeds and players.

use super::items::{Item, take};
use super::{Builder, SceneKind};
use crate::drills::lexicon::Layout;
use crate::drills::widget::Widget;
use crate::kit::{Length, View};

impl<'a> Builder<'a, '_> {
    /// A screen, and the page behind it if it is a dialog or a menu.
    pub(super) fn lexicon_page(&self) -> (View, Option<View>) {
        let (rng, screen) = (self.rng, self.random_screen());
        let mut items = match self.spec.kind {
            SceneKind::Invented => {
                let widgets = screen.controls.iter().map(|control| control.widget).chain([Widget::Row]);
                self.invented(&Vec::from_iter(widgets), rng.randint(3..=20))
            }
            _ => self.items_of(screen),
        };
        let title = match (screen.title.get(&self.language).and_then(|title| rng.choose(title)), rng.choose(&items)) {
            // A title that repeats a control's words is a trap that real screens set.
            (_, Some(item)) if rng.bernoulli(0.1) => item.label.clone(),
            (Some(title), _) if rng.bernoulli(0.8) => title.clone(),
            _ => self.text("brand"),
        };
        let layout = match screen.layout {
            Layout::List | Layout::Menu | Layout::Grid if rng.bernoulli(0.2) => {
                rng.pick(&[Layout::List, Layout::Menu, Layout::Grid])
            }
            Layout::List | Layout::Feed if rng.bernoulli(0.1) => Layout::Grid,
            layout => layout,
        };
        if layout != Layout::Dialog && self.spec.kind != SceneKind::Invented {
            items.extend(self.neighbours(screen, rng.pick(&[0, 0, 2, 4, 7])));
        }
        if matches!(layout, Layout::List | Layout::Grid | Layout::Menu) {
            let mut extras = self.strays(Widget::Row, rng.pick(&[0, 0, 1, 2, 3, 6]));
            extras.extend(self.invented(&[Widget::Row, Widget::Row, Widget::Switch], rng.pick(&[0, 0, 0, 1, 3])));
            extras.into_iter().for_each(|extra| items.insert(rng.randint(0..=items.len()), extra));
        }
        match layout {
            Layout::Dialog => return (self.dialog(&title, items), Some(self.backdrop())),
            Layout::Menu => return (self.menu(&title, items), Some(self.backdrop())),
            _ => {}
        }

        let chrome = self.chrome_from(title, &mut items);
        let body = match layout {
            Layout::Grid => self.grid_body(items),
            Layout::Feed => self.feed_body(items),
            Layout::Player => self.player_body(items),
            _ => self.list_body(items),
        };
        (self.page(chrome, self.scroller(body)), None)
    }

    fn list_body(&self, items: Vec<Item<'a>>) -> Vec<View> {
        let mut body = Vec::new();
        if self.rng.bernoulli(0.12) {
            body.push(self.banner(self.rng.uniform(60.0, 200.0)));
        } else if self.rng.bernoulli(0.15) {
            body.push(View::shape(Length::Fill, Length::Dp(self.rng.uniform(20.0, 180.0))));
        }
        if self.rng.bernoulli(0.25) {
            body.push(self.theme.inset(self.paragraph(&items)));
        }
        if self.rng.bernoulli(0.15) {
            body.extend(self.facts());
        }
        let (sections, cards) = (self.rng.bernoulli(0.3), self.rng.bernoulli(0.2));
        for section in items.chunks(if sections { self.rng.randint(2..=4) } else { usize::MAX }) {
            if sections {
                let heading = if self.rng.bernoulli(0.2) { section[0].label.clone() } else { self.text("section") };
                body.push(self.landmark(self.theme.heading(&heading, self.theme.text_size - 3.0)));
            }
            let views = self.stacked(section);
            if cards { body.push(self.theme.card(views)) } else { body.extend(views) }
        }
        if self.rng.bernoulli(0.3) {
            body.extend(if self.rng.bernoulli(0.5) { self.facts() } else { self.article() });
        }
        body
    }

    /// Items one below the other, each as its widget; small ones share a line.
    pub(super) fn stacked(&self, items: &[Item<'a>]) -> Vec<View> {
        use Widget::*;
        let (buttons_abreast, own_text) = (self.rng.pick(&[1, 1, 2, 3]), self.rng.bernoulli(0.25));
        let mut views = Vec::new();
        let explained = self.rng.pick(&[0.0, 0.0, 0.15, 0.6]);
        for run in items.chunk_by(|one, next| one.widget == next.widget) {
            views.extend(self.rng.bernoulli(explained).then(|| self.theme.inset(self.paragraph(run))));
            match run[0].widget {
                Button => views.extend(run.chunks(buttons_abreast).map(|line| self.button_row(line))),
                Icon | Fab => views.extend(run.chunks(5).map(|line| self.icon_strip(line))),
                Chip | Tab => {
                    views.extend(run.chunks(3).map(|line| {
                        self.theme.inset(View::row(line.iter().map(|item| self.chip(item, false))).gap(8.0))
                    }))
                }
                Field | Slider => views.extend(run.iter().map(|item| self.theme.inset(self.input(item)))),
                Link => views.extend(run.iter().map(|item| {
                    self.theme.inset(self.link(item, self.theme.accent)).gravity(self.rng.pick(&[0.0, 0.5, 1.0]), 0.5)
                })),
                _ => {
                    let rows = run.iter().map(|item| match own_text && item.widget.is_toggle() {
                        true => self.labelled_toggle(item),
                        false => self.row(item, self.row_icon(item), self.row_ending(item)),
                    });
                    for row in self.series("item", rows) {
                        views.push(row);
                        views.extend(self.style.dividers.then(|| self.theme.divider()));
                    }
                }
            }
        }
        views
    }

    fn row_ending(&self, item: &Item) -> Vec<View> {
        let value = self.rng.bernoulli(0.08).then(|| self.theme.note(&self.text("value")));
        let chevron = (self.style.id_style > 70).then(|| self.theme.icon("chevron_right", self.theme.faint_ink));
        value.into_iter().chain(chevron).filter(|_| item.widget == Widget::Row).collect()
    }

    /// Cells in rows of `columns`, the last row padded.
    pub(super) fn grid(&self, cells: Vec<View>, columns: usize) -> Vec<View> {
        let blank = || View::shape(Length::Fill, Length::Wrap);
        let line = |cells: &[View]| {
            let cells = cells.iter().cloned().chain(std::iter::repeat_with(blank)).take(columns);
            View::row(cells).wide().gravity(0.0, 0.0).gap(4.0).padding(8.0, 2.0)
        };
        cells.chunks(columns).map(line).collect()
    }

    fn grid_body(&self, mut items: Vec<Item<'a>>) -> Vec<View> {
        let mut tiled: Vec<_> =
            items.extract_if(.., |item| matches!(item.widget, Widget::Row | Widget::Icon | Widget::Button)).collect();
        tiled.extend(self.strays(Widget::Row, self.rng.pick(&[0, 0, 3, 8])));
        self.rng.shuffle(&mut tiled);
        let size = self.rng.uniform(32.0, 58.0);
        let tiles = tiled.iter().map(|item| self.tile(item, self.theme.plate(item.icon, size, self.any_colour())));
        let mut body = Vec::from_iter(self.rng.bernoulli(0.3).then(|| self.banner(self.rng.uniform(60.0, 160.0))));
        body.extend(self.grid(self.series("tile", tiles), self.rng.randint(2..=5)));
        body.extend(self.stacked(&items));
        if self.rng.bernoulli(0.5) {
            body.extend(self.content_rows(self.random_topic(), self.rng.randint(2..=6)));
        }
        body
    }

    fn feed_body(&self, mut items: Vec<Item<'a>>) -> Vec<View> {
        let topic = self.random_topic();
        let mut body = Vec::new();
        if self.rng.bernoulli(0.5) {
            body.push(self.landmark(self.theme.heading(&self.text(&format!("title.{topic}")), self.theme.text_size)));
            body.push(self.banner(self.rng.uniform(80.0, 220.0)));
            body.push(self.theme.inset(self.paragraph(&[])));
        }
        let icons = take(&mut items, Widget::Icon, 6);
        body.extend((!icons.is_empty()).then(|| self.icon_strip(&icons)));
        body.extend(self.stacked(&items));
        body.extend(self.content_rows(topic, self.rng.randint(1..=7)));
        body
    }

    fn player_body(&self, mut items: Vec<Item<'a>>) -> Vec<View> {
        let mut body = vec![
            self.banner(self.display.height() * self.rng.uniform(0.15, 0.42)),
            self.landmark(self.theme.heading(&self.text("title.song"), self.theme.text_size + 3.0)),
            self.theme.inset(self.theme.note(&self.text("detail.song"))),
        ];
        body.extend(take(&mut items, Widget::Icon, 10).chunks(5).map(|line| self.icon_strip(line)));
        body.extend(self.stacked(&items));
        body
    }
}
