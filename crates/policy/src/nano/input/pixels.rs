//! What the model sees of the screenshot: each element's shape and colours, and a grid for the point head.

use std::borrow::Cow;
use std::ops::Range;

use tapwright_agent::Screenshot;
use tapwright_screen::{Rect, Size};

use super::{Features, PICTURE_SIDE};

const GLYPH_SIDE: usize = 12;
pub const PIXEL_FEATURES: usize = GLYPH_SIDE * GLYPH_SIDE + 12;

/// The grid's cells along the screen's short and long side.
const GRID: (usize, usize) = (16, 32);
pub const CELLS: usize = GRID.0 * GRID.1;
pub const CELL_FEATURES: usize = 9;

/// An icon is 24 dp on a screen about 400 dp wide; this share of the short side holds one with a margin.
const ICON_SHARE: f32 = 0.085;

type Colour = [f32; 3];

/// A part of the picture: columns and rows, never empty.
struct Patch {
    columns: Range<usize>,
    rows: Range<usize>,
}

pub struct Picture<'a> {
    screenshot: Cow<'a, Screenshot>,
    screen: Size,
    /// Pixels of `screenshot` for one of the screen.
    scale: f32,
}

impl<'a> Picture<'a> {
    pub fn new(original: &'a Screenshot, screen: Size) -> Self {
        // A dump of a dialog, or one without the system bars, covers less than its screenshot. So a picture with
        // room for the dump is taken to be at full size, and a smaller one to be reduced until it just has.
        let Size { width, height } = original.size();
        let reduced = (width as f32 / screen.width as f32).min(height as f32 / screen.height as f32).min(1.0);
        let screenshot = original.shrunk(PICTURE_SIDE).map_or(Cow::Borrowed(original), Cow::Owned);
        Self { scale: reduced * screenshot.size().width as f32 / width as f32, screenshot, screen }
    }

    /// Describes the icon-sized middle of an element, and the colours of all of it.
    pub fn describe_element(&self, bounds: Rect, features: &mut Features) {
        let reach = (self.screen.width.min(self.screen.height) as f32 * ICON_SHARE / 2.0) as i32;
        let (x, y) = bounds.centre();
        let middle = Rect::new(
            bounds.left.max(x.saturating_sub(reach)),
            bounds.top.max(y.saturating_sub(reach)),
            bounds.right.min(x.saturating_add(reach)),
            bounds.bottom.min(y.saturating_add(reach)),
        );
        self.describe(&self.patch(middle), &self.patch(bounds), features);
    }

    /// Describes a large area as one coarse picture.
    pub fn describe_area(&self, bounds: Rect, features: &mut Features) {
        let patch = self.patch(bounds);
        self.describe(&patch, &patch, features);
    }

    /// For each cell: its mean colour, the colour that stands out most in it, by how much, and its place.
    pub fn cells(&self) -> Vec<f32> {
        let mut features = Features::default();
        for cell in 0..CELLS {
            let bounds = cell_bounds(cell, self.screen);
            let patch = self.patch(bounds);
            let mean = self.mean(&patch);
            let boldest = self.boldest(&patch, mean);
            let (x, y) = bounds.centre();
            let place = [x as f32 / self.screen.width as f32, y as f32 / self.screen.height as f32];
            features.extend(tone(mean).into_iter().chain(tone(boldest)));
            features.extend([2.0 * difference(mean, boldest), 2.0 * place[0] - 1.0, 2.0 * place[1] - 1.0]);
        }
        features.0
    }

