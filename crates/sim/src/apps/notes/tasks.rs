use super::model::{Folder, NOTEBOOKS, Note, Notes, PLAIN, Page};
use crate::apps::prelude::*;
use crate::ui::COLOURS;

/// No phone starts with one of these.
const TITLES: [&str; 10] = [
    "Keep in mind",
    "For later",
    "Loose ends",
    "Monday thoughts",
    "Scratchpad",
    "Good to know",
    "Odds and ends",
    "This week",
    "Follow up",
    "Quick memo",
];
const TEXTS: [&str; 10] = [
    "The spare key is in the shed",
    "Ask about the warranty",
    "Recycling goes out on Tuesdays",
    "The hallway is 42 inches wide",
    "Try the bakery near the station",
    "Return the library books",
    "Tire pressure should be 35 psi",
    "Bring the blue folder",
    "Less salt next time",
    "The museum is free on Sundays",
];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "notes.open",
        &["[Open/Show] the note \"{note}\".", "[Open/Show me/Pull up] my {note} note."],
        |draw| draw.show::<Notes>(Page::Note(some_note(draw, Folder::Main)?.0)),
    ),
    Template::new(
        "notes.add",
        &[
            "[Create/Add/Write] a note [titled/called] \"{title}\" [that says/with the text] \"{text}\".",
            "[Write/Jot down] \"{text}\" in a new note [titled/called] \"{title}\".",
        ],
        |draw| add(draw, some_text(draw)),
    ),
    Template::new(
        "notes.add_pinned",
        &[
            "[Create/Add] a note titled \"{title}\" that says \"{text}\" in the {notebook} notebook, and pin it.",
            "Put a pinned note in my {notebook} notebook, with the title \"{title}\" and the text \"{text}\".",
        ],
        |draw| {
            let note = Note { notebook: notebook(draw)?, is_pinned: true, ..titled(draw, some_text(draw)) };
            draw.change(|app: &mut Notes| _ = app.notes.add(note))
        },
    ),
    Template::new("notes.pin", &["Pin the note \"{note}\".", "Pin my {note} note[ to the top/]."], |draw| {
        edit(draw, Folder::Main, |note| note.is_pinned = true)
    }),
    Template::new(
        "notes.rename",
        &["Rename the note \"{note}\" to \"{title}\".", "[Change/Set] the title of my {note} note to \"{title}\"."],
        |draw| edit(draw, Folder::Main, |note| note.title = draw.text("title", &TITLES)),
    ),
    Template::new(
        "notes.delete",
        &["[Delete/Remove] the note \"{note}\".", "Move my {note} note to the trash."],
        |draw| edit(draw, Folder::Main, |note| note.folder = Folder::Trash),
    ),
    Template::new(
        "notes.restore",
        &[
            "[Restore/Recover] the note \"{note}\" from the trash.",
            "I deleted my {note} note by mistake. Bring it back.",
        ],
        |draw| edit(draw, Folder::Trash, |note| note.folder = Folder::Main),
    ),
    Template::new(
        "notes.empty_notebook",
        &[
            "[Delete/Remove] all the notes in my {notebook} notebook.",
            "Move every note of the {notebook} notebook to the trash.",
        ],
        |draw| {
            let notebook = notebook(draw)?;
            let notes = draw.app::<Notes>().notes.iter().filter(|(_, note)| note.notebook == notebook);
            // It would be unclear whether an archived note is meant too.
            if notes.clone().any(|(_, note)| note.folder == Folder::Archive) {
                return None;
            }
            draw.change(|app: &mut Notes| notes.for_each(|(id, _)| app.notes.edit(id, |it| it.folder = Folder::Trash)))
        },
    ),
    Template::new(
        "notes.ask_text",
        &["What does my {note} note say?", "What did I write in the note [titled /called /]\"{note}\"?"],
        |draw| {
            let (id, note) = some_note(draw, Folder::Main)?;
            let others = draw.app::<Notes>().notes.values().map(|note| &note.text);
            draw.ask::<Notes>(Page::Note(id), "text", Answer::new(&note.text).rivals(others))
        },
    ),
    Template::new(
        "notes.colour",
        &["[Make/Color] the note \"{note}\" {colour}.", "[Change/Set] the color of my {note} note to {colour}."],
        |draw| {
            let colour =
                draw.named("colour", COLOURS.into_iter().filter(|&colour| colour != PLAIN), |&colour| colour)?;
            edit(draw, Folder::Main, |note| note.colour = colour)
        },
    )
    .in_pixels(),
    Template::new(
        "notes.archive",
        &["Archive the note \"{note}\".", "[Move/Send] my {note} note to the archive."],
        |draw| edit(draw, Folder::Main, |note| note.folder = Folder::Archive),
    )
    .held_out(),
    Template::new(
        "notes.move",
        &[
            "Move the note \"{note}\" to the {notebook} notebook.",
            "[Put/File] my {note} note in the notebook {notebook}.",
        ],
        |draw| {
            let notebook = notebook(draw)?;
            edit(draw, Folder::Main, |note| note.notebook = notebook)
        },
    )
    .held_out(),
];

/// Wants a new note with this text, and the title of the slot `title`.
pub fn add(draw: &Draw, text: String) -> Option<()> {
    draw.change(|app: &mut Notes| _ = app.notes.add(titled(draw, text)))
}

/// The text of the note of the slot `note`, which the expert is told to copy.
pub fn copy_text(draw: &Draw) -> Option<String> {
    let (id, note) = some_note(draw, Folder::Main)?;
    Some(draw.copy::<Notes>(Page::Note(id), "text", &note.text))
}

fn titled(draw: &Draw, text: String) -> Note {
    Note { title: draw.text("title", &TITLES), text, ..Note::default() }
}

fn some_text(draw: &Draw) -> String {
    draw.text("text", &TEXTS)
}

fn some_note<'a>(draw: &Draw<'a>, folder: Folder) -> Option<(Id, &'a Note)> {
    let notes = draw.app::<Notes>().notes.iter().filter(|(_, note)| note.folder == folder);
    draw.named("note", notes, |(_, note)| note.title.clone())
}

fn notebook(draw: &Draw) -> Option<&'static str> {
    draw.one("notebook", &NOTEBOOKS[1..])
}

fn edit(draw: &Draw, folder: Folder, edit: impl FnOnce(&mut Note)) -> Option<()> {
    let (id, _) = some_note(draw, folder)?;
    draw.change(|app: &mut Notes| app.notes.edit(id, edit))
}
