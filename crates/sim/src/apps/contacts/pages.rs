use super::model::{Contact, Contacts, LABELS, Page};
use crate::apps::prelude::*;

pub fn list(app: &Contacts, ui: &Ui<Contacts>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let mut contacts = app.contacts.sorted_by(|contact| contact.name.to_lowercase());
    contacts.retain(|(_, contact)| contact.name.to_lowercase().contains(&query));
    let row = |&(id, contact): &(Id, &Contact)| {
        let mut row = Row::new(&contact.name).leading(ui.avatar(&contact.name, 40.0));
        if contact.is_favourite {
            row = row.trailing(ui.theme.icon("star", ui.theme.accent).described("Favorite"));
        }
        ui.link(("contact", id), Page::Details(id)).row(row)
    };
    let nothing = contacts.is_empty().then(|| ui.empty("search", "No contacts found"));
    let add = ui.press("add", |cx| {
        cx.draft.contact = Contact::default();
        cx.open(Page::Editor(None));
    });
    Scaffold::new("Contacts", ui.list("contact_list", contacts.iter().map(row).chain(nothing)))
        .header(ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search contacts"))
        .fab(add.fab("add", ui.word(["Create contact", "Add contact", "New contact"])))
}

pub fn details(id: Id, contact: &Contact, ui: &Ui<Contacts>) -> Scaffold {
    let head = [ui.avatar(&contact.name, 96.0), ui.fact("name", ui.theme.heading(&contact.name, 26.0))];
    let head = View::column(head).id("photo_header").wide().gravity(0.5, 0.5).padding(0.0, 12.0);
    let facts = [
        ("phone", "call", contact.label, &contact.phone),
        ("email", "email", "Email", &contact.email),
        ("company", "business", "Company", &contact.company),
    ];
    let facts = facts.into_iter().filter(|(.., value)| !value.is_empty());
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));
    let block = ui.toggle("block", contact.is_blocked, move |cx, on| cx.app.contacts.edit(id, |it| it.is_blocked = on));
    let rows = [
        head,
        ui.theme.card([ui.section("Contact info")].into_iter().chain(facts).collect()),
        ui.section("Contact settings"),
        block.switch_row(Row::new(ui.word(["Block number", "Block calls and texts"])).icon("block")),
    ];

    let edited = contact.clone();
    let edit = ui.press("edit", move |cx| {
        cx.draft.contact = edited.clone();
        cx.open(Page::Editor(Some(id)));
    });
    let star =
        ui.toggle("favourite", contact.is_favourite, move |cx, on| cx.app.contacts.edit(id, |it| it.is_favourite = on));
    let delete = ui.confirm("delete", "Delete this contact?", "Delete", move |cx| {
        cx.app.contacts.remove(id);
        cx.toast("Contact deleted");
    });
    let share = ui.press("share", |cx| cx.toast("No app can share contacts"));
    Scaffold::new("", ui.form(rows))
        .action(edit.icon("edit", "Edit contact"))
        .action(star.toggle_icon(("star_border", "Add to favorites"), ("star", "Remove from favorites")))
        .action(ui.overflow(ui.shuffled(vec![delete.item("Delete"), share.item("Share")])))
}

pub fn editor(id: Option<Id>, ui: &Ui<Contacts>) -> Scaffold {
    let contact = &ui.draft.contact;
    let rows = [
        ui.field("name", &contact.name, |cx, text| cx.draft.contact.name = text).input(ui.word(["Name", "Full name"])),
        ui.field("phone", &contact.phone, |cx, text| cx.draft.contact.phone = text)
            .input(ui.word(["Phone", "Phone number"])),
        ui.choice("label", &LABELS, contact.label, |cx, label| cx.draft.contact.label = label)
            .value_row(Row::new("Label")),
        ui.field("email", &contact.email, |cx, text| cx.draft.contact.email = text).input("Email"),
        ui.field("company", &contact.company, |cx, text| cx.draft.contact.company = text).input("Company"),
        ui.toggle("favourite", contact.is_favourite, |cx, on| cx.draft.contact.is_favourite = on)
            .check_row(Row::new("Favorite")),
    ];
    let save = ui.press("save", move |cx| {
        let saved = cx.app.contacts.save(id, cx.draft.contact.clone());
        if id.is_some() {
            cx.close()
        } else {
            cx.replace(Page::Details(saved))
        }
        cx.toast("Contact saved");
    });
    Scaffold::new(if id.is_some() { "Edit contact" } else { "Create contact" }, ui.form(rows))
        .action(save.enabled(!contact.name.trim().is_empty()).button(ui.word(["Save", "Done"])))
        .editor()
}
