//! The features of the items.

use tapwright_screen::{Element, Flag, Rect};

use super::comparison::{self, COMPARISONS, LabelQuantities, QUANTITY_FEATURES};
use super::context::TurnContext;
use super::features::FeatureBuffer;
use super::landmarks::{LANDMARK_FEATURES, Landmarks};
use super::layout::{self, has};
use super::memory::{ELEMENT_MEMORY, OUTCOME_FEATURES};
use super::pixels::PIXEL_FEATURES;
use super::progress::{ACTION_FEATURES, ELEMENT_PROGRESS, featurize_action};
use super::similarity::{SCORES, Similarity, best};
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
    FLAGS.len() + CLASS_WORDS.len() + 8 + layout::RANK_FEATURES + QUANTITY_FEATURES + ELEMENT_PROGRESS;
const APP_FEATURES: usize = 3;
const PAST_FEATURES: usize = ACTION_FEATURES + PAST_TOKENS;
pub const ITEM_FEATURES: usize = LABEL_FEATURES
    + layout::BOX_FEATURES
    + KINDS
    + PIXEL_FEATURES
    + ELEMENT_FEATURES
    + APP_FEATURES
    + PAST_FEATURES
    + ELEMENT_MEMORY
    + OUTCOME_FEATURES
    + 1
    + LANDMARK_FEATURES;

pub struct Item<'a> {
    kind: Kind,
    pub similarity: &'a Similarity,
}

#[derive(Clone, Copy)]
enum Kind {
    Element(usize),
    App(usize),
    PastAction { steps_ago: usize },
    Band(Rect),
}

pub fn list<'a>(context: &'a TurnContext) -> Vec<Item<'a>> {
    let elements =
        context.similarities.iter().enumerate().map(|(index, similarity)| (Kind::Element(index), similarity));
    let apps = context.apps.iter().enumerate().map(|(index, similarity)| (Kind::App(index), similarity));
    let past = context.progress.past.iter().take(PAST_TOKENS).enumerate();
    let past = past.map(|(steps_ago, past)| (Kind::PastAction { steps_ago }, &past.similarity));
    // The bands are there with no screenshot too, so that there is always an item.
    let edge = |band: i32| (context.screen.height / SCREEN_BANDS as u32) as i32 * band;
    let band = |band: i32| Kind::Band(Rect::new(0, edge(band), context.screen.width as i32, edge(band + 1)));
    let bands = (0..SCREEN_BANDS).map(|index| (band(index), &context.blank));
    elements.chain(apps).chain(past).chain(bands).map(|(kind, similarity)| Item { kind, similarity }).collect()
}

/// `[items, ITEM_FEATURES]`
pub fn featurize(items: &[Item], context: &TurnContext) -> FeatureBuffer {
    let mut features = FeatureBuffer(Vec::with_capacity(items.len() * ITEM_FEATURES));
    let similarities = context.similarities_where(|_, _| true);
    let quantities: Vec<_> = similarities.iter().map(|similarity| &similarity.quantities).collect();
    let landmarks = Landmarks::new(&similarities);
    let best_pending = [0, 1].map(|score| best(similarities.iter().map(|it| pending_match(it, score, context))));
    for &Item { kind, similarity } in items {
        let element = if let Kind::Element(index) = kind { Some(index) } else { None };
        or_zeros(element, SHARED_STATE, &mut features, |index, features| featurize_state(index, context, features));
        featurize_label(similarity, context, best_pending, &mut features);

        let (number, bounds) = match kind {
            Kind::Element(index) => (0, Some(context.elements[index].bounds)),
            Kind::App(_) => (1, None),
            Kind::PastAction { steps_ago } => (2, context.progress.past[steps_ago].action.area().copied()),
            Kind::Band(bounds) => (3, Some(bounds)),
        };
        features.one_hot(number, KINDS);
        or_zeros(bounds, layout::BOX_FEATURES, &mut features, |it, features| {
            layout::featurize_box(it, context.screen, features);
        });
        match (kind, &context.image) {
            (Kind::Element(index), _) if let Some(it) = &context.appearances[index] => it.featurize(&mut features),
            (Kind::Band(bounds), Some(image)) => image.appearance_of_all(bounds).featurize(&mut features),
            _ => features.zeros(PIXEL_FEATURES),
        }
        or_zeros(element, ELEMENT_FEATURES, &mut features, |it, features| {
            featurize_element(it, context, &similarities, &quantities, features);
        });
        match kind {
            Kind::App(index) => featurize_app(index, context, &mut features),
            _ => features.zeros(APP_FEATURES),
        }
        if let Kind::PastAction { steps_ago } = kind {
            featurize_action(Some(context.progress.past[steps_ago].action), &mut features);
            features.one_hot(steps_ago, PAST_TOKENS);
        } else {
            features.zeros(PAST_FEATURES);
        }
        or_zeros(element, ELEMENT_MEMORY, &mut features, |index, features| {
            context.memory.featurize_element(&context.elements[index], &context.progress, features);
        });
        match kind {
            Kind::PastAction { steps_ago } => {
                context.memory.featurize_outcome(steps_ago, &context.progress, &mut features)
            }
            _ => features.zeros(OUTCOME_FEATURES),
        }
        features.extend([element.map_or(0.0, |index| 2.0 * context.icon_probabilities[index])]);
        or_zeros(element, LANDMARK_FEATURES, &mut features, |index, features| {
            landmarks.featurize(index, &context.elements, context.screen, features);
        });
    }
    assert_eq!(features.0.len(), items.len() * ITEM_FEATURES);
    features
}

