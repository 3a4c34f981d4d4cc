//! The features of the items.

use tapwright_screen::{Element, Flag, Rect};

use super::comparison::{self, COMPARISONS, STANDING_FEATURES};
use super::layout::{self, has, is_control};
use super::matching::{Likeness, SCORES, best};
use super::pixels::PIXEL_FEATURES;
use super::progress::{ACTION_FEATURES, ELEMENT_PROGRESS, describe_action};
use super::{Features, Scene};
use crate::embedding::WIDTH;

/// So many of the latest actions are tokens. The earlier ones count through [`Progress`](super::progress::Progress).
const PAST_TOKENS: usize = 6;
const SCREEN_BANDS: i32 = 3;

const FLAGS: [Flag; 11] = [
    Flag::Clickable,
    Flag::LongClickable,
    Flag::Scrollable,
    Flag::Editable,
    Flag::Checkable,
    Flag::Checked,
    Flag::Unchecked,
    Flag::Selected,
    Flag::Password,
    Flag::Disabled,
    Flag::Focused,
];
const CLASS_WORDS: [&str; 12] =
    ["Button", "Image", "Edit", "Switch", "Check", "Radio", "Seek", "Text", "Layout", "Tab", "Spinner", "Web"];

const SHARED_STATE: usize = 7;
/// What neighbours learn of an item: its kind, its state, and how like the instruction it is. These come first.
pub const SHARED_FEATURES: usize = SHARED_STATE + 4 + 3;
const LABEL_FEATURES: usize = SHARED_FEATURES + 3 * SCORES + 2 + 4 + COMPARISONS + WIDTH;
const KINDS: usize = 4;
const ELEMENT_FEATURES: usize =
    FLAGS.len() + CLASS_WORDS.len() + 8 + layout::RANK_FEATURES + STANDING_FEATURES + ELEMENT_PROGRESS;
const APP_FEATURES: usize = 3;
const PAST_FEATURES: usize = ACTION_FEATURES + PAST_TOKENS;
pub const ITEM_FEATURES: usize =
    LABEL_FEATURES + layout::BOX_FEATURES + KINDS + PIXEL_FEATURES + ELEMENT_FEATURES + APP_FEATURES + PAST_FEATURES;

pub struct Item<'a> {
    kind: Kind,
    pub likeness: &'a Likeness,
}

#[derive(Clone, Copy)]
enum Kind {
    Element(usize),
    App(usize),
    Past { steps_ago: usize },
    Band(Rect),
}

pub fn list<'a>(scene: &'a Scene) -> Vec<Item<'a>> {
    let elements = scene.likenesses.iter().enumerate().map(|(index, likeness)| (Kind::Element(index), likeness));
    let apps = scene.apps.iter().enumerate().map(|(index, likeness)| (Kind::App(index), likeness));
    let past = scene.progress.past.iter().take(PAST_TOKENS).enumerate();
    let past = past.map(|(steps_ago, past)| (Kind::Past { steps_ago }, &past.likeness));
    // The bands are there with no screenshot too, so that there is always an item.
    let edge = |band: i32| (scene.screen.height / SCREEN_BANDS as u32) as i32 * band;
    let band = |band: i32| Kind::Band(Rect::new(0, edge(band), scene.screen.width as i32, edge(band + 1)));
    let bands = (0..SCREEN_BANDS).map(|index| (band(index), &scene.blank));
    elements.chain(apps).chain(past).chain(bands).map(|(kind, likeness)| Item { kind, likeness }).collect()
}

/// `[items, ITEM_FEATURES]`
pub fn describe(items: &[Item], scene: &Scene) -> Features {
    let mut features = Features(Vec::with_capacity(items.len() * ITEM_FEATURES));
    let likenesses = scene.likenesses_where(|_, _| true);
    let best_pending = [0, 1].map(|score| best(likenesses.iter().map(|it| pending_match(it, score, scene))));
    for &Item { kind, likeness } in items {
        let element = if let Kind::Element(index) = kind { Some(index) } else { None };
        or_skip(element, SHARED_STATE, &mut features, |index, features| describe_state(index, scene, features));
        describe_label(likeness, scene, best_pending, &mut features);

        let (number, bounds) = match kind {
            Kind::Element(index) => (0, Some(scene.elements[index].bounds)),
            Kind::App(_) => (1, None),
            Kind::Past { steps_ago } => (2, scene.progress.past[steps_ago].action.area().copied()),
            Kind::Band(bounds) => (3, Some(bounds)),
        };
        features.one_hot(number, KINDS);
        or_skip(bounds, layout::BOX_FEATURES, &mut features, |it, features| {
            layout::describe_box(it, scene.screen, features);
        });
        match (kind, bounds.zip(scene.picture.as_ref())) {
            (Kind::Element(_), Some((bounds, picture))) => picture.describe_element(bounds, &mut features),
            (Kind::Band(_), Some((bounds, picture))) => picture.describe_area(bounds, &mut features),
            _ => features.skip(PIXEL_FEATURES),
        }
        or_skip(element, ELEMENT_FEATURES, &mut features, |it, features| {
            describe_element(it, scene, &likenesses, features);
        });
        match kind {
            Kind::App(index) => describe_app(index, scene, &mut features),
            _ => features.skip(APP_FEATURES),
        }
        if let Kind::Past { steps_ago } = kind {
            describe_action(Some(scene.progress.past[steps_ago].action), &mut features);
            features.one_hot(steps_ago, PAST_TOKENS);
        } else {
            features.skip(PAST_FEATURES);
        }
    }
    assert_eq!(features.0.len(), items.len() * ITEM_FEATURES);
    features
}

