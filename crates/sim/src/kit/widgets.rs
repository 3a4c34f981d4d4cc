//! The widgets, as a theme builds them. Labels start out as child nodes; the toolkit may merge them later.

use super::{Colour, Length, Theme, View, icon_glyph};

/// How much a button stands out.
#[derive(Clone, Copy, Debug)]
pub enum Emphasis {
    Filled(Colour),
    Outlined,
    Flat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toggle {
    Switch,
    Checkbox,
    Radio,
}

impl Theme {
    pub fn text(&self, words: &str) -> View {
        View::label(words, self.text_size, self.ink)
    }

    pub fn note(&self, words: &str) -> View {
        View::label(words, self.text_size - 3.0, self.faint_ink)
    }

    pub fn heading(&self, words: &str, size: f32) -> View {
        View::label(words, size, self.ink).bold().padding(self.margin, 10.0)
    }

    /// The Material icon of this name, or a neutral one if there is none.
    pub fn icon(&self, name: &str, colour: Colour) -> View {
        View::icon(icon_glyph(name).or_else(|| icon_glyph("widgets")).unwrap_or(' '), self.icon_size, colour)
    }

    /// An icon on a coloured plate, as launchers and settings show them.
    pub fn plate(&self, name: &str, size: f32, colour: Colour) -> View {
        let icon = self.icon(name, colour.ink()).square((size * 0.3).round() * 2.0).silent();
        View::stack([icon]).class(View::IMAGE).square(size).fill(colour).radius(self.radius.max(8.0) * size / 40.0)
    }

    pub fn divider(&self) -> View {
        View::shape(Length::Fill, Length::Dp(1.0)).fill(self.line)
    }

    /// Insets `view` from the sides of the screen.
    pub fn inset(&self, view: View) -> View {
        View::stack([view]).wide().gravity(0.0, 0.5).padding(self.margin, self.row_padding / 2.0)
    }

    pub fn card(&self, children: Vec<View>) -> View {
        self.inset(View::column(children).wide().fill(self.surface).radius(self.radius.min(18.0)))
    }

    /// A sum of money beside a page's main button.
    pub fn price_bar(&self, caption: &str, price: &str, button: View) -> View {
        let price = View::column([self.note(caption), self.text(price).bold()]);
        View::row([price.wide(), button]).wide().padding(self.margin, 8.0).fill(self.surface)
    }

    pub fn button(&self, label: &str, icon: Option<&str>, emphasis: Emphasis) -> View {
        let ink = if let Emphasis::Filled(colour) = emphasis { colour.ink() } else { self.accent };
        let label = View::label(label, self.text_size - 2.0, ink).bold().max_lines(1);
        let button = View::row(icon.map(|name| self.icon(name, ink).square(18.0)).into_iter().chain([label]));
        let button = button.class(View::BUTTON).clickable().gravity(0.5, 0.5).gap(6.0).radius(self.radius);
        let button = button.height(self.touch_size.max(36.0)).padding(14.0, 0.0);
        match emphasis {
            Emphasis::Filled(colour) => button.fill(colour),
            Emphasis::Outlined => button.outline(self.faint_ink),
            Emphasis::Flat => button,
        }
    }

    pub fn icon_button(&self, name: &str, description: &str, colour: Colour) -> View {
        let icon = self.icon(name, colour).described(description);
        View::stack([icon]).class(View::IMAGE_BUTTON).square(self.touch_size).clickable()
    }

    pub fn fab(&self, name: &str, description: &str) -> View {
        let button = self.icon_button(name, description, self.accent.ink()).square(56.0).fill(self.accent);
        if self.thin_switches { button.round() } else { button.radius(16.0) }
    }

