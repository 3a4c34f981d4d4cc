//! What the model sees of the screenshot: each element's shape and colours, and those of a cell of the grid.

use std::ops::Range;

use tapwright_agent::Screenshot;
use tapwright_screen::{Rect, Size};

use super::features::FeatureBuffer;

/// The longest side of the image that the model reads. An icon is about 17 pixels across at this size.
pub const IMAGE_SIDE: u32 = 640;

const GLYPH_SIDE: usize = 12;
pub const GLYPH_PIXELS: usize = GLYPH_SIDE * GLYPH_SIDE;
pub const PIXEL_FEATURES: usize = GLYPH_PIXELS + 12;
pub const CELL_COLOURS: usize = 11;

/// An icon is 24 dp on a screen about 400 dp wide; this share of the short side holds one with a margin.
const ICON_SHARE: f32 = 0.085;

/// All pixels of an icon are looked at, and no more of anything larger.
const POINTS_PER_SIDE: usize = 32;

type Pixel = [u8; 3];

/// A part of the image: columns and rows, never empty.
struct Region {
    columns: Range<usize>,
    rows: Range<usize>,
}

/// What a part of the screen looks like.
pub struct Appearance {
    /// Its shape, cropped to its ink and measured against its background. So one icon looks the same at any size, in
    /// any colour, on a light or a dark theme.
    pub glyph: [f32; GLYPH_PIXELS],
    colours: [[f32; 3]; 3],
    contrast: f32,
    /// Of the ink, as a share of the part.
    size: f32,
}

impl Appearance {
    pub fn featurize(&self, features: &mut FeatureBuffer) {
        features.extend(self.glyph);
        features.extend(self.colours.into_iter().flatten().chain([self.contrast, self.size, 1.0]));
    }
}

pub struct ScreenImage {
    screenshot: Screenshot,
    screen: Size,
    /// Pixels of `screenshot` for one of the screen.
    scale: f32,
}

impl ScreenImage {
    pub fn new(original: &Screenshot, screen: Size) -> Self {
        // A dump of a dialog, or one without the system bars, covers less than its screenshot. So an image with
        // room for the dump is taken to be at full size, and a smaller one to be reduced until it just has.
        let Size { width, height } = original.size();
        let reduced = (width as f32 / screen.width as f32).min(height as f32 / screen.height as f32).min(1.0);
        let screenshot = original.downscaled(IMAGE_SIDE);
        Self { scale: reduced * screenshot.size().width as f32 / width as f32, screenshot, screen }
    }

    /// Describes the icon-sized middle of an element, and the colours of all of it.
    pub fn appearance(&self, bounds: Rect) -> Appearance {
        let reach = (self.screen.width.min(self.screen.height) as f32 * ICON_SHARE / 2.0) as i32;
        let (x, y) = bounds.centre();
        let middle = Rect::new(
            bounds.left.max(x.saturating_sub(reach)),
            bounds.top.max(y.saturating_sub(reach)),
            bounds.right.min(x.saturating_add(reach)),
            bounds.bottom.min(y.saturating_add(reach)),
        );
        self.look_at(&self.region(middle), &self.region(bounds))
    }

    /// Describes a large area as one coarse image.
    pub fn appearance_of_all(&self, bounds: Rect) -> Appearance {
        let region = self.region(bounds);
        self.look_at(&region, &region)
    }

    /// A cell's mean colour, the one that stands out most in it, by how much, and the colour where a touch lands.
    pub fn featurize_cell(&self, bounds: Rect, features: &mut FeatureBuffer) {
        let region = self.region(bounds);
        let mean = self.mean(&region);
        let most_contrasting = self.most_contrasting(&region, mean);
        let middle =
            self.row(region.rows.start.midpoint(region.rows.end))[region.columns.start.midpoint(region.columns.end)];
        let saturation = difference(mean, [mean[1], mean[2], mean[0]]);
        features.extend([mean, most_contrasting, middle].into_iter().flat_map(opponent_colours));
        features.extend([2.0 * fraction(difference(mean, most_contrasting)), 3.0 * fraction(saturation)]);
    }

