//! One node of a screen: what it tells accessibility, how it looks and how it is laid out.

use std::ops::Range;

use tapwright_screen::Rect;

use super::Colour;

/// How much room a view takes along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Length {
    /// As much as its content needs.
    #[default]
    Wrap,
    /// An equal share of what its siblings leave.
    Fill,
    Dp(f32),
}

/// How a view arranges its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    Row,
    Column,
    /// On top of each other, each at its `anchor`.
    #[default]
    Stack,
}

/// A box in dp.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// What a view draws over its background.
#[derive(Clone, Debug, Default)]
pub enum Content {
    #[default]
    Nothing,
    Text(Text),
    Icon(char, Colour),
    /// An abstract image made from this seed.
    Photo(u64),
    /// Darkens all that was drawn before it.
    Scrim,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub size: f32,
    pub colour: Colour,
    pub bold: bool,
    pub max_lines: usize,
    /// Each line's bytes and width; layout fills this in.
    pub lines: Vec<(Range<usize>, f32)>,
}

/// The boolean attributes of a uiautomator node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub clickable: bool,
    pub long_clickable: bool,
    pub scrollable: bool,
    pub selected: bool,
    pub focused: bool,
    pub disabled: bool,
    /// `None` where the view is not checkable.
    pub checked: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub class: &'static str,
    /// The resource id. The app's package goes before it, unless it starts with `android:id/`.
    pub id: String,
    pub text: String,
    pub description: String,
    pub hint: String,
    pub flags: Flags,
    /// Drawn, but given no node. Its children decide for themselves.
    pub silent: bool,
    /// Lets whoever built the view find it again after layout.
    pub tag: Option<usize>,
    pub key: Option<SystemKey>,

    pub fill: Option<Colour>,
    pub outline: Option<Colour>,
    pub radius: f32,
    pub content: Content,

    pub axis: Axis,
    pub width: Length,
    pub height: Length,
    /// Across, then down; the same on both sides.
    pub padding: (f32, f32),
    pub gap: f32,
    /// Where children or lines of text sit in spare room, across and down, from 0 to 1.
    pub gravity: (f32, f32),
    /// Overrides a stacking parent's gravity.
    pub anchor: Option<(f32, f32)>,
    /// How far the children are scrolled along the axis. With it they may overflow.
    pub scroll: Option<f32>,
    pub children: Vec<View>,

    /// The whole box, from layout.
    pub frame: Frame,
    /// The part of the box that shows, in pixels, from layout.
    pub bounds: Rect,
}

impl Frame {
    /// Where the box starts along `axis`, and how long it is.
    pub fn along(self, axis: Axis) -> (f32, f32) {
        if axis == Axis::Row { (self.x, self.width) } else { (self.y, self.height) }
    }
}

impl View {
    pub const TEXT: &str = "android.widget.TextView";
    pub const IMAGE: &str = "android.widget.ImageView";
    pub const BUTTON: &str = "android.widget.Button";
    pub const IMAGE_BUTTON: &str = "android.widget.ImageButton";
    pub const FIELD: &str = "android.widget.EditText";
    pub const LINEAR: &str = "android.widget.LinearLayout";
    pub const FRAME: &str = "android.widget.FrameLayout";
    pub const GROUP: &str = "android.view.ViewGroup";
    pub const PLAIN: &str = "android.view.View";

    pub fn row(children: impl IntoIterator<Item = View>) -> Self {
        Self { axis: Axis::Row, gravity: (0.0, 0.5), ..Self::stack(children).class(Self::LINEAR) }
    }

    pub fn column(children: impl IntoIterator<Item = View>) -> Self {
        Self { axis: Axis::Column, gravity: (0.0, 0.0), ..Self::stack(children).class(Self::LINEAR) }
    }

    pub fn stack(children: impl IntoIterator<Item = View>) -> Self {
        Self { class: Self::FRAME, gravity: (0.5, 0.5), children: children.into_iter().collect(), ..Self::default() }
    }

    /// An empty box with no node, for spacing and decoration.
    pub fn shape(width: Length, height: Length) -> Self {
        Self { width, height, ..Self::stack([]).silent() }
    }

    pub fn label(words: &str, size: f32, colour: Colour) -> Self {
        let text = Text { words: words.to_owned(), size, colour, bold: false, max_lines: 2, lines: Vec::new() };
        Self { class: Self::TEXT, text: words.to_owned(), content: Content::Text(text), ..Self::default() }
    }

    pub fn icon(glyph: char, size: f32, colour: Colour) -> Self {
        Self { class: Self::IMAGE, content: Content::Icon(glyph, colour), ..Self::default() }.square(size)
    }

