//! An address book.

mod entries;
mod model;
mod pages;
pub mod tasks;

pub use tasks::TEMPLATES;

use model::{COMPANIES, Contact, Draft, LABELS};
pub use model::{Contacts, Page};

use super::prelude::*;
use crate::os::Entry;

impl App for Contacts {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::List => pages::list(self, ui),
            Page::Details(id) => pages::details(id, self.contacts.get(id)?, ui),
            Page::Editor(id) => pages::editor(id, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Contacts {
    const INFO: AppInfo = AppInfo {
        name: "Orrin Contacts",
        package: "com.orrin.contacts",
        icon: "person",
        hue: 215.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let contacts = config.people.iter().map(|person| Contact {
            name: person.name.to_owned(),
            phone: person.phone.clone(),
            label: rng.categorical(&[(4.0, LABELS[0]), (1.0, LABELS[1]), (1.0, LABELS[2])]),
            email: if rng.bernoulli(0.7) { person.email.clone() } else { String::new() },
            company: if rng.bernoulli(0.4) { rng.pick(&COMPANIES).to_owned() } else { String::new() },
            is_favourite: rng.bernoulli(0.2),
            is_blocked: rng.bernoulli(0.06),
        });
        Self { contacts: contacts.collect() }
    }
}

impl Guided for Contacts {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::List => DONE,
            Page::Details(id) => {
                guide.go(Page::List)?;
                if !guide.has(("contact", id)) {
                    guide.set("search", "")?;
                }
                guide.press(("contact", id))
            }
            Page::Editor(None) => guide.press_on(Page::List, "add"),
            Page::Editor(Some(id)) => guide.press_on(Page::Details(id), "edit"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.contacts.change(&wanted.contacts) {
            None => DONE,
            Some(Change::Add(contact)) => fill_in(None, contact, guide),
            Some(Change::Edit(id, contact)) => {
                let marked_only = |old: &Contact| {
                    Contact { is_favourite: contact.is_favourite, is_blocked: contact.is_blocked, ..old.clone() }
                        == *contact
                };
                if !self.contacts.get(id).is_some_and(marked_only) {
                    return fill_in(Some(id), contact, guide);
                }
                guide.go(Page::Details(id))?;
                guide.set("favourite", contact.is_favourite)?;
                guide.set("block", contact.is_blocked)
            }
            Some(Change::Remove(id)) => guide.press_on(Page::Details(id), "delete"),
        }
    }
}

fn fill_in(id: Option<Id>, contact: &Contact, guide: &Guide<Contacts>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("name", &contact.name)?;
    guide.set("phone", &contact.phone)?;
    guide.set("label", contact.label)?;
    guide.set("email", &contact.email)?;
    guide.set("company", &contact.company)?;
    guide.set("favourite", contact.is_favourite)?;
    guide.press("save")
}
