//! What surrounds a page's body: app bar, search bar, tabs, chips, bottom bars and the floating button.

use super::items::{Item, take};
use super::{Builder, SceneKind};
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::{Colour, Length, Toolkit, View};

/// The controls that a page wants outside its body.
#[derive(Default)]
pub struct Chrome<'a> {
    pub title: String,
    pub actions: Vec<Item<'a>>,
    pub tabs: Vec<Item<'a>>,
    pub chips: Vec<Item<'a>>,
    pub buttons: Vec<Item<'a>>,
    pub fab: Option<Item<'a>>,
}

impl<'a> Builder<'a, '_> {
    /// Takes out of `items` those that belong around the body.
    pub(super) fn chrome_from(&self, title: String, items: &mut Vec<Item<'a>>) -> Chrome<'a> {
        Chrome {
            title,
            actions: take(items, Widget::Icon, self.rng.randint(0..=3)),
            tabs: take(items, Widget::Tab, 5),
            chips: take(items, Widget::Chip, 4),
            buttons: take(items, Widget::Button, self.rng.pick(&[0, 0, 1, 2])),
            fab: take(items, Widget::Fab, 1).pop(),
        }
    }

    /// A whole page, with some common controls added to `chrome`.
    pub(super) fn page(&self, mut chrome: Chrome<'a>, body: View) -> View {
        let rng = self.rng;
        let roomy = self.display.height() > 500.0;
        let busy = if roomy { rng.pick(&[0.3, 1.0, 1.5, 3.0]) } else { 0.2 };
        let mut above = Vec::new();
        let mut below = Vec::new();

        let search = rng.bernoulli(if self.spec.kind == SceneKind::Fields { 0.25 } else { 0.22 * busy });
        let search = search.then(|| self.search_bar()).flatten();
        if search.is_none() && rng.bernoulli(0.93) || rng.bernoulli(0.5) {
            above.extend(self.app_bar(&chrome.title, chrome.actions));
        } else if !chrome.actions.is_empty() {
            below.push(self.icon_strip(&chrome.actions));
        }
        above.extend(search);

        let mut bottom_tabs = if rng.bernoulli(0.45) { std::mem::take(&mut chrome.tabs) } else { Vec::new() };
        if !chrome.tabs.is_empty() || rng.bernoulli(0.12 * busy) {
            let more = rng.randint(2..=4).saturating_sub(chrome.tabs.len());
            chrome.tabs.extend(self.extras(Widget::Tab, more));
            above.push(View::row(self.series("tab", self.tabs(&chrome.tabs, false))).wide());
        }
        if chrome.chips.is_empty() && rng.bernoulli(0.07 * busy) {
            chrome.chips = self.extras(Widget::Chip, rng.randint(2..=6));
        }
        above.extend((!chrome.chips.is_empty()).then(|| self.chip_strip(&chrome.chips)));

        if chrome.buttons.is_empty() && rng.bernoulli(0.08 * busy) {
            chrome.buttons = self.common(Widget::Button, rng.randint(1..=2));
        }
        below.extend((!chrome.buttons.is_empty()).then(|| self.button_row(&chrome.buttons)));
        if !bottom_tabs.is_empty() || rng.bernoulli(0.22 * busy) {
            let more = rng.randint(3..=5).saturating_sub(bottom_tabs.len());
            bottom_tabs.extend(self.destinations(more));
            rng.shuffle(&mut bottom_tabs);
            let tabs = self.series("bottom_tab", self.tabs(&bottom_tabs, rng.bernoulli(0.9)));
            below.push(View::row(tabs).id("bottom_navigation").wide().fill(self.theme.surface));
        } else if rng.bernoulli(if self.spec.visual { 0.5 } else { 0.06 }) {
            let strip = self.icon_strip(&self.common(Widget::Icon, rng.randint(2..=5)));
            below.extend(if below.is_empty() { self.series("bottom_icon", [strip]) } else { vec![strip] });
        } else if rng.bernoulli(0.07) {
            below.push(self.composer());
        }

        let fab = chrome.fab.or_else(|| rng.bernoulli(0.12).then(|| self.by_id(rng.pick(&["add", "add", "edit"])))?);
        let fab = fab.map(|item| self.icon(&Item { widget: Widget::Fab, ..item }, self.theme.ink));
        let fab = fab.map(|fab| View::stack([fab]).padding(16.0, 16.0).anchor(rng.pick(&[1.0, 1.0, 1.0, 0.5]), 1.0));
        let body = View::stack([body].into_iter().chain(fab)).wide().tall();
        let page = View::column(above.into_iter().chain([body]).chain(below)).class(View::GROUP).wide().tall();
        // Some apps make the whole page clickable, to catch stray touches.
        if self.toolkit == Toolkit::Views && rng.bernoulli(0.04) { page.clickable() } else { page }
    }

    /// Controls to fill a strip with: made-up ones, or strays.
    fn extras(&self, widget: Widget, count: usize) -> Vec<Item<'a>> {
        let named = |label| Item { widget, label, ..Item::default() };
        match self.rng.bernoulli(0.5) {
            true => self.invented_labels("category", count).into_iter().map(named).collect(),
            false => self.strays(widget, count),
        }
    }

    fn navigation_icon(&self, ink: Colour) -> Option<View> {
        let id =
            self.rng.categorical(&[(55.0, Some("back")), (15.0, Some("menu")), (7.0, Some("close")), (23.0, None)])?;
        let mut item = Item { widget: Widget::Icon, ..self.by_id(id)? };
        if id == "back" {
            item.icon = self.rng.pick(&["arrow_back", "arrow_back", "arrow_back_ios_new", "chevron_left"]);
        }
        Some(self.icon(&item, ink))
    }

    fn app_bar(&self, title: &str, mut actions: Vec<Item<'a>>) -> Vec<View> {
        let (rng, ink) = (self.rng, self.theme.bar.ink());
        let navigation = self.navigation_icon(ink);
        let wanted = rng.pick(if self.spec.visual { &[1, 2, 3] } else { &[0, 0, 0, 1, 1, 2, 3] });
        actions.extend(self.common(Widget::Icon, usize::saturating_sub(wanted, actions.len())));
        actions.extend(rng.bernoulli(0.15).then(|| self.by_id("search")).flatten());
        actions.extend(rng.bernoulli(0.3).then(|| self.by_id("more")).flatten());
        let series = if self.display.right_to_left { "left_bar_icon" } else { "bar_icon" };
        let mut views = self.series(series, actions.iter().map(|item| self.icon(item, ink)));
        if views.len() < 2 && rng.bernoulli(0.15) {
            views.extend(self.common(Widget::Button, 1).iter().map(|item| self.link(item, ink)));
        }

        let large = self.display.height() > 600.0 && rng.bernoulli(0.15);
        let label = View::label(if large { "" } else { title }, self.theme.text_size + 3.0, ink).max_lines(1);
        let label = View::stack([self.landmark(label.id("toolbar_title"))]).wide().padding(12.0, 0.0);
        let label = label.gravity(rng.pick(&[0.0, 0.0, 0.5]), 0.5);
        let bar = View::row(navigation.into_iter().chain([label]).chain(views)).class(View::GROUP).id("toolbar");
        let bar = bar.wide().height(rng.pick(&[48.0, 56.0, 56.0, 64.0])).padding(4.0, 0.0).fill(self.theme.bar);
        [bar].into_iter().chain(large.then(|| self.landmark(self.theme.heading(title, 30.0)))).collect()
    }

    /// A real field, or the look-alike that opens one, with icons or a button at its side.
    pub(super) fn search_bar(&self) -> Option<View> {
        let mut item = Item { widget: Widget::Field, icon: "search", ..self.by_id("search")? };
        if self.rng.bernoulli(0.6) {
            item.label = self.text("search_hint");
        }
        let mut field = self.bare_field(&item);
        if self.spec.kind != SceneKind::Fields && self.spec.focus < 0.5 && self.rng.bernoulli(0.3) {
            field.class = View::TEXT;
            field.flags.long_clickable = false;
            self.amend(&field, |target| target.widget = Widget::Button);
        }
        let ink = self.theme.ink;
        let after = self.rng.pick(&["", "", "mic", "close", "filter", "scan", "camera", "account"]);
        let after = (!after.is_empty()).then(|| self.by_id(after)).flatten().map(|item| self.icon(&item, ink));
        let before = self.rng.bernoulli(0.3).then(|| self.navigation_icon(ink)).flatten();
        Some(self.theme.inset(View::row(before.into_iter().chain([field]).chain(after)).wide().gap(4.0)))
    }

    /// The message field at the foot of a chat.
    pub(super) fn composer(&self) -> View {
        let icon = |id| self.by_id(id).map(|item| self.icon(&item, self.theme.accent));
        let field = self.bare_field(&Item { label: self.text("message_hint"), ..Item::default() });
        let before = icon(self.rng.pick(&["attach", "add", "emoji", "camera", "mic"]));
        View::row(before.into_iter().chain([field]).chain(icon("send"))).wide().gap(4.0).padding(8.0, 6.0)
    }

    pub(super) fn icon_strip(&self, items: &[Item<'a>]) -> View {
        let icons = items.iter().map(|item| View::stack([self.icon(item, self.theme.ink)]).wide());
        View::row(icons).wide().padding(8.0, 6.0)
    }

    pub(super) fn chip_strip(&self, items: &[Item<'a>]) -> View {
        let selected = self.rng.randint(0..=items.len());
        let chips = self.series("chip", items.iter().enumerate().map(|(at, item)| self.chip(item, at == selected)));
        let strip = View::row(chips).class("android.widget.HorizontalScrollView").scrolled(0.0);
        strip.wide().gap(8.0).padding(self.theme.margin, 8.0)
    }

    pub(super) fn button_row(&self, items: &[Item<'a>]) -> View {
        let stretch = items.len() > 2 || self.rng.bernoulli(0.65);
        let buttons = items.iter().map(|item| self.button(item, self.any_emphasis()));
        let buttons = buttons.map(|button| View { width: if stretch { Length::Fill } else { Length::Wrap }, ..button });
        self.theme.inset(View::row(buttons).wide().gap(10.0).gravity(self.rng.pick(&[0.0, 0.5, 0.5, 1.0]), 0.5))
    }

    /// The scrolling body of a page, sometimes caught between two rows.
    pub(super) fn scroller(&self, children: Vec<View>) -> View {
        let (class, id) = self.rng.pick(&[
            ("androidx.recyclerview.widget.RecyclerView", "recycler_view"),
            ("android.widget.ScrollView", ""),
            ("android.widget.ListView", "list"),
        ]);
        let scroll = if self.rng.bernoulli(0.2) { self.rng.uniform(10.0, 300.0) } else { 0.0 };
        let mut list = View::column(children).class(class).id(id).wide().tall().scrolled(scroll);
        list.flags.scrollable = self.rng.bernoulli(0.15);
        if self.toolkit == Toolkit::Web { list.class("android.webkit.WebView") } else { list }
    }

    /// An image, which is sometimes a nameless thing to tap.
    pub(super) fn banner(&self, height: f32) -> View {
        let photo = View::photo(self.rng.next_seed()).wide().height(height);
        let tile = Target { widget: Widget::Tile, ..Target::default() };
        self.theme.inset(if self.rng.bernoulli(0.4) { self.mark(photo.clickable(), tile) } else { photo })
    }
}
