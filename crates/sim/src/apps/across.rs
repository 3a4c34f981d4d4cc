//! Tasks that take more than one app.

use super::calendar::{self, Calendar, Event};
use super::clock::{self, Alarm};
use super::contacts::{self, Contacts};
use super::hotels::{self, Hotels};
use super::messages::tasks::{TEXTS, copy_last_received, recipient, send, textable};
use super::prelude::*;
use super::{notes, settings};

pub const ACROSS: &[Template] = &[
    Template::new(
        "across.silence_and_text",
        &[
            "Turn on Do Not Disturb, [then/and] text {name} \"{text}\".",
            "Put my phone on Do Not Disturb and send \"{text}\" to {name}.",
        ],
        |draw| {
            settings::tasks::set(draw, "do_not_disturb", true)?;
            send(draw, &recipient(draw, "name")?, draw.text("text", &TEXTS))
        },
    ),
    Template::new(
        "across.text_a_number",
        &[
            "Copy {name}'s [phone /]number from my contacts and text it to {recipient}.",
            "Send {recipient} a [text/message] with nothing but {name}'s phone number.",
        ],
        |draw| {
            let (id, contact) = contacts::tasks::someone(draw)?;
            let to = recipient(draw, "recipient").filter(|to| *to != contact.phone)?;
            send(draw, &to, draw.copy::<Contacts>(contacts::Page::Details(id), "phone", &contact.phone))
        },
    ),
    Template::new(
        "across.note_a_message",
        &[
            "Copy the [last/latest] text I got from {name} into a new note [titled/called] \"{title}\".",
            "Save {name}'s [last/latest] text message, word for word, as a note [titled/called] \"{title}\".",
        ],
        |draw| notes::tasks::add(draw, copy_last_received(draw)?.1),
    ),
    Template::new(
        "across.add_and_text",
        &[
            "Add {name} to my contacts with the number {phone}, [then/and] text them \"{text}\".",
            "Save {phone} as a contact [named/called] {name} and send them the message \"{text}\".",
        ],
        add_and_text,
    ),
    Template::new(
        "across.settle_in",
        &[
            "Join the Wi-Fi {network} with the password {password}. Then add {name} to my contacts with the number \
             {phone} and text them \"{text}\". [Finally/Last], write a note titled \"{title}\" that says \"{memo}\".",
            "Connect to the network {network} (password {password}), save {phone} as a contact named {name}, send \
             them \"{text}\", and [create/add] a note called \"{title}\" with the text \"{memo}\".",
        ],
        |draw| {
            const MEMOS: [&str; 4] = [
                "Checkout is at 11",
                "The router is behind the couch",
                "Park on the left side",
                "Bins go out on Monday",
            ];
            settings::tasks::join_wifi(draw)?;
            add_and_text(draw)?;
            notes::tasks::add(draw, draw.text("memo", &MEMOS))
        },
    ),
    Template::new(
        "across.note_a_booking",
        &[
            "Copy the confirmation code of my booking at {hotel} into a new note [titled/called] \"{title}\".",
            "[Make/Create] a note [titled/called] \"{title}\" with nothing but my confirmation code for {hotel}.",
        ],
        |draw| {
            let (id, booking) = hotels::tasks::booking(draw)?;
            notes::tasks::add(draw, draw.copy::<Hotels>(hotels::Page::Booking(id), "code", &booking.code))
        },
    ),
    Template::new(
        "across.event_at_the_hotel",
        &[
            "[Add/Create] an event \"{title}\" {day} at {time}, and copy the address from my booking at {hotel} into \
             its location.",
            "Copy the address of {hotel} from my hotel booking, and use it as the location of a new event \"{title}\" \
             {day} at {time}.",
        ],
        |draw| {
            let (id, booking) = hotels::tasks::booking(draw)?;
            let location = draw.copy::<Hotels>(hotels::Page::Booking(id), "address", &booking.address);
            let title = draw.text("title", &["Check in", "Meet in the lobby", "Welcome drinks", "Pick up the keys"]);
            calendar::tasks::add(draw, Event { location, ..calendar::tasks::soon(draw, title)? })
        },
    ),
    Template::new(
        "across.call_off",
        &[
            "[Delete/Remove] the event \"{event}\" and text {name} \"{text}\".",
            "Take \"{event}\" off my calendar, then send {name} the message \"{text}\".",
        ],
        |draw| {
            let (id, _) = calendar::tasks::one_off(draw)?;
            draw.change(|app: &mut Calendar| app.events.remove(id))?;
            let text = draw.text("text", &["Sorry, I have to cancel", "Can we do it next week?", "It's off for now"]);
            send(draw, &recipient(draw, "name")?, text)
        },
    ),
    Template::new(
        "across.early_night",
        &[
            "Turn on Do Not Disturb and [set/add] an alarm for {time}.",
            "Put my phone on Do Not Disturb, and wake me [up /]at {time}.",
        ],
        |draw| {
            settings::tasks::set(draw, "do_not_disturb", true)?;
            clock::tasks::add(draw, Alarm::new(clock::tasks::free_time(draw)?))
        },
    )
    .held_out(),
    Template::new(
        "across.text_a_note",
        &[
            "Copy the text of my {note} note and [send/text] it to {name}.",
            "Send {name} a [text/message] with exactly what the note \"{note}\" says, without its title.",
        ],
        |draw| send(draw, &recipient(draw, "name")?, notes::tasks::copy_text(draw)?),
    )
    .held_out(),
];

/// Wants a new contact, and the slot `text` sent to them.
fn add_and_text(draw: &Draw) -> Option<()> {
    let contact = contacts::tasks::newcomer(draw);
    let address = textable(draw, "phone", &contact.phone)?;
    contacts::tasks::add(draw, contact)?;
    send(draw, &address, draw.text("text", &TEXTS))
}
