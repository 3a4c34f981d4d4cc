//! Draws a frame around each marked element of a screenshot, with its id in the corner.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tapwright_engine::Screenshot;
use tapwright_engine::drive::{MarkedScreenshot, Rect};

/// Dark enough for white digits. Neighbours differ, which tells whose frame an id belongs to.
const COLOURS: [[u8; 3]; 4] = [[200, 0, 60], [0, 90, 200], [0, 115, 60], [130, 40, 180]];
const WHITE: [u8; 3] = [255; 3];
/// In pixels.
const FONT_SIZE: f32 = 18.0;
const BADGE_HEIGHT: i32 = 14;
const MARGIN: i32 = 2;

struct Canvas {
    area: Rect,
    rgb: Vec<u8>,
}

pub fn draw(MarkedScreenshot { image, marks }: &MarkedScreenshot) -> Screenshot {
    let font = FontRef::try_from_slice(ttf_noto_sans::BOLD).expect("the embedded font is valid");
    let font = font.as_scaled(FONT_SIZE);
    let digit_width = font.h_advance(font.glyph_id('0')).ceil() as i32;
    let mut canvas = Canvas { area: image.size().to_rect(), rgb: image.rgb().to_vec() };
    let coloured = || marks.iter().zip(COLOURS.into_iter().cycle());
    coloured().for_each(|(&(_, bounds), colour)| canvas.frame(bounds, colour));

    let mut badges = Vec::new();
    for (&(id, bounds), colour) in coloured() {
        let digits = id.to_string();
        let badge = place(bounds, digits.len() as i32 * digit_width + 2 * MARGIN, &badges, canvas.area);
        canvas.fill(badge, colour);
        for (digit, at) in digits.chars().zip(0..) {
            let pen = point((badge.left + MARGIN + at * digit_width) as f32, (badge.bottom - MARGIN) as f32);
            let Some(outline) = font.outline_glyph(font.glyph_id(digit).with_scale_and_position(FONT_SIZE, pen)) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline
                .draw(|x, y, ink| canvas.blend((corner.x as i32 + x as i32, corner.y as i32 + y as i32), WHITE, ink));
        }
        badges.push(badge);
    }
    Screenshot::from_rgb(image.size(), canvas.rgb).expect("the size has not changed")
}

/// The top left corner of `bounds`, or the first place to its right that no earlier badge has.
fn place(bounds: Rect, width: i32, taken: &[Rect], image: Rect) -> Rect {
    let top = bounds.top.min(image.bottom - BADGE_HEIGHT);
    let at = |left: i32| Rect::new(left, top, left + width, top + BADGE_HEIGHT);
    let is_free = |badge: &Rect| taken.iter().all(|other| badge.intersection(*other).is_none_or(Rect::is_empty));
    let (first, last) = (bounds.left.min(image.right - width), bounds.right.min(image.right - width));
    (first..=last).map(at).find(is_free).unwrap_or(at(first))
}

impl Canvas {
    fn frame(&mut self, Rect { left, top, right, bottom }: Rect, colour: [u8; 3]) {
        for y in [top, bottom - 1] {
            self.fill(Rect::new(left, y, right, y + 1), colour);
        }
        for x in [left, right - 1] {
            self.fill(Rect::new(x, top, x + 1, bottom), colour);
        }
    }

    fn fill(&mut self, area: Rect, colour: [u8; 3]) {
        for y in area.top..area.bottom {
            (area.left..area.right).for_each(|x| self.blend((x, y), colour, 1.0));
        }
    }

    fn blend(&mut self, pixel @ (x, y): (i32, i32), colour: [u8; 3], share: f32) {
        if self.area.holds(pixel) {
            let start = 3 * (y * self.area.width() + x) as usize;
            for (old, new) in self.rgb[start..].iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * share.min(1.0)) as u8;
            }
        }
    }
}
