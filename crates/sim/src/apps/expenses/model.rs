//! The app's data, its pages and its unsaved state.

use crate::apps::prelude::*;
use crate::os::dates::Date;

pub const CATEGORIES: [&str; 6] = ["Other", "Meals", "Travel", "Lodging", "Supplies", "Software"];

#[derive(Clone, Debug, PartialEq)]
pub struct Expenses {
    pub expenses: Records<Expense>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expense {
    pub merchant: String,
    pub cents: u32,
    pub category: &'static str,
    pub date: Date,
    pub is_billable: bool,
    pub is_submitted: bool,
}

impl Expense {
    /// What the form for a new one starts with.
    pub fn blank(today: Date) -> Self {
        Self { category: CATEGORIES[0], date: today, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    List,
    Report,
    Details(Id),
    /// `None` for a new expense.
    Editor(Option<Id>),
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    pub expense: Expense,
    /// As it was typed, which may be no number yet.
    pub amount: String,
}

impl Expenses {
    /// In cents, of the expenses that count.
    pub fn total(&self, counts: impl Fn(&Expense) -> bool) -> u64 {
        self.expenses.values().filter(|expense| counts(expense)).map(|expense| u64::from(expense.cents)).sum()
    }
}
