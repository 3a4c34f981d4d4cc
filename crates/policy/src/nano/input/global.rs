//! The features of a turn as a whole, which every other token is told.

use tapwright_screen::{Element, Flag};

use super::comparison::COMPARISONS;
use super::context::TurnContext;
use super::features::FeatureBuffer;
use super::layout::has;
use super::memory::OVERALL_MEMORY;
use super::progress::OVERALL_PROGRESS;
use super::similarity::{SCORES, best};
use crate::embedding::WIDTH;

const SHOWN_FLAGS: [Flag; 5] = [Flag::Focused, Flag::Editable, Flag::Scrollable, Flag::Checkable, Flag::Disabled];

pub const GLOBAL_FEATURES: usize =
    OVERALL_PROGRESS + SHOWN_FLAGS.len() + 7 + 4 + 3 * SCORES + WIDTH + 3 * COMPARISONS + OVERALL_MEMORY;

pub fn featurize(context: &TurnContext) -> FeatureBuffer {
    let mut features = FeatureBuffer::default();
    let (elements, turn) = (&context.elements, context.turn);
    let last = context.progress.past.first().map_or(&context.blank, |past| &past.similarity);
    features.extend(last.vector.map(|value| 4.0 * value));
    context.progress.featurize_overall(&context.all_elements, &mut features);

    SHOWN_FLAGS.iter().for_each(|&flag| features.flag(elements.iter().any(|element| has(element, flag))));
    let controls = elements.iter().filter(|element| element.is_control()).count();
    features.extend([elements.len(), controls].map(|count| (count as f32).ln_1p() - 2.0));
    // A dialog or a menu leaves the screen's top and sides free.
    let fraction = |edge: fn(&Element) -> i32, side: u32| {
        elements.iter().map(edge).min().map_or(0.0, |pixel| 4.0 * pixel as f32 / side.max(1) as f32)
    };
    features.extend([
        fraction(|it| it.bounds.top, context.screen.height),
        fraction(|it| it.bounds.left, context.screen.width),
    ]);
    let wanted = &context.task.text.quantities;
    [&wanted.times.len(), &wanted.dates.len()].into_iter().for_each(|&count| features.flag(count > 0));
    features.flag(turn.instruction.contains(['?', '？']));

    let is_in_an_app = turn.observation.app.as_ref().is_some_and(|app| turn.apps.contains(app));
    let flags = [!turn.apps.is_empty(), is_in_an_app, is_in_an_app && context.is_likeliest_app(&context.app)];
    flags.into_iter().for_each(|flag| features.flag(flag));
    features.extend([2.0 * context.app.overall()]);

    let title = context.title().map_or(&context.blank, |index| &context.similarities[index]);
    features.extend([context.best_of_controls, title.scores, last.scores].as_flattened().iter().map(|it| 2.0 * it));

    let is_chosen = |element: &Element| element.flags.has(Flag::Checked) || element.flags.has(Flag::Selected);
    for include in [Element::is_control, |element: &Element| !element.is_control(), is_chosen] {
        let counted = context.similarities_where(|element, _| include(element));
        features.extend((0..COMPARISONS).map(|i| 2.0 * best(counted.iter().map(|it| it.comparisons[i]))));
    }
    context.memory.featurize_overall(&context.progress, &mut features);
    assert_eq!(features.0.len(), GLOBAL_FEATURES);
    features
}
