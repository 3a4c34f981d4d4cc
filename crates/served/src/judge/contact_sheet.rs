//! All screenshots of an episode in one image, each marked with its action.

use tapwright_agent::{Action, Episode, Observation, Screenshot};
use tapwright_screen::Size;
use tiny_skia::{Color, IntSize, Pixmap};

use super::drawing::{self, Colour, Point, WHITE};

/// Within the 5,000,000 that MobileRL's models take, and about 5,000 tokens.
const MOST_PIXELS: f32 = 4_000_000.0;
/// The height of a caption and the gap between cells, as parts of a screenshot's longer side.
const CAPTION: f32 = 0.06;
const GAP: f32 = 0.015;

const GREEN: Colour = [0, 200, 0];
const RED: Colour = [230, 0, 0];
const BACKGROUND: u8 = 48;

/// `None` if the episode has no screenshot at all.
pub fn draw(episode: &Episode, max_side: u32) -> Option<Screenshot> {
    let steps = episode.steps.iter().map(|step| (&step.observation, Some(&step.decision.action)));
    let screens: Vec<_> = steps.chain([(&episode.end, None)]).collect();
    let sizes = screens.iter().filter_map(|(observation, _)| observation.screenshot.as_ref().map(Screenshot::size));
    let longest = sizes.map(|size| size.width.max(size.height)).max()?.min(max_side);
    let grid = Grid::new(&screens.iter().map(|(observation, _)| shape(observation)).collect::<Vec<_>>(), longest);
    let size = grid.size();
    let mut sheet = vec![BACKGROUND; 3 * size.width as usize * size.height as usize];
    for (index, (observation, action)) in (0..).zip(screens) {
        let name = action.map_or_else(|| "Final".to_owned(), |action| format!("{} {}", index + 1, name(action)));
        let (left, top) = (index % grid.columns * grid.cell.width, index / grid.columns * grid.cell.height);
        let mut caption = filled(grid.cell.width - grid.gap, grid.caption, BACKGROUND)?;
        drawing::write(&mut caption, &name, (0.0, 0.0), grid.caption as f32, WHITE);
        paste(&mut sheet, size, &caption, left + grid.gap / 2, top);
        paste(&mut sheet, size, &tile(observation, action, grid.side)?, left + grid.gap / 2, top + grid.caption);
    }
    Screenshot::from_rgb(size, sheet)
}

/// Cells of one size, in a sheet that is about square, since servers shrink a long image the most.
struct Grid {
    columns: u32,
    rows: u32,
    cell: Size,
    /// The longer side of a screenshot.
    side: u32,
    caption: u32,
    gap: u32,
}

impl Grid {
    fn new(shapes: &[Point], longest_side: u32) -> Self {
        let (width, height) = shapes.iter().fold((0.0_f32, 0.0_f32), |most, it| (most.0.max(it.0), most.1.max(it.1)));
        let (count, cell_width, cell_height) = (shapes.len() as u32, width + GAP, height + CAPTION + GAP);
        let rows = ((count as f32 * cell_width / cell_height).sqrt().round() as u32).clamp(1, count);
        let columns = count.div_ceil(rows);
        let rows = count.div_ceil(columns);
        let side = (MOST_PIXELS / ((rows * columns) as f32 * cell_width * cell_height)).sqrt();
        let side = (side as u32).clamp(1, longest_side);
        let (caption, gap) = (part(side, CAPTION), part(side, GAP));
        let cell = Size { width: part(side, width) + gap, height: part(side, height) + caption + gap };
        Self { columns, rows, cell, side, caption, gap }
    }

    fn size(&self) -> Size {
        Size { width: self.columns * self.cell.width, height: self.rows * self.cell.height }
    }
}

/// Width and height as parts of the longer side.
fn shape(observation: &Observation) -> Point {
    let Size { width, height } = observation.screenshot.as_ref().map_or(observation.dump.screen(), Screenshot::size);
    let longer = width.max(height).max(1) as f32;
    (width as f32 / longer, height as f32 / longer)
}

