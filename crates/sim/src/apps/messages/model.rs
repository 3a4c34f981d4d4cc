//! The app's data, its pages and its unsaved state.

use std::collections::{BTreeMap, BTreeSet};

use crate::apps::contacts::Contacts;
use crate::apps::prelude::*;
use crate::os::dates::{Date, Time};
use crate::rng::derive_seed;
use crate::ui::Key;

/// A phone number such as `415-555-0132`, or the name of a business.
pub type Address = String;

#[derive(Clone, Debug, PartialEq)]
pub struct Messages {
    /// None is empty.
    pub chats: BTreeMap<Address, Chat>,
    /// What has left the phone since the start. Deleting a chat does not take that back.
    pub sent: Records<(Address, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chat {
    /// Oldest first.
    pub messages: Vec<Message>,
    pub starts_unread: bool,
    pub is_pinned: bool,
    pub is_muted: bool,
    pub is_archived: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_mine: bool,
    pub day: Date,
    pub time: Time,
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
    pub query: String,
    pub recipient: String,
    pub unsent: BTreeMap<Address, String>,
    pub opened: BTreeSet<Address>,
}

impl Messages {
    pub fn send(&mut self, to: &str, text: String, day: Date, time: Time) {
        self.sent.add((to.to_owned(), text.clone()));
        self.chats.entry(to.to_owned()).or_default().messages.push(Message { text, is_mine: true, day, time });
    }

    pub fn edit(&mut self, address: &str, edit: impl FnMut(&mut Chat)) {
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
pub fn name_of<'a>(address: &'a str, book: &'a Contacts) -> &'a str {
    let contact = book.contacts.values().find(|contact| address_of(&contact.phone).is_some_and(|it| it == address));
    contact.map_or(address, |contact| &contact.name)
}

/// Of the row that opens the chat with `address`, in any list.
pub fn row_key(address: &str) -> Key {
    ("conversation", derive_seed(0, address) as u32 as usize).into()
}
