use super::model::{Item, LISTS, PRIORITIES, Page, Todo};
use crate::apps::prelude::*;
use crate::os::dates;

#[rustfmt::skip]
const NEW_TITLES: [&str; 12] = [
    "Pay the water bill", "Sharpen the knives", "Print the handouts", "Pump up the tires", "Frame the poster",
    "Check the smoke detector", "Mend the fence", "Proofread the report", "Wrap the presents", "Label the boxes",
    "Descale the kettle", "Rake the leaves",
];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "todo.add",
        &["[Add/Create] a [task/to-do] [called/named] \"{title}\".", "Add \"{title}\" to my [tasks/to-do list]."],
        |draw| add(draw, Item { title: draw.text("title", &NEW_TITLES), ..Item::default() }),
    ),
    Template::new(
        "todo.add_in_full",
        &[
            "Add the task \"{title}\" to my {list} list, due on {date}, with {priority} priority.",
            "[Create/Add] a {priority} priority task \"{title}\" in the {list} list. It is due on {date}.",
        ],
        |draw| {
            let (title, list) = (draw.text("title", &NEW_TITLES), draw.one("list", &LISTS[1..])?);
            let (due, priority) = (Some(draw.date("date", 1..=60)?), priority(draw)?);
            add(draw, Item { title, list, due, priority, ..Item::default() })
        },
    ),
    Template::new(
        "todo.complete",
        &[
            "Mark the task \"{task}\" as [done/completed].",
            "[Complete/Check off] the task \"{task}\".",
            "Check \"{task}\" off my to-do list.",
        ],
        |draw| edit(draw, |item| item.is_done = true),
    ),
    Template::new(
        "todo.delete",
        &["[Delete/Remove] the task \"{task}\".", "Delete \"{task}\" from my [tasks/to-do list]."],
        |draw| {
            let (id, _) = open_item(draw)?;
            draw.change(|app: &mut Todo| app.items.remove(id))
        },
    ),
    Template::new(
        "todo.prioritise",
        &[
            "[Set/Change] the priority of the task \"{task}\" to {priority}.",
            "Give the task \"{task}\" {priority} priority.",
        ],
        |draw| {
            let priority = priority(draw)?;
            edit(draw, |item| item.priority = priority)
        },
    ),
    Template::new(
        "todo.reschedule",
        &["[Set/Change] the due date of the task \"{task}\" to {date}.", "Make the task \"{task}\" due on {date}."],
        |draw| {
            let due = draw.date("date", 1..=60)?;
            edit(draw, |item| item.due = Some(due))
        },
    ),
    Template::new(
        "todo.ask_due",
        &["On what date is the task \"{task}\" due?", "[Find/Tell me] the due date of the task \"{task}\"."],
        |draw| {
            let (id, item) = open_item(draw)?;
            let answer = Answer::new(dates::day_label(item.due?)).essence(item.due?.strftime("%b %-d"));
            draw.ask::<Todo>(Page::Details(id), "due", answer)
        },
    ),
];

/// The item of the slot `task`, which is not done yet.
fn open_item<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Item)> {
    draw.named("task", draw.app::<Todo>().items.iter().filter(|(_, item)| !item.is_done), |(_, item)| {
        item.title.clone()
    })
}

fn priority(draw: &Draw) -> Option<&'static str> {
    draw.pick("priority", PRIORITIES[1..].iter().copied(), |priority| vec![priority.to_lowercase()])
}

fn add(draw: &Draw, item: Item) -> Option<()> {
    draw.change(|app: &mut Todo| _ = app.items.add(item))
}

fn edit(draw: &Draw, edit: impl FnOnce(&mut Item)) -> Option<()> {
    let (id, _) = open_item(draw)?;
    draw.change(|app: &mut Todo| app.items.edit(id, edit))
}
