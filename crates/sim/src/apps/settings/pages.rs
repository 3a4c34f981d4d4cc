//! The pages that show the menu.

use super::menu::{self, Kind};
use super::model::{Page, Settings};
use crate::apps::prelude::*;

pub fn main(app: &Settings, ui: &Ui<Settings>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let list = if query.is_empty() {
        ui.list("recycler_view", menu::on(Page::Main).map(|entry| entry.view(app, ui)))
    } else {
        ui.list("list_results", results(&query, ui))
    };
    let search = ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text);
    Scaffold::new("Settings", list).header(search.search_box("Search settings"))
}

/// The entries of `page`, and then `more`.
pub fn of_menu(app: &Settings, page: Page, more: Vec<View>, ui: &Ui<Settings>) -> Scaffold {
    let rows = menu::on(page).map(|entry| entry.view(app, ui)).chain(more);
    Scaffold::new(title(page, ui), ui.list("recycler_view", rows))
}

fn title(page: Page, ui: &Ui<Settings>) -> &'static str {
    menu::link_to(page).map_or("Settings", |(_, link)| link.title(ui))
}

fn results(query: &str, ui: &Ui<Settings>) -> Vec<View> {
    let found = menu::entries().filter(|(_, entry)| entry.title(ui).to_lowercase().contains(query));
    let rows = found.enumerate().filter_map(|(at, (page, entry))| {
        let opened = match entry.kind {
            Kind::Heading => return None,
            Kind::Link(to, _) => to,
            _ => page,
        };
        Some(ui.link(("result", at), opened).row(Row::new(entry.title(ui)).summary(title(page, ui))))
    });
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() { vec![ui.empty("search", "No results")] } else { rows }
}
