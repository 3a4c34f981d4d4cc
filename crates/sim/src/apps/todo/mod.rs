//! A to-do list, dumped as Flutter does it. No model trains on it.

mod entries;
mod model;
mod pages;
mod tasks;

pub use tasks::TEMPLATES;

pub use model::Todo;
use model::{Draft, Item, LISTS, PRIORITIES, Page};

use super::prelude::*;
use crate::os::{Entry, dates};

/// What each of [`LISTS`] may hold.
const TITLES: [[&str; 6]; 4] = [
    [
        "Renew passport",
        "Back up photos",
        "Plan the road trip",
        "Write thank-you cards",
        "Learn a new chord",
        "Cancel the trial",
    ],
    [
        "Send the invoice",
        "Review the slides",
        "Update the wiki",
        "Order toner",
        "Draft the newsletter",
        "Submit timesheet",
    ],
    [
        "Clean the oven",
        "Fix the leaky faucet",
        "Repot the fern",
        "Defrost the freezer",
        "Oil the hinges",
        "Sort the attic",
    ],
    [
        "Return library books",
        "Collect dry cleaning",
        "Buy stamps",
        "Get a key cut",
        "Drop off donations",
        "Wash the car",
    ],
];
const NOTES: [&str; 5] =
    ["Takes about an hour", "Ask for help if needed", "Best done in the morning", "Put off twice already", "No rush"];

impl App for Todo {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::List => pages::list(self, ui),
            Page::Details(id) => pages::details(id, self.items.get(id)?, ui),
            Page::Editor(id) => pages::editor(id, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Todo {
    const INFO: AppInfo = AppInfo {
        name: "Dunlist Tasks",
        package: "app.dunlist.tasks",
        icon: "check_circle",
        hue: 10.0,
        toolkit: Toolkit::Flutter,
        held_out: true,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let titles = LISTS.into_iter().zip(TITLES).flat_map(|(list, titles)| titles.map(|title| (list, title)));
        let items = rng.sample(&titles.collect::<Vec<_>>(), 13..=19).into_iter().map(|(list, title)| Item {
            title: title.to_owned(),
            list,
            due: rng.bernoulli(0.7).then(|| dates::after(config.today, rng.randint(0..=25) as i32)),
            priority: rng.pick(&PRIORITIES),
            notes: if rng.bernoulli(0.3) { rng.pick(&NOTES).to_owned() } else { String::new() },
            is_done: rng.bernoulli(0.2),
        });
        Self { items: items.collect() }
    }
}

impl Guided for Todo {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::List => DONE,
            Page::Details(id) => {
                find(id, guide)?;
                guide.press(("item", id))
            }
            Page::Editor(None) => guide.press_on(Page::List, "add"),
            Page::Editor(Some(id)) => guide.press_on(Page::Details(id), "edit"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.items.change(&wanted.items) {
            None => DONE,
            Some(Change::Add(item)) => fill_in(None, item, guide),
            Some(Change::Edit(id, item)) => {
                if self.items.get(id).is_some_and(|old| Item { is_done: item.is_done, ..old.clone() } != *item) {
                    return fill_in(Some(id), item, guide);
                }
                // Its details have the check box too.
                if *guide.page() != Page::Details(id) {
                    find(id, guide)?;
                }
                guide.set(("done", id), item.is_done)
            }
            Some(Change::Remove(id)) => guide.press_on(Page::Details(id), "delete"),
        }
    }
}

/// Until the list is open and no filter hides the item.
fn find(id: Id, guide: &Guide<Todo>) -> Plan {
    guide.go(Page::List)?;
    if guide.has(("item", id)) { DONE } else { guide.set("filter", pages::ALL) }
}

fn fill_in(id: Option<Id>, item: &Item, guide: &Guide<Todo>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("title", &item.title)?;
    guide.set("list", item.list)?;
    guide.set("has_due", item.due.is_some())?;
    if let Some(due) = item.due {
        guide.set("due", due)?;
    }
    guide.set("priority", item.priority)?;
    guide.set("notes", &item.notes)?;
    guide.press("save")
}
