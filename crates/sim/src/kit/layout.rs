//! Gives every view its box: `measure` finds sizes from the leaves up, `place` positions from the root down.

use tapwright_screen::Rect;

use super::view::{Axis, Content, Frame, Length, Text, View};
use super::{Display, fonts};

/// A line's height, in font sizes.
pub const LINE_HEIGHT: f32 = 1.35;

/// Lays `root` out over the whole display.
pub fn lay_out(root: &mut View, display: Display) {
    measure(root, display.width(), display.height());
    place(root, (0.0, 0.0), Rect::new(0, 0, display.size.width as i32, display.size.height as i32), display);
}

/// Sizes `view` within the given room, which is infinite along a scrolling axis.
fn measure(view: &mut View, room_across: f32, room_down: f32) {
    let limit = |length, room: f32| if let Length::Dp(dp) = length { dp } else { room.max(0.0) };
    let (width, height) = (limit(view.width, room_across), limit(view.height, room_down));
    let inner = (width - 2.0 * view.padding.0, height - 2.0 * view.padding.1);
    let needed = match (&mut view.content, view.axis) {
        (Content::Text(text), _) => wrap(text, inner.0),
        (_, Axis::Stack) => view.children.iter_mut().fold((0.0f32, 0.0f32), |most, child| {
            measure(child, inner.0, inner.1);
            (most.0.max(child.frame.width), most.1.max(child.frame.height))
        }),
        _ => measure_line(view, inner),
    };
    let settle = |length, limit: f32, needed: f32| match length {
        Length::Dp(_) | Length::Fill if limit.is_finite() => limit,
        _ => needed.min(limit),
    };
    view.frame.width = settle(view.width, width, needed.0 + 2.0 * view.padding.0);
    view.frame.height = settle(view.height, height, needed.1 + 2.0 * view.padding.1);
}

/// Swaps a column's pair, so that rows and columns share their code as (along, athwart).
fn oriented<T>(axis: Axis, (across, down): (T, T)) -> (T, T) {
    if axis == Axis::Row { (across, down) } else { (down, across) }
}

fn measure_line(view: &mut View, inner: (f32, f32)) -> (f32, f32) {
    let axis = view.axis;
    let (room, athwart) = oriented(axis, inner);
    let fills = |child: &View| oriented(axis, (child.width, child.height)).0 == Length::Fill;
    let sharers = view.children.iter().filter(|child| fills(child)).count();
    let open = if view.scroll.is_some() { f32::INFINITY } else { room };
    let mut used = view.gap * view.children.len().saturating_sub(1) as f32;
    let mut thickest = 0.0f32;
    for filling in [false, true] {
        let share = (open - used) / sharers.max(1) as f32;
        for child in view.children.iter_mut().filter(|child| fills(child) == filling) {
            let (across, down) = oriented(axis, (if filling { share } else { open - used }, athwart));
            measure(child, across, down);
            let (length, thickness) = oriented(axis, (child.frame.width, child.frame.height));
            used += length;
            thickest = thickest.max(thickness);
        }
    }
    if let Some(scroll) = &mut view.scroll {
        // As on Android, a list that fits is not scrollable.
        view.flags.scrollable |= used > room;
        *scroll = scroll.min(used - room).max(0.0);
    }
    oriented(axis, (used, thickest))
}

/// Breaks text into lines, at spaces where there are any, and returns its size.
fn wrap(text: &mut Text, room: f32) -> (f32, f32) {
    text.lines.clear();
    let (mut start, mut width, mut last_space) = (0, 0.0, None);
    for (at, character) in text.words.char_indices() {
        let advance = fonts::advance(character, text.bold) * text.size;
        if width + advance > room && at > start {
            if text.lines.len() + 1 == text.max_lines {
                text.lines.push((start..at, width));
                break;
            }
            let (end, line_width) = last_space.take().unwrap_or((at, width));
            text.lines.push((start..end, line_width));
            (start, width) = (end, width - line_width);
        }
        width += advance;
        if character == ' ' {
            last_space = Some((at + 1, width));
        }
    }
    if text.lines.len() < text.max_lines {
        text.lines.push((start..text.words.len(), width));
    }
    let widest = text.lines.iter().map(|line| line.1).fold(0.0, f32::max);
    (widest, text.lines.len() as f32 * text.size * LINE_HEIGHT)
}

fn place(view: &mut View, (x, y): (f32, f32), clip: Rect, display: Display) {
    let Frame { width, height, .. } = view.frame;
    view.frame.x = if display.right_to_left { display.width() - x - width } else { x };
    view.frame.y = y;
    let pixels = |dp: f32| (dp * display.density).round() as i32;
    view.bounds = Rect::new(
        pixels(view.frame.x).max(clip.left),
        pixels(y).max(clip.top),
        pixels(view.frame.x + width).min(clip.right),
        pixels(y + height).min(clip.bottom),
    );

    let axis = view.axis;
    let inner = (width - 2.0 * view.padding.0, height - 2.0 * view.padding.1);
    let length = |child: &View| oriented(axis, (child.frame.width, child.frame.height)).0 + view.gap;
    let spare = oriented(axis, inner).0 + view.gap - view.children.iter().map(length).sum::<f32>();
    let mut along = spare.max(0.0) * oriented(axis, view.gravity).0 - view.scroll.unwrap_or(0.0);
    for child in &mut view.children {
        let gravity = child.anchor.unwrap_or(view.gravity);
        let mut offset = ((inner.0 - child.frame.width) * gravity.0, (inner.1 - child.frame.height) * gravity.1);
        if axis != Axis::Stack {
            offset = oriented(axis, (along, oriented(axis, offset).1));
            along += length(child);
        }
        place(child, (x + view.padding.0 + offset.0, y + view.padding.1 + offset.1), view.bounds, display);
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Size;

    use super::*;

    fn boxes(mut root: View, right_to_left: bool) -> (View, Vec<Rect>) {
        lay_out(&mut root, Display { size: Size { width: 200, height: 200 }, density: 2.0, right_to_left });
        let boxes = root.children.iter().filter(|child| child.shows()).map(|child| child.bounds).collect();
        (root, boxes)
    }

    #[test]
    fn filling_children_share_what_is_left_and_mirror() {
        let row = View::row([View::stack([]).square(20.0), View::stack([]).wide().height(10.0)]).wide().gap(10.0);
        assert_eq!(boxes(row.clone(), false).1, [Rect::new(0, 0, 40, 40), Rect::new(60, 10, 200, 30)]);
        assert_eq!(boxes(row, true).1, [Rect::new(160, 0, 200, 40), Rect::new(0, 10, 140, 30)]);
    }

    #[test]
    fn scrolling_clips_rows() {
        let rows = vec![View::stack([]).wide().height(60.0); 4];
        let (list, rows) = boxes(View::column(rows).tall().scrolled(70.0), false);
        assert!(list.flags.scrollable);
        assert_eq!(rows, [Rect::new(0, 0, 200, 100), Rect::new(0, 100, 200, 200)]);
    }
}
