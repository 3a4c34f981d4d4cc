//! The app's data as people would name it.

use super::Messages;
use super::model::Message;
use crate::os::Entry;

pub fn of(app: &Messages) -> Vec<Entry> {
    let is_in_chat = |address: &str, text: &str| {
        app.chats.get(address).is_some_and(|chat| chat.messages.iter().any(|it| it.is_mine && it.text == text))
    };
    let sent = app.sent.iter().map(|(id, (address, text))| {
        Entry::record("sent message", id, text)
            .field("text", text)
            .field("recipient", address)
            .flag("deleted", !is_in_chat(address, text))
    });
    // A sent message is told of once, and not again as a change of its chat.
    let chats = app.chats.iter().filter_map(|(address, chat)| {
        let is_sent =
            |it: &Message| it.is_mine && app.sent.values().any(|(to, text)| to == address && *text == it.text);
        let earlier = chat.messages.iter().filter(|message| !is_sent(message)).count();
        (earlier > 0 || chat.is_pinned || chat.is_muted || chat.is_archived).then(|| {
            Entry::named("chat with", address)
                .field("earlier messages", earlier)
                .flag("pinned", chat.is_pinned)
                .flag("muted", chat.is_muted)
                .flag("archived", chat.is_archived)
        })
    });
    sent.chain(chats).collect()
}
