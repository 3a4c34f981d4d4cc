//! A phone in some state of some app, with a list of what is on its screen.

use tapwright_agent::{Action, Direction, Distance};
use tapwright_screen::{Dump, Element, Flag, Size};

use super::apps::App;
use super::language::Language;
use super::leaves::{self, Leaf};
use super::reading::read_targets;
use super::target::Target;
use crate::apps::Launcher;
use crate::described::{Demands, Described, ItemKind, Meaning, Page, RecordId};
use crate::kit::{Colour, Content, Display, View, Window};
use crate::os::{Device, DeviceConfig, PageState, Process, System};
use crate::rng::Rng;
use crate::ui::{Key, Kind, Screen};

/// Pixels across and down, and pixels per dp, of tablets and of a phone on its side.
const WIDE_SCREENS: [(u32, u32, f32); 3] = [(1600, 2560, 2.0), (2560, 1600, 2.0), (1920, 1080, 2.0)];

/// What a task needs of its screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Anything,
    /// Controls that have other words.
    Meanings,
    Field,
    /// Controls of several colours. An app has one accent, so its only vivid button would give the answer away.
    Colours,
    /// A dump that lists only the leaves, and calls each one clickable.
    Leaves,
}

pub struct Scene {
    pub window: Window,
    pub dump: Dump,
    pub elements: Vec<Element>,
    pub targets: Vec<Target<'static>>,
    /// Empty unless the dump is a list of them, and then there are no `targets`.
    pub leaves: Vec<Leaf>,
}

impl Scene {
    pub fn random(rng: &Rng, language: Language, need: Need) -> Self {
        let seed = rng.next_seed();
        let mut config = DeviceConfig::new(seed, language.interface());
        if rng.bernoulli(0.07) {
            let (width, height, density) = rng.pick(&WIDE_SCREENS);
            config.display = Display { size: Size { width, height }, density, ..config.display };
        }
        config.display.right_to_left = language == Language::Ar;

        // The built-in apps are in two languages only.
        let is_translated = !matches!(language, Language::En | Language::Zh);
        let is_home = !is_translated && matches!(need, Need::Anything | Need::Colours) && rng.bernoulli(0.04);
        let app = match is_translated || !is_home && rng.bernoulli(if need == Need::Meanings { 0.7 } else { 0.2 }) {
            true => App::of_lexicon(rng, language),
            false => App::built_in(rng, language),
        };
        let mut apps = vec![app];
        for _ in 0..if is_home { rng.randint(5..=15) } else { 0 } {
            let other = App::built_in(rng, language);
            apps.extend(apps.iter().all(|it| it.spec.id != other.spec.id).then_some(other));
        }
        let demands = Demands { is_varied: rng.bernoulli(0.5), ..Demands::default() };
        let apps = apps.iter().map(|app| Described::install(app.spec, seed, demands.clone(), &config));
        let apps = [Process::install::<Launcher>(seed, config.clone().into())].into_iter().chain(apps).collect();
        let system = System::new(seed, apps, config);
        match is_home {
            true => Self::of(Device::new(system).screen, None, rng),
            false if need == Need::Leaves => Self::of_leaves(wander(system, need, rng).window, rng),
            false => {
                let screen = wander(system, need, rng);
                Self::of(if need == Need::Colours { painted(screen, rng) } else { screen }, Some(app), rng)
            }
        }
    }

    fn of(mut screen: Screen, app: Option<&'static App>, rng: &Rng) -> Self {
        // On many real phones the app's window stops above the navigation bar, so the dump is shorter than the image.
        if rng.bernoulli(0.3) {
            let root = &mut screen.window.root;
            root.silent = true;
            root.children.last_mut().into_iter().for_each(|navigation_bar| navigation_bar.silent = true);
        }
        let dump = Dump::parse(&screen.window.xml()).expect("the kit writes valid dumps");
        let elements = dump.elements();
        Self {
            targets: read_targets(&screen, &elements, app),
            leaves: Vec::new(),
            window: screen.window,
            dump,
            elements,
        }
    }

    fn of_leaves(window: Window, rng: &Rng) -> Self {
        let (dump, mut leaves) = leaves::flatten(&window, rng);
        let elements = dump.elements();
        leaves.retain(|leaf| elements.iter().any(|it| it.bounds == leaf.bounds && it.is_reachable()));
        Self { elements, targets: Vec::new(), leaves, window, dump }
    }

    /// The largest scrollable element, uncovered if there is such a one.
    pub fn scroller(&self) -> Option<&Element> {
        let scrollers = self.elements.iter().filter(|element| element.flags.has(Flag::Scrollable));
        scrollers.max_by_key(|it| (!it.flags.has(Flag::Covered), it.bounds.width() * it.bounds.height()))
    }
}

