//! Builds a described app's pages on the widget kit, as its layout and its style say.

mod details;
mod editor;
mod inputs;
mod intro;
mod list;
mod menus;
mod navigation;
mod records;
mod widgets;

use tapwright_agent::Language;

use super::data::Data;
use super::layout::Layout;
use super::meaning::{Meaning, Page};
use super::spec::Spec;
use super::state::{Described, Draft};
use super::style::Style;
use crate::kit::View;
use crate::os::{App, Entry};
use crate::ui::{Key, Scaffold, Ui};

impl App for Described {
    type Page = Page;
    type Draft = Draft;

    const HAS_PHONE_SETTINGS: bool = true;

    fn page(&self, &page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Pages::new(self, ui).page(page)
    }

    fn entries(&self) -> Vec<Entry> {
        self.data().entries(self.spec, self.locale)
    }

    fn has_switched_on(&self, setting: &'static str) -> bool {
        setting == "wifi" || (setting == "dark_theme" && self.is_dark())
    }
}

/// Its methods are spread over this module's files.
pub struct Pages<'a> {
    app: &'a Described,
    ui: &'a Ui<'a, Described>,
    spec: &'static Spec,
    layout: &'a Layout,
    style: &'a Style,
    data: &'a Data,
    language: Language,
}

/// A page before the app's navigation is put around it.
struct Content {
    /// `None` for a page with no app bar.
    title: Option<String>,
    rows: Vec<View>,
    leading: Option<View>,
    actions: Vec<View>,
    /// The items of "More options".
    overflow: Vec<Key>,
    header: Vec<View>,
    footer: Vec<View>,
    fab: Option<View>,
}

impl Content {
    fn new(title: &str, rows: Vec<View>) -> Self {
        let (leading, actions, overflow, header, footer, fab) = Default::default();
        Self { title: Some(title.to_owned()), rows, leading, actions, overflow, header, footer, fab }
    }
}

impl<'a> Pages<'a> {
    pub fn new(app: &'a Described, ui: &'a Ui<'a, Described>) -> Self {
        let (layout, style, data) = (app.layout(), app.style(), app.data());
        Self { app, ui, spec: app.spec, layout, style, data, language: app.locale.language }
    }

    pub fn page(&self, page: Page) -> Option<Scaffold> {
        let Some(shown) = self.app.shown(page, self.ui.draft) else { return Some(self.intro()) };
        let mut content = match shown {
            Page::List(collection) => self.list(collection),
            Page::Search(collection) => self.search(collection),
            Page::Selection(first) => self.selection(first)?,
            Page::Details(record) => self.details(record)?,
            Page::Editor(record) => self.editor(record),
            Page::Hub => self.hub(),
            Page::Profile => self.profile(),
            Page::Extra(_) | Page::Advert => self.text_page(self.title(shown), None),
            _ => self.menu(shown),
        };
        if page == Page::Root {
            self.add_navigation(shown, &mut content);
        } else if content.title.is_some() {
            content.leading = Some(self.up_button(matches!(shown, Page::Editor(_) | Page::Selection(_))));
        }
        let scaffold = self.scaffold(shown, content);
        Some(if matches!(shown, Page::Editor(_)) { scaffold.editor() } else { scaffold })
    }

    fn scaffold(&self, page: Page, content: Content) -> Scaffold {
        let Content { title, rows, leading, mut actions, overflow, header, footer, fab } = content;
        if !overflow.is_empty() {
            let menu = self.ui.menu(Meaning::Overflow(page), overflow);
            actions.push(menu.on(
                self.icon("more_vert", self.word(&["More options", "More options", "More"], &["更多选项", "更多"])),
            ));
        }
        let body = self.ui.list(Meaning::Scroller(page), rows);
        let mut scaffold = match title {
            Some(title) => Scaffold::new(title, body),
            None => Scaffold::bare(body),
        }
        .nested(self.style.nesting);
        scaffold = leading.into_iter().fold(scaffold, Scaffold::leading);
        scaffold = actions.into_iter().fold(scaffold, Scaffold::action);
        scaffold = header.into_iter().fold(scaffold, Scaffold::header);
        scaffold = footer.into_iter().fold(scaffold, Scaffold::footer);
        fab.into_iter().fold(scaffold, Scaffold::fab)
    }

    /// Whether the app has this habit, as one in so many varied apps does.
    fn has_habit(&self, habit: &str, one_in: usize) -> bool {
        self.layout.is_varied && self.style.pick(habit, &Vec::from_iter(0..one_in)) == 0
    }

    /// The label that this app has chosen among those that apps use.
    fn word(&self, english: &[&'static str], chinese: &[&'static str]) -> &'static str {
        self.style.pick(english[0], self.language.pick(english, chinese))
    }
}
