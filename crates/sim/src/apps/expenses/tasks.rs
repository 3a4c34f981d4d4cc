use super::model::{CATEGORIES, Expense, Expenses, Page};
use super::money::{self, dollars};
use crate::apps::prelude::*;
use crate::tasks::free_text::{Shape, without_currency};

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "expenses.add",
        &[
            "[Add/Log/Record] an expense of {amount} at {merchant} under {category}.",
            "I spent {amount} at {merchant} today. Log it as an expense in the category {category}.",
        ],
        |draw| add(draw, purchase(draw)?),
    ),
    Template::new(
        "expenses.add_in_full",
        &[
            "[Add/Log] a billable expense of {amount} at {merchant} on {date} under {category}.",
            "On {date} I paid {amount} to {merchant}. Record the expense under {category} and mark it as billable.",
        ],
        |draw| add(draw, Expense { date: draw.date("date", -35..=-1)?, is_billable: true, ..purchase(draw)? }),
    ),
    Template::new(
        "expenses.delete",
        &["[Delete/Remove] the {merchant} expense.", "[Delete/Remove] my expense from {merchant}[ in Coinwren/]."],
        |draw| {
            let (id, _) = expense(draw)?;
            draw.change(|app: &mut Expenses| app.expenses.remove(id))
        },
    ),
    Template::new(
        "expenses.submit",
        &["Submit the {merchant} expense[ for approval/].", "Send my expense from {merchant} for approval."],
        |draw| edit(draw, expense(draw)?.0, |expense| expense.is_submitted = true),
    ),
    Template::new(
        "expenses.change_amount",
        &[
            "[Change/Correct/Update] the amount of the {merchant} expense to {amount}.",
            "The expense from {merchant} should be {amount}. Fix it.",
        ],
        |draw| {
            let ((id, _), cents) = (expense(draw)?, amount(draw)?);
            edit(draw, id, |expense| expense.cents = cents)
        },
    ),
    Template::new(
        "expenses.ask_amount",
        &["How much was [the/my] {merchant} expense?", "What is the amount of my expense from {merchant}?"],
        |draw| {
            let (id, expense) = expense(draw)?;
            draw.ask::<Expenses>(Page::Details(id), "amount", Answer::new(dollars(expense.cents)))
        },
    ),
    Template::new(
        "expenses.ask_total",
        &[
            "What is the total of my expenses [under/in the category] {category}?",
            "How much have I spent on {category} according to my expense report?",
        ],
        |draw| {
            let at = category(draw)?;
            let cents = draw.app::<Expenses>().total(|expense| expense.category == CATEGORIES[at]);
            draw.ask::<Expenses>(Page::Report, ("total", at), Answer::new(dollars(Some(cents).filter(|&it| it > 0)?)))
        },
    ),
];

/// The expense of the slot `merchant`.
fn expense<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Expense)> {
    draw.named("merchant", draw.app::<Expenses>().expenses.iter(), |(_, expense)| expense.merchant.clone())
}

/// A new expense of today, from the slots `merchant`, `amount` and `category`.
fn purchase(draw: &Draw) -> Option<Expense> {
    const MERCHANTS: [&str; 8] = [
        "Tolliver's",
        "Umber Depot",
        "Vesper Trading",
        "Wickham Brothers",
        "Yarrow Place",
        "Zinnia Central",
        "Tarn Outlet",
        "Wrenfield",
    ];
    let (category, cents) = (CATEGORIES[category(draw)?], amount(draw)?);
    Some(Expense { merchant: draw.text("merchant", &MERCHANTS), cents, category, ..Expense::blank(draw.today) })
}

/// The slot `amount`, in cents.
fn amount(draw: &Draw) -> Option<u32> {
    let amount = draw.shaped("amount", Shape::Amount, |rng| match rng.bernoulli(0.3) {
        true => format!("${}", rng.randint(5..=240)),
        false => dollars(rng.randint(350..=24000) as u32),
    });
    let cents = money::parse(without_currency(&amount)).or_else(|| draw.refuse("amount", "is zero or too large"))?;
    draw.resolve(dollars(cents));
    Some(cents)
}

/// The slot `category`, as a position in [`CATEGORIES`]. It is never the one that the form starts with.
fn category(draw: &Draw) -> Option<usize> {
    draw.pick("category", 1..CATEGORIES.len(), |&at| vec![CATEGORIES[at].to_owned(), CATEGORIES[at].to_lowercase()])
}

fn add(draw: &Draw, expense: Expense) -> Option<()> {
    draw.change(|app: &mut Expenses| _ = app.expenses.add(expense))
}

fn edit(draw: &Draw, id: Id, edit: impl FnOnce(&mut Expense)) -> Option<()> {
    draw.change(|app: &mut Expenses| app.expenses.edit(id, edit))
}
