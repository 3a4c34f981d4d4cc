//! Text messages. A chat belongs to a phone number, and takes its name from the address book.

mod content;
mod pages;
pub mod tasks;

use std::collections::{BTreeMap, BTreeSet};

use super::contacts::Contacts;
use super::prelude::*;
use crate::os::dates::{Date, Time};
use crate::rng::derive;
use crate::ui::Key;

/// A phone number such as `415-555-0132`, or the name of a business.
pub type Address = String;

#[derive(Clone, Debug, PartialEq)]
pub struct Messages {
    /// None is empty.
    chats: BTreeMap<Address, Chat>,
    /// What has left the phone since the start. Deleting a chat does not take that back.
    sent: Records<(Address, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chat {
    /// Oldest first.
    messages: Vec<Message>,
    starts_unread: bool,
    is_pinned: bool,
    is_muted: bool,
    is_archived: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    text: String,
    is_mine: bool,
    day: Date,
    time: Time,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Inbox,
    Archive,
    NewChat,
    Chat(Address),
}

#[derive(Clone, Default)]
pub struct Draft {
    query: String,
    recipient: String,
    unsent: BTreeMap<Address, String>,
    opened: BTreeSet<Address>,
}

impl Messages {
    fn send(&mut self, to: &str, text: String, day: Date, time: Time) {
        self.sent.add((to.to_owned(), text.clone()));
        self.chats.entry(to.to_owned()).or_default().messages.push(Message { text, is_mine: true, day, time });
    }

    fn edit(&mut self, address: &str, edit: impl FnMut(&mut Chat)) {
        self.chats.get_mut(address).into_iter().for_each(edit);
    }
}

/// The address of a number of ten digits, however they are grouped.
pub fn address_of(number: &str) -> Option<Address> {
    let digits = number.replace([' ', '-', '.', '(', ')'], "");
    let is_number = digits.len() == 10 && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("{}-{}-{}", &digits[..3], &digits[3..6], &digits[6..]))
}

/// The contact's name, or else the address itself.
fn name_of<'a>(address: &'a str, book: &'a Contacts) -> &'a str {
    let contact = book.contacts.values().find(|contact| address_of(&contact.phone).is_some_and(|it| it == address));
    contact.map_or(address, |contact| &contact.name)
}

/// Of the row that opens the chat with `address`, in any list.
fn row_key(address: &str) -> Key {
    ("conversation", derive(0, address) as u32 as usize).into()
}

impl App for Messages {
    const INFO: AppInfo = AppInfo {
        name: "Pipwick Messages",
        package: "com.pipwick.messages",
        icon: "chat",
        hue: 160.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };
    const TEMPLATES: &[Template] = tasks::TEMPLATES;

    type Page = Page;
    type Draft = Draft;

    fn new(rng: &Rng, around: &Surroundings) -> Self {
        Self { chats: content::chats(rng, around), sent: Records::default() }
    }

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Inbox => pages::inbox(self, ui),
            Page::Archive => pages::archive(self, ui),
            Page::NewChat => pages::new_chat(ui),
            Page::Chat(address) => pages::chat(address, self.chats.get(address), ui),
        })
    }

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
