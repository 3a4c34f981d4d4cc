//! Turns items into views, and records each as a target.

use super::Builder;
use super::items::Item;
use crate::drills::language::Language;
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::{Colour, Emphasis, Toggle, Toolkit, View};

/// The colours that tasks can name: a phrase key, and a hue.
pub const COLOURS: [(&str, f32); 7] = [
    ("colour.red", 0.0),
    ("colour.orange", 28.0),
    ("colour.yellow", 52.0),
    ("colour.green", 130.0),
    ("colour.blue", 215.0),
    ("colour.purple", 275.0),
    ("colour.pink", 325.0),
];

impl<'a> Builder<'a, '_> {
    fn target(&self, item: &Item<'a>) -> Target<'a> {
        Target { widget: item.widget, label: item.label.clone(), control: item.control, ..Target::default() }
    }

    /// The label as the app shows it.
    fn shown(&self, item: &Item) -> String {
        let upper_case = self.style.upper_case && matches!(item.widget, Widget::Button | Widget::Tab | Widget::Link);
        let label = if upper_case { item.label.to_uppercase() } else { item.label.clone() };
        if self.rng.bernoulli(self.style.decorated_labels / 2.0) {
            self.text_about("decorated.text", &label)
        } else {
            label
        }
    }

    /// A resource id made of the item's English label, as developers write them; empty if this app has none.
    fn resource_id(&self, item: &Item) -> String {
        let english = item.control.and_then(|control| self.rng.choose(&control.wording(Language::En)?.labels));
        let Some(english) = english.filter(|_| self.toolkit.has_ids() && self.rng.bernoulli(self.style.telling_ids))
        else {
            return String::new();
        };
        let affixes: &[(&str, &str)] = match item.widget {
            Widget::Icon => &[
                ("iv", ""),
                ("btn", ""),
                ("action", ""),
                ("menu", ""),
                ("", "button"),
                ("img", ""),
                ("", "icon"),
                ("", ""),
                ("toolbar", "btn"),
            ],
            Widget::Fab => &[("fab", ""), ("", "fab"), ("btn", "")],
            Widget::Field => &[("et", ""), ("", "input"), ("edit", ""), ("", ""), ("", "field")],
            Widget::Tab => &[("nav", ""), ("tab", ""), ("navigation", "")],
            _ => &[("btn", ""), ("", "button"), ("", ""), ("tv", ""), ("button", "")],
        };
        let (prefix, suffix) = affixes[self.style.id_style % affixes.len()];
        let english = english.to_ascii_lowercase();
        let words = english.split(|letter: char| !letter.is_ascii_alphanumeric()).take(3);
        let mut id = String::new();
        for word in [prefix].into_iter().chain(words).chain([suffix]).filter(|word| !word.is_empty()) {
            match (id.is_empty(), self.style.id_style < 35) {
                (true, _) => id.push_str(word),
                (false, true) => id.extend([&word[..1].to_ascii_uppercase(), &word[1..]]),
                (false, false) => id.extend(["_", word]),
            }
        }
        id
    }

    /// A shade of `hue` that anyone would call by that colour's name.
    pub(super) fn shade(&self, hue: f32) -> Colour {
        let saturation = if hue > 300.0 { self.rng.uniform(0.4, 0.65) } else { self.rng.uniform(0.7, 1.0) };
        let darkest = if (100.0..300.0).contains(&hue) { 0.6 } else { 0.88 };
        Colour::hsv(hue + self.rng.uniform(-6.0, 6.0), saturation, self.rng.uniform(darkest, 1.0))
    }

    pub(super) fn any_colour(&self) -> Colour {
        Colour::hsv(self.rng.uniform(0.0, 360.0), self.rng.uniform(0.3, 0.9), self.rng.uniform(0.6, 1.0))
    }

    /// An icon button or a floating one: described, or with a telling id, or with nothing but its image.
    pub(super) fn icon(&self, item: &Item<'a>, ink: Colour) -> View {
        let label = if self.rng.bernoulli(self.style.described_icons) { &item.label } else { "" };
        let description = match !label.is_empty() && self.rng.bernoulli(self.style.decorated_labels) {
            true => self.text_about("decorated.description", label),
            false => label.to_owned(),
        };
        let name = if item.icon.is_empty() { self.any_icon() } else { item.icon };
        let drawn = match name {
            "arrow_back" if self.display.right_to_left => "arrow_forward",
            "arrow_back_ios_new" | "chevron_left" if self.display.right_to_left => "chevron_right",
            name => name,
        };
        let (widget, view) = match item.widget {
            Widget::Fab => (Widget::Fab, self.theme.fab(drawn, &description)),
            _ => (Widget::Icon, self.theme.icon_button(drawn, &description, ink)),
        };
        let classes = [View::IMAGE_BUTTON, View::IMAGE, View::IMAGE, View::BUTTON, View::TEXT, View::FRAME];
        let class = classes[(self.style.id_style + self.rng.randint(0..=1)) % classes.len()];
        let id = self.resource_id(item);
        let (icon, telling_id) = (self.lexicon.known_icon(name), !id.is_empty());
        self.mark(
            view.class(class).id(id),
            Target { widget, label: label.to_owned(), icon, telling_id, ..self.target(item) },
        )
    }

    pub(super) fn button(&self, item: &Item<'a>, mut emphasis: Emphasis) -> View {
        let mut target = Target { widget: Widget::Button, ..self.target(item) };
        if self.spec.visual && !matches!(emphasis, Emphasis::Flat) {
            let (name, hue) = self.rng.pick(&COLOURS);
            (target.colour, emphasis) = (Some(name), Emphasis::Filled(self.shade(hue)));
        }
        let icon = (!item.icon.is_empty() && self.style.row_icons && self.style.plates).then_some(item.icon);
        let class = self.rng.categorical(&[(7.0, View::BUTTON), (2.0, View::TEXT), (1.0, View::FRAME)]);
        let mut view = self.theme.button(&self.shown(item), icon, emphasis).class(class).id(self.resource_id(item));
        if self.rng.bernoulli(0.08) {
            view.description = item.label.clone();
        } else if self.rng.bernoulli(0.05) {
            view.description = item.detail.clone();
        }
        self.mark(view, target)
    }

    pub(super) fn any_emphasis(&self) -> Emphasis {
        let (strong, quiet) = (Emphasis::Filled(self.theme.accent), Emphasis::Filled(self.theme.line));
        self.rng.pick(&[strong, strong, quiet, Emphasis::Outlined])
    }

    pub(super) fn link(&self, item: &Item<'a>, ink: Colour) -> View {
        let view = View::label(&self.shown(item), self.theme.text_size - 1.0, ink).padding(6.0, 6.0);
        self.mark(view.clickable().id(self.resource_id(item)), self.target(item))
    }

    pub(super) fn chip(&self, item: &Item<'a>, selected: bool) -> View {
        let mut view = self.theme.chip(&self.shown(item), selected);
        if self.style.id_style.is_multiple_of(2) {
            view = view.class("android.widget.CompoundButton").selected(false);
            view.flags.checked = Some(selected);
        }
        self.mark(view, Target { widget: Widget::Chip, on: Some(selected), ..self.target(item) })
    }

    pub(super) fn tabs(&self, items: &[Item<'a>], with_icons: bool) -> Vec<View> {
        let selected = self.rng.randint(0..=items.len()).saturating_sub(1);
        let (described, numbered) =
            (self.rng.bernoulli(0.4), self.toolkit == Toolkit::Flutter || self.rng.bernoulli(0.1));
        let tab = |(at, item): (usize, &Item<'a>)| {
            let icon = with_icons.then(|| if item.icon.is_empty() { self.any_icon() } else { item.icon });
            let mut view = self.theme.tab(&self.shown(item), icon, at == selected).id(self.resource_id(item));
            if numbered {
                let slots = [("", &*(at + 1).to_string()), ("all", &*items.len().to_string())];
                view.description = self.phrases.filler(self.rng, self.language, "decorated.tab", &slots);
            } else if described {
                view.description = item.label.clone();
            }
            // Material's open tab stops being clickable.
            let unflagged = at == selected && self.toolkit == Toolkit::Views && self.style.id_style < 50;
            view.flags.clickable = !unflagged;
            let icon = icon.and_then(|name| self.lexicon.known_icon(name));
            self.mark(
                view,
                Target { widget: Widget::Tab, on: Some(at == selected), icon, unflagged, ..self.target(item) },
            )
        };
        items.iter().enumerate().map(tab).collect()
    }

    /// A cell of a grid: an image above a label.
    pub(super) fn tile(&self, item: &Item<'a>, image: View) -> View {
        let label = View::label(&self.shown(item), self.theme.text_size - 4.0, self.theme.ink).gravity(0.5, 0.5);
        let mut view = View::column([image, label]).wide().gravity(0.5, 0.0).gap(6.0).padding(4.0, 10.0).clickable();
        if self.style.id_style.is_multiple_of(3) {
            view = view.class(View::TEXT).described(&item.label);
        }
        view.flags.long_clickable = self.style.id_style < 50;
        self.mark(view, Target { widget: Widget::Tile, ..self.target(item) })
    }

    /// A field that carries its own hint.
    pub(super) fn bare_field(&self, item: &Item<'a>) -> View {
        let filled = !item.detail.is_empty() && self.rng.bernoulli(0.15);
        let mut view =
            self.theme.field(&self.shown(item), if filled { &item.detail } else { "" }).id(self.resource_id(item));
        if filled {
            view.description = item.label.clone();
        }
        self.mark(view, Target { widget: Widget::Field, icon: self.lexicon.known_icon(item.icon), ..self.target(item) })
    }

    /// A field or a slider, named by a hint or by a caption of its own.
    pub(super) fn input(&self, item: &Item<'a>) -> View {
        let input = match item.widget {
            Widget::Field if !self.style.captions => return self.bare_field(item),
            Widget::Field => self.theme.field("", if self.rng.bernoulli(0.35) { &item.detail } else { "" }),
            _ => self.theme.slider(self.rng.uniform(0.0, 1.0)).clickable(),
        };
        let input = self.mark(input.id(self.resource_id(item)), Target { widget: item.widget, ..Target::default() });
        let caption = self.theme.note(&self.text_about("decorated.caption", &item.label));
        let caption = self.mark(caption, Target { operates: input.tag, ..self.target(item) });
        self.amend(&input, |input| input.owner = caption.tag);
        match self.style.id_style < 25 {
            true => View::row([caption.width(110.0), input]).wide().gap(8.0),
            false => View::column([caption, input]).wide().gap(4.0),
        }
    }

    /// A row of a list. Rows whose widget is a toggle get one; `leading` and `trailing` may hold further controls.
    pub(super) fn row(&self, item: &Item<'a>, mut leading: Option<View>, mut trailing: Vec<View>) -> View {
        let mut target = self.target(item);
        let mut texts = vec![self.theme.text(&self.shown(item)).id("title")];
        if !item.detail.is_empty() && self.rng.bernoulli(self.style.details) {
            texts.push(self.theme.note(&item.detail).id("summary"));
            target.detail = item.detail.clone();
        }
        if self.style.passive_rows && item.widget == Widget::Row && trailing.iter().all(|view| view.tag.is_none()) {
            texts[0] = self.mark(texts[0].clone(), Target { unflagged: true, detail: String::new(), ..target });
            return self.theme.list_row(leading, texts, trailing);
        }
        let mut row_taps = true;
        if item.widget.is_toggle() {
            let toggle;
            (row_taps, toggle) = (self.style.toggle_taps.0, self.toggle(item.widget, self.style.toggle_taps.1));
            (target.operates, target.on) = (toggle.tag, toggle.flags.checked);
            if item.widget != Widget::Switch && self.style.id_style < 70 {
                leading = Some(toggle);
            } else {
                trailing.push(toggle);
            }
        }
        let mut row = self.theme.list_row(leading, texts, trailing).class(self.style.row_class);
        row.flags.clickable = row_taps;
        row.flags.long_clickable = row_taps && self.style.id_style.is_multiple_of(4);
        let row = self.mark(row, target);
        self.adopt(&row);
        match self.style.cluttered_rows {
            true => View::column([row, View::stack([]).wide().height(1.0).clickable()]).wide().clickable(),
            false => row,
        }
    }

    /// Records the controls inside `row` as belonging to it.
    pub(super) fn adopt(&self, row: &View) {
        for child in &row.children {
            child.visit(&mut |part| self.amend(part, |part| part.owner = row.tag));
        }
    }

    pub(super) fn toggle(&self, widget: Widget, clickable: bool) -> View {
        let (kind, id, on) = match widget {
            Widget::Switch => (Toggle::Switch, "switch_widget", self.rng.bernoulli(0.5)),
            Widget::Checkbox => (Toggle::Checkbox, "checkbox", self.rng.bernoulli(0.4)),
            _ => (Toggle::Radio, "radio", self.is_first_choice()),
        };
        let mut view = self.theme.toggle(kind, on).id(id);
        view.flags.clickable = clickable;
        self.mark(view, Target { widget, on: Some(on), ..Target::default() })
    }

    /// Whether to check the next radio button: at most one is.
    fn is_first_choice(&self) -> bool {
        let taken =
            self.targets.borrow().iter().any(|target| target.widget == Widget::Radio && target.on == Some(true));
        !taken && self.rng.bernoulli(0.35)
    }

    /// A toggle that carries its own text, as the classic `CheckBox` does.
    pub(super) fn labelled_toggle(&self, item: &Item<'a>) -> View {
        let mut toggle = self.toggle(item.widget, false);
        let (class, tag) = (toggle.class, toggle.tag.take());
        let checked = toggle.flags.checked;
        let label = self.theme.text(&self.shown(item)).wide();
        let parts = if item.widget == Widget::Switch { [label, toggle.silent()] } else { [toggle.silent(), label] };
        let mut view = View::row(parts).class(class).clickable().wide().gap(8.0).padding(self.theme.margin, 6.0);
        (view.flags.checked, view.tag) = (checked, tag);
        self.amend(&view, |target| *target = Target { on: checked, ..self.target(item) });
        view
    }

    /// The image at the start of a row, if this app has them.
    pub(super) fn row_icon(&self, item: &Item) -> Option<View> {
        let name = if item.icon.is_empty() { self.any_icon() } else { item.icon };
        self.style.row_icons.then(|| match self.style.plates {
            true => self.theme.plate(name, 32.0, self.any_colour()),
            false => self.theme.icon(name, self.theme.faint_ink),
        })
    }
}
