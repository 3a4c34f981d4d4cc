use super::content::BUSINESSES;
use super::model::{Address, Chat, Messages, Page, address_of, name_of};
use crate::apps::contacts::Contacts;
use crate::apps::prelude::*;

pub const TEXTS: [&str; 14] = [
    "On my way",
    "Running ten minutes late",
    "See you tomorrow!",
    "Can we talk tonight?",
    "Thanks for your help",
    "Dinner is at 7",
    "I left the keys with the neighbor",
    "Good luck today",
    "Are you free on Friday?",
    "Just landed",
    "Save me a seat",
    "Sounds good, count me in",
    "The package arrived",
    "Let me know when you get there",
];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "messages.open",
        &["[Open/Show] my [conversation/chat] with {name}.", "Show me my text messages with {name}."],
        |draw| draw.show::<Messages>(Page::Chat(some_chat(draw)?.0.clone())),
    ),
    Template::new(
        "messages.send",
        &[
            "[Text/Message] {name} \"{text}\".",
            "[Send/Text] \"{text}\" to {name}.",
            "Send {name} a [text/message] [saying/that says] \"{text}\".",
            "Send a [text/message] to {name} saying \"{text}\".",
        ],
        |draw| send(draw, &recipient(draw, "name")?, draw.text("text", &TEXTS)),
    ),
    Template::new(
        "messages.send_to_number",
        &[
            "[Send/Text] \"{text}\" to [the number /]{number}.",
            "Start a [chat/conversation] with {number} and [say/send] \"{text}\".",
        ],
        |draw| send(draw, &textable(draw, "number", &draw.phone("number"))?, draw.text("text", &TEXTS)),
    ),
    Template::new(
        "messages.forward",
        &[
            "Copy the [last/latest] text I got from {name} and send it to {recipient}.",
            "Forward {name}'s [last/latest] text message to {recipient}, word for word.",
        ],
        |draw| {
            let ((from, text), to) = (copy_last_received(draw)?, recipient(draw, "recipient")?);
            (from != to).then(|| send(draw, &to, text))?
        },
    ),
    Template::new(
        "messages.archive",
        &["Archive my [conversation/chat] with {name}.", "Move my text messages with {name} to the archive."],
        |draw| edit(draw, |chat| chat.is_archived = true),
    ),
    Template::new(
        "messages.mute",
        &["[Mute/Silence] my [conversation/chat] with {name}.", "Mute the text messages from {name}."],
        |draw| edit(draw, |chat| chat.is_muted = true),
    ),
    Template::new(
        "messages.delete",
        &["[Delete/Erase] my [conversation/chat] with {name}.", "Delete all my text messages with {name}."],
        |draw| {
            let (address, _) = some_chat(draw)?;
            draw.change(|app: &mut Messages| _ = app.chats.remove(address))
        },
    ),
    Template::new(
        "messages.ask_last",
        &["What did {name} last text me?", "What [is/was] the [last/latest] [text/message] I got from {name}?"],
        |draw| {
            let (address, chat) = some_chat(draw)?;
            let (at, text) = last_received(chat)?;
            let answer = Answer::new(text).rivals(chat.messages.iter().map(|message| &message.text));
            draw.ask::<Messages>(Page::Chat(address.clone()), ("message_text", at), answer)
        },
    ),
    Template::new(
        "messages.ask_code",
        &[
            "What is the [latest/newest] verification code that {sender} texted me?",
            "[Find/Tell me] the most recent code from {sender} in my messages.",
        ],
        |draw| {
            let sender = draw.one("sender", &BUSINESSES)?;
            let (at, text) = last_received(draw.app::<Messages>().chats.get(sender).filter(|it| !it.is_archived)?)?;
            let answer = Answer::new(text).essence(text.rsplit(' ').next()?);
            draw.ask::<Messages>(Page::Chat(sender.to_owned()), ("message_text", at), answer)
        },
    ),
    Template::new(
        "messages.pin",
        &["Pin my [conversation/chat] with {name}.", "Keep my chat with {name} at the top of my messages."],
        |draw| edit(draw, |chat| chat.is_pinned = true),
    )
    .held_out(),
    Template::new(
        "messages.send_to_two",
        &[
            "[Send/Text] \"{text}\" to {first} and then to {second}.",
            "Send separate [texts/messages] to {first} and {second} saying \"{text}\".",
        ],
        |draw| {
            let (first, text) = (recipient(draw, "first")?, draw.text("text", &TEXTS));
            let second = recipient(draw, "second").filter(|second| *second != first)?;
            send(draw, &first, text.clone())?;
            send(draw, &second, text)
        },
    )
    .held_out(),
];

/// Wants `text` sent.
pub fn send(draw: &Draw, to: &str, text: String) -> Option<()> {
    draw.change(|app: &mut Messages| app.send(to, text, draw.today, draw.system.config.now))
}

/// The address of the number of `slot`.
pub fn textable(draw: &Draw, slot: &'static str, number: &str) -> Option<Address> {
    address_of(number).or_else(|| draw.refuse(slot, "does not have the ten digits that a text needs"))
}

/// The address of a contact who is not blocked, and whose chat is not hidden in the archive.
pub fn recipient(draw: &Draw, slot: &'static str) -> Option<Address> {
    let (book, chats) = (draw.app::<Contacts>(), &draw.app::<Messages>().chats);
    let contacts = book.contacts.values().filter(|contact| {
        let is_archived = chats.get(&contact.phone).is_some_and(|chat| chat.is_archived);
        !contact.is_blocked && !is_archived && name_of(&contact.phone, book) == contact.name
    });
    draw.pick(slot, contacts, |contact| wordings(&contact.name)).map(|contact| contact.phone.clone())
}

/// The address of the slot `name` and the last text from there, which the expert is told to copy.
pub fn copy_last_received(draw: &Draw) -> Option<(Address, String)> {
    let (address, chat) = some_chat(draw)?;
    let (at, text) = last_received(chat)?;
    Some((address.clone(), draw.copy::<Messages>(Page::Chat(address.clone()), ("message_text", at), text)))
}

/// The inbox's chat with the person of the slot `name`.
fn some_chat<'a>(draw: &Draw<'a>) -> Option<(&'a Address, &'a Chat)> {
    let chats = draw.app::<Messages>().chats.iter();
    let chats = chats.filter(|(address, chat)| !chat.is_archived && !BUSINESSES.contains(&address.as_str()));
    draw.pick("name", chats, |(address, _)| wordings(name_of(address, draw.app())))
}

/// The full name, or less often the first.
fn wordings(name: &str) -> Vec<String> {
    [name, name].into_iter().chain(name.split(' ').next()).map(str::to_owned).collect()
}

/// Its position in the chat, and its text.
fn last_received(chat: &Chat) -> Option<(usize, &str)> {
    let at = chat.messages.iter().rposition(|message| !message.is_mine)?;
    Some((at, &chat.messages[at].text))
}

fn edit(draw: &Draw, edit: impl FnMut(&mut Chat)) -> Option<()> {
    let (address, _) = some_chat(draw)?;
    draw.change(|app: &mut Messages| app.edit(address, edit))
}
