//! The frame that the three tabs share. Each tab is a page, so that a task can ask for what it shows.

use super::model::{Clock, Page};
use crate::apps::prelude::*;

const PAGES: [Page; 3] = [Page::Alarms, Page::World, Page::Timers];
const NAMES: [&str; 3] = ["Alarms", "World clock", "Timers"];
const ICONS: [&str; 3] = ["alarm", "public", "hourglass_empty"];

fn name(tab: Page) -> &'static str {
    NAMES[PAGES.iter().position(|page| *page == tab).expect("only tabs have names")]
}

/// A tab has an app bar of its own, because the usual one would give the later tabs a back arrow.
pub fn frame(tab: Page, body: View, ui: &Ui<Clock>) -> Scaffold {
    let theme = &ui.theme;
    let title = View::label(name(tab), 21.0, theme.bar.ink()).wide().padding(12.0, 0.0);
    let help = ui.press("help", |cx| cx.toast("Help is not available offline"));
    let mut menu =
        ui.overflow(ui.shuffled(vec![ui.link("settings", Page::Settings).item("Settings"), help.item("Help")]));
    menu.visit_mut(&mut |view| view.set_ink(theme.bar.ink()));
    // As in Android's navigation bars, Back leads from any tab to the first.
    let tabs = ui.choice("tab", &NAMES, name(tab), |cx, chosen| {
        cx.close_all();
        if let Some(&page) = PAGES[1..].iter().find(|page| name(**page) == chosen) {
            cx.open(page);
        }
    });
    let page =
        Scaffold::bare(body).header(View::row([title, menu]).wide().height(60.0).padding(6.0, 0.0).fill(theme.bar));
    if ui.on_some_phones("tabs on top") { page.header(tabs.tabs()) } else { page.footer(tabs.bottom_tabs(&ICONS)) }
}

/// Until `tab` is open.
pub fn go(tab: Page, guide: &Guide<Clock>) -> Plan {
    go_to_any(guide)?;
    guide.set("tab", name(tab))
}

/// Until some tab is open. The first one lies under every other page.
pub fn go_to_any(guide: &Guide<Clock>) -> Plan {
    if PAGES.contains(guide.page()) { DONE } else { guide.go(Page::Alarms) }
}
