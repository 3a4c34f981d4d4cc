//! Text and icon glyphs: their widths, and their coverage masks, drawn once and kept.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use ab_glyph::{Font, FontRef};

use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    Regular,
    Bold,
    Icons,
}

/// A glyph's coverage, with its top left corner relative to the pen on the baseline.
#[derive(Default)]
pub struct Mask {
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub coverage: Vec<u8>,
}

/// Latin, Greek and Cyrillic widths are looked up in a table.
const TABLED: u32 = 0x500;
/// The cache is emptied at this size, since Chinese has thousands of characters, each in many sizes.
const MOST_MASKS: usize = 100_000;

static FONTS: LazyLock<[FontRef<'static>; 3]> = LazyLock::new(|| {
    [ttf_noto_sans::REGULAR, ttf_noto_sans::BOLD, material_icons::FONT]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
});

/// For Chinese, Japanese and Korean. Its characters all have one width, so a layout never depends on it.
static CJK_FONT: OnceLock<FontRef<'static>> = OnceLock::new();

/// Gives a WebAssembly build the font that a native one has built in: Droid Sans Fallback, from the crate
/// `mupdf-fonts-droid`. Until then, screenshots show Chinese characters as strokes. Returns whether `bytes` are a font.
pub fn set_cjk_font(bytes: &'static [u8]) -> bool {
    FontRef::try_from_slice(bytes).map(|font| CJK_FONT.get_or_init(|| font)).is_ok()
}

fn cjk_font() -> Option<&'static FontRef<'static>> {
    #[cfg(not(target_family = "wasm"))]
    if CJK_FONT.get().is_none() {
        set_cjk_font(mupdf_fonts_droid::find_by_name("DroidSansFallback", false, false)?.data);
    }
    CJK_FONT.get()
}

/// The Material icon of this name, such as `arrow_back`.
pub fn icon_glyph(name: &str) -> Option<char> {
    static BY_NAME: LazyLock<HashMap<&str, char>> = LazyLock::new(|| {
        material_icons::ALL_ICONS.iter().map(|icon| (material_icons::icon_to_html_name(icon), (*icon).into())).collect()
    });
    BY_NAME.get(name).copied()
}

/// A character's width, in font sizes.
pub fn advance(character: char, bold: bool) -> f32 {
    static TABLE: LazyLock<Vec<[f32; 2]>> = LazyLock::new(|| {
        let both = |character| [Face::Regular, Face::Bold].map(|face| measure(face, character));
        (0..TABLED).filter_map(char::from_u32).map(both).collect()
    });
    TABLE.get(character as usize).map_or_else(|| measure(Face::Regular, character), |both| both[usize::from(bold)])
}

pub fn is_full_width(character: char) -> bool {
    character >= '\u{2e80}'
}

fn measure(face: Face, character: char) -> f32 {
    let font = &FONTS[face as usize];
    if is_full_width(character) {
        return 1.0;
    }
    match font.glyph_id(character) {
        ab_glyph::GlyphId(0) => 0.5,
        id => font.h_advance_unscaled(id) / font.units_per_em().unwrap_or(1000.0),
    }
}

/// The mask of `character` at a font size of `pixels`, to the nearest half pixel.
pub fn mask(face: Face, character: char, pixels: f32) -> Arc<Mask> {
    type Cache = HashMap<(Face, char, u32), Arc<Mask>>;
    static CACHE: LazyLock<RwLock<Cache>> = LazyLock::new(RwLock::default);

    let key = (face, character, (pixels * 2.0).round() as u32);
    if let Some(mask) = CACHE.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
        return Arc::clone(mask);
    }
    let (is_cjk, pixels) = (face != Face::Icons && is_full_width(character), key.2 as f32 / 2.0);
    let Some(font) = (if is_cjk { cjk_font() } else { Some(&FONTS[face as usize]) }) else {
        return Arc::new(strokes(character, pixels));
    };
    let mask = Arc::new(rasterise(font, character, pixels));
    let mut cache = CACHE.write().unwrap_or_else(PoisonError::into_inner);
    if cache.len() == MOST_MASKS {
        cache.clear();
    }
    cache.insert(key, Arc::clone(&mask));
    mask
}

fn rasterise(font: &FontRef, character: char, pixels: f32) -> Mask {
    let id = font.glyph_id(character);
    if id.0 == 0 {
        return strokes(character, pixels);
    }
    let scale = pixels * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0);
    let Some(outline) = font.outline_glyph(id.with_scale(scale)) else { return Mask::default() };
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let mut coverage = vec![0; width * bounds.height() as usize];
    outline.draw(|x, y, covered| coverage[y as usize * width + x as usize] = (covered * 255.0) as u8);
    Mask { left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage }
}

/// Stands in for a glyph that the font lacks: a few strokes, about as dark as the real thing.
fn strokes(character: char, pixels: f32) -> Mask {
    let rng = Rng::new(character as u64);
    let (across, down, count) = if is_full_width(character) { (0.9, 0.9, 7) } else { (0.5, 0.6, 3) };
    let (width, height) = ((pixels * across).ceil().max(1.0) as usize, (pixels * down).ceil().max(1.0) as usize);
    let ink = (pixels * 0.075 * 255.0).min(255.0) as u8;
    let mut coverage = vec![0u8; width * height];
    for stroke in 0..count {
        let (at, from, to) = (rng.uniform(0.0, 0.99), rng.uniform(0.0, 0.35), rng.uniform(0.65, 1.0));
        let (length, other) = if stroke % 2 == 0 { (width, height) } else { (height, width) };
        let at = (at * other as f32) as usize;
        for step in (from * length as f32) as usize..(to * length as f32).ceil() as usize {
            coverage[if stroke % 2 == 0 { at * width + step } else { step * width + at }] = ink;
        }
    }
    Mask { left: 0, top: (pixels * 0.1) as i32 - height as i32, width, coverage }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_has_real_glyphs() {
        // 一 is one level stroke, and 口 a box with nothing in its middle.
        let (one, mouth) = (mask(Face::Regular, '一', 40.0), mask(Face::Bold, '口', 40.0));
        assert!(one.width > 30 && one.coverage.len() / one.width < 8);
        let height = mouth.coverage.len() / mouth.width;
        assert!(height > 25 && mouth.coverage[height / 2 * mouth.width + mouth.width / 2] == 0);
    }
}
