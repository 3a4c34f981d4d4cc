//! The app's data as people would name it.

use super::Contacts;
use crate::os::Entry;

pub fn of(app: &Contacts) -> Vec<Entry> {
    let contacts = app.contacts.iter().map(|(id, contact)| {
        Entry::record("contact", id, &contact.name)
            .field("phone", &contact.phone)
            .field("label", contact.label)
            .field("email", &contact.email)
            .field("company", &contact.company)
            .flag("favorite", contact.is_favourite)
            .flag("blocked", contact.is_blocked)
    });
    contacts.collect()
}
