use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::content::BUSINESSES;
use super::model::{Chat, Message, Messages, Page, address_of, name_of, row_key};
use crate::apps::contacts::Contacts;
use crate::apps::prelude::*;
use crate::os::dates;

pub fn inbox(app: &Messages, ui: &Ui<Messages>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let has_query = |text: &str| text.to_lowercase().contains(&query);
    let is_listed = |name: &str, chat: &Chat| {
        !chat.is_archived && (has_query(name) || chat.messages.iter().any(|message| has_query(&message.text)))
    };
    let start = ui.press("start_chat", |cx| {
        cx.draft.recipient.clear();
        cx.open(Page::NewChat);
    });
    let addresses: Vec<_> = app.chats.keys().cloned().collect();
    let read_all = ui.press("mark_all_read", move |cx| cx.draft.opened.extend(addresses.clone()));
    let items = vec![ui.link("archived", Page::Archive).item("Archived"), read_all.item("Mark all as read")];
    let search = ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text);
    Scaffold::new("Messages", chat_list(app, is_listed, ui))
        .action(ui.overflow(ui.shuffled(items)))
        .header(search.search_box(ui.word(["Search messages", "Search conversations"])))
        .fab(start.fab("chat", ui.word(["Start chat", "New message", "New conversation"])))
}

pub fn archive(app: &Messages, ui: &Ui<Messages>) -> Scaffold {
    Scaffold::new("Archived", chat_list(app, |_, chat| chat.is_archived, ui))
}

fn chat_list(app: &Messages, is_listed: impl Fn(&str, &Chat) -> bool, ui: &Ui<Messages>) -> View {
    let chats = app.chats.iter().filter(|(address, chat)| is_listed(name_of(address, ui.other()), chat));
    let mut chats: Vec<_> = chats.filter_map(|(address, chat)| Some((address, chat, chat.messages.last()?))).collect();
    chats.sort_by_key(|(_, chat, last)| Reverse((chat.is_pinned, last.day, last.time)));
    let nothing = chats.is_empty().then(|| ui.empty("chat", "No conversations"));
    let rows = chats.into_iter().map(|(address, chat, last)| chat_row(address, chat, last, ui));
    ui.list("conversation_list", rows.chain(nothing))
}

fn chat_row(address: &str, chat: &Chat, last: &Message, ui: &Ui<Messages>) -> View {
    let (theme, name) = (&ui.theme, name_of(address, ui.other()));
    let is_unread = chat.starts_unread && !ui.draft.opened.contains(address);
    let snippet = format!("{}{}", if last.is_mine { "You: " } else { "" }, last.text);
    let texts = [theme.text(name).id("conversation_name"), theme.note(&snippet).id("conversation_snippet")];
    let texts = texts.map(|text| if is_unread { text.bold() } else { text });

    let when = match (ui.today - last.day).get_days() {
        0 => dates::time_label(last.time),
        1..=6 => last.day.strftime("%a").to_string(),
        _ => last.day.strftime("%b %-d").to_string(),
    };
    let marks = [
        (chat.is_pinned, "push_pin", "Pinned"),
        (chat.is_muted, "notifications_off", "Muted"),
        (is_unread, "fiber_manual_record", "Unread"),
    ];
    let marks = marks.into_iter().filter(|(is_shown, ..)| *is_shown);
    let marks = marks.map(|(_, icon, meaning)| theme.icon(icon, theme.accent).square(16.0).described(meaning));
    let end = View::column([theme.note(&when).id("conversation_timestamp"), View::row(marks).gap(4.0).nodeless()]);

    let opened = address.to_owned();
    let open = ui.press(row_key(address), move |cx| {
        cx.draft.opened.insert(opened.clone());
        cx.open(Page::Chat(opened.clone()));
    });
    open.on(theme.list_row(Some(ui.avatar(name, 44.0)), texts.into(), vec![end.gravity(1.0, 0.0)]))
}

pub fn new_chat(ui: &Ui<Messages>) -> Scaffold {
    let query = ui.draft.recipient.trim().to_lowercase();
    let typed = address_of(&query);
    let mut listed = BTreeSet::new();
    let mut rows = Vec::new();
    let mut list = |address: String, row: Row| {
        // Two contacts may have one number.
        if listed.insert(address.clone()) {
            rows.push(ui.press(row_key(&address), move |cx| cx.replace(Page::Chat(address.clone()))).row(row));
        }
    };
    for (_, contact) in ui.other::<Contacts>().contacts.sorted_by(|contact| contact.name.to_lowercase()) {
        let fits = contact.name.to_lowercase().contains(&query) || contact.phone.contains(&query);
        if let Some(address) = address_of(&contact.phone).filter(|_| fits) {
            list(address, Row::new(&contact.name).summary(&contact.phone).leading(ui.avatar(&contact.name, 40.0)));
        }
    }
    if let Some(address) = typed {
        list(address.clone(), Row::new(format!("Send to {address}")).icon("dialpad"));
    }
    let nothing = rows.is_empty().then(|| ui.empty("person", "No contact has this name or number"));
    let recipient = ui.field("recipient", &ui.draft.recipient, |cx, text| cx.draft.recipient = text);
    Scaffold::new("New conversation", ui.list("contact_list", rows.into_iter().chain(nothing)))
        .header(recipient.search_box("Type a name or phone number"))
}