/// Fills most of the small controls, each with a hue of its own.
fn painted(mut screen: Screen, rng: &Rng) -> Screen {
    let (hotspots, tallest) = (&screen.hotspots, screen.window.root.bounds.height() / 8);
    screen.window.root.visit_mut(&mut |view| {
        let takes_taps = view.tag.is_some_and(|tag| hotspots[tag].tap.is_some());
        if takes_taps && view.bounds.height() < tallest && rng.bernoulli(0.7) {
            view.fill = Some(Colour::hsv(rng.uniform(0.0, 360.0), rng.uniform(0.6, 0.95), rng.uniform(0.55, 0.95)));
            view.visit_mut(&mut |part| match &mut part.content {
                Content::Text(text) => text.colour = Colour::WHITE,
                Content::Icon(_, ink) => *ink = Colour::WHITE,
                _ => {}
            });
        }
    });
    screen
}

/// Opens a page of the phone's one app, and takes a few random steps from there.
fn wander(mut system: System, need: Need, rng: &Rng) -> Screen {
    system.front = 1;
    let process = &mut system.world.0[system.front];
    let state = process.state_mut::<Described>();
    let (app, draft) = (&state.app, &mut state.draft);
    if rng.bernoulli(0.9) {
        draft.intro = app.layout().intro.len();
    }
    draft.section = rng.choose(&app.layout().sections).copied().filter(|_| rng.bernoulli(0.5));
    let records = app.data().records.iter().enumerate();
    let records = Vec::from_iter(
        records.flat_map(|(collection, all)| all.iter().map(move |it| RecordId { collection, id: it.id })),
    );
    let groups = (0..app.spec.items.len()).filter(|&at| matches!(app.spec.items[at].kind, ItemKind::Group));
    let pages = [
        (5.0, Some(Page::Root)),
        (0.7, (!app.spec.settings.is_empty()).then_some(Page::Settings)),
        (3.5, rng.choose(&Vec::from_iter(groups)).map(|&group| Page::Item(group))),
        (2.0, rng.choose(&records).map(|&record| Page::Details(record))),
    ];
    let page = rng.weighted(pages.into_iter().filter_map(|(weight, page)| Some((weight, page?))));
    let forms = (0..app.spec.collections.len()).map(RecordId::unsaved).chain(records).map(Page::Editor);
    let ways_to_fields = forms.chain((0..app.spec.collections.len()).map(Page::Search));
    let ways_to_fields = Vec::from_iter(ways_to_fields.map(|page| Meaning::Open(page).key()));
    process.stack.extend(page.filter(|&page| page != Page::Root).map(PageState::new::<Described>));

    let mut device = Device::new(system);
    let steps = match need {
        Need::Field => rng.randint(1..=2),
        _ => rng.categorical(&[(5.0, 0), (3.5, 1), (1.5, 2)]),
    };
    for _ in 0..steps {
        let screen = &device.screen;
        let leads_to_field = |key: Key| {
            let is_field = |kind: &Kind| matches!(kind, Kind::Field { .. } | Kind::Prompt);
            ways_to_fields.contains(&key) || screen.control(key).is_some_and(|control| is_field(&control.kind))
        };
        let step = random_step(screen, |key| need == Need::Field && leads_to_field(key), rng);
        step.iter().for_each(|action| device.act(action));
    }
    // A toast hides controls from the eye alone.
    if device.system.toast.is_some() || device.system.top().loading > 0 {
        device.act(&Action::Wait);
    }
    device.screen
}

/// A touch or a swipe that goes further into the app. It is mostly on a control that `is_wanted`, if one shows.
fn random_step(screen: &Screen, is_wanted: impl Fn(Key) -> bool, rng: &Rng) -> Option<Action> {
    let mut steps = Vec::new();
    screen.window.root.visit(&mut |view: &View| {
        let Some(hotspot) = view.tag.filter(|_| view.shows()).map(|tag| &screen.hotspots[tag]) else { return };
        let (Some(key), element) = (hotspot.key, view.bounds) else { return };
        let is_menu = screen.control(key).is_some_and(|control| matches!(control.kind, Kind::Menu { .. }));
        let weight = if is_wanted(key) { 40.0 } else { 1.0 + f32::from(u8::from(is_menu)) };
        steps.extend(hotspot.tap.as_ref().map(|_| (weight, Action::Tap { element })));
        steps.extend(hotspot.hold.as_ref().map(|_| (0.4, Action::LongPress { element })));
        let swipe = Action::Swipe { direction: Direction::Up, distance: Distance::Short, element: Some(element) };
        steps.extend(view.flags.scrollable.then_some((3.0, swipe)));
    });
    rng.weighted(steps)
}
