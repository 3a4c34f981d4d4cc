//! Text that is only there to be read, which a policy must learn to pass over.

use super::Builder;
use super::items::Item;
use crate::drills::widget::Widget;
use crate::kit::View;

impl Builder<'_, '_> {
    /// Running text, which may mention one of `items` without being it.
    pub(super) fn paragraph(&self, items: &[Item]) -> View {
        let text = match self.rng.choose(items).filter(|_| self.rng.bernoulli(0.7)) {
            Some(item) => self.remark_on(item),
            None => Vec::from_iter((0..self.rng.pick(&[1, 1, 2, 4])).map(|_| self.text("sentence"))).join(" "),
        };
        self.theme.note(&text).max_lines(6)
    }

    /// Real help texts and questions use the very words in which a user asks for the control.
    fn remark_on(&self, item: &Item) -> String {
        let wording = item.control.and_then(|control| control.wording(self.language));
        let requests = Vec::from_iter(wording.iter().flat_map(|wording| wording.requests()));
        match self.rng.choose(&requests).filter(|_| self.rng.bernoulli(0.6)) {
            Some(request) => self.text_about("remark", request),
            None => self.text_about("mention", &item.label),
        }
    }

    /// A small table of names and values.
    pub(super) fn facts(&self) -> Vec<View> {
        let fact = |_| {
            let name = self.landmark(self.theme.note(&self.text("fact"))).wide();
            let value = self.landmark(self.theme.text(&self.text(self.rng.pick(&["value", "when", "price"]))));
            View::row([name, value]).wide().padding(self.theme.margin, 4.0)
        };
        (0..self.rng.randint(1..=5)).map(fact).collect()
    }

    /// Headings, paragraphs and the links between them.
    pub(super) fn article(&self) -> Vec<View> {
        let mut links = self.invented(&[Widget::Link], self.rng.randint(1..=3));
        links.extend(self.strays(Widget::Link, self.rng.randint(0..=4)));
        let mut parts = vec![self.landmark(self.theme.heading(&self.text("title.article"), self.theme.text_size))];
        for link in &links {
            parts.push(self.theme.inset(self.paragraph(&links)));
            parts.push(self.theme.inset(self.link(link, self.theme.accent)));
        }
        parts
    }
}