/// `chat` is `None` until the first message.
pub fn chat(address: &str, chat: Option<&Chat>, ui: &Ui<Messages>) -> Scaffold {
    let name = name_of(address, ui.other());
    let messages = chat.map_or(&[][..], |chat| &chat.messages);
    let mut rows = vec![centred_note(&format!("Texting with {name} (SMS)"), ui)];
    for (at, message) in messages.iter().enumerate() {
        if at == 0 || messages[at - 1].day != message.day {
            let day = if message.day == ui.today { "Today".to_owned() } else { dates::day_label(message.day) };
            rows.push(centred_note(&format!("{day} • {}", dates::time_label(message.time)), ui));
        }
        rows.push(bubble(at, message, name, ui));
    }
    let footer = if BUSINESSES.contains(&address) {
        centred_note("This sender does not accept replies", ui)
    } else {
        compose_bar(address, ui)
    };
    let page = Scaffold::new(name, ui.list_from_end("message_list", rows)).footer(footer);
    chat.into_iter().flat_map(|chat| chat_actions(address, chat, ui)).fold(page, Scaffold::action)
}

fn centred_note(text: &str, ui: &Ui<Messages>) -> View {
    View::stack([ui.theme.note(text)]).wide().padding(ui.theme.margin, 10.0)
}

fn bubble(at: usize, message: &Message, name: &str, ui: &Ui<Messages>) -> View {
    let theme = &ui.theme;
    let (side, fill, sender) = if message.is_mine { (1.0, theme.accent, "You") } else { (0.0, theme.surface, name) };
    let text = ui.fact(("message_text", at), View::label(&message.text, theme.text_size, fill.ink()).max_lines(8));
    // The description is all that tells a reader of the dump who wrote it.
    let bubble = View::stack([text]).id("message_content").described(format!("{sender} said"));
    let bubble = bubble.padding(14.0, 9.0).fill(fill).radius(18.0);
    let room = View::row([bubble]).width(ui.system.config.display.width() * 0.74).gravity(side, 0.5).nodeless();
    View::row([room]).id("message_row").wide().gravity(side, 0.5).padding(12.0, 3.0)
}

fn compose_bar(address: &str, ui: &Ui<Messages>) -> View {
    let text = ui.draft.unsent.get(address).map_or("", String::as_str);
    let (typed_to, sent_to) = (address.to_owned(), address.to_owned());
    let field = ui.field("compose", text, move |cx, text| _ = cx.draft.unsent.insert(typed_to.clone(), text));
    let send = ui.press("send", move |cx| {
        let text = cx.draft.unsent.remove(&sent_to).unwrap_or_default();
        cx.app.send(&sent_to, text, cx.today, cx.now);
    });
    let parts = [
        ui.press("attach", |cx| cx.toast("Attachments need MMS")).icon("add_circle_outline", "Add attachment"),
        field.enter_presses("send").bare_input(ui.word(["Text message", "Type a message", "Message"])),
        send.enabled(!text.trim().is_empty()).icon("send", ui.word(["Send", "Send SMS", "Send message"])),
    ];
    View::row(parts).id("compose_bar").wide().padding(6.0, 8.0)
}

fn chat_actions(address: &str, chat: &Chat, ui: &Ui<Messages>) -> [View; 2] {
    let mark = |key: &'static str, on: bool, field: fn(&mut Chat) -> &mut bool| {
        let address = address.to_owned();
        ui.toggle(key, on, move |cx, on| cx.app.edit(&address, |chat| *field(chat) = on))
    };
    let (archived, deleted) = (address.to_owned(), address.to_owned());
    let archive = ui.toggle("archive", chat.is_archived, move |cx, on| {
        cx.app.edit(&archived, |chat| chat.is_archived = on);
        cx.close();
        cx.toast(if on { "Conversation archived" } else { "Conversation unarchived" });
    });
    let delete = ui.confirm("delete", "Delete this conversation? This cannot be undone.", "Delete", move |cx| {
        cx.app.chats.remove(&deleted);
        cx.close();
    });
    let items = vec![
        mark("pin", chat.is_pinned, |chat| &mut chat.is_pinned).item(if chat.is_pinned {
            "Unpin"
        } else {
            "Pin to top"
        }),
        archive.item(if chat.is_archived { "Unarchive" } else { "Archive" }),
        delete.item("Delete"),
    ];
    let mute = mark("mute", chat.is_muted, |chat| &mut chat.is_muted);
    [mute.toggle_icon(("notifications_none", "Mute"), ("notifications_off", "Unmute")), ui.overflow(ui.shuffled(items))]
}
