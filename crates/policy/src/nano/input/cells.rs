//! The grid that the point head chooses from, for what has pixels but no node.

use std::cmp::Reverse;

use tapwright_screen::{Element, Rect, Size};

use super::context::TurnContext;
use super::features::FeatureBuffer;
use super::pixels::CELL_COLOURS;
use super::quantities::Unit;
use super::similarity::best;

/// The grid's cells along the screen's short and long side.
const GRID: (usize, usize) = (16, 32);
pub const CELLS: usize = GRID.0 * GRID.1;
const SLIDER_FEATURES: usize = 5;
pub const CELL_FEATURES: usize = CELL_COLOURS + 2 + 2 + SLIDER_FEATURES;

/// `[CELLS, CELL_FEATURES]`: each cell's colours and place, and what lies under it.
pub fn featurize(context: &TurnContext) -> FeatureBuffer {
    let mut features = FeatureBuffer::default();
    let sliders = context.similarities_where(|element, _| is_slider(&element.class));
    let best_slider = best(sliders.iter().map(|similarity| similarity.overall()));
    for cell in 0..CELLS {
        let bounds = cell_bounds(cell, context.screen);
        let centre @ (x, y) = bounds.centre();
        match &context.image {
            Some(image) => image.featurize_cell(bounds, &mut features),
            None => features.zeros(CELL_COLOURS),
        }
        features.extend(
            [(x, context.screen.width), (y, context.screen.height)].map(|it| 2.0 * it.0 as f32 / it.1 as f32 - 1.0),
        );

        let under =
            || context.elements.iter().zip(&context.similarities).filter(|(element, _)| element.bounds.holds(centre));
        features.flag(under().any(|(element, _)| element.is_control()));
        features.flag(under().any(|(element, _)| !element.text.is_empty()));
        let Some((slider, similarity)) = under().find(|(element, _)| is_slider(&element.class)) else {
            features.zeros(SLIDER_FEATURES);
            continue;
        };
        let along = (x as f32 - slider.bounds.left as f32) / slider.bounds.width() as f32;
        let mut wanted = context.task.text.quantities.of_unit(Unit::Percent);
        features.extend([2.0, 2.0 * along - 1.0, 2.0 * f32::from(similarity.overall() >= best_slider)]);
        let mut closeness = || wanted.next().map_or(0.0, |percent| 3.0 * (1.0 - 8.0 * (along - percent / 100.0).abs()));
        features.extend([closeness().max(0.0), closeness().max(0.0)]);
    }
    features
}

fn is_slider(class: &str) -> bool {
    class.contains("Seek") || class.contains("Slider")
}

/// Which of `elements` a touch on the cell means: the button or row that covers most of it, and at least a quarter.
///
/// A cell's centre can miss the button that the model saw in it. `None` where the place within a control matters, on a
/// slider or on anything as tall as a map.
pub fn button_at(cell: usize, elements: &[Element], screen: Size) -> Option<usize> {
    let cell = cell_bounds(cell, screen);
    let covered = |element: &Element| element.bounds.intersection(cell).map_or(0, Rect::area);
    if elements.iter().any(|element| is_slider(&element.class) && covered(element) > 0) {
        return None;
    }
    let is_button = |it: &Element| it.is_control() && it.bounds.height() <= 3 * cell.height();
    let buttons = elements.iter().enumerate().filter(|(_, it)| is_button(it) && covered(it) > cell.area() / 4);
    buttons.max_by_key(|(_, it)| (covered(it), Reverse(it.bounds.area()))).map(|(index, _)| index)
}

pub fn cell_bounds(cell: usize, screen: Size) -> Rect {
    let (columns, rows) = if screen.width <= screen.height { GRID } else { (GRID.1, GRID.0) };
    let x = |column: usize| (column as u64 * u64::from(screen.width) / columns as u64) as i32;
    let y = |row: usize| (row as u64 * u64::from(screen.height) / rows as u64) as i32;
    let (column, row) = (cell % columns, cell / columns);
    Rect::new(x(column), y(row), x(column + 1), y(row + 1))
}
