//! Text messages. A chat belongs to a phone number, and takes its name from the address book.

mod content;
mod entries;
mod model;
mod pages;
pub mod tasks;

pub use tasks::TEMPLATES;

pub use model::Messages;
use model::{Draft, Page, row_key};

use super::prelude::*;
use crate::os::Entry;

impl App for Messages {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Inbox => pages::inbox(self, ui),
            Page::Archive => pages::archive(self, ui),
            Page::NewChat => pages::new_chat(ui),
            Page::Chat(address) => pages::chat(address, self.chats.get(address), ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Messages {
    const INFO: AppInfo = AppInfo {
        name: "Pipwick Messages",
        package: "com.pipwick.messages",
        icon: "chat",
        hue: 160.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        Self { chats: content::chats(rng, config), sent: Records::default() }
    }
}

impl Guided for Messages {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match to {
            Page::Inbox => DONE,
            Page::Archive => guide.press_on(Page::Inbox, "archived"),
            Page::NewChat => guide.press_on(Page::Inbox, "start_chat"),
            Page::Chat(address) => {
                self.list_chat(address, guide)?;
                guide.press(row_key(address))
            }
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.sent.change(&wanted.sent) {
            None => {}
            Some(Change::Add((address, text))) => {
                guide.go(Page::Chat(address.clone()))?;
                guide.set("compose", text)?;
                guide.press("send")?;
            }
            Some(_) => guide.give_up()?,
        }
        for (address, chat) in self.chats.iter().filter(|(address, chat)| wanted.chats.get(*address) != Some(chat)) {
            match wanted.chats.get(address) {
                // The chat was deleted, and a later message began it anew.
                Some(wanted) if wanted.messages != chat.messages => guide.give_up()?,
                Some(wanted) => {
                    guide.go(Page::Chat(address.clone()))?;
                    guide.set("mute", wanted.is_muted)?;
                    guide.set("pin", wanted.is_pinned)?;
                    guide.set("archive", wanted.is_archived)?;
                }
                None => {
                    guide.press_on(Page::Chat(address.clone()), "delete")?;
                }
            }
        }
        DONE
    }
}

impl Messages {
    /// Until the open page has a row for `address`.
    fn list_chat(&self, address: &str, guide: &Guide<Self>) -> Plan {
        let (page, field, text) = match self.chats.get(address) {
            Some(chat) if chat.is_archived => return guide.go(Page::Archive),
            Some(_) => (Page::Inbox, "search", ""),
            // An empty field lists every contact. A number that is not among them has to be typed.
            None if guide.is_given(address) || guide.draft.recipient.is_empty() => {
                (Page::NewChat, "recipient", address)
            }
            None => (Page::NewChat, "recipient", ""),
        };
        guide.go(page)?;
        if guide.has(row_key(address)) { DONE } else { guide.set(field, text) }
    }
}