fn or_zeros<T>(
    thing: Option<T>,
    count: usize,
    features: &mut FeatureBuffer,
    featurize: impl FnOnce(T, &mut FeatureBuffer),
) {
    match thing {
        Some(thing) => featurize(thing, features),
        None => features.zeros(count),
    }
}

fn featurize_state(index: usize, context: &TurnContext, features: &mut FeatureBuffer) {
    let element @ Element { bounds, .. } = &context.elements[index];
    features.flag(element.is_control());
    features.flag(bounds.width() < bounds.height().saturating_mul(2));
    features.extend(
        [Flag::Editable, Flag::Checkable, Flag::Checked, Flag::Focused].map(|it| 2.0 * f32::from(has(element, it))),
    );
    features.flag(context.progress.is_new(element));
}

/// How much of what is left of the instruction a label covers, by one of the word scores.
fn pending_match(similarity: &Similarity, score: usize, context: &TurnContext) -> f32 {
    let pending = &context.progress.pending;
    let covered = pending.iter().zip(&similarity.by_word).map(|(weight, scores)| weight * scores[score]);
    covered.sum::<f32>() / pending.iter().sum::<f32>().max(0.5)
}

fn featurize_label(
    similarity: &Similarity,
    context: &TurnContext,
    best_pending: [f32; 2],
    features: &mut FeatureBuffer,
) {
    let scores = similarity.scores;
    // Whether a score is the screen's best says more than its size does.
    let nearly_best = |score: f32, best: f32| (8.0 * (score - best).min(0.0)).exp() * (4.0 * best).min(1.0);
    let shared = [similarity.overall(), scores[2], scores[7], nearly_best(scores[3], context.best_of_all[3])];
    let shared = shared.iter().chain(comparison::of_first_number(&similarity.comparisons));
    features.extend(shared.chain(&scores).chain(&similarity.comparisons).map(|score| 2.0 * score));
    for best in [context.best_of_all, context.best_of_controls] {
        features.extend((0..SCORES).map(|i| 1.5 * nearly_best(scores[i], best[i])));
    }
    for (score, best) in best_pending.into_iter().enumerate() {
        let covered = pending_match(similarity, score, context);
        features.extend([2.0 * covered, 1.5 * nearly_best(covered, best)]);
    }
    features.extend([similarity.part_count, similarity.word_count].map(|count| (count as f32).ln_1p() / 2.0));
    features.extend(similarity.vector.map(|value| value * 2.0));
}

fn featurize_element(
    index: usize,
    context: &TurnContext,
    similarities: &[&Similarity],
    quantities: &[&LabelQuantities],
    features: &mut FeatureBuffer,
) {
    let element = &context.elements[index];
    FLAGS.iter().for_each(|&flag| features.flag(has(element, flag)));
    CLASS_WORDS.iter().for_each(|word| features.flag(element.class.contains(word)));
    features.flag(element.text.is_empty());
    features.flag(!element.name.is_empty());
    features.flag(context.title() == Some(index));
    [true, false].into_iter().for_each(|state| features.flag(context.toggled[index] == Some(state)));
    // A row's words may stand in any element near its button: in line, under one parent, or inside it.
    let related: [&dyn Fn(&Element) -> bool; 3] =
        [&|other| layout::same_row(element.bounds, other.bounds), &|other| other.parent == element.parent, &|other| {
            other.parent == Some(element.id)
        }];
    features.extend(related.map(|is_related| {
        let others = context.elements.iter().zip(similarities).filter(|(other, _)| other.id != element.id);
        2.0 * best(others.filter(|(other, _)| is_related(other)).map(|(_, similarity)| similarity.overall()))
    }));
    layout::featurize_ranks(index, &context.elements, context.screen, features);
    comparison::featurize_quantities(index, &context.elements, quantities, features);
    context.progress.featurize_element(element, features);
}

fn featurize_app(index: usize, context: &TurnContext, features: &mut FeatureBuffer) {
    let name = &context.turn.apps[index];
    let flags = [
        context.turn.observation.app.as_ref() == Some(name),
        context.progress.past.iter().any(|past| past.label == name),
        context.is_likeliest_app(&context.apps[index]),
    ];
    features.extend(flags.map(|flag| 2.0 * f32::from(flag)));
}
