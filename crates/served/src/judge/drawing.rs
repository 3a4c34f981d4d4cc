//! Lines and letters on an image.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub type Colour = [u8; 3];
pub type Point = (f32, f32);

pub const WHITE: Colour = [255; 3];

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(ttf_noto_sans::BOLD).expect("the built-in font is well-formed"));

/// Draws each of `lines` through its points, with a white edge so that it shows on a screen of any colour.
pub fn lines(image: &mut Pixmap, lines: &[&[Point]], width: f32, colour: Colour) {
    let mut path = PathBuilder::new();
    for (first, rest) in lines.iter().filter_map(|line| line.split_first()) {
        path.move_to(first.0, first.1);
        rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    }
    let Some(path) = path.finish() else { return };
    for (width, colour) in [(width + 2.0, WHITE), (width, colour)] {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        image.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
    }
}

/// Fills the image's whole width between two heights.
pub fn band(image: &mut Pixmap, top: f32, bottom: f32, colour: Colour) {
    if let Some(band) = tiny_skia::Rect::from_ltrb(0.0, top.round(), image.width() as f32, bottom.round()) {
        image.fill_rect(band, &paint(colour), Transform::identity(), None);
    }
}

/// `text` in lines that fit `width`, at most `most` of them.
pub fn wrapped(text: &str, height: f32, width: f32, most: usize) -> Vec<String> {
    let font = FONT.as_scaled(height);
    let (text, mut lines) = (text.replace(char::is_control, " "), Vec::new());
    let mut rest = text.as_str();
    while lines.len() < most {
        let mut used = 0.0;
        let overflows = |&(_, c): &(usize, char)| {
            used += font.h_advance(font.glyph_id(c));
            used > width
        };
        let Some((end, _)) = rest.char_indices().find(overflows) else {
            lines.push(rest.to_owned());
            break;
        };
        let (line, after) = rest.split_at(rest[..end].rfind(' ').map_or(end, |space| space + 1));
        lines.push(if lines.len() + 1 == most { format!("{}…", line.trim_end()) } else { line.to_owned() });
        rest = after;
    }
    lines
}

/// Writes one line of this `height`, from its top left corner. What leaves the image is lost.
pub fn write(image: &mut Pixmap, text: &str, (mut left, top): Point, height: f32, colour: Colour) {
    let (font, columns, rows) = (FONT.as_scaled(height), image.width() as i32, image.height() as i32);
    let pixels = image.data_mut().as_chunks_mut::<4>().0;
    for id in text.chars().map(|c| font.glyph_id(c)) {
        let glyph = id.with_scale_and_position(height, point(left, top + font.ascent()));
        left += font.h_advance(id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
            if (0..columns).contains(&x) && (0..rows).contains(&y) {
                for (old, new) in pixels[(y * columns + x) as usize].iter_mut().zip(colour) {
                    *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * cover.min(1.0)) as u8;
                }
            }
        });
    }
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_where_they_can() {
        assert_eq!(wrapped("00 00\n00", 10.0, 24.0, 3), ["00 00 ", "00"]);
        assert_eq!(wrapped(&"0".repeat(99), 10.0, 24.0, 2), ["00000", "00000…"]);
    }
}
