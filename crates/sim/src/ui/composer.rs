//! Collects a page's controls while it is built, and makes the views that need no handler.

use std::cell::RefCell;

use super::control::{Control, Handler, Hotspot, Key, Kind, MenuLook, Touch, Value};
use super::{Handle, Overlay};
use crate::kit::{Length, Theme, View};
use crate::os::dates::Date;
use crate::os::{CodedApp, System};
use crate::rng::{Rng, derive_seed};

const LIST_CLASS: &str = "androidx.recyclerview.widget.RecyclerView";

pub struct Composer<'a> {
    pub theme: Theme,
    pub today: Date,
    pub system: &'a System,
    pub(super) controls: RefCell<Vec<Control>>,
    /// A view's tag is its place in this list.
    pub(super) hotspots: RefCell<Vec<Hotspot>>,
}

impl<'a> Composer<'a> {
    pub(super) fn new(system: &'a System) -> Self {
        Self {
            theme: system.config.theme(
                system.process().info.package,
                system.process().info.hue,
                system.world.is_on("dark_theme"),
            ),
            today: system.config.today,
            system,
            controls: RefCell::default(),
            hotspots: RefCell::default(),
        }
    }

    /// The saved data of another app.
    pub fn other<A: CodedApp>(&self) -> &A {
        self.system.world.app()
    }

