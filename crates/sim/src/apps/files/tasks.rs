use super::file::File;
use super::folder::{KIND, LARGEST, NEWEST, OLDEST, SMALLEST};
use super::model::{Files, Page, split};
use crate::apps::prelude::*;

const NEW_NAMES: [&str; 8] = ["final", "draft_2", "keep_this", "for_review", "original", "shared", "latest", "spare"];
const NEW_FOLDERS: [&str; 8] = ["Archive", "Taxes", "To sort", "Projects", "Scans", "Old stuff", "School", "Shared"];
const ORDER_WORDINGS: [(&str, &str); 5] = [
    (NEWEST, "date, newest first"),
    (OLDEST, "date, oldest first"),
    (LARGEST, "size, largest first"),
    (SMALLEST, "size, smallest first"),
    (KIND, "type"),
];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "files.open_folder",
        &["[Open/Go to] the {folder} folder[/ in my files].", "Show me the files in {folder}."],
        |draw| draw.show::<Files>(Page::folder(folder(draw)?)),
    ),
    Template::new(
        "files.sort",
        &["Sort the files in {folder} by {order}.", "[Sort/Show] the {folder} folder by {order}."],
        |draw| {
            let (order, _) = draw.named("order", ORDER_WORDINGS, |(_, words)| *words)?;
            draw.show::<Files>(Page::Folder { path: folder(draw)?.to_owned(), order: Some(order) })
        },
    ),
    Template::new(
        "files.new_folder",
        &[
            "[Create/Make] a folder [called/named] \"{name}\" [in/inside] {folder}.",
            "In my files, add a new folder \"{name}\" to {folder}.",
        ],
        |draw| {
            let name = draw.text("name", &NEW_FOLDERS);
            if name.contains('/') {
                return draw.refuse("name", "has a slash");
            }
            let path = format!("{}/{name}", folder(draw)?);
            draw.change(|app: &mut Files| _ = app.folders.insert(path))
        },
    ),
    Template::new(
        "files.delete",
        &["[Delete/Remove] the file {file} [from/in] {folder}.", "Delete {file} from the {folder} folder."],
        |draw| edit(draw, &[file(draw, "file", folder(draw)?)?.0], |file| file.is_trashed = true),
    ),
    Template::new(
        "files.rename",
        &[
            "Rename the file {file} in {folder} to \"{name}\".",
            "In the {folder} folder, [rename/change the name of] {file} to \"{name}\".",
        ],
        |draw| {
            let (id, old) = file(draw, "file", folder(draw)?)?;
            let name = draw.text_with("name", |rng| format!("{}.{}", rng.pick(&NEW_NAMES), old.extension()));
            edit(draw, &[id], |file| file.name.clone_from(&name))
        },
    ),
    Template::new(
        "files.move",
        &[
            "Move the file {file} from {folder} to {destination}.",
            "Move {file} from the {folder} folder [to/into] {destination}.",
        ],
        |draw| {
            let path = folder(draw)?;
            shift(draw, path, &[file(draw, "file", path)?.0])
        },
    ),
    Template::new(
        "files.move_two",
        &[
            "Move the files {file} and {other} from {folder} to {destination}.",
            "Move both {file} and {other} from the {folder} folder [to/into] {destination}.",
        ],
        |draw| {
            let path = folder(draw)?;
            let (first, _) = file(draw, "file", path)?;
            let (second, _) = file(draw, "other", path).filter(|(id, _)| *id != first)?;
            shift(draw, path, &[first, second])
        },
    ),
    Template::new(
        "files.restore",
        &[
            "[Restore/Recover] the file {file} from the trash.",
            "I deleted the file {file} by mistake. [Restore it/Bring it back].",
        ],
        |draw| {
            let trashed = draw.app::<Files>().files.iter().filter(|(_, file)| file.is_trashed);
            let (id, _) = draw.named("file", trashed, |(_, file)| file.name.clone())?;
            edit(draw, &[id], |file| file.is_trashed = false)
        },
    ),
    Template::new(
        "files.ask_folder",
        &["Which folder is the file {file} in?", "[Find/Tell me] the folder that holds the file {file}."],
        |draw| {
            let app = draw.app::<Files>();
            let kept = app.files.iter().filter(|(_, file)| !file.is_trashed);
            let (id, file) = draw.named("file", kept, |(_, file)| file.name.clone())?;
            let names = app.folders.iter().map(|path| split(path).1);
            let answer = Answer::new(&file.folder).essence(split(&file.folder).1).rivals(names);
            draw.ask::<Files>(Page::Details(id), "location", answer)
        },
    ),
    Template::new(
        "files.delete_kind",
        &["[Delete/Remove] all the {kind} files in {folder}.", "Delete every {kind} file from the {folder} folder."],
        |draw| {
            let (app, path) = (draw.app::<Files>(), folder(draw)?);
            let kinds = ["pdf", "docx", "xlsx", "jpg", "png", "mp3", "zip"];
            let kind = draw.pick("kind", kinds, |kind| vec![kind.to_uppercase()])?;
            let files = app.files_in(path).into_iter();
            let ids: Vec<Id> = files.filter(|(_, file)| file.extension() == kind).map(|(id, _)| id).collect();
            // Where a folder inside holds such files too, it would be unclear whether they are meant.
            let is_deeper = |file: &File| split(&file.folder).0 == path && file.extension() == kind;
            if ids.len() < 2 || app.files.values().any(is_deeper) {
                return None;
            }
            edit(draw, &ids, |file| file.is_trashed = true)
        },
    )
    .held_out(),
    Template::new(
        "files.ask_size",
        &["How [big/large] is the file {file} in {folder}?", "What is the size of {file} in the {folder} folder?"],
        |draw| {
            let (id, file) = file(draw, "file", folder(draw)?)?;
            draw.ask::<Files>(Page::Details(id), "size", Answer::new(file.size_label()))
        },
    )
    .held_out(),
];

/// The path of the slot `folder`.
fn folder<'a>(draw: &Draw<'a>) -> Option<&'a str> {
    draw.named("folder", draw.app::<Files>().folders.iter().map(String::as_str), |path| *path)
}

fn file<'a>(draw: &Draw<'a>, slot: &'static str, path: &str) -> Option<(Id, &'a File)> {
    draw.named(slot, draw.app::<Files>().files_in(path), |(_, file)| file.name.clone())
}

/// Wants the files moved out of `path`, to the slot `destination`.
fn shift(draw: &Draw, path: &str, ids: &[Id]) -> Option<()> {
    let others = draw.app::<Files>().folders.iter().filter(|other| *other != path);
    let destination = draw.named("destination", others, |path| *path)?;
    edit(draw, ids, |file| file.folder.clone_from(destination))
}

fn edit(draw: &Draw, ids: &[Id], edit: impl Fn(&mut File)) -> Option<()> {
    draw.change(|app: &mut Files| ids.iter().for_each(|&id| app.files.edit(id, &edit)))
}