    /// The bare switch, box or dot, not yet clickable.
    pub fn toggle(&self, kind: Toggle, on: bool) -> View {
        let colour = if on { self.accent } else { self.faint_ink };
        let mark = |name| View::stack([self.icon(name, colour).silent()]).square(36.0);
        let mut view = match kind {
            Toggle::Switch => self.switch(on).class("android.widget.Switch"),
            Toggle::Checkbox => {
                mark(if on { "check_box" } else { "check_box_outline_blank" }).class("android.widget.CheckBox")
            }
            Toggle::Radio => mark(if on { "radio_button_checked" } else { "radio_button_unchecked" })
                .class("android.widget.RadioButton"),
        };
        view.flags.checked = Some(on);
        view
    }

    fn switch(&self, on: bool) -> View {
        let colour = if on { self.accent } else { self.faint_ink.towards(self.background, 0.4) };
        let (track_height, track, thumb) = match self.thin_switches {
            true => (14.0, colour.towards(self.background, 0.5), colour),
            false => (28.0, colour, Colour::WHITE),
        };
        let track = View::shape(Length::Fill, Length::Dp(track_height)).fill(track).round();
        let thumb = View::shape(Length::Dp(20.0), Length::Dp(20.0)).fill(thumb).round();
        View::stack([track, thumb.anchor(if on { 0.88 } else { 0.12 }, 0.5)]).width(48.0).height(36.0)
    }

    /// A text field that shows `value`, or else `hint`.
    pub fn field(&self, hint: &str, value: &str) -> View {
        let (words, ink) = if value.is_empty() { (hint, self.faint_ink) } else { (value, self.ink) };
        let mut field = View::row([View::label(words, self.text_size, ink).max_lines(1).silent()]);
        field.text = words.to_owned();
        field.flags.long_clickable = true;
        let field = field.class(View::FIELD).clickable().wide().height(self.touch_size + 6.0).padding(12.0, 0.0);
        let field = field.radius(self.radius);
        if self.outlined_fields { field.outline(self.faint_ink) } else { field.fill(self.surface) }
    }

    /// A slider with its thumb `share` of the way along.
    pub fn slider(&self, share: f32) -> View {
        let track = View::shape(Length::Fill, Length::Dp(4.0)).fill(self.accent.towards(self.background, 0.5));
        let thumb = View::shape(Length::Dp(18.0), Length::Dp(18.0)).fill(self.accent).round().anchor(share, 0.5);
        View::stack([track, thumb]).class("android.widget.SeekBar").wide().height(32.0)
    }

    pub fn chip(&self, label: &str, selected: bool) -> View {
        let chip = View::stack([View::label(label, self.text_size - 3.0, self.ink).max_lines(1)]);
        let chip = chip.clickable().selected(selected).height(32.0).padding(12.0, 0.0).radius(self.radius.max(8.0));
        if selected { chip.fill(self.accent.towards(self.background, 0.65)) } else { chip.outline(self.line) }
    }

    /// A tab: an icon above its label, or an underlined label.
    pub fn tab(&self, label: &str, icon: Option<&str>, selected: bool) -> View {
        let ink = if selected { self.accent } else { self.faint_ink };
        let label = View::label(label, self.text_size - if icon.is_some() { 4.0 } else { 2.0 }, ink).max_lines(1);
        let tab = match icon {
            Some(name) => View::column([self.icon(name, ink), label]).gravity(0.5, 0.5).height(60.0),
            None => {
                let line = View::shape(Length::Dp(40.0), Length::Dp(3.0)).fill(ink).anchor(0.5, 1.0);
                View::stack([label].into_iter().chain(selected.then_some(line))).height(46.0)
            }
        };
        tab.wide().clickable().selected(selected)
    }

    /// A row of a list: its texts, one above the other, between what leads and what trails.
    pub fn list_row(&self, leading: Option<View>, texts: Vec<View>, trailing: Vec<View>) -> View {
        let texts = View::column(texts).class("android.widget.RelativeLayout").wide();
        let row = View::row(leading.into_iter().chain([texts]).chain(trailing));
        row.wide().gap(self.margin * 0.75).padding(self.margin, self.row_padding)
    }
}
