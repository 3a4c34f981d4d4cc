use super::model::{COMPANIES, Contact, Contacts, LABELS, Page};
use crate::apps::prelude::*;

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "contacts.open",
        &[
            "[Open/Show] the contact {name}.",
            "[Open/Show me] {name}'s contact [details/card].",
            "Look up {name} in my contacts.",
        ],
        |draw| draw.show::<Contacts>(Page::Details(someone(draw)?.0)),
    ),
    Template::new(
        "contacts.add",
        &[
            "[Add/Create] a contact [named/called/for] {name} with the [phone /]number {phone}.",
            "Save {phone} as a new contact [named/called] {name}.",
            "Add {name} to my contacts. The number is {phone}.",
        ],
        |draw| add(draw, newcomer(draw)),
    ),
    Template::new(
        "contacts.add_in_full",
        &[
            "[Add/Create] a contact for {name} of {company}, with the {label} number {phone} and the email {email}.",
            "New contact: {name}, {label} phone {phone}, email {email}, company {company}.",
            "Save {name} as a contact, who works at {company}. Their email is {email} and their {label} number is {phone}.",
        ],
        |draw| {
            let contact = newcomer(draw);
            let label = draw.pick("label", &LABELS[..3], |label| vec![label.to_lowercase()])?;
            let (email, company) = (draw.email(&contact.name), draw.text("company", &COMPANIES));
            add(draw, Contact { label, email, company, ..contact })
        },
    ),
    Template::new(
        "contacts.delete",
        &["[Delete/Remove] the contact {name}.", "[Delete/Remove] {name} from my [contacts/address book]."],
        |draw| {
            let (id, _) = someone(draw)?;
            draw.change(|app: &mut Contacts| app.contacts.remove(id))
        },
    ),
    Template::new(
        "contacts.favourite",
        &[
            "Add {name} to my favorite contacts.",
            "[Star/Favorite] the contact {name}.",
            "Make {name} a favorite contact.",
        ],
        |draw| edit(draw, someone(draw)?.0, |contact| contact.is_favourite = true),
    ),
    Template::new(
        "contacts.change_number",
        &[
            "[Change/Update/Set] {name}'s [phone /]number to {phone}.",
            "{name} has a new number: {phone}. Update the contact.",
        ],
        |draw| edit(draw, someone(draw)?.0, |contact| contact.phone = draw.phone("phone")),
    ),
    Template::new(
        "contacts.block",
        &["Block the contact {name}.", "Block {name}'s number.", "Stop {name} from calling or texting me."],
        |draw| edit(draw, someone(draw)?.0, |contact| contact.is_blocked = true),
    ),
    Template::new(
        "contacts.ask_number",
        &[
            "What is {name}'s [phone /]number?",
            "[Tell me/Find] the phone number of {name}.",
            "Which number do I have for {name}?",
        ],
        |draw| {
            let (id, contact) = someone(draw)?;
            draw.ask::<Contacts>(Page::Details(id), "phone", Answer::new(&contact.phone))
        },
    ),
    Template::new(
        "contacts.change_email",
        &[
            "[Change/Update/Set] {name}'s email [address /]to {email}.",
            "Save {email} as the email of the contact {name}.",
        ],
        |draw| edit(draw, someone(draw)?.0, |contact| contact.email = draw.email(&contact.name)),
    )
    .held_out(),
    Template::new(
        "contacts.ask_company",
        &[
            "Where does {name} work?",
            "[Which/What] company does {name} work for?",
            "Tell me the company of the contact {name}.",
        ],
        |draw| {
            let (id, contact) = someone(draw).filter(|(_, contact)| !contact.company.is_empty())?;
            draw.ask::<Contacts>(Page::Details(id), "company", Answer::new(&contact.company).rivals(COMPANIES))
        },
    )
    .held_out(),
];

/// The contact of the slot `name`, by the full name or the first.
pub fn someone<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Contact)> {
    draw.pick("name", draw.app::<Contacts>().contacts.iter(), |(_, contact)| {
        let name = contact.name.as_str();
        [name, name].into_iter().chain(name.split(' ').next()).map(str::to_owned).collect()
    })
}

/// Someone who is no contact yet, from the slots `name` and `phone`.
pub fn newcomer(draw: &Draw) -> Contact {
    const FIRST: [&str; 10] = ["Ansel", "Brisa", "Corin", "Dagny", "Elio", "Freya", "Idris", "Marit", "Noor", "Zadie"];
    const LAST: [&str; 10] =
        ["Abara", "Bellamy", "Crowe", "Eriksen", "Fontaine", "Imai", "Lund", "Novak", "Rowe", "Tamura"];
    let name = draw.text_with("name", |rng| format!("{} {}", rng.pick(&FIRST), rng.pick(&LAST)));
    Contact { name, phone: draw.phone("phone"), ..Contact::default() }
}

pub fn add(draw: &Draw, contact: Contact) -> Option<()> {
    draw.change(|app: &mut Contacts| _ = app.contacts.add(contact))
}

fn edit(draw: &Draw, id: Id, edit: impl FnOnce(&mut Contact)) -> Option<()> {
    draw.change(|app: &mut Contacts| app.contacts.edit(id, edit))
}
