//! A random screen, with a list of what is on it.

mod chrome;
mod content;
mod controls;
mod items;
mod keypads;
mod map;
mod overlays;
mod pages;
mod prose;

use std::cell::RefCell;

use tapwright_screen::{Dump, Rect, Size};

use super::language::Language;
use super::lexicon::{Control, Lexicon};
use super::phrases::Phrases;
use super::target::Target;
use super::widget::Widget;
use crate::kit::{Display, Layer, Theme, Toolkit, View, Window};
use crate::rng::Rng;

/// The families of screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneKind {
    /// One screen of the lexicon.
    Lexicon,
    /// A screen of the lexicon that has a text field, or a search page.
    Fields,
    /// The widgets of a lexicon screen with made-up labels.
    Invented,
    /// Contacts, songs, products and the like.
    Content,
    Launcher,
    Keypad,
    Map,
}

/// What a task needs of its screen.
#[derive(Clone, Copy, Debug)]
pub struct SceneSpec {
    pub kind: SceneKind,
    /// The probability that a field has the focus.
    pub focus: f32,
    /// Whether icons go unlabelled and buttons are colourful.
    pub visual: bool,
}

pub struct Scene<'a> {
    pub window: Window,
    pub dump: Dump,
    pub targets: Vec<Target<'a>>,
    /// How many elements the dump has.
    pub elements: usize,
    /// The largest scrollable element.
    pub scroller: Option<Rect>,
}

/// The state of a scene under construction. Its methods are spread over this module's files.
struct Builder<'a, 'd> {
    lexicon: &'a Lexicon,
    phrases: &'a Phrases,
    rng: &'d Rng,
    language: Language,
    spec: SceneSpec,
    display: Display,
    theme: Theme,
    toolkit: Toolkit,
    style: AppStyle,
    targets: RefCell<Vec<Target<'a>>>,
    /// The controls chosen so far, which later ones must not resemble.
    controls: RefCell<Vec<&'a Control>>,
}

/// Choices that an app makes once and keeps to.
struct AppStyle {
    /// The probability that an icon has a description.
    described_icons: f32,
    /// The probability that a view has a resource id that says what it does.
    telling_ids: f32,
    /// The probability that a label has a count or a state added.
    decorated_labels: f32,
    /// The pattern of resource ids, by index.
    id_style: usize,
    /// The probability that a row has its second line.
    details: f32,
    upper_case: bool,
    row_icons: bool,
    plates: bool,
    dividers: bool,
    captions: bool,
    /// Whether the row around a toggle, and the toggle itself, take taps.
    toggle_taps: (bool, bool),
    /// Whether rows leave their taps to the list, as in a `ListView`, and so are dumped as plain text.
    passive_rows: bool,
    /// Whether rows have a nameless clickable wrapper or strip, as in many large apps.
    cluttered_rows: bool,
    row_class: &'static str,
}

impl AppStyle {
    fn random(rng: &Rng, visual: bool) -> Self {
        Self {
            described_icons: rng.pick(if visual { &[0.0, 0.0, 0.4] } else { &[1.0, 1.0, 1.0, 0.8, 0.4, 0.0] }),
            telling_ids: rng.pick(if visual { &[0.0, 0.0, 0.3] } else { &[0.0, 0.6, 0.9, 1.0] }),
            decorated_labels: rng.pick(&[0.0, 0.0, 0.0, 0.1, 0.2, 0.8]),
            id_style: rng.randint(0..=99),
            details: rng.pick(&[0.0, 0.5, 1.0, 1.0]),
            upper_case: rng.bernoulli(0.2),
            row_icons: rng.bernoulli(0.5),
            plates: rng.bernoulli(0.3),
            dividers: rng.bernoulli(0.35),
            captions: rng.bernoulli(0.35),
            toggle_taps: rng.categorical(&[(3.0, (true, false)), (3.0, (true, true)), (4.0, (false, true))]),
            passive_rows: rng.bernoulli(0.05),
            cluttered_rows: rng.bernoulli(0.08),
            row_class: rng.pick(&[View::LINEAR, View::LINEAR, View::GROUP, "android.widget.RelativeLayout"]),
        }
    }
}

fn random_display(rng: &Rng, language: Language) -> Display {
    let (width, height, density) = rng.categorical(&[
        (24.0, (1080, 2400, 2.625)),
        (14.0, (1080, 2340, 2.75)),
        (8.0, (1080, 2220, 3.0)),
        (14.0, (1080, 1920, 2.625)),
        (8.0, (1440, 3120, 3.5)),
        (5.0, (1440, 2560, 3.5)),
        (5.0, (1220, 2712, 3.0)),
        (6.0, (720, 1600, 1.75)),
        (5.0, (720, 1280, 2.0)),
        (2.0, (480, 800, 1.5)),
        (3.0, (1600, 2560, 2.0)),
        (3.0, (2560, 1600, 2.0)),
        (2.0, (1920, 1080, 2.0)),
        (2.0, (2400, 1080, 2.625)),
    ]);
    Display { size: Size { width, height }, density, right_to_left: language == Language::Ar }
}