    /// The shape is cropped to its ink and measured against its background, so that one icon looks the same
    /// at any size, in any colour, on a light or a dark theme.
    fn describe(&self, shape: &Patch, whole: &Patch, features: &mut Features) {
        let background = self.border_median(shape);
        let ink_colour = self.boldest(shape, background);
        let contrast = difference(ink_colour, background);
        let ink = |x: usize, y: usize| difference(self.colour(x, y), background) / contrast.max(0.1);

        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        for (x, y) in shape.points().filter(|&(x, y)| ink(x, y) > 0.35) {
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1));
        }
        let side = right.saturating_sub(left).max(bottom.saturating_sub(top)) as f32;
        let sample = |start: usize, end: usize, step: usize| {
            (start.min(end) + end) as f32 / 2.0 + side * ((step as f32 + 0.5) / (2 * GLYPH_SIDE) as f32 - 0.5)
        };
        features.extend((0..GLYPH_SIDE * GLYPH_SIDE).map(|at| {
            // Four samples a cell, to smooth the steps of so few pixels.
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().map(|(across, down)| {
                let x = sample(left, right, at % GLYPH_SIDE * 2 + across) as usize;
                let y = sample(top, bottom, at / GLYPH_SIDE * 2 + down) as usize;
                if side > 0.0 && shape.columns.contains(&x) && shape.rows.contains(&y) { ink(x, y) } else { 0.0 }
            });
            corners.sum::<f32>() / 8.0
        }));
        features.extend([self.mean(whole), background, ink_colour].into_iter().flat_map(tone));
        features.extend([contrast, side / shape.columns.len().max(shape.rows.len()) as f32, 1.0]);
    }

    fn patch(&self, bounds: Rect) -> Patch {
        let span = |start: i32, end: i32, picture: u32| {
            let scale = |pixel: i32| (pixel as f32 * self.scale).round() as usize;
            let start = scale(start).min(picture as usize - 1);
            start..scale(end).clamp(start + 1, picture as usize)
        };
        let picture = self.screenshot.size();
        Patch {
            columns: span(bounds.left, bounds.right, picture.width),
            rows: span(bounds.top, bounds.bottom, picture.height),
        }
    }

    fn colour(&self, x: usize, y: usize) -> Colour {
        let at = 3 * (y * self.screenshot.size().width as usize + x);
        let rgb = &self.screenshot.rgb()[at..at + 3];
        std::array::from_fn(|channel| f32::from(rgb[channel]) * (1.0 / 255.0))
    }

    fn mean(&self, patch: &Patch) -> Colour {
        let (sum, count) = patch.samples(8).fold(([0.0; 3], 0.0), |(sum, count): (Colour, f32), (x, y)| {
            let colour = self.colour(x, y);
            (std::array::from_fn(|channel| sum[channel] + colour[channel]), count + 1.0)
        });
        sum.map(|channel| channel / count)
    }

    fn boldest(&self, patch: &Patch, background: Colour) -> Colour {
        let colours = patch.points().map(|(x, y)| self.colour(x, y));
        let scored = colours.map(|colour| (difference(colour, background), colour));
        scored.fold((0.0, background), |best, next| if next.0 > best.0 { next } else { best }).1
    }

    fn border_median(&self, patch: &Patch) -> Colour {
        let Patch { columns, rows } = patch;
        let across = columns.clone().flat_map(|x| [(x, rows.start), (x, rows.end - 1)]);
        let down = rows.clone().flat_map(|y| [(columns.start, y), (columns.end - 1, y)]);
        let mut colours: Vec<Colour> = across.chain(down).map(|(x, y)| self.colour(x, y)).collect();
        let middle = colours.len() / 2;
        *colours.select_nth_unstable_by(middle, |a, b| a.iter().sum::<f32>().total_cmp(&b.iter().sum())).1
    }
}

impl Patch {
    /// Every pixel of an icon-sized patch, and an even sample of a larger one.
    fn points(&self) -> impl Iterator<Item = (usize, usize)> {
        self.samples(32)
    }

    fn samples(&self, most_per_side: usize) -> impl Iterator<Item = (usize, usize)> {
        let spread = move |range: &Range<usize>| range.clone().step_by(range.len().div_ceil(most_per_side));
        spread(&self.rows).flat_map(move |y| spread(&self.columns).map(move |x| (x, y)))
    }
}

fn difference(a: Colour, b: Colour) -> f32 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).max((a[2] - b[2]).abs())
}

/// Lightness, red against green, and blue against yellow: the axes that colour words follow.
fn tone([red, green, blue]: Colour) -> Colour {
    [(red + green + blue) / 1.5 - 1.0, 2.0 * (red - green), 2.0 * blue - red - green]
}

fn grid(screen: Size) -> (usize, usize) {
    if screen.width <= screen.height { GRID } else { (GRID.1, GRID.0) }
}

pub fn cell_bounds(cell: usize, screen: Size) -> Rect {
    let (columns, rows) = grid(screen);
    let x = |column: usize| (column as u64 * u64::from(screen.width) / columns as u64) as i32;
    let y = |row: usize| (row as u64 * u64::from(screen.height) / rows as u64) as i32;
    let (column, row) = (cell % columns, cell / columns);
    Rect::new(x(column), y(row), x(column + 1), y(row + 1))
}
