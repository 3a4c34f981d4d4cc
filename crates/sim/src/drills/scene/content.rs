//! Screens of open-ended content: lists, cards, galleries, chats and the launcher.

use super::Builder;
use super::chrome::Chrome;
use super::items::Item;
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::{Emphasis, Length, View};

/// What lists are of. Each has phrases under `title`, `detail`, `heading` and `noun`.
const TOPICS: [&str; 13] = [
    "contact", "chat", "mail", "file", "song", "video", "product", "place", "network", "alarm", "task", "article",
    "result",
];

/// The icons that get repeated on every row.
const ROW_ACTIONS: [&str; 14] = [
    "delete",
    "delete",
    "more",
    "more",
    "add",
    "edit",
    "favourite",
    "star",
    "share",
    "download",
    "call",
    "info",
    "play",
    "close",
];

impl<'a> Builder<'a, '_> {
    pub(super) fn random_topic(&self) -> &'static str {
        self.rng.pick(&TOPICS)
    }

    fn entries(&self, topic: &str, count: usize) -> Vec<Item<'a>> {
        let entry = |label| Item {
            widget: Widget::Row,
            label,
            detail: self.text(&format!("detail.{topic}")),
            ..Item::default()
        };
        self.invented_labels(&format!("title.{topic}"), count).into_iter().map(entry).collect()
    }

    pub(super) fn content_page(&self) -> View {
        let (rng, topic) = (self.rng, self.random_topic());
        let mut chrome = Chrome { title: self.text(&format!("heading.{topic}")), ..Chrome::default() };
        let body = match rng.randint(0..=19) {
            0..=2 => self.cards(topic),
            3..=4 => self.image_tiles(topic),
            5 => {
                chrome.title = self.text("heading.photo");
                self.gallery()
            }
            6 => return self.conversation(),
            7 => self.article(),
            _ => self.content_rows(topic, rng.randint(4..=16)),
        };
        self.page(chrome, self.scroller(body))
    }

    fn row_actions(&self, count: usize) -> Vec<Item<'a>> {
        let actions = (0..count).filter_map(|_| self.by_id(self.rng.pick(&ROW_ACTIONS)));
        let mut actions: Vec<Item> = actions.map(|action| Item { widget: Widget::Icon, ..action }).collect();
        if let Some(action) = actions.first_mut().filter(|_| self.rng.bernoulli(0.3)) {
            let label = self.text("row_button");
            *action = match self.rng.bernoulli(0.6) {
                true => Item { widget: Widget::Button, label, ..Item::default() },
                false => Item { widget: Widget::Button, ..action.clone() },
            };
        }
        actions
    }

    /// The views of `actions` for one row. Every row has the same `seed`, so that all are labelled alike.
    fn action_views(&self, actions: &[Item<'a>], seed: u64) -> Vec<View> {
        let view = |action: &Item<'a>| match action.widget {
            Widget::Button => self.button(action, Emphasis::Outlined),
            _ => self.icon(action, self.theme.faint_ink),
        };
        self.rng.with_seed(seed, || actions.iter().map(view).collect())
    }

    pub(super) fn content_rows(&self, topic: &'static str, count: usize) -> Vec<View> {
        let rng = self.rng;
        let widget = match topic {
            "alarm" => Widget::Switch,
            "task" => Widget::Checkbox,
            _ => rng.categorical(&[
                (17.0, Widget::Row),
                (1.5, Widget::Checkbox),
                (1.0, Widget::Switch),
                (0.5, Widget::Radio),
            ]),
        };
        let (actions, seed) = (self.row_actions(rng.pick(&[0, 0, 1, 1, 2])), rng.next_seed());
        let (image, dated) = (rng.randint(0..=3), actions.is_empty() && rng.bernoulli(0.4));
        let avatars = widget == Widget::Row && !self.style.passive_rows && rng.bernoulli(0.2);
        let row = |entry: Item<'a>| {
            let leading = match image {
                0 => None,
                1 => Some(self.theme.plate("person", 40.0, self.any_colour()).round()),
                _ => Some(View::photo(rng.next_seed()).square(image as f32 * 20.0)),
            };
            let avatar = Target { widget: Widget::Tile, ..Target::default() };
            let leading =
                leading.map(|view| if avatars { self.mark(view.id("avatar").clickable(), avatar) } else { view });
            let mut trailing = self.action_views(&actions, seed);
            trailing.extend(dated.then(|| self.theme.note(&self.text("when"))));
            self.row(&Item { widget, ..entry }, leading, trailing)
        };
        self.series(topic, self.entries(topic, count).into_iter().map(row))
    }

    fn cards(&self, topic: &'static str) -> Vec<View> {
        let (actions, seed) = (self.row_actions(self.rng.randint(1..=3)), self.rng.next_seed());
        let (photo, side) = (self.rng.pick(&[0.0, 70.0, 120.0]), self.rng.pick(&[0.0, 1.0]));
        let card = |entry: Item<'a>| {
            let buttons = View::row(self.action_views(&actions, seed)).wide().gap(8.0).gravity(side, 0.5);
            let photo = View::photo(self.rng.next_seed()).wide().height(photo);
            let parts = [photo, self.theme.text(&entry.label).bold(), self.theme.note(&entry.detail), buttons];
            let card = View::column(parts).class(View::FRAME).wide().gap(4.0).padding(12.0, 10.0).clickable();
            let target = Target { widget: Widget::Row, label: entry.label, detail: entry.detail, ..Target::default() };
            let card = self.mark(card, target);
            self.adopt(&card);
            card
        };
        let cards = self.series(topic, self.entries(topic, self.rng.randint(2..=6)).into_iter().map(card));
        cards.into_iter().map(|card| self.theme.card(vec![card])).collect()
    }

    fn image_tiles(&self, topic: &'static str) -> Vec<View> {
        let (columns, height) = (self.rng.randint(2..=3), self.rng.uniform(80.0, 160.0));
        let entries = self.entries(topic, self.rng.randint(4..=12));
        let tiles =
            entries.iter().map(|entry| self.tile(entry, View::photo(self.rng.next_seed()).wide().height(height)));
        self.grid(self.series(topic, tiles), columns)
    }

    fn gallery(&self) -> Vec<View> {
        let (columns, described) = (self.rng.randint(3..=4), self.rng.bernoulli(0.5));
        let photo = |_| {
            let label = if described { self.text("title.photo") } else { String::new() };
            let photo = View::photo(self.rng.next_seed()).wide().height(380.0 / columns as f32).clickable();
            self.mark(photo.described(&label), Target { widget: Widget::Tile, label, ..Target::default() })
        };
        self.grid(self.series("photo", (0..self.rng.randint(4..=24)).map(photo)), columns)
    }

    fn conversation(&self) -> View {
        let bubble = |_| {
            let text = self.landmark(self.theme.text(&self.text("detail.chat")).max_lines(4));
            let bubble = View::stack([text]).padding(12.0, 8.0).fill(self.theme.surface).radius(16.0);
            self.theme.inset(bubble).gravity(self.rng.pick(&[0.0, 1.0]), 0.5)
        };
        let bubbles = self.scroller((0..self.rng.randint(1..=9)).map(bubble).collect());
        let body = View::column([bubbles, self.composer()]).wide().tall();
        self.page(Chrome { title: self.text("title.contact"), ..Chrome::default() }, body)
    }

    /// The home screen or the app drawer.
    pub(super) fn launcher(&self) -> View {
        let (rng, columns) = (self.rng, self.rng.randint(4..=5));
        let apps = self.invented_labels("title.app", rng.randint(7..=32));
        let app = |label| {
            let plate = self.theme.plate(self.any_icon(), 52.0, self.any_colour());
            self.tile(&Item { widget: Widget::Tile, label, ..Item::default() }, plate)
        };
        let mut apps: Vec<View> = apps.into_iter().map(app).collect();
        if rng.bernoulli(0.4) {
            let apps = self.scroller(self.grid(self.series("app", apps), columns));
            return View::column(self.search_bar().into_iter().chain([apps])).wide().tall();
        }
        let dock = self.series("dock", apps.drain(..columns.min(apps.len())));
        let clock = self.landmark(self.theme.heading(&self.text("time"), 40.0));
        let apps = View::column(self.grid(self.series("app", apps), columns)).wide().tall().scrolled(0.0);
        let parts = [clock, View::shape(Length::Fill, Length::Dp(rng.uniform(0.0, 120.0))), apps.gravity(0.0, 1.0)];
        let parts = parts
            .into_iter()
            .chain(self.grid(dock, columns))
            .chain(rng.bernoulli(0.5).then(|| self.search_bar()).flatten());
        View::stack([View::photo(rng.next_seed()).wide().tall().silent(), View::column(parts).wide().tall()])
            .wide()
            .tall()
    }
}
