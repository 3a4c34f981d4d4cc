//! How two states of the apps' data differ, in words that name the record and the field.

use tapwright_agent::CauseKind;

use crate::os::{Entry, World};

/// From one state of an app to another.
enum Difference<'a> {
    Added(&'a Entry),
    Removed(&'a Entry),
    Field { entry: &'a Entry, other: &'a Entry, field: &'static str, from: &'a str, to: &'a str },
}

/// Something that is not as the task wants it.
pub struct Mismatch {
    pub text: String,
    pub kind: CauseKind,
}

/// What has happened to the data between `start` and `now`.
pub fn changes(start: &World, now: &World) -> Vec<String> {
    let mut changes = Vec::new();
    for app in (0..now.0.len()).filter(|&app| !now.0[app].program.has_data_of(&start.0[app].program)) {
        let (name, [before, after]) = (now.0[app].info.name, [start, now].map(|world| world.0[app].program.entries()));
        let differences = differences(&before, &after, &before);
        changes.extend(differences.is_empty().then(|| format!("{name}: the order of its records changed")));
        changes.extend(differences.iter().map(|difference| match difference {
            Difference::Added(entry) => format!("{name}: {} was added{}", title(entry), details(entry)),
            Difference::Removed(entry) => format!("{name}: {} was deleted", title(entry)),
            Difference::Field { entry, field, from, to, .. } => {
                format!("{name}: {} changed from \"{from}\" to \"{to}\"", subject(entry, field))
            }
        }));
    }
    changes
}

/// Where the data of `app` is not as in `wanted`.
pub fn mismatches(app: usize, [start, wanted, now]: [&World; 3]) -> Vec<Mismatch> {
    let name = now.0[app].info.name;
    let [start, wanted, found] = [start, wanted, now].map(|world| world.0[app].program.entries());
    let original = |entry: &Entry| start.iter().find(|it| is_same_thing(it, entry));
    let mismatch = |difference: &Difference| {
        let (text, kind) = match *difference {
            Difference::Added(entry) if original(entry).is_some() => {
                (format!("{} is still there, and was to be deleted", title(entry)), CauseKind::NotDone)
            }
            Difference::Added(entry) => (format!("{} was added", title(entry)), CauseKind::Damage),
            Difference::Removed(entry) if original(entry).is_some() => {
                (format!("{} was deleted", title(entry)), CauseKind::Damage)
            }
            Difference::Removed(entry) => {
                (format!("there is no {}{}", title(entry), details(entry)), CauseKind::NotDone)
            }
            Difference::Field { entry, other, field, from: wanted, to: found } => {
                let kind = match original(entry).map(|it| value(it, field)) {
                    Some(first) if first == wanted => CauseKind::Damage,
                    Some(first) if first == found => CauseKind::NotDone,
                    _ => CauseKind::WrongValue,
                };
                (format!("{} is \"{found}\", and should be \"{wanted}\"", subject(other, field)), kind)
            }
        };
        let remark = if kind == CauseKind::Damage { ", a change that the task does not ask for" } else { "" };
        Mismatch { text: format!("{name}: {text}{remark}"), kind }
    };
    match differences(&wanted, &found, &start).as_slice() {
        // Entries say nothing of order, which counts for the messages of a chat.
        [] => {
            vec![Mismatch { text: format!("{name}: the order of its records is wrong"), kind: CauseKind::WrongValue }]
        }
        differences => differences.iter().map(mismatch).collect(),
    }
}

type IsPair<'a> = &'a dyn Fn(&Entry, &Entry) -> bool;

/// Ids mean the same in two states only for the records that were there at the `start`.
fn differences<'a>(from: &'a [Entry], to: &'a [Entry], start: &[Entry]) -> Vec<Difference<'a>> {
    let is_new = |entry: &Entry| !start.iter().any(|it| is_same_thing(it, entry));
    let is_equal = |a: &Entry, b: &Entry| (&a.name, &a.fields) == (&b.name, &b.fields);
    let rules: [IsPair; 6] = [
        &|a, b| a == b,
        &is_equal,
        &|a, b| !is_new(a) && is_same_thing(a, b),
        &|a, b| is_new(a) && is_new(b) && a.name == b.name,
        &|a, b| is_new(a) && is_new(b) && a.fields.iter().filter(|field| !b.fields.contains(field)).count() <= 1,
        &|a, b| is_new(a) && is_new(b),
    ];
    let (mut removed, mut added, mut differences) = (Vec::from_iter(from), Vec::from_iter(to), Vec::new());
    for is_pair in rules {
        removed.retain(|&entry| {
            let Some(at) = added.iter().position(|it| it.kind == entry.kind && is_pair(entry, it)) else { return true };
            let other = added.remove(at);
            let others = other.fields.iter().filter(|(field, _)| entry.fields.iter().all(|it| it.0 != *field));
            // A name that repeats a field is told of as that field.
            let name = (![entry, other].into_iter().all(has_name_as_field)).then_some(NAME);
            for field in name.into_iter().chain(entry.fields.iter().chain(others).map(|(field, _)| *field)) {
                let (from, to) = (value(entry, field), value(other, field));
                differences.extend((from != to).then_some(Difference::Field { entry, other, field, from, to }));
            }
            false
        });
    }
    differences.extend(removed.into_iter().map(Difference::Removed).chain(added.into_iter().map(Difference::Added)));
    differences
}

/// Stands for an entry's own name among its fields.
const NAME: &str = "its name";

fn value<'a>(entry: &'a Entry, field: &str) -> &'a str {
    let named = || entry.fields.iter().find(|(name, _)| *name == field).map_or("", |(_, value)| value);
    if field == NAME { &entry.name } else { named() }
}

fn has_name_as_field(entry: &Entry) -> bool {
    entry.fields.iter().any(|(_, value)| *value == entry.name)
}

fn is_same_thing(a: &Entry, b: &Entry) -> bool {
    a.kind == b.kind && a.id == b.id && (a.id.is_some() || a.name == b.name)
}

fn title(entry: &Entry) -> String {
    format!("{} \"{}\"", entry.kind, entry.name)
}

fn subject(entry: &Entry, field: &str) -> String {
    if field.is_empty() { title(entry) } else { format!("{}: {field}", title(entry)) }
}

fn details(entry: &Entry) -> String {
    let set = entry.fields.iter().filter(|(_, value)| !matches!(value.as_str(), "" | "no") && *value != entry.name);
    let fields = Vec::from_iter(set.map(|(field, value)| format!("{field} \"{value}\"")));
    if fields.is_empty() { String::new() } else { format!(" with {}", fields.join(", ")) }
}
