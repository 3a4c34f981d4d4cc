//! Work expenses, in a web page that is wrapped as an app.

mod entries;
mod model;
mod money;
mod pages;
mod tasks;

pub use tasks::TEMPLATES;

pub use model::Expenses;
use model::{Draft, Expense, Page};

use super::prelude::*;
use crate::os::{Entry, dates};

/// Each with the category that it belongs in.
const MERCHANTS: [(&str, &str); 20] = [
    ("Amberjack Bistro", "Meals"),
    ("Birchline Rail", "Travel"),
    ("Bytemoor Hosting", "Software"),
    ("Clipwell Stationery", "Supplies"),
    ("Crumb Corner", "Meals"),
    ("Dovetail Couriers", "Other"),
    ("Eiderdown Motel", "Lodging"),
    ("Fleetfoot Cabs", "Travel"),
    ("Gridlet Cloud", "Software"),
    ("Hearthside Deli", "Meals"),
    ("Inkhorn Printing", "Supplies"),
    ("Jetsam Airways", "Travel"),
    ("Keystile Locksmith", "Other"),
    ("Lamplit Guesthouse", "Lodging"),
    ("Miso Harbor", "Meals"),
    ("Northpin Car Rental", "Travel"),
    ("Paperkite Office", "Supplies"),
    ("Quirewood Fonts", "Software"),
    ("Restwell Rooms", "Lodging"),
    ("Saffron Table", "Meals"),
];

impl App for Expenses {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::List => pages::list(self, ui),
            Page::Report => pages::report(self, ui),
            Page::Details(id) => pages::details(id, self.expenses.get(id)?, ui),
            Page::Editor(id) => pages::editor(id, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Expenses {
    const INFO: AppInfo = AppInfo {
        name: "Coinwren Expenses",
        package: "com.coinwren.expenses",
        icon: "account_balance_wallet",
        hue: 130.0,
        toolkit: Toolkit::Web,
        held_out: true,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let expense = |(merchant, category): (&str, &'static str)| Expense {
            merchant: merchant.to_owned(),
            cents: rng.randint(600..=if category == "Meals" { 7000 } else { 32000 }) as u32,
            category,
            date: dates::after(config.today, -(rng.randint(1..=40) as i32)),
            is_billable: rng.bernoulli(0.3),
            is_submitted: rng.bernoulli(0.35),
        };
        Self { expenses: rng.sample(&MERCHANTS, 12..=16).into_iter().map(expense).collect() }
    }
}

impl Guided for Expenses {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::List => DONE,
            Page::Report => guide.press_on(Page::List, "report"),
            Page::Details(id) => {
                guide.go(Page::List)?;
                if !guide.has(("expense", id)) {
                    guide.set("search", "")?;
                }
                guide.press(("expense", id))
            }
            Page::Editor(None) => guide.press_on(Page::List, "add"),
            Page::Editor(Some(id)) => guide.press_on(Page::Details(id), "edit"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.expenses.change(&wanted.expenses) {
            None => DONE,
            Some(Change::Add(expense)) => fill_in(None, expense, guide),
            Some(Change::Edit(id, expense)) => {
                if self.expenses.get(id).is_some_and(|old| old.is_submitted == expense.is_submitted) {
                    return fill_in(Some(id), expense, guide);
                }
                guide.go(Page::Details(id))?;
                guide.set("submit", expense.is_submitted)
            }
            Some(Change::Remove(id)) => guide.press_on(Page::Details(id), "delete"),
        }
    }
}

fn fill_in(id: Option<Id>, expense: &Expense, guide: &Guide<Expenses>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("merchant", &expense.merchant)?;
    if money::parse(&guide.draft.amount) != Some(expense.cents) {
        // The instruction may leave the cents of a round amount out.
        let amount = money::plain(expense.cents);
        guide.set("amount", if guide.is_given(&amount) { &amount } else { amount.trim_end_matches(".00") })?;
    }
    guide.set("category", expense.category)?;
    guide.set("date", expense.date)?;
    guide.set("billable", expense.is_billable)?;
    guide.press("save")
}
