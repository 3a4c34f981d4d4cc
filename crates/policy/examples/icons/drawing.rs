//! The middle of a control as a reduced screenshot shows it, in any size and theme.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, FontVec, GlyphId, point};
use rand::{Rng, RngExt};
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

static TEXT_FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(ttf_noto_sans::REGULAR).expect("the font is valid"));

pub enum Subject<'a> {
    Glyph(&'a FontVec, GlyphId),
    Text,
    /// Blobs, as in a part of a photo.
    Picture,
}

/// Colours make no difference to a glyph, so all is grey.
struct Canvas {
    side: usize,
    greys: Vec<f32>,
}

pub fn draw(subject: Subject, rng: &mut impl Rng) -> Screenshot {
    let side = rng.random_range(20..=34);
    let (length, dark, light) = (side as f32, rng.random_range(0.0..0.35), rng.random_range(0.65..1.0));
    let (paper, mut ink) = if rng.random_bool(0.5) { (dark, light) } else { (light, dark) };
    let slope = if rng.random_bool(0.2) { rng.random_range(-0.1..0.1) } else { 0.0 };
    let greys = (0..side * side).map(|at| paper + slope * ((at / side) as f32 / length - 0.5)).collect();
    let mut canvas = Canvas { side, greys };
    let centre = [(); 2].map(|()| length * rng.random_range(0.43..0.57));
    let mut size = length * rng.random_range(0.38..0.95);
    if rng.random_bool(0.12) {
        // It sits on a round plate.
        let radius = length * rng.random_range(0.36..0.7);
        let plate;
        (plate, ink) = if rng.random_bool(0.5) { (paper + 0.2 * (ink - paper), ink) } else { (ink, paper) };
        canvas.disc(centre, radius, plate);
        size = size.min(1.25 * radius);
    }
    match subject {
        Subject::Glyph(font, id) => canvas.glyph(font, id, centre, size, ink),
        Subject::Text => {
            let (count, size) = (rng.random_range(2..8), length * rng.random_range(0.25..0.5));
            for at in 0..count {
                let letter = char::from(rng.sample(rand::distr::Alphanumeric));
                let x = centre[0] + 0.75 * size * (at as f32 - (count - 1) as f32 / 2.0);
                canvas.glyph(&*TEXT_FONT, TEXT_FONT.glyph_id(letter), [x, centre[1]], size, ink);
            }
        }
        Subject::Picture => {
            for _ in 0..rng.random_range(0..12) {
                let centre = [(); 2].map(|()| length * rng.random_range(-0.3..1.3));
                canvas.disc(centre, length * rng.random_range(0.05..0.8), rng.random());
            }
        }
    }
    let rgb = canvas.greys.iter().flat_map(|grey| [(255.0 * grey) as u8; 3]).collect();
    Screenshot::from_rgb(Size { width: side as u32, height: side as u32 }, rgb).expect("the pixels fill it")
}

impl Canvas {
    fn blend(&mut self, [x, y]: [f32; 2], grey: f32, coverage: f32) {
        if [x, y].iter().all(|it| (0.0..self.side as f32).contains(it)) {
            let pixel = &mut self.greys[y as usize * self.side + x as usize];
            *pixel += (grey - *pixel) * coverage.clamp(0.0, 1.0);
        }
    }

    fn disc(&mut self, centre: [f32; 2], radius: f32, grey: f32) {
        for at in 0..self.greys.len() {
            let [x, y] = [at % self.side, at / self.side].map(|it| it as f32);
            self.blend([x, y], grey, radius - (x - centre[0]).hypot(y - centre[1]));
        }
    }

    /// Its ink is `size` long on its longer side.
    fn glyph(&mut self, font: &impl Font, id: GlyphId, centre: [f32; 2], size: f32, grey: f32) {
        let Some(ink) = font.outline(id).map(|outline| outline.bounds) else { return };
        let scale = size / ink.width().abs().max(ink.height().abs());
        let middle = [ink.min.x + ink.max.x, ink.min.y + ink.max.y].map(|twice| scale * twice / 2.0);
        let pen = point(centre[0] - middle[0], centre[1] + middle[1]);
        let Some(glyph) = font.outline_glyph(id.with_scale_and_position(scale * font.height_unscaled(), pen)) else {
            return;
        };
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, coverage| self.blend([corner.x + x as f32, corner.y + y as f32], grey, coverage));
    }
}