    fn look_at(&self, shape: &Region, whole: &Region) -> Appearance {
        let background = self.border_median(shape);
        let foreground_colour = self.most_contrasting(shape, background);
        let contrast = difference(foreground_colour, background);
        let full_contrast = contrast.max(25);
        let foreground = |pixel: Pixel| f32::from(difference(pixel, background));
        let faintest_ink = (0.35 * f32::from(full_contrast)) as u8;

        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        self.visit(shape, POINTS_PER_SIDE, |x, y, pixel| {
            if difference(pixel, background) > faintest_ink {
                (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1));
            }
        });
        let side = right.saturating_sub(left).max(bottom.saturating_sub(top)) as f32;
        // Four samples a cell, to smooth the steps of so few pixels.
        let samples = |start: usize, end: usize, inside: &Range<usize>| -> [Option<usize>; 2 * GLYPH_SIDE] {
            std::array::from_fn(|step| {
                let i =
                    (start.min(end) + end) as f32 / 2.0 + side * ((step as f32 + 0.5) / (2 * GLYPH_SIDE) as f32 - 0.5);
                Some(i as usize).filter(|i| side > 0.0 && inside.contains(i))
            })
        };
        let (columns, mut glyph) = (samples(left, right, &shape.columns), [[0.0; GLYPH_SIDE]; GLYPH_SIDE]);
        for (down, y) in samples(top, bottom, &shape.rows).into_iter().enumerate() {
            let Some(row) = y.map(|y| self.row(y)) else { continue };
            for (across, x) in columns.iter().enumerate() {
                glyph[down / 2][across / 2] += x.map_or(0.0, |x| foreground(row[x]));
            }
        }
        Appearance {
            glyph: std::array::from_fn(|i| glyph.as_flattened()[i] / (8.0 * f32::from(full_contrast))),
            colours: [self.mean(whole), background, foreground_colour].map(opponent_colours),
            contrast: fraction(contrast),
            size: side / shape.columns.len().max(shape.rows.len()) as f32,
        }
    }

    fn region(&self, bounds: Rect) -> Region {
        let span = |start: i32, end: i32, image: u32| {
            let scale = |pixel: i32| (pixel as f32 * self.scale).round() as usize;
            let start = scale(start).min(image as usize - 1);
            start..scale(end).clamp(start + 1, image as usize)
        };
        let image = self.screenshot.size();
        Region {
            columns: span(bounds.left, bounds.right, image.width),
            rows: span(bounds.top, bounds.bottom, image.height),
        }
    }

    fn row(&self, y: usize) -> &[Pixel] {
        let width = self.screenshot.size().width as usize;
        &self.screenshot.rgb().as_chunks().0[y * width..][..width]
    }

    /// Calls `see` with each pixel of a small region and its place, and with an even sample of a larger one's.
    fn visit(&self, Region { columns, rows }: &Region, most_per_side: usize, mut see: impl FnMut(usize, usize, Pixel)) {
        let spread = |range: &Range<usize>| range.clone().step_by(range.len().div_ceil(most_per_side));
        let columns = spread(columns);
        for y in spread(rows) {
            let row = self.row(y);
            for x in columns.clone() {
                see(x, y, row[x]);
            }
        }
    }

    fn mean(&self, region: &Region) -> Pixel {
        let (mut sum, mut count) = ([0; 3], 0);
        self.visit(region, 8, |_, _, pixel| {
            sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel[channel]));
            count += 1;
        });
        sum.map(|channel| (channel / count) as u8)
    }

    fn most_contrasting(&self, region: &Region, background: Pixel) -> Pixel {
        let mut best = (0, background);
        self.visit(region, POINTS_PER_SIDE, |_, _, pixel| {
            if difference(pixel, background) > best.0 {
                best = (difference(pixel, background), pixel);
            }
        });
        best.1
    }

    fn border_median(&self, Region { columns, rows }: &Region) -> Pixel {
        let mut pixels = [rows.start, rows.end - 1].map(|y| &self.row(y)[columns.clone()]).concat();
        rows.clone().map(|y| self.row(y)).for_each(|row| pixels.extend([row[columns.start], row[columns.end - 1]]));
        let middle = pixels.len() / 2;
        *pixels.select_nth_unstable_by_key(middle, |pixel| pixel.map(u16::from).iter().sum::<u16>()).1
    }
}

fn difference(a: Pixel, b: Pixel) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn fraction(channel: u8) -> f32 {
    f32::from(channel) / 255.0
}

/// Lightness, red against green, and blue against yellow: the axes that colour words follow.
fn opponent_colours(pixel: Pixel) -> [f32; 3] {
    let [red, green, blue] = pixel.map(fraction);
    [(red + green + blue) / 1.5 - 1.0, 2.0 * (red - green), 2.0 * blue - red - green]
}