fn or_skip<T>(thing: Option<T>, count: usize, features: &mut Features, describe: impl FnOnce(T, &mut Features)) {
    match thing {
        Some(thing) => describe(thing, features),
        None => features.skip(count),
    }
}

fn describe_state(index: usize, scene: &Scene, features: &mut Features) {
    let element @ Element { bounds, .. } = &scene.elements[index];
    features.flag(is_control(element));
    features.flag(bounds.width() < bounds.height().saturating_mul(2));
    features.extend(
        [Flag::Editable, Flag::Checkable, Flag::Checked, Flag::Focused].map(|it| 2.0 * f32::from(has(element, it))),
    );
    features.flag(scene.progress.is_new(element));
}

/// How much of what is left of the instruction a label covers, by one of the word scores.
fn pending_match(likeness: &Likeness, score: usize, scene: &Scene) -> f32 {
    let pending = &scene.progress.pending;
    let covered = pending.iter().zip(&likeness.by_word).map(|(weight, scores)| weight * scores[score]);
    covered.sum::<f32>() / pending.iter().sum::<f32>().max(0.5)
}

fn describe_label(likeness: &Likeness, scene: &Scene, best_pending: [f32; 2], features: &mut Features) {
    let scores = likeness.scores;
    // Whether a score is the screen's best says more than its size does.
    let nearly_best = |score: f32, best: f32| (8.0 * (score - best).min(0.0)).exp() * (4.0 * best).min(1.0);
    let shared = [likeness.overall(), scores[2], scores[7], nearly_best(scores[3], scene.best_of_all[3])];
    let shared = shared.iter().chain(comparison::of_first_number(&likeness.comparisons));
    features.extend(shared.chain(&scores).chain(&likeness.comparisons).map(|score| 2.0 * score));
    for best in [scene.best_of_all, scene.best_of_controls] {
        features.extend((0..SCORES).map(|at| 1.5 * nearly_best(scores[at], best[at])));
    }
    for (score, best) in best_pending.into_iter().enumerate() {
        let covered = pending_match(likeness, score, scene);
        features.extend([2.0 * covered, 1.5 * nearly_best(covered, best)]);
    }
    features.extend([likeness.part_count, likeness.word_count].map(|count| (count as f32).ln_1p() / 2.0));
    features.extend(likeness.vector.map(|value| value * 2.0));
}

fn describe_element(index: usize, scene: &Scene, likenesses: &[&Likeness], features: &mut Features) {
    let element = &scene.elements[index];
    FLAGS.iter().for_each(|&flag| features.flag(has(element, flag)));
    CLASS_WORDS.iter().for_each(|word| features.flag(element.class.contains(word)));
    features.flag(element.text.is_empty());
    features.flag(!element.name.is_empty());
    features.flag(scene.title() == Some(index));
    [true, false].into_iter().for_each(|state| features.flag(scene.toggled[index] == Some(state)));
    // A row's words may stand in any element near its button: in line, under one parent, or inside it.
    let related: [&dyn Fn(&Element) -> bool; 3] =
        [&|other| layout::same_row(element.bounds, other.bounds), &|other| other.parent == element.parent, &|other| {
            other.parent == Some(element.id)
        }];
    features.extend(related.map(|is_related| {
        let others = scene.elements.iter().zip(likenesses).filter(|(other, _)| other.id != element.id);
        2.0 * best(others.filter(|(other, _)| is_related(other)).map(|(_, likeness)| likeness.overall()))
    }));
    layout::describe_ranks(index, &scene.elements, scene.screen, features);
    comparison::describe_standing(index, &scene.elements, likenesses, features);
    scene.progress.describe_element(element, features);
}

fn describe_app(index: usize, scene: &Scene, features: &mut Features) {
    let name = &scene.turn.apps[index];
    let flags = [
        scene.turn.observation.app.as_ref() == Some(name),
        scene.progress.past.iter().any(|past| past.label == name),
        scene.is_likeliest_app(&scene.apps[index]),
    ];
    features.extend(flags.map(|flag| 2.0 * f32::from(flag)));
}
