//! Which of a screen's elements become tokens.

use tapwright_screen::{Element, Flag};

/// Attention costs the square of this.
const MAX_ELEMENTS: usize = 192;

/// Dividers are this thin, in pixels.
const HAIRLINE: i32 = 3;

/// Some apps make every layout and divider tappable. No instruction means those, and they hide which rows are
/// neighbours. These are left out with what cannot be reached or `is_unwanted`, and their children move up to their
/// parent. The network never sees them, so it cannot choose them.
pub fn usable(mut elements: Vec<Element>, is_unwanted: impl Fn(&Element) -> bool) -> Vec<Element> {
    let mut holds_a_control = vec![false; elements.len()];
    for element in elements.iter().filter(|element| element.is_control()) {
        element.parent.into_iter().for_each(|parent| holds_a_control[parent] = true);
    }
    let is_left_out = |element: &Element| {
        let has_a_role = [Flag::Scrollable, Flag::Editable, Flag::Checkable].iter().any(|&it| element.flags.has(it));
        let is_hairline = element.bounds.width().min(element.bounds.height()) <= HAIRLINE;
        !element.is_reachable()
            || is_unwanted(element)
            || element.text.is_empty() && !has_a_role && (holds_a_control[element.id] || is_hairline)
    };
    for index in 0..elements.len() {
        if let Some(parent) = elements[index].parent.filter(|&parent| is_left_out(&elements[parent])) {
            elements[index].parent = elements[parent].parent;
        }
    }
    elements.retain(|element| !is_left_out(element));
    elements
}

/// At most [`MAX_ELEMENTS`], in their order: those most like the instruction, with a bonus for controls.
pub fn top_k(elements: Vec<Element>, similarity: impl Fn(&Element) -> f32) -> Vec<Element> {
    if elements.len() <= MAX_ELEMENTS {
        return elements;
    }
    let priority = |element: &Element| similarity(element) + 0.3 * f32::from(element.is_control());
    let mut scored: Vec<(f32, Element)> = elements.into_iter().map(|element| (priority(&element), element)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(MAX_ELEMENTS);
    scored.sort_by_key(|(_, element)| element.id);
    scored.into_iter().map(|(_, element)| element).collect()
}
