//! The grid of a month's days.

use tapwright_agent::Direction;

use super::agenda;
use super::model::{Calendar, Page};
use crate::apps::prelude::*;
use crate::kit::Length;
use crate::os::dates::Date;
use crate::os::{Context, dates};
use crate::ui::colour;

const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

pub fn page(app: &Calendar, ui: &Ui<Calendar>) -> Scaffold {
    let (theme, month) = (&ui.theme, ui.draft.month);
    let months = View::row([
        ui.press("previous", turn_back).icon("chevron_left", "Previous month"),
        theme.text(&month.strftime("%B %Y").to_string()).bold().id("month_name").wide().gravity(0.5, 0.5),
        ui.press("next", turn_on).icon("chevron_right", "Next month"),
    ]);
    let weekdays = WEEKDAYS.map(|name| theme.note(name).gravity(0.5, 0.5).height(28.0));
    let blanks = (0..month.weekday().to_sunday_zero_offset()).map(|_| View::shape(Length::Fill, Length::Wrap));
    let days = (0..month.days_in_month()).map(|days| cell(app, dates::after(month, days.into()), ui));
    let grid = View::column(ui.grid(7, weekdays.into_iter().chain(blanks).chain(days)));
    let swipes = ui.swipes("months", |cx, direction| match direction {
        Direction::Left => turn_on(cx),
        Direction::Right => turn_back(cx),
        _ => {}
    });
    let today = ui.press("today", |cx| cx.draft.month = cx.today.first_of_month());
    Scaffold::new("Month", swipes.over(grid.id("month_grid").wide().tall().padding(8.0, 0.0)))
        .header(months.wide().padding(8.0, 0.0))
        .action(today.icon("today", "Jump to today"))
        .fab(agenda::add_button(ui.today, ui))
}

fn turn_back(cx: &mut Context<Calendar>) {
    cx.draft.month = dates::after(cx.draft.month, -1).first_of_month();
}

fn turn_on(cx: &mut Context<Calendar>) {
    cx.draft.month = dates::after(cx.draft.month.last_of_month(), 1);
}

/// A day's number over a dot for each of its first events.
fn cell(app: &Calendar, date: Date, ui: &Ui<Calendar>) -> View {
    let (theme, events, is_today) = (&ui.theme, app.on(date), date == ui.today);
    let number = View::label(&date.day().to_string(), 15.0, if is_today { theme.accent.ink() } else { theme.ink });
    let mut disc = View::stack([number]).square(32.0).round().nodeless();
    disc.fill = is_today.then_some(theme.accent);
    let dot = |name| View::shape(Length::Dp(6.0), Length::Dp(6.0)).fill(colour(name)).round();
    let dots = View::row(events.iter().take(4).map(|(_, event)| dot(event.colour))).gap(2.0).silent();
    // Six weeks fit between the bars and the floating button.
    let height = (ui.system.config.display.height() - 310.0) / 6.0;
    let cell = View::column([disc, dots]).height(height).gravity(0.5, 0.0).gap(2.0);
    let cell = cell.described(date.strftime("%A, %B %-d").to_string());
    ui.link(("day", date.day() as usize), Page::Day(date)).on(cell)
}
