//! The value that a row of the menu starts with, and its look.

use super::menu::{self, Entry, Kind};
use super::model::{Page, Settings};
use crate::apps::prelude::*;
use crate::kit::Colour;
use crate::os::Context;
use crate::ui::{COLOURS, Value, colour};

pub const ACCENTS: &[&str] = COLOURS.split_at(6).0;
/// A slider's stop is worth this many percent.
pub const PERCENT_A_STOP: i32 = 10;
const LAST_STOP: i32 = 100 / PERCENT_A_STOP;

impl Entry {
    /// What other phones call it.
    pub const fn or(self, title: &'static str) -> Self {
        Self { titles: [self.titles[0], title], ..self }
    }

    pub const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub fn title(&self, ui: &Ui<Settings>) -> &'static str {
        ui.word(self.titles)
    }

    pub fn first_value(&self, rng: &Rng) -> Option<Value> {
        Some(match self.kind {
            Kind::Heading | Kind::Link(..) => return None,
            Kind::Switch(chance) => rng.bernoulli(chance).into(),
            Kind::Locked => false.into(),
            Kind::Slider(_) => (rng.randint(2..=9) as i32).into(),
            Kind::Dialog(options) | Kind::Radios(options) | Kind::Name(options) => rng.pick(options).into(),
            Kind::Swatches => rng.pick(ACCENTS).into(),
            Kind::Fact(make) => make(rng).into(),
        })
    }

    pub fn view(&self, app: &Settings, ui: &Ui<Settings>) -> View {
        let (key, title) = (self.key, self.title(ui));
        let row = Row::new(title).summary(self.summary);
        let text = || app.values[key].to_string();
        let choice = |options| ui.choice::<&str>(key, options, &text(), setter(key));
        match self.kind {
            Kind::Heading => ui.section(title),
            Kind::Link(page, icon) => ui.link(key, page).row(link_row(app, row, page, icon, ui)),
            Kind::Switch(_) => ui.toggle(key, app.is_on(key), setter(key)).switch_row(row),
            Kind::Locked => ui.toggle(key, false, setter(key)).enabled(false).switch_row(row),
            Kind::Slider(icon) => {
                let stop = if let Value::Number(stop) = app.values[key] { stop } else { 0 };
                let row = row.icon(icon).trailing(ui.theme.note(&format!("{}%", stop * PERCENT_A_STOP)).id("level"));
                ui.number(key, 0..=LAST_STOP, stop, setter(key)).slider(row, title)
            }
            Kind::Dialog(options) => choice(options).value_row(row),
            Kind::Radios(options) => choice(options).radios(),
            Kind::Swatches => {
                View::column([preview(colour(&text()), ui), ui.section(title), choice(ACCENTS).swatches()]).wide()
            }
            Kind::Name(_) => ui.prompt(key, &text(), setter(key)).value_row(row),
            Kind::Fact(_) => ui.fact_row(key, row.summary(text())),
        }
    }
}

fn setter<V: Into<Value>>(key: &'static str) -> impl Fn(&mut Context<Settings>, V) + Send {
    move |cx, value| cx.app.set(key, value)
}

/// A link to a page of radio buttons says which one is chosen.
fn link_row(app: &Settings, mut row: Row, page: Page, icon: &str, ui: &Ui<Settings>) -> Row {
    if let Some(radios) = menu::on(page).find(|entry| matches!(entry.kind, Kind::Radios(_))) {
        row = row.summary(app.values[radios.key].to_string());
    }
    if icon.is_empty() { row } else { row.leading(ui.theme.icon(icon, ui.theme.accent).id("android:id/icon")) }
}

/// A small home screen in the accent colour.
fn preview(accent: Colour, ui: &Ui<Settings>) -> View {
    let icons = View::row(["call", "chat", "photo_camera"].map(|name| ui.theme.plate(name, 28.0, accent))).gap(8.0);
    let screen = View::column([icons.silent()]).class(View::IMAGE).described("Home screen preview");
    let screen = screen.width(124.0).height(200.0).padding(0.0, 14.0).gravity(0.5, 1.0).radius(16.0);
    View::stack([screen.fill(accent.towards(ui.theme.background, 0.7))]).id("preview").wide().padding(0.0, 12.0)
}
