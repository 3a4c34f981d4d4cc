//! Pixels: boxes, rounded boxes and glyph masks, each under a clip.

use tapwright_agent::Screenshot;
use tapwright_screen::{Rect, Size};
use tiny_skia::{FillRule, Paint, PathBuilder, PixmapMut, Transform};

use super::Colour;
use super::fonts::Mask;
use super::view::Frame;

/// An opaque image. Its frames are in its own pixels.
pub struct Canvas {
    size: Size,
    pixels: Vec<[u8; 4]>,
}

impl Canvas {
    pub fn new(size: Size, Colour([red, green, blue]): Colour) -> Self {
        Self { size, pixels: vec![[red, green, blue, 255]; (size.width * size.height) as usize] }
    }

    /// The part of `area` that is on the canvas and inside `clip`.
    fn visible(&self, area: Rect, clip: Rect) -> Option<Rect> {
        let part = Rect::new(
            area.left.max(clip.left).max(0),
            area.top.max(clip.top).max(0),
            area.right.min(clip.right).min(self.size.width as i32),
            area.bottom.min(clip.bottom).min(self.size.height as i32),
        );
        (part.width() > 0 && part.height() > 0).then_some(part)
    }

    fn span(&mut self, y: i32, area: Rect) -> &mut [[u8; 4]] {
        let row = y as usize * self.size.width as usize;
        &mut self.pixels[row + area.left as usize..row + area.right as usize]
    }

    /// Fills `area`, shading from `top` down to `bottom`.
    pub fn gradient(&mut self, area: Rect, top: Colour, bottom: Colour, clip: Rect) {
        let Some(part) = self.visible(area, clip) else { return };
        for y in part.top..part.bottom {
            let Colour([red, green, blue]) = top.towards(bottom, (y - area.top) as f32 / area.height() as f32);
            self.span(y, part).fill([red, green, blue, 255]);
        }
    }

    /// Fills a rounded box, or with `line` only a band of that width inside its edge.
    pub fn rounded(&mut self, frame: Frame, radius: f32, line: Option<f32>, colour: Colour, clip: Rect) {
        let everything = Rect::new(0, 0, self.size.width as i32, self.size.height as i32);
        let Some(rows) = self.visible(everything, clip) else { return };
        let is_cut = frame.x < 0.0
            || frame.x + frame.width > self.size.width as f32
            || frame.y < rows.top as f32
            || frame.y + frame.height > rows.bottom as f32;
        let mut path = PathBuilder::new();
        push_rounded(&mut path, frame, radius, 0.0, is_cut);
        if let Some(line) = line {
            push_rounded(&mut path, frame, radius, line, is_cut);
        }
        // A clip mask would cost more than the drawing. Rows are cut by slicing, and columns, which only
        // scrolling strips at the screen's edge need, not at all.
        let width = self.size.width as usize;
        let bytes = self.pixels[rows.top as usize * width..rows.bottom as usize * width].as_flattened_mut();
        let (Some(path), Some(mut pixmap)) =
            (path.finish(), PixmapMut::from_bytes(bytes, self.size.width, rows.height() as u32))
        else {
            return;
        };
        let mut paint = Paint::default();
        paint.set_color_rgba8(colour.0[0], colour.0[1], colour.0[2], 255);
        pixmap.fill_path(&path, &paint, FillRule::EvenOdd, Transform::from_translate(0.0, -rows.top as f32), None);
    }

    /// Paints a glyph with the pen at `(x, y)`.
    pub fn glyph(&mut self, mask: &Mask, (x, y): (f32, f32), colour: Colour, clip: Rect) {
        let (left, top) = (x.round() as i32 + mask.left, y.round() as i32 + mask.top);
        let height = mask.coverage.len() / mask.width.max(1);
        let area = Rect::new(left, top, left + mask.width as i32, top + height as i32);
        let Some(part) = self.visible(area, clip) else { return };
        for y in part.top..part.bottom {
            let coverage = &mask.coverage[(y - top) as usize * mask.width + (part.left - left) as usize..];
            for (pixel, &covered) in self.span(y, part).iter_mut().zip(coverage) {
                let covered = u16::from(covered);
                for (channel, ink) in pixel.iter_mut().zip(colour.0) {
                    *channel = ((u16::from(*channel) * (255 - covered) + u16::from(ink) * covered) / 255) as u8;
                }
            }
        }
    }

    /// Darkens everything, as behind a dialog.
    pub fn dim(&mut self) {
        for pixel in &mut self.pixels {
            *pixel = [pixel[0] / 2, pixel[1] / 2, pixel[2] / 2, 255];
        }
    }

    pub fn into_screenshot(self) -> Screenshot {
        // Four pixels at a time as whole numbers, which is several times faster than byte by byte.
        let (fours, rest) = self.pixels.as_chunks::<4>();
        let packed = fours.iter().map(|four| {
            let [a, b, c, d] = four.map(|pixel| u32::from_le_bytes(pixel) & 0xff_ffff);
            [a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8].map(u32::to_le_bytes)
        });
        let mut rgb = Vec::with_capacity(fours.len() + 1);
        rgb.extend(packed);
        let mut rgb = rgb.into_flattened().into_flattened();
        rgb.extend(rest.iter().flat_map(|pixel| &pixel[..3]));
        Screenshot::from_rgb(self.size, rgb).expect("a canvas fills its size")
    }
}

fn push_rounded(path: &mut PathBuilder, frame: Frame, radius: f32, inset: f32, is_cut: bool) {
    let (left, top) = (frame.x + inset, frame.y + inset);
    let (right, bottom) = (frame.x + frame.width - inset, frame.y + frame.height - inset);
    let radius = (radius.min(frame.width / 2.0).min(frame.height / 2.0) - inset).max(0.0);
    // How far from the corner a cubic's handles lie when it follows a quarter circle.
    let handle = radius * 0.448;
    path.move_to(left + radius, top);
    for corner in [
        [(right - radius, top), (right - handle, top), (right, top + handle), (right, top + radius)],
        [(right, bottom - radius), (right, bottom - handle), (right - handle, bottom), (right - radius, bottom)],
        [(left + radius, bottom), (left + handle, bottom), (left, bottom - handle), (left, bottom - radius)],
        [(left, top + radius), (left, top + handle), (left + handle, top), (left + radius, top)],
    ] {
        push_cubic(path, corner, is_cut);
    }
    path.close();
}

/// tiny-skia cuts a cubic with the platform's `cos`, whose last bit differs in WebAssembly. It cuts lines alike.
fn push_cubic(path: &mut PathBuilder, [a, b, c, d]: [(f32, f32); 4], as_lines: bool) {
    path.line_to(a.0, a.1);
    if !as_lines {
        return path.cubic_to(b.0, b.1, c.0, c.1, d.0, d.1);
    }
    for (t, u) in (1..=16).map(|step| step as f32 / 16.0).map(|t| (t, 1.0 - t)) {
        let at = |a: f32, b: f32, c: f32, d: f32| u * u * u * a + 3.0 * u * t * (u * b + t * c) + t * t * t * d;
        path.line_to(at(a.0, b.0, c.0, d.0), at(a.1, b.1, c.1, d.1));
    }
}
