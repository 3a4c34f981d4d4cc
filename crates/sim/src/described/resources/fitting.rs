//! The screens as one tree that keeps to the limits of an app's file, with no screen lost.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::take;

use super::joining::Tops;
use super::row::{Control, Label, Row, label};
use super::screen::Screen;
use super::text::numbered;

const DEEPEST: usize = 8;
const MOST_ROWS: usize = 200;
/// What stays on a page that is too long. That leaves room for the further pages of the largest app.
const KEPT_ROWS: usize = 150;

pub fn tree(mut screens: Vec<Screen>, tops: Tops) -> Vec<Row> {
    let mut rows = tops.main.map(|main| take(&mut screens[main].rows)).unwrap_or_default();
    rows.extend(tops.others.into_iter().map(|at| Row { opens: Some(at), ..Row::default() }));
    let mut fitter = Fitter { screens, at_root: VecDeque::new() };
    fitter.at_root = fitter.opened(rows).into();

    let mut rows = Vec::new();
    while let Some(row) = fitter.at_root.pop_front() {
        // A late row may yet move down to a further page.
        let depth = usize::from(rows.len() >= KEPT_ROWS);
        rows.extend(fitter.fitted(row, depth));
    }
    paged(distinct(rows))
}

struct Fitter {
    screens: Vec<Screen>,
    /// The rows of the first page that are still to be fitted. Groups that lie too deep join them.
    at_root: VecDeque<Row>,
}

impl Fitter {
    /// Gives rows the screens that they open, and drops those that cannot be shown.
    fn opened(&mut self, mut rows: Vec<Row>) -> Vec<Row> {
        for row in &mut rows {
            let Some(screen) = row.opens.take().map(|at| &mut self.screens[at]) else { continue };
            row.title.get_or_insert_with(|| screen.title_or_name());
            (row.control, row.rows) = (Control::Page, take(&mut screen.rows));
        }
        rows.retain(|row| row.title.is_some());
        rows
    }

    fn fitted(&mut self, mut row: Row, depth: usize) -> Option<Row> {
        if depth == DEEPEST && !row.rows.is_empty() {
            self.at_root.push_back(Row { control: Control::Page, ..row });
            return None;
        }
        let rows = paged(distinct(self.opened(take(&mut row.rows))));
        row.rows = rows.into_iter().filter_map(|row| self.fitted(row, depth + 1)).collect();
        (row.control != Control::Category || !row.rows.is_empty()).then_some(row)
    }
}

/// Of equal preferences the code shows one, so one is kept. Others that share a title are numbered.
fn distinct(mut rows: Vec<Row>) -> Vec<Row> {
    let folded = |row: &Row| row.title.clone().unwrap_or_default().map(|title| title.to_lowercase());
    let is_group = |row: &Row| matches!(row.control, Control::Page | Control::Category);
    let pages: HashSet<Label> = rows.iter().filter(|row| row.control == Control::Page).map(folded).collect();
    let mut seen = HashSet::new();
    rows.retain(|row| {
        let is_shadow = row.control == Control::Link && pages.contains(&folded(row));
        is_group(row) || !is_shadow && seen.insert((folded(row), std::mem::discriminant(&row.control)))
    });
    number_equal_titles(&mut rows);
    rows
}

fn number_equal_titles(rows: &mut [Row]) {
    for side in 0..2 {
        let (mut taken, mut last_numbers) = (HashSet::new(), HashMap::new());
        for title in rows.iter_mut().filter_map(|row| row.title.as_mut()).map(|title| &mut title[side]) {
            let own = title.clone();
            let number = last_numbers.entry(own.to_lowercase()).or_insert(1);
            while !taken.insert(title.to_lowercase()) {
                *number += 1;
                *title = numbered(&own, *number);
            }
        }
    }
}

fn paged(mut rows: Vec<Row>) -> Vec<Row> {
    if rows.len() > MOST_ROWS {
        let mut rest = rows.split_off(KEPT_ROWS).into_iter().peekable();
        while rest.peek().is_some() {
            rows.push(Row::new(label("More", "更多"), Control::Page, rest.by_ref().take(MOST_ROWS).collect()));
        }
        number_equal_titles(&mut rows);
    }
    rows
}
