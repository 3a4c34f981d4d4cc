//! Chooses what a screen will say: controls of the lexicon, and made-up ones.

use super::{Builder, SceneKind};
use crate::drills::language::Language;
use crate::drills::lexicon::{Control, Layout, Screen};
use crate::drills::widget::Widget;

/// A control with its words chosen, not yet a view.
#[derive(Clone, Default)]
pub struct Item<'a> {
    pub widget: Widget,
    pub label: String,
    pub detail: String,
    pub icon: &'a str,
    pub control: Option<&'a Control>,
}

impl<'a> Builder<'a, '_> {
    /// A screen of the lexicon that can be shown in this language.
    pub(super) fn random_screen(&self) -> &'a Screen {
        let weight = |screen: &Screen| {
            let worded = || screen.controls.iter().filter(|control| control.wording(self.language).is_some());
            let suits = self.spec.kind != SceneKind::Fields || worded().any(|control| control.widget == Widget::Field);
            if suits && screen.layout != Layout::Common { worded().count() as f32 } else { 0.0 }
        };
        let screens = &self.lexicon.screens;
        let worded = self.rng.weighted(screens.iter().map(|screen| (weight(screen), screen)));
        worded.unwrap_or_else(|| &screens[self.rng.randint(0..=screens.len() - 1)])
    }

    /// Takes `control` for this screen, unless one like it is already there.
    pub(super) fn admit(&self, control: &'a Control) -> Option<Item<'a>> {
        // Apps often leave descriptions untranslated.
        let untranslated = || control.wording(Language::En).filter(|_| control.widget == Widget::Icon);
        let wording = control.wording(self.language).or_else(untranslated)?;
        if self.controls.borrow().iter().any(|other| other.resembles(control)) {
            return None;
        }
        self.controls.borrow_mut().push(control);
        let variant = self.rng.choose(&control.variants).filter(|_| self.rng.bernoulli(0.5));
        Some(Item {
            widget: control.widget,
            label: self.rng.choose(&wording.labels)?.clone(),
            detail: self.rng.choose(&wording.details).cloned().unwrap_or_default(),
            icon: variant.unwrap_or(&control.icon),
            control: Some(control),
        })
    }

    /// The common control or the well-known icon with this id.
    pub(super) fn by_id(&self, id: &str) -> Option<Item<'a>> {
        let icon = self.lexicon.icons.iter().find(|icon| icon.id == id);
        let same = |one: &&Control| one.id == id || one.id.is_empty() && icon.is_some_and(|icon| icon.icon == one.icon);
        let mut controls: Vec<_> = self.lexicon.common().filter(same).chain(icon).collect();
        if self.rng.bernoulli(0.25) {
            controls.reverse();
        }
        controls.into_iter().find_map(|control| self.admit(control))
    }

    /// Up to `count` of `controls`.
    fn sample(&self, controls: &[&'a Control], count: usize) -> Vec<Item<'a>> {
        (0..3 * count).filter_map(|_| self.admit(self.rng.choose(controls)?)).take(count).collect()
    }

    /// Up to `count` controls of this kind that suit any screen.
    pub(super) fn common(&self, widget: Widget, count: usize) -> Vec<Item<'a>> {
        let use_icons = widget == Widget::Icon && self.rng.bernoulli(if self.spec.visual { 0.9 } else { 0.4 });
        let pool: Vec<&Control> =
            if use_icons { self.lexicon.icons.iter().collect() } else { self.lexicon.common().collect() };
        // Navigation has its own places.
        let fits = |control: &&Control| control.widget == widget && !["back", "menu"].contains(&&*control.id);
        self.sample(&Vec::from_iter(pool.into_iter().filter(fits)), count)
    }

    /// Up to `count` controls of the screens written next to `screen`, which are about similar things.
    pub(super) fn neighbours(&self, screen: &Screen, count: usize) -> Vec<Item<'a>> {
        let at = screen.controls.first().map_or(0, |control| control.screen);
        let near = self.lexicon.screens.iter().skip(at.saturating_sub(2)).take(5).flat_map(|screen| &screen.controls);
        self.sample(&Vec::from_iter(near.filter(|control| control.screen != at)), count)
    }

    /// Up to `count` places that a bottom bar could lead to.
    pub(super) fn destinations(&self, count: usize) -> Vec<Item<'a>> {
        let controls = self.lexicon.screens.iter().flat_map(|screen| &screen.controls);
        let tabs: Vec<&Control> = controls.filter(|one| one.widget == Widget::Tab && !one.icon.is_empty()).collect();
        let usual = ["home", "home", "account", "account", "settings", "search", "notifications", "cart", "history"];
        let one = |_| match self.rng.bernoulli(0.5) {
            true => self.by_id(self.rng.pick(&usual)),
            false => self.admit(self.rng.choose(&tabs)?),
        };
        (0..3 * count).filter_map(one).take(count).collect()
    }

    /// Up to `count` controls from anywhere in the lexicon, made into `widget`.
    pub(super) fn strays(&self, widget: Widget, count: usize) -> Vec<Item<'a>> {
        let controls =
            (0..2 * count).filter_map(|_| self.rng.choose(&self.rng.choose(&self.lexicon.screens)?.controls));
        let items =
            controls.filter(|control| control.widget != Widget::Field).filter_map(|control| self.admit(control));
        items.take(count).map(|item| Item { widget, ..item }).collect()
    }

    /// Most of a screen's controls, a few of them as other widgets, since no two apps agree.
    pub(super) fn items_of(&self, screen: &'a Screen) -> Vec<Item<'a>> {
        use Widget::*;
        let share = self.rng.pick(&[0.45, 0.7, 0.9, 1.0, 1.0]);
        let controls = screen.controls.iter().filter(|control| control.widget == Field || self.rng.bernoulli(share));
        let mut items: Vec<Item> = controls.filter_map(|control| self.admit(control)).collect();
        let changes = self.rng.pick(&[0.0, 0.1, 0.2, 0.7]);
        for item in items.iter_mut().filter(|_| self.rng.bernoulli(changes)) {
            item.widget = match item.widget {
                Row => self.rng.pick(&[Button, Button, Link, Icon]),
                Switch => self.rng.pick(&[Checkbox, Row]),
                Checkbox => Switch,
                Radio | Chip => self.rng.pick(&[Row, Button, Chip, Tab]),
                Button | Link => self.rng.pick(&[Row, Button, Link, Icon]),
                Icon | Fab | Tab => self.rng.pick(&[Row, Button]),
                other => other,
            };
        }
        if self.rng.bernoulli(0.7) {
            self.rng.shuffle(&mut items);
        }
        items
    }

    /// `count` made-up labels. Often they are a family that differs in one word or digit.
    pub(super) fn invented_labels(&self, key: &str, count: usize) -> Vec<String> {
        let (base, family) = (self.text(key), self.rng.pick(&[0.0, 0.0, 0.3, 0.7]));
        let variation = self.rng.pick(&["variation.number", "variation.word", "variation.word"]);
        let label = |at| match self.rng.bernoulli(family) {
            _ if at == 0 => base.clone(),
            true => self.text_about(variation, &base),
            false if key == "label" && self.rng.bernoulli(0.5) => self.mashed_label(),
            false => self.text(key),
        };
        let mut labels: Vec<String> = (0..count).map(label).collect();
        labels.sort();
        labels.dedup();
        self.rng.shuffle(&mut labels);
        labels
    }

    /// Words of the lexicon in a combination that nobody has seen.
    fn mashed_label(&self) -> String {
        let word = |_| {
            let wording = self.rng.choose(&self.rng.choose(&self.lexicon.screens)?.controls)?.wording(self.language)?;
            let words: Vec<&str> = self.rng.choose(&wording.labels)?.split_whitespace().collect();
            self.rng.choose(&words).copied().filter(|word| word.chars().all(char::is_alphanumeric))
        };
        let words: Vec<&str> = (0..12).filter_map(word).take(self.rng.pick(&[1, 2, 2, 2, 3, 4])).collect();
        if words.is_empty() { self.text("label") } else { words.join(self.language.space()) }
    }

    /// `count` made-up controls with widgets drawn from `widgets`.
    pub(super) fn invented(&self, widgets: &[Widget], count: usize) -> Vec<Item<'a>> {
        let item = |label| {
            let widget = self.rng.pick(widgets);
            let detail = self.text(if widget == Widget::Field { "typed" } else { "detail.any" });
            Item { widget, label, detail, icon: self.any_icon(), control: None }
        };
        let key = if self.spec.kind == SceneKind::Invented { "label" } else { "title.any" };
        self.invented_labels(key, count).into_iter().map(item).collect()
    }

    /// An icon that is not one of the well-known ones, for what has no meaning.
    pub(super) fn any_icon(&self) -> &'a str {
        let control = self.rng.choose(&self.lexicon.screens).and_then(|screen| self.rng.choose(&screen.controls));
        control.map(|control| &*control.icon).filter(|icon| self.lexicon.known_icon(icon).is_none()).unwrap_or("eco")
    }
}

/// Removes the items of this widget, at most `limit`, and returns them.
pub fn take<'a>(items: &mut Vec<Item<'a>>, widget: Widget, limit: usize) -> Vec<Item<'a>> {
    items.extract_if(.., |item| item.widget == widget).take(limit).collect()
}
