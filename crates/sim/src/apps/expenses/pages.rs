use std::cmp::Reverse;

use super::model::{CATEGORIES, Expense, Expenses, Page};
use super::money::{self, dollars};
use crate::apps::prelude::*;
use crate::kit::Length;
use crate::os::dates;

pub fn list(app: &Expenses, ui: &Ui<Expenses>) -> Scaffold {
    let (theme, query) = (&ui.theme, ui.draft.query.trim().to_lowercase());
    let mut expenses = app.expenses.sorted_by(|expense| Reverse(expense.date));
    expenses.retain(|(_, it)| [&it.merchant, it.category].iter().any(|words| words.to_lowercase().contains(&query)));
    let row = |&(id, expense): &(Id, &Expense)| {
        let right = View::column([theme.text(&dollars(expense.cents)).bold(), theme.note(status(expense))]);
        let row =
            Row::new(&expense.merchant).summary(format!("{} · {}", expense.date.strftime("%b %-d"), expense.category));
        [ui.link(("expense", id), Page::Details(id)).row(row.trailing(right.gravity(1.0, 0.0))), theme.divider()]
    };
    let nothing = expenses.is_empty().then(|| ui.empty("receipt", "No expenses found"));
    let add = ui.press("add", |cx| {
        (cx.draft.expense, cx.draft.amount) = (Expense::blank(cx.today), String::new());
        cx.open(Page::Editor(None));
    });
    let buttons = [
        add.button(ui.word(["New expense", "Add expense"])).wide(),
        ui.link("report", Page::Report).outlined_button(ui.word(["Report", "Summary"]), Some("bar_chart")).wide(),
    ];
    Scaffold::new("Coinwren", web_view(ui.list("expense_table", expenses.iter().flat_map(row).chain(nothing))))
        .header(theme.inset(View::row(buttons).wide().gap(12.0)))
        .header(ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search expenses"))
}

pub fn report(app: &Expenses, ui: &Ui<Expenses>) -> Scaffold {
    let (theme, all) = (&ui.theme, app.total(|_| true));
    let category = |(at, name): (usize, &str)| {
        let cents = app.total(|expense| expense.category == name);
        let line = View::row([theme.text(name).wide(), ui.fact(("total", at), theme.text(&dollars(cents)).bold())]);
        let bar = View::shape(Length::Dp(280.0 * cents as f32 / all.max(1) as f32), Length::Dp(8.0)).fill(theme.accent);
        View::column([line.wide(), bar]).wide().gap(6.0).padding(theme.margin, 10.0)
    };
    let sums = [
        ui.fact_row("all", Row::new("All expenses").summary(dollars(all))),
        ui.fact_row("unsubmitted", Row::new("Not submitted").summary(dollars(app.total(|it| !it.is_submitted)))),
    ];
    let head = [theme.card(vec![View::row(sums).wide()]), ui.section("By category")];
    let categories = ui.shuffled(CATEGORIES.into_iter().enumerate().map(category).collect());
    Scaffold::new("Spending report", web_view(ui.form(head.into_iter().chain(categories))))
}

pub fn details(id: Id, expense: &Expense, ui: &Ui<Expenses>) -> Scaffold {
    let facts = [
        ("amount", "Amount", dollars(expense.cents)),
        ("date", "Date", dates::day_label(expense.date)),
        ("category", "Category", expense.category.to_owned()),
        ("billable", "Billable to client", if expense.is_billable { "Yes" } else { "No" }.to_owned()),
        ("status", "Status", status(expense).to_owned()),
    ];
    let facts = facts.map(|(key, caption, value)| ui.fact_row(key, Row::new(caption).summary(value)));

    let edited = expense.clone();
    let edit = ui.press("edit", move |cx| {
        (cx.draft.expense, cx.draft.amount) = (edited.clone(), money::plain(edited.cents));
        cx.open(Page::Editor(Some(id)));
    });
    let delete = ui.confirm("delete", "Delete this expense?", "Delete", move |cx| {
        cx.app.expenses.remove(id);
        cx.toast("Expense deleted");
    });
    let submit =
        ui.toggle("submit", expense.is_submitted, move |cx, on| cx.app.expenses.edit(id, |it| it.is_submitted = on));
    let submit =
        submit.button(if expense.is_submitted { "Withdraw" } else { ui.word(["Submit", "Submit for approval"]) });
    let buttons =
        [edit.outlined_button("Edit", Some("edit")).wide(), delete.outlined_button("Delete", Some("delete")).wide()];
    let rows = [
        ui.theme.heading(&expense.merchant, 24.0),
        ui.theme.inset(View::row(buttons).wide().gap(12.0)),
        ui.theme.card(ui.grid(2, facts)),
        ui.theme.inset(submit.wide()),
    ];
    Scaffold::new("Expense", web_view(ui.form(rows)))
}

pub fn editor(id: Option<Id>, ui: &Ui<Expenses>) -> Scaffold {
    let (expense, cents) = (&ui.draft.expense, money::parse(&ui.draft.amount));
    let save = ui.press("save", move |cx| {
        let saved = cx.app.expenses.save(id, Expense { cents: cents.unwrap_or_default(), ..cx.draft.expense.clone() });
        if id.is_some() {
            cx.close()
        } else {
            cx.replace(Page::Details(saved))
        }
        cx.toast("Expense saved");
    });
    let save = save.enabled(cents.is_some() && !expense.merchant.trim().is_empty());
    let rows = [
        ui.field("merchant", &expense.merchant, |cx, text| cx.draft.expense.merchant = text)
            .input(ui.word(["Merchant", "Paid to"])),
        ui.field("amount", &ui.draft.amount, |cx, text| cx.draft.amount = text).input("Amount (USD)"),
        ui.choice("category", &CATEGORIES, expense.category, |cx, category| cx.draft.expense.category = category)
            .value_row(Row::new("Category").trailing(ui.theme.icon("arrow_drop_down", ui.theme.ink))),
        ui.date("date", expense.date, |cx, date| cx.draft.expense.date = date)
            .value_row(Row::new("Date").trailing(ui.theme.icon("event", ui.theme.ink))),
        ui.toggle("billable", expense.is_billable, |cx, on| cx.draft.expense.is_billable = on)
            .check_row(Row::new("Billable to client")),
        ui.theme.inset(save.button(ui.word(["Save", "Save expense"])).wide()),
    ];
    Scaffold::new(if id.is_some() { "Edit expense" } else { "New expense" }, web_view(ui.form(rows))).editor()
}

fn status(expense: &Expense) -> &'static str {
    if expense.is_submitted { "Submitted" } else { "Not submitted" }
}

/// In a web app, what scrolls is the web view itself.
fn web_view(scroller: View) -> View {
    scroller.class("android.webkit.WebView")
}
