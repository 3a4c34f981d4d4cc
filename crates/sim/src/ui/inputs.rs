//! The looks of fields, choices and numbers.

use std::ops::RangeInclusive;

use super::{Handle, Kind, Overlay, Row, Touch, Value};
use crate::kit::{Colour, Length, Toggle, View};

/// The options that [`Handle::swatches`] can show.
pub const COLOURS: [&str; 7] = ["red", "orange", "yellow", "green", "blue", "purple", "grey"];

/// The colour of one of [`COLOURS`]; grey for any other name.
pub fn colour(name: &str) -> Colour {
    Colour(match name {
        "red" => [220, 50, 47],
        "orange" => [245, 140, 30],
        "yellow" => [248, 215, 50],
        "green" => [56, 165, 80],
        "blue" => [40, 115, 230],
        "purple" => [145, 65, 200],
        _ => [140, 140, 140],
    })
}

impl Handle<'_> {
    /// A field with no margins, which shows `hint` while it is empty.
    pub fn bare_input(self, hint: &str) -> View {
        let mut field = self.theme().field(hint, &self.value().to_string());
        hint.clone_into(&mut field.hint);
        if self.composer.system.top().focus == Some(self.key) {
            field.flags.focused = true;
            field.outline = Some(self.theme().accent);
        }
        let menu = Touch::Show(Overlay::TextMenu(self.key));
        self.composer.mark(self.on(field), |hotspot| hotspot.hold = Some(menu))
    }

    /// A field of a form. Once it has text, its label moves above it.
    pub fn input(self, label: &str) -> View {
        self.labelled(label, self.bare_input(label))
    }

    /// A field of a form, for several lines.
    pub fn text_area(self, label: &str) -> View {
        let mut field = self.bare_input(label).height(130.0).padding(12.0, 12.0).gravity(0.0, 0.0);
        field.children = field.children.into_iter().map(|text| text.max_lines(5)).collect();
        self.labelled(label, field.radius(self.theme().radius.min(12.0)))
    }

    fn labelled(self, label: &str, field: View) -> View {
        let caption = (self.value() != "".into()).then(|| View::label(label, 12.0, self.theme().faint_ink));
        let caption = View::row(caption).height(18.0).padding(12.0, 0.0).nodeless();
        View::column([caption, View::stack([field]).wide()]).wide().padding(self.theme().margin, 3.0)
    }

    /// A field with a magnifying glass, and a button that clears it.
    pub fn search_box(self, hint: &str) -> View {
        let theme = self.theme();
        let clear = || theme.icon_button("close", self.composer.say("Clear query", "清除查询"), theme.ink);
        let clear = || self.option("", clear().id("search_close_btn"));
        let parts = [theme.icon("search", theme.faint_ink).id("search_mag_icon"), self.bare_input(hint)];
        let parts = parts.into_iter().chain((self.value() != "".into()).then(clear));
        View::row(parts).id("search_bar").wide().gap(10.0).padding(theme.margin, 6.0)
    }

    /// A view for each option of a choice, from its position, its label and whether it is chosen.
    fn options(self, look: impl Fn(usize, &str, bool) -> View) -> Vec<View> {
        let Kind::Choice { options } = self.control().kind.clone() else { panic!("{:?} is no choice", self.key) };
        let chosen = self.value().to_string();
        options
            .iter()
            .enumerate()
            .map(|(at, option)| self.option(option, look(at, option, *option == chosen)))
            .collect()
    }

    /// A choice as a row with a radio button for each option.
    pub fn radios(self) -> View {
        let row = |_, label: &str, is_chosen| {
            self.composer.row(Row::new(label).leading(self.theme().toggle(Toggle::Radio, is_chosen).height(24.0)))
        };
        View::column(self.options(row)).class("android.widget.RadioGroup").wide()
    }

    /// A choice as two to four tabs, for [`Scaffold::header`](super::Scaffold::header).
    pub fn tabs(self) -> View {
        View::row(self.options(|_, label, is_chosen| self.theme().tab(label, None, is_chosen))).id("tab_layout").wide()
    }

    /// A choice as a navigation bar with an icon for each option, for [`Scaffold::footer`](super::Scaffold::footer).
    pub fn bottom_tabs(self, icons: &[&str]) -> View {
        let tabs = self.options(|at, label, is_chosen| self.theme().tab(label, Some(icons[at]), is_chosen));
        View::stack([View::row(tabs).class(View::GROUP).wide()])
            .id("bottom_navigation")
            .wide()
            .fill(self.theme().surface)
    }

    /// A choice as chips that scroll sideways.
    pub fn chips(self) -> View {
        self.composer.strip(self.key.name, self.options(|_, label, is_chosen| self.theme().chip(label, is_chosen)))
    }

    /// A choice among [`COLOURS`] as discs. They have no nodes, and their order differs between phones.
    pub fn swatches(self) -> View {
        let swatch = |_, name: &str, is_chosen: bool| {
            let tick = is_chosen.then(|| self.theme().icon("check", colour(name).ink()));
            View::stack([View::stack(tick).square(36.0).fill(colour(name)).round()]).wide().height(48.0).silent()
        };
        let swatches = View::row(self.composer.shuffled(self.options(swatch))).class(View::PLAIN).id(self.key.name);
        self.theme().inset(swatches.wide())
    }

    fn number(self) -> (RangeInclusive<i32>, i32) {
        match &*self.control() {
            super::Control { kind: Kind::Number { range }, value: Value::Number(number), .. } => {
                (range.clone(), *number)
            }
            _ => panic!("{:?} is no number", self.key),
        }
    }

    /// A number as a slider under a row. It may have up to eleven stops: a policy must be able to point at each.
    pub fn slider(self, row: Row, description: &str) -> View {
        self.slider_under(self.composer.row(row).padding(self.theme().margin, 6.0), description)
    }

    pub fn slider_under(self, row: View, description: &str) -> View {
        let (range, number) = self.number();
        let stops = range.end() - range.start() + 1;
        debug_assert!(stops <= 11, "{:?} has too many stops", self.key);
        let stop = |stop| self.option(stop, View::shape(Length::Fill, Length::Fill));
        let share = (number - range.start()) as f32 / (stops - 1) as f32;
        let mut bar = self.theme().slider(share).height(44.0).id("seekbar").described(description);
        bar.children.push(View::row(range.map(stop)).wide().tall().nodeless());
        let bar = View::stack([bar]).wide().padding(self.theme().margin, 0.0);
        View::column([row, bar]).wide()
    }

    /// A number between a minus and a plus. `what` names it in their descriptions.
    pub fn stepper(self, what: &str) -> View {
        let (theme, (range, number)) = (self.theme(), self.number());
        let step = |by: i32, icon: &str, verb: &str| {
            let button = theme.icon_button(icon, &format!("{verb} {what}"), theme.accent).square(40.0).id(icon);
            self.enabled(range.contains(&(number + by))).option(number + by, button)
        };
        let (less, more) = (self.composer.say("Decrease", "减少"), self.composer.say("Increase", "增加"));
        let count = theme.text(&number.to_string()).id("count").width(28.0).gravity(0.5, 0.5);
        View::row([step(-1, "remove", less), count, step(1, "add", more)])
    }
}
