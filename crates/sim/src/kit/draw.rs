//! Paints laid-out views onto a canvas.

use tapwright_screen::Rect;

use super::canvas::Canvas;
use super::fonts::{self, Face};
use super::layout::LINE_HEIGHT;
use super::view::{Content, Frame, Text, View};
use super::{Colour, Display};
use crate::rng::Rng;

pub struct Painter {
    pub canvas: Canvas,
    pub display: Display,
    /// Canvas pixels per dp.
    pub scale: f32,
}

impl Painter {
    pub fn view(&mut self, view: &View) {
        if !view.shows() {
            return;
        }
        let scale = self.scale;
        let Frame { x, y, width, height } = view.frame;
        let frame = Frame { x: x * scale, y: y * scale, width: width * scale, height: height * scale };
        let edge = |pixels: i32| (pixels as f32 * scale / self.display.density).round() as i32;
        let Rect { left, top, right, bottom } = view.bounds;
        // A hairline keeps one row of pixels however small the image.
        let clip = Rect::new(edge(left), edge(top), edge(right), edge(bottom).max(edge(top) + 1));

        match view.fill {
            Some(colour) if view.radius > 0.0 => self.canvas.rounded(frame, view.radius * scale, None, colour, clip),
            Some(colour) => self.canvas.gradient(clip, colour, colour, clip),
            None => {}
        }
        if let Some(colour) = view.outline {
            self.canvas.rounded(frame, view.radius * scale, Some(1.2 * scale), colour, clip);
        }
        match &view.content {
            Content::Nothing => {}
            Content::Text(text) => self.text(view, text, clip),
            Content::Icon(glyph, colour) => {
                let mask = fonts::mask(Face::Icons, *glyph, frame.height);
                self.canvas.glyph(&mask, (frame.x, frame.y + frame.height), *colour, clip);
            }
            Content::Scrim => self.canvas.dim(),
            Content::Photo(seed) => self.photo(*seed, frame, clip),
        }
        view.children.iter().for_each(|child| self.view(child));
    }

    fn text(&mut self, view: &View, text: &Text, clip: Rect) {
        let face = if text.bold { Face::Bold } else { Face::Regular };
        let gravity = if self.display.right_to_left { 1.0 - view.gravity.0 } else { view.gravity.0 };
        for (index, (bytes, width)) in text.lines.iter().enumerate() {
            let spare = view.frame.width - 2.0 * view.padding.0 - width;
            let mut x = view.frame.x + view.padding.0 + spare * gravity;
            let baseline = view.frame.y + view.padding.1 + text.size * (index as f32 * LINE_HEIGHT + 1.03);
            for character in text.words[bytes.clone()].chars() {
                if character != ' ' && !character.is_control() {
                    let mask = fonts::mask(face, character, text.size * self.scale);
                    self.canvas.glyph(&mask, (x * self.scale, baseline * self.scale), text.colour, clip);
                }
                x += fonts::advance(character, text.bold) * text.size;
            }
        }
    }

    /// A gradient with a few patches: from afar, a photograph.
    fn photo(&mut self, seed: u64, frame: Frame, clip: Rect) {
        let rng = Rng::new(seed);
        let colour = || Colour::hsv(rng.uniform(0.0, 360.0), rng.uniform(0.05, 0.6), rng.uniform(0.25, 0.9));
        let part = |left: f32, top: f32, right: f32, bottom: f32| {
            let (x, y) = (|at| (frame.x + at * frame.width) as i32, |at| (frame.y + at * frame.height) as i32);
            Rect::new(x(left), y(top), x(right) + 1, y(bottom) + 1)
        };
        let base = colour();
        self.canvas.gradient(part(0.0, 0.0, 1.0, 1.0), base, colour(), clip);
        for _ in 0..rng.randint(2..=7) {
            let (left, top) = (rng.uniform(0.0, 0.8), rng.uniform(0.0, 0.8));
            let patch = part(left, top, left + rng.uniform(0.1, 0.5), top + rng.uniform(0.1, 0.5));
            self.canvas.gradient(patch, base.towards(colour(), 0.5), colour(), clip);
        }
    }
}