fn part(side: u32, share: f32) -> u32 {
    ((side as f32 * share) as u32).max(1)
}

/// One screen with its mark. It is an image of its own, so that no mark reaches into a neighbour.
fn tile(observation: &Observation, action: Option<&Action>, side: u32) -> Option<Pixmap> {
    let mut tile = match &observation.screenshot {
        Some(whole) => {
            let small = whole.downscaled(side);
            let rgba = small.rgb().as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]);
            Pixmap::from_vec(rgba.collect(), IntSize::from_wh(small.size().width, small.size().height)?)?
        }
        None => {
            let (width, height) = shape(observation);
            let mut blank = filled(part(side, width), part(side, height), 128)?;
            drawing::write(&mut blank, " no screenshot", (0.0, 0.0), side as f32 * CAPTION, WHITE);
            blank
        }
    };
    if let Some(action) = action {
        mark(&mut tile, action, observation.dump.screen());
    }
    Some(tile)
}

fn mark(tile: &mut Pixmap, action: &Action, screen: Size) {
    let (width, height) = (tile.width() as f32, tile.height() as f32);
    let unit = width.max(height) / 100.0;
    let place = |(x, y): (i32, i32)| {
        let along = |at: i32, old: u32, new: f32| (at as f32 * new / old as f32).min(new - unit).max(unit);
        (along(x, screen.width, width), along(y, screen.height, height))
    };
    if let Some([start, end]) = action.finger_path(screen).map(|path| path.map(place)) {
        let heading = (end.1 - start.1).atan2(end.0 - start.0);
        let barb =
            |turn: f32| (end.0 - 4.0 * unit * (heading + turn).cos(), end.1 - 4.0 * unit * (heading + turn).sin());
        drawing::lines(tile, &[&[start, end], &[barb(0.5), end, barb(-0.5)]], unit, GREEN);
    } else if let Some(area) = action.area() {
        let ((x, y), arm) = (place(area.centre()), 1.5 * unit);
        let (near, far) = (place((area.left, area.top)), place((area.right, area.bottom)));
        // A point, too, gets a box around its cross.
        let (left, top) = (near.0.min(x - 1.6 * arm), near.1.min(y - 1.6 * arm));
        let (right, bottom) = (far.0.max(x + 1.6 * arm), far.1.max(y + 1.6 * arm));
        let frame = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        let strokes = [[(x - arm, y - arm), (x + arm, y + arm)], [(x - arm, y + arm), (x + arm, y - arm)]];
        drawing::lines(tile, &[&frame, &strokes[0], &strokes[1]], 0.6 * unit, GREEN);
    } else if let Action::Type { text } = action {
        // At the bottom it covers only the keyboard.
        let line_height = 5.0 * unit;
        let lines = drawing::wrapped(text, line_height, width - 2.0 * unit, 4);
        let top = height - line_height * lines.len() as f32;
        drawing::band(tile, top, height, WHITE);
        for (index, line) in lines.iter().enumerate() {
            drawing::write(tile, line, (unit, top + line_height * index as f32), line_height, RED);
        }
    }
}

/// The action's name as its JSON has it.
fn name(action: &Action) -> String {
    serde_json::json!(action)["name"].as_str().unwrap_or_default().to_owned()
}

fn filled(width: u32, height: u32, grey: u8) -> Option<Pixmap> {
    let mut image = Pixmap::new(width, height)?;
    image.fill(Color::from_rgba8(grey, grey, grey, 255));
    Some(image)
}

fn paste(sheet: &mut [u8], size: Size, image: &Pixmap, left: u32, top: u32) {
    let rows = sheet.as_chunks_mut::<3>().0.chunks_mut(size.width as usize).skip(top as usize);
    for (row, new_row) in rows.zip(image.pixels().chunks(image.width() as usize)) {
        for (pixel, new) in row.iter_mut().skip(left as usize).zip(new_row) {
            *pixel = [new.red(), new.green(), new.blue()];
        }
    }
}
