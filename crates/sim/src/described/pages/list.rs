//! A collection's page, with its ways to add, search, sort, filter and select.

use std::borrow::Cow;

use super::{Content, Pages};
use crate::described::data::Record;
use crate::described::layout::{Editing, Spot, Tool};
use crate::described::listing::{Listing, filter_label, filters, order_label, orders};
use crate::described::meaning::{Meaning, Page, RecordId};
use crate::described::state::Described;
use crate::kit::{Emphasis, View};
use crate::os::Context;
use crate::rng::derive_seed;
use crate::ui::Handle;

impl<'a> Pages<'a> {
    pub(super) fn list(&self, at: usize) -> Content {
        let (ui, list) = (self.ui, &self.layout.lists[at]);
        let mut rows = self.rows(at, &self.listing(at), false);
        if let Some(advert) = self.advert() {
            rows.insert(rows.len().min(2), advert);
        }
        let mut content = Content::new(self.title(Page::List(at)), rows);
        match list.search {
            Some(Tool::Header) => content.header.push(self.search_box(at)),
            Some(tool) => {
                let focuses = !self.has_habit("idle search box", 4);
                let open = ui.press(Meaning::Open(Page::Search(at)), move |cx| {
                    let listing = &mut cx.draft.listings[at];
                    (listing.query, listing.searched) = Default::default();
                    cx.open(Page::Search(at));
                    if focuses {
                        cx.focus(Meaning::Query(at));
                    }
                });
                self.add_tool(&mut content, tool, open, "search", ui.say("Search", "搜索"));
            }
            None => {}
        }
        self.add_filter(at, &mut content);
        self.add_sort(at, &mut content);
        self.add_adder(at, &mut content);
        content
    }

    /// The list's own page forgets a search that has a page to itself.
    fn listing(&self, at: usize) -> Listing {
        let listing = self.ui.draft.listings[at].clone();
        if self.app.searches_inline(at) { listing } else { Listing { searched: String::new(), ..listing } }
    }

    fn rows(&self, at: usize, listing: &Listing, is_selecting: bool) -> Vec<View> {
        let mut records = Cow::from(&self.data.records[at]);
        if let Some(seed) = self.ui.system.config.variant {
            // By their ids, so that the others keep their order when one is added or deleted.
            records.to_mut().sort_by_key(|it| (!it.is_added()).then(|| derive_seed(seed, &it.id.to_string())));
        }
        match &listing.apply(&self.spec.collections[at], &records, self.language)[..] {
            [] => vec![self.ui.empty(
                "search_off",
                self.word(&["No results", "Nothing found", "Nothing here"], &["没有找到相关内容", "暂无结果"]),
            )],
            records => self.record_rows(at, records, is_selecting),
        }
    }

    pub(super) fn search(&self, at: usize) -> Content {
        let listing = Listing { searched: self.ui.draft.listings[at].searched.clone(), ..Listing::default() };
        let rows = match listing.searched.trim() {
            "" => vec![self.ui.empty("search", self.ui.say("Type what you are looking for", "输入你想找的内容"))],
            _ => self.rows(at, &listing, false),
        };
        if self.style.pick("search bar", &[true, true, false]) {
            let bar = View::row([self.up_button(false), self.search_box(at)]).wide().fill(self.ui.theme.surface);
            return Content { title: None, header: vec![bar], ..Content::new("", rows) };
        }
        Content { header: vec![self.search_box(at)], ..Content::new(self.ui.say("Search", "搜索"), rows) }
    }

    /// It closes when nothing is selected.
    pub(super) fn selection(&self, first: RecordId) -> Option<Content> {
        let (at, count) = (first.collection, Some(self.ui.draft.selected.len()).filter(|&count| count > 0)?);
        let is_from_search =
            self.ui.system.process().stack.iter().any(|it| *it.page.of::<Described>() == Page::Search(at));
        let searched = self.ui.draft.listings[at].searched.clone();
        let listing = if is_from_search { Listing { searched, ..Listing::default() } } else { self.listing(at) };
        let title = self.language.pick(format!("{count} selected"), format!("已选择{count}项"));
        let actions = self.acts(first, Spot::LongPress).into_iter().map(|act| self.act_icon(act)).collect();
        Some(Content { actions, ..Content::new(&title, self.rows(at, &listing, true)) })
    }

    fn search_box(&self, at: usize) -> View {
        let (key, needs_enter) = (Meaning::Query(at).key(), self.layout.lists[at].search_needs_enter);
        let search = move |cx: &mut Context<Described>| {
            let listing = &mut cx.draft.listings[at];
            listing.searched.clone_from(&listing.query);
        };
        let field = self.ui.field(key, &self.ui.draft.listings[at].query, move |cx, text| {
            cx.draft.listings[at].query = text;
            if !needs_enter || cx.draft.listings[at].query.is_empty() {
                search(cx);
            }
        });
        let name = self.title(Page::List(at));
        let hint = self.language.pick(format!("Search {}", name.to_lowercase()), format!("搜索{name}"));
        field.enter_presses(self.ui.submit(Meaning::Submit(key).key(), search)).search_box(&hint)
    }