impl<'a> Scene<'a> {
    pub fn random(lexicon: &'a Lexicon, phrases: &'a Phrases, rng: &Rng, language: Language, spec: SceneSpec) -> Self {
        use Toolkit::*;
        let builder = Builder {
            lexicon,
            phrases,
            rng,
            language,
            spec,
            display: random_display(rng, language),
            theme: Theme::random(rng),
            toolkit: rng.categorical(&[
                (56.0, Views),
                (16.0, Compose),
                (12.0, Flutter),
                (8.0, ReactNative),
                (8.0, Web),
            ]),
            style: AppStyle::random(rng, spec.visual),
            targets: RefCell::default(),
            controls: RefCell::default(),
        };
        let window = builder.window();
        let dump = Dump::parse(&window.xml()).expect("the kit writes valid dumps");
        let mut scene = Self { window, dump, targets: builder.targets.into_inner(), elements: 0, scroller: None };
        scene.locate_targets();
        scene
    }

    fn locate_targets(&mut self) {
        let elements: Vec<Rect> = self.dump.elements().iter().map(|element| element.bounds).collect();
        self.elements = elements.len();
        let density = self.window.display.density;
        let area = |bounds: Rect| (bounds.width() * bounds.height()) as f32;
        self.window.root.visit(&mut |view| {
            let is_element = view.shows() && !view.silent && elements.contains(&view.bounds);
            if is_element && view.flags.scrollable && self.scroller.is_none_or(|other| area(other) < area(view.bounds))
            {
                self.scroller = Some(view.bounds);
            }
            let Some(target) = view.tag.filter(|_| view.shows()).map(|tag| &mut self.targets[tag]) else { return };
            let mut whole_label = true;
            view.visit(&mut |part| whole_label &= part.shows() || part.text.is_empty() && part.description.is_empty());
            target.bounds = view.bounds;
            target.visible =
                whole_label && area(view.bounds) > 0.55 * view.frame.width * view.frame.height * density * density;
            let takes_taps = view.flags.clickable || view.flags.checked.is_some() || target.unflagged;
            target.tappable = target.visible && is_element && takes_taps;
            target.focused = view.flags.focused;
        });
        // A touch under the floating button would land on that.
        let fab = self.targets.iter().find(|target| target.widget == Widget::Fab).map(|fab| fab.bounds);
        for target in self.targets.iter_mut().filter(|target| target.widget != Widget::Fab) {
            target.tappable &= !fab.is_some_and(|fab| fab.holds(target.bounds.centre()));
        }
    }
}

impl<'a> Builder<'a, '_> {
    fn window(&self) -> Window {
        let (mut root, behind) = match self.spec.kind {
            SceneKind::Lexicon | SceneKind::Fields | SceneKind::Invented => self.lexicon_page(),
            SceneKind::Content => (self.content_page(), None),
            SceneKind::Launcher => (self.launcher(), None),
            SceneKind::Keypad => (self.keypad_page(), None),
            SceneKind::Map => (self.map_page(), None),
        };
        let focused = self.rng.bernoulli(self.spec.focus) && self.focus_a_field(&mut root);
        self.toolkit.restyle(&mut root);
        Window {
            display: self.display,
            theme: self.theme,
            package: format!("com.{}.app", self.text("stem").to_lowercase()),
            clock: format!("{}:{:02}", self.rng.randint(1..=12), self.rng.randint(0..=59)),
            status_icons: vec!["wifi", "signal_cellular_4_bar", "battery_full"],
            navigation_keys: self.rng.bernoulli(0.4),
            above_navigation: self.rng.bernoulli(0.3),
            keyboard: focused && self.rng.bernoulli(0.6),
            layer: Layer::Plain,
            hints: false,
            root,
            behind,
        }
        .laid_out()
    }

    fn focus_a_field(&self, root: &mut View) -> bool {
        let targets = self.targets.borrow();
        let fields: Vec<usize> = (0..targets.len()).filter(|&at| targets[at].shape() == Widget::Field).collect();
        let Some(&field) = self.rng.choose(&fields) else { return false };
        root.visit_mut(&mut |view| {
            if view.tag == Some(field) {
                view.flags.focused = true;
                view.outline = Some(self.theme.accent);
            }
        });
        true
    }

    /// Records what `view` is.
    fn mark(&self, view: View, target: Target<'a>) -> View {
        let mut targets = self.targets.borrow_mut();
        targets.push(target);
        view.tag(targets.len() - 1)
    }

    /// Changes what was recorded of `view`.
    fn amend(&self, view: &View, change: impl FnOnce(&mut Target<'a>)) {
        if let Some(tag) = view.tag {
            change(&mut self.targets.borrow_mut()[tag]);
        }
    }

    /// Records `views` as a list that can be counted along.
    fn series(&self, noun: &'static str, views: impl IntoIterator<Item = View>) -> Vec<View> {
        let views: Vec<View> = views.into_iter().collect();
        for view in &views {
            // A row may be recorded on a view inside it; its own controls have an owner.
            view.visit(&mut |part| self.amend(part, |target| target.series = target.owner.is_none().then_some(noun)));
        }
        views
    }

    /// Records plain text as a landmark.
    fn landmark(&self, view: View) -> View {
        let label = view.text.clone();
        self.mark(view, Target { label, ..Target::default() })
    }

    /// Filler text in the screen's language.
    fn text(&self, key: &str) -> String {
        self.phrases.filler(self.rng, self.language, key, &[])
    }

    /// Filler text around `words`.
    fn text_about(&self, key: &str, words: &str) -> String {
        self.phrases.filler(self.rng, self.language, key, &[("", words)])
    }
}