    /// The one of the two that is in the interface's language.
    pub fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.system.config.language.pick(english, chinese)
    }

    /// One of several wordings, always the same on one phone.
    pub fn word<const N: usize>(&self, wordings: [&'static str; N]) -> &'static str {
        wordings[(derive_seed(self.system.config.style, wordings[0]) % N as u64) as usize]
    }

    /// Whether this phone is among the half that have `variant`.
    pub fn on_some_phones(&self, variant: &str) -> bool {
        derive_seed(self.system.config.look(), variant).is_multiple_of(2)
    }

    /// `items` in an order that is always the same on one phone.
    pub fn shuffled<T>(&self, mut items: Vec<T>) -> Vec<T> {
        Rng::new(self.system.config.look()).shuffle(&mut items);
        items
    }

    /// `items` as they are, but on a variant of the phone in another order.
    pub fn reordered<T>(&self, items: Vec<T>) -> Vec<T> {
        if self.system.config.variant.is_some() { self.shuffled(items) } else { items }
    }

    /// Rows that scroll up and down. Its key keeps its position apart from that of other lists on the page.
    pub fn list(&self, key: impl Into<Key>, rows: impl IntoIterator<Item = View>) -> View {
        // Room to scroll the last row out from under a floating button.
        let end = View::shape(Length::Fill, Length::Dp(84.0));
        self.scroller(key.into(), View::column(rows.into_iter().chain([end])).wide().tall(), 0.0)
    }

    /// A list that starts at its end, as a chat does.
    pub fn list_from_end(&self, name: &'static str, rows: impl IntoIterator<Item = View>) -> View {
        self.scroller(Key::new(name), View::column(rows).wide().tall().gravity(0.0, 1.0), f32::MAX)
    }

    /// Fields and rows that scroll up and down.
    pub fn form(&self, rows: impl IntoIterator<Item = View>) -> View {
        let content = View::column(rows).wide().padding(0.0, 8.0);
        self.scroller(Key::new("form"), View::column([content]).wide().tall(), 0.0).class("android.widget.ScrollView")
    }

    /// Views that scroll sideways, from one edge of the screen to the other.
    pub fn strip(&self, name: &'static str, views: impl IntoIterator<Item = View>) -> View {
        let content = View::row(views).gap(8.0).padding(self.theme.margin, 8.0);
        self.scroller(Key::new(name), View::row([content]).wide(), 0.0).class("android.widget.HorizontalScrollView")
    }

    pub(super) fn scroller(&self, key: Key, view: View, start: f32) -> View {
        let scrolled = self.system.top().scrolls.iter().find(|(list, _)| *list == key).map_or(start, |(_, dp)| *dp);
        self.mark(view.class(LIST_CLASS).id(key.name).scrolled(scrolled), |hotspot| hotspot.key = Some(key))
    }

    /// Rows of `columns` equally wide cells.
    pub fn grid(&self, columns: usize, cells: impl IntoIterator<Item = View>) -> Vec<View> {
        let mut cells = cells.into_iter().peekable();
        let row = || {
            cells.peek()?;
            let cell = |_| cells.next().unwrap_or_else(|| View::shape(Length::Fill, Length::Wrap)).wide();
            Some(View::row((0..columns).map(cell)).wide().gravity(0.0, 0.0).nodeless())
        };
        std::iter::from_fn(row).collect()
    }

    /// The caption above a group of rows.
    pub fn section(&self, title: &str) -> View {
        let title = View::label(title, self.theme.text_size - 2.0, self.theme.accent).bold().id("android:id/title");
        View::column([title]).wide().padding(self.theme.margin, 12.0)
    }

    /// What stands in place of a list with no rows.
    pub fn empty(&self, icon: &str, message: &str) -> View {
        let parts = [self.theme.icon(icon, self.theme.faint_ink).square(64.0), self.theme.note(message)];
        View::column(parts).id("empty_view").wide().gravity(0.5, 0.5).gap(12.0).padding(32.0, 56.0)
    }

    /// Makes a label something that a task can ask for, and that a long press copies.
    pub fn fact(&self, key: impl Into<Key>, mut label: View) -> View {
        let key = key.into();
        _ = self.add(key, Kind::Fact, Value::Text(label.text.clone()), Box::new(|_, _| {}));
        label.flags.long_clickable = true;
        self.mark(label.id(key.name), |hotspot| {
            (hotspot.key, hotspot.hold) = (Some(key), Some(Touch::Show(Overlay::TextMenu(key))));
        })
    }

    /// A button that opens a menu of `items`, each made by [`Handle::item`].
    pub fn menu(&self, key: impl Into<Key>, items: impl IntoIterator<Item = Key>) -> Handle<'_> {
        self.menu_as(MenuLook::Popup, key, items)
    }

    pub fn menu_as(&self, look: MenuLook, key: impl Into<Key>, items: impl IntoIterator<Item = Key>) -> Handle<'_> {
        let kind = Kind::Menu { items: self.reordered(items.into_iter().collect()), look };
        self.add(key.into(), kind, Value::Nothing, Box::new(|_, _| {}))
    }

    /// Marks a label as the one that shows the value of `key`.
    pub fn showing(&self, key: Key, label: View) -> View {
        self.mark(label, |hotspot| hotspot.key = Some(key))
    }

    /// The three dots of an app bar, with their menu.
    pub fn overflow(&self, items: impl IntoIterator<Item = Key>) -> View {
        self.menu("overflow", items).icon("more_vert", "More options")
    }

    pub(super) fn add(&self, key: Key, kind: Kind, value: Value, handler: Handler) -> Handle<'_> {
        let mut controls = self.controls.borrow_mut();
        debug_assert!(controls.iter().all(|control| control.key != key), "two controls have the key {key:?}");
        controls.push(Control {
            key,
            kind,
            value,
            title: String::new(),
            icon: "",
            needs_ok: false,
            shows_today: false,
            handler,
        });
        Handle::new(self, key, controls.len() - 1)
    }

    /// Gives `view` a hotspot if it has none, and edits it.
    pub(super) fn mark(&self, mut view: View, edit: impl FnOnce(&mut Hotspot)) -> View {
        let mut hotspots = self.hotspots.borrow_mut();
        let tag = *view.tag.get_or_insert_with(|| {
            hotspots.push(Hotspot::default());
            hotspots.len() - 1
        });
        edit(&mut hotspots[tag]);
        view
    }

    pub fn tappable(&self, view: View, touch: Touch) -> View {
        self.mark(view.clickable(), |hotspot| hotspot.tap = Some(touch))
    }
}