    fn add_tool(&self, content: &mut Content, tool: Tool, handle: Handle, icon: &'static str, label: &str) {
        match tool {
            Tool::Bar if content.actions.len() < 3 => content.actions.push(handle.on(self.icon(icon, label))),
            Tool::Bar | Tool::Overflow => content.overflow.push(handle.icon_item(icon, label)),
            Tool::Fab => content.fab = Some(handle.on(self.fab(icon, label))),
            Tool::Header => {
                let button = handle.on(self.button(label, Some(icon), Emphasis::Flat).height(36.0));
                content.header.push(View::row([button]).wide().padding(6.0, 0.0));
            }
        }
    }

    fn add_filter(&self, at: usize, content: &mut Content) {
        let Some(tool) = self.layout.lists[at].filter else { return };
        let (collection, language) = (&self.spec.collections[at], self.language);
        let all = [None].into_iter().chain((0..filters(collection, language).len()).map(Some));
        let labels = Vec::from_iter(all.map(|filter| filter_label(collection, filter, language)));
        let chosen = filter_label(collection, self.ui.draft.listings[at].filter, language);
        let handle = self.ui.choice(Meaning::Filter(at), &labels.clone(), chosen, move |cx, label| {
            cx.draft.listings[at].filter =
                labels.iter().position(|it| *it == label).and_then(|place| place.checked_sub(1));
        });
        let label = self.word(&["Filter", "Filter", "Filters", "Show only"], &["筛选", "过滤"]);
        match tool {
            Tool::Header => content.header.push(handle.chips()),
            _ => {
                self.add_tool(
                    content,
                    tool,
                    handle.titled(label),
                    self.style.pick("funnel", &["filter_list", "tune"]),
                    label,
                );
                // Otherwise nothing would show that records are hidden.
                let note = || self.ui.theme.inset(self.note(&format!("{label}: {chosen}")));
                content.header.extend(self.ui.draft.listings[at].filter.map(|_| note()));
            }
        }
    }

    fn add_sort(&self, at: usize, content: &mut Content) {
        let Some(tool) = self.layout.lists[at].sort else { return };
        let (collection, language) = (&self.spec.collections[at], self.language);
        let all = Vec::from_iter([None].into_iter().chain(orders(collection).into_iter().map(Some)));
        let labels = Vec::from_iter(all.iter().map(|&order| order_label(collection, order, language)));
        let chosen = order_label(collection, self.ui.draft.listings[at].order, language);
        let handle = self.ui.choice(Meaning::Sort(at), &labels, &chosen, move |cx, label| {
            cx.draft.listings[at].order =
                all.iter().find(|&&it| order_label(collection, it, language) == label).copied().flatten();
        });
        let label = self.word(&["Sort", "Sort by", "Sort order"], &["排序", "排序方式"]);
        self.add_tool(content, tool, handle.titled(label), self.style.pick("sort", &["sort", "swap_vert"]), label);
    }

    fn add_adder(&self, at: usize, content: &mut Content) {
        let (ui, list, collection) = (self.ui, &self.layout.lists[at], &self.spec.collections[at]);
        let Some((tool, label)) = list.add.zip(collection.add.as_ref()) else { return };
        let (label, new) = (label.label(self.language), RecordId::unsaved(at));
        let key = Meaning::Open(Page::Editor(new)).key();
        let add = move |cx: &mut Context<Described>, title: String| {
            let mut values = Record::defaults(collection, cx.app.locale);
            values[0] = title.trim().into();
            if !title.trim().is_empty() {
                cx.app.data_mut().add(at, values);
            }
        };
        match list.editing {
            Editing::Form(_) => self.add_tool(content, tool, self.editor_link(new), "add", label),
            Editing::InPlace => self.add_tool(content, tool, ui.prompt(key, "", add).titled(label), "add", label),
            Editing::QuickAdd => {
                let submit = ui.submit(Meaning::Submit(key).key(), move |cx| {
                    let title = std::mem::take(&mut cx.draft.new_titles[at]);
                    add(cx, title);
                });
                let field = ui.field(key, &ui.draft.new_titles[at], move |cx, text| cx.draft.new_titles[at] = text);
                let parts = [ui.theme.icon("add", ui.theme.accent), field.enter_presses(submit).bare_input(label)];
                content.header.push(View::row(parts).wide().gap(10.0).padding(ui.theme.margin, 4.0));
            }
        }
    }
}
