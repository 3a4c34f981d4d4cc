//! The app's data as people would name it.

use super::Expenses;
use super::money::dollars;
use crate::os::Entry;
use crate::os::dates::day_label;

pub fn of(app: &Expenses) -> Vec<Entry> {
    let expenses = app.expenses.iter().map(|(id, expense)| {
        Entry::record("expense", id, &expense.merchant)
            .field("merchant", &expense.merchant)
            .field("amount", dollars(expense.cents))
            .field("category", expense.category)
            .field("date", day_label(expense.date))
            .flag("billable", expense.is_billable)
            .flag("submitted", expense.is_submitted)
    });
    expenses.collect()
}