    pub fn photo(seed: u64) -> Self {
        Self { class: Self::IMAGE, content: Content::Photo(seed), ..Self::default() }
    }

    pub fn scrim() -> Self {
        Self { class: Self::PLAIN, content: Content::Scrim, ..Self::default() }.wide().tall()
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    pub fn described(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    pub fn clickable(mut self) -> Self {
        self.flags.clickable = true;
        self
    }

    pub fn selected(mut self, selected: bool) -> Self {
        self.flags.selected = selected;
        self
    }

    /// Removes the nodes of this view and of all within it.
    pub fn silent(mut self) -> Self {
        self.visit_mut(&mut |view| view.silent = true);
        self
    }

    /// Removes this view's node, but not those within it.
    pub fn nodeless(self) -> Self {
        Self { silent: true, ..self }
    }

    pub fn fill(self, colour: Colour) -> Self {
        Self { fill: Some(colour), ..self }
    }

    pub fn outline(self, colour: Colour) -> Self {
        Self { outline: Some(colour), ..self }
    }

    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    pub fn round(self) -> Self {
        self.radius(f32::MAX)
    }

    pub fn bold(mut self) -> Self {
        if let Content::Text(text) = &mut self.content {
            text.bold = true;
        }
        self
    }

    /// Recolours this view's own text or icon.
    pub fn set_ink(&mut self, ink: Colour) {
        if let Content::Text(Text { colour, .. }) | Content::Icon(_, colour) = &mut self.content {
            *colour = ink;
        }
    }

    pub fn max_lines(mut self, lines: usize) -> Self {
        if let Content::Text(text) = &mut self.content {
            text.max_lines = lines;
        }
        self
    }

    pub fn wide(self) -> Self {
        Self { width: Length::Fill, ..self }
    }

    pub fn tall(self) -> Self {
        Self { height: Length::Fill, ..self }
    }

    pub fn width(self, dp: f32) -> Self {
        Self { width: Length::Dp(dp), ..self }
    }

    pub fn height(self, dp: f32) -> Self {
        Self { height: Length::Dp(dp), ..self }
    }

    pub fn square(self, dp: f32) -> Self {
        self.width(dp).height(dp)
    }

    pub fn padding(self, across: f32, down: f32) -> Self {
        Self { padding: (across, down), ..self }
    }

    pub fn gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    pub fn gravity(self, across: f32, down: f32) -> Self {
        Self { gravity: (across, down), ..self }
    }

    pub fn anchor(self, across: f32, down: f32) -> Self {
        Self { anchor: Some((across, down)), ..self }
    }

    pub fn scrolled(self, dp: f32) -> Self {
        Self { scroll: Some(dp), ..self }
    }

    /// Whether any of it is on screen, after layout.
    pub fn shows(&self) -> bool {
        self.bounds.width() > 0 && self.bounds.height() > 0
    }

    /// The texts and descriptions of this view and of all within it.
    pub fn words(&self) -> String {
        let mut words: Vec<String> = Vec::new();
        self.visit(&mut |view| words.extend([&view.text, &view.description].into_iter().cloned()));
        let mut seen = std::collections::HashSet::new();
        words.retain(|words| !words.is_empty() && seen.insert(words.clone()));
        words.join(", ")
    }

    /// The words that it draws itself, which a toolkit may have moved to another node.
    pub fn drawn_text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(&text.words) } else { None }
    }

    /// Every view that shows at `point`, the topmost first.
    pub fn under(&self, point: (i32, i32)) -> Vec<&View> {
        if !self.bounds.holds(point) {
            return Vec::new();
        }
        self.children.iter().rev().flat_map(|child| child.under(point)).chain([self]).collect()
    }

    /// The view with this tag, then each one around it.
    pub fn ancestry(&self, tag: usize) -> Option<Vec<&View>> {
        let inner = || self.children.iter().find_map(|child| child.ancestry(tag));
        let mut views = if self.tag == Some(tag) { Vec::new() } else { inner()? };
        views.push(self);
        Some(views)
    }

    /// Calls `visitor` on this view, then on all within it.
    pub fn visit(&self, visitor: &mut impl FnMut(&View)) {
        visitor(self);
        self.children.iter().for_each(|child| child.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut View)) {
        visitor(self);
        self.children.iter_mut().for_each(|child| child.visit_mut(visitor));
    }
}

/// A key of the keyboard or of the navigation bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemKey {
    Letter(char),
    Delete,
    Back,
    Home,
}
